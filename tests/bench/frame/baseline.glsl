// What the two baselines share. They grow, bend and light blades with the runtime's own code.
#include "grassbake/glsl/light.glsl"
#include "grassbake/glsl/pose.glsl"

layout(set = 1, binding = 0) uniform Layer {
    Look look;
    float latticeStep;
    uint salt;
    float reach;
};
layout(set = 1, binding = 1) readonly buffer Roots { uint roots[]; };
layout(push_constant) uniform Push {
    mat4 toClip;
    vec3 eye;
    uint first;
    uint count;
};

/// A root of full size on flat ground, in the bits of PackedRoot::y.
const uint kPlainRoot = 15u | kRootNormalZero << 18u | kRootNormalZero << 25u;

vec3 rootAt(uint word) {
    return uintBitsToFloat(uvec3(roots[word], roots[word + 1u], roots[word + 2u]));
}

PosedBlade poseRoot(vec3 world, uint bits) {
    uvec2 root = uvec2(1u << 31u, bits);
    RestBlade rest = uncombedBlade(look, root, uvec2(ivec2(round(world.xz / latticeStep))), latticeStep, salt, 0u, 1u);
    vec3 normal = rootNormal(root);
    return poseBlade(look, rest, world - eye, normal, look.tipColor, forcesAt(world - eye, normal));
}
