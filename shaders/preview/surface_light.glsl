// What the fragment shaders of the ground and of scenery share.
#include "grassbake/glsl/light.glsl"

/// Every face has two sides. The result has unit length.
vec3 normalOnViewersSide(vec3 smoothNormal, vec3 position, vec3 toViewer) {
    vec3 face = cross(dFdx(position), dFdy(position));
    vec3 normal = dot(smoothNormal, face) * dot(toViewer, face) < 0.0 ? -smoothNormal : smoothNormal;
    return dot(normal, normal) > 0.0 ? normalize(normal) : vec3(0.0, 1.0, 0.0);
}

/// A surface under both shadow maps, through `range` metres of haze. `inMap` is nearSunlight()'s typical share.
vec3 seenColor(Shading shading, vec3 position, vec3 normal, float inMap, float range) {
    // Four taps soften the shadows' edges.
    vec2 sunlight = vec2(0.0);
    for (uint tap = 0u; tap < 4u; ++tap) {
        vec3 aside = alongPlane(normal, mat2(0.9, 0.4, -0.4, 0.9) * (vec2(tap & 1u, tap >> 1u) - 0.5));
        sunlight.x += wideSunlight(position + (0.6 * normal + aside) * grassFrame.wideShadowBias);
        sunlight.y += nearSunlight(nearShadowPlace(position + 0.3 * aside * grassFrame.nearShadowBias), inMap);
    }
    shading.sunlit *= sunlight.x * sunlight.y / 16.0;
    shading = throughHaze(shading, range);
    return grassFrame.debugView == kDebugMask ? vec3(0.0) : shading.ambient + shading.sunlit;
}
