#version 450
#extension GL_GOOGLE_include_directive : require
#include "scenery.glsl"
#include "surface_light.glsl"

layout(set = 1, binding = kGroundBinding) uniform Ground { GroundState ground; };
layout(location = 0) out vec4 radiance; ///< alpha becomes the share of the samples that is covered

void main() {
    vec3 toViewer = ground.viewer - position;
    vec3 normal = normalOnViewersSide(smoothNormal, position, toViewer);
    vec4 texel = sceneryTexel();
    // What is cut out is taken for leaves, which let some sunlight through.
    float facing = dot(normal, grassFrame.toSun);
    bool isLeaf = textureLod(baseColor, uv, 16.0).a < 0.99;
    float sun = isLeaf ? 0.25 + 0.6 * max(facing, -0.5 * facing) : max(facing, 0.0);
    if (texel.a == 0.0)
        discard;

    vec3 albedo = color * texel.rgb;
    Shading shading = Shading(albedo * skyLight(normal), albedo * sun * grassFrame.sunColor);
    radiance = vec4(seenColor(shading, position, facing < 0.0 ? -normal : normal, 1.0, length(toViewer)), texel.a);
}
