// From a stored root to the blades that grow on it, at rest. GLSL and C++: the runtime, the exporters and the C API
// all decode here. Only +, -, ×, / and square roots are used, so every CPU gets the same bits.
#ifndef GRASSBAKE_GLSL_BLADE_H
#define GRASSBAKE_GLSL_BLADE_H

#include "root.h"

GRASS_BEGIN

/// How a layer's blades are shaped and shaded. lookFields() in look.h gives each field's range and meaning.
struct Look {
    vec3 rootColor;
    float height;
    vec3 tipColor;
    float heightVariation;
    vec3 cutColor;
    float width;
    float widthVariation;
    float bend;
    float forward;
    float curve;
    float upright;
    float clumpSize;
    float clumping;
    float shadeVariation;
    float translucency;
    float sheen;
    float stiffness;
    float tuftRadius;
};

/// At fraction t of its length a blade's centre is at base + height × (t × up + forward × t^curve × facing).
struct RestBlade {
    vec3 offset; ///< metres from the stored root to the base; zero unless the blade is part of a tuft
    vec3 up;     ///< unit
    vec3 facing; ///< unit, at right angles to `up`
    float height;
    float width;
    float forward;
    float shade; ///< multiplies the colour
};

GRASS_FUNCTION uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16u)) * 0x21F0AAADu;
    bits = (bits ^ (bits >> 15u)) * 0x735A2D97u;
    return bits ^ (bits >> 15u);
}

GRASS_FUNCTION uint hashPlace(uvec2 place, uint salt) {
    return scramble(scramble(place.x ^ salt) + place.y * 0x9E3779B9u);
}

/// Four numbers in (-1, 1) from the bytes of a hash.
GRASS_FUNCTION vec4 signedBytes(uint bits) {
    return (vec4(uvec4(bits, bits >> 8u, bits >> 16u, bits >> 24u) & 255u) - 127.5f) / 128.0f;
}

/// A unit vector in the plane, all but evenly distributed, from the low 16 bits of a hash.
GRASS_FUNCTION vec2 planeDirection(uint bits) {
    float t = float(bits & 0x7FFFu) / 16384.0f - 1.0f;
    t *= 0.76f + 0.24f * t * t; // close to tan(t π/4), which makes the angle even
    return vec2(1.0f - t * t, 2.0f * t) / ((bits & 0x8000u) == 0u ? 1.0f + t * t : -1.0f - t * t);
}

/// `direction` (X and Z on level ground) carried into the plane with unit normal `normal`, keeping its length.
GRASS_FUNCTION vec3 alongPlane(vec3 normal, vec2 direction) {
    float side = normal.y < 0.0f ? -1.0f : 1.0f;
    float across = direction.x * normal.x + direction.y * normal.z;
    float turn = across / (1.0f + side * normal.y);
    return vec3(direction.x - turn * normal.x, -side * across, direction.y - turn * normal.z);
}

/// Blade `member` of the `members` that grow on `root`. `place` is the low 32 bits of the root's lattice X and Z,
/// `step` the lattice step in metres and `salt` the layer's.
GRASS_FUNCTION RestBlade growBlade(GRASS_IN(Look) look, uvec2 root, uvec2 place, float step, uint salt, uint member,
                                   uint members) {
    uint turns = hashPlace(place, salt + member * 0x632BE5ABu);
    vec4 random = signedBytes(scramble(turns + 1u));
    vec3 normal = rootNormal(root);
    float size = sizeFromCode(rootSizeCode(root));

    uint clumpSteps = uint(clamp(look.clumpSize / step, 1.0f, 1e9f));
    uint clumpBits = hashPlace(place / clumpSteps, ~salt);
    vec4 clump = signedBytes(clumpBits);
    vec4 varied = mix(random, clump, look.clumping);

    vec3 growth = normalize(mix(normal, vec3(0.0f, 1.0f, 0.0f), look.upright) + normal * 1e-3f);
    vec3 toward = alongPlane(growth, planeDirection(turns));
    float lean = look.bend * (0.5f + 0.5f * random.w); // the tangent of half the angle: 1 is a right angle
    vec2 tilt = vec2(1.0f - lean * lean, 2.0f * lean) / (1.0f + lean * lean);

    RestBlade blade;
    float radius = members > 1u ? look.tuftRadius * rootSpread(root) * sqrt(float(member) / float(members)) : 0.0f;
    blade.offset = alongPlane(normal, planeDirection(turns >> 16u)) * radius;
    blade.up = growth * tilt.x + toward * tilt.y;
    blade.facing = toward * tilt.x - growth * tilt.y;
    blade.height = look.height * size * (1.0f + look.heightVariation * varied.x);
    blade.width = look.width * size * (1.0f + look.widthVariation * random.y);
    blade.forward = look.forward;
    blade.shade = 1.0f + look.shadeVariation * varied.z;
    return blade;
}

GRASS_END

#endif
