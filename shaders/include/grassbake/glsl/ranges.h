// What follows from a blade's distance. GLSL, and C++ inside a class with the members grassFrame and grassView.
#ifndef GRASSBAKE_GLSL_RANGES_H
#define GRASSBAKE_GLSL_RANGES_H

/// 1 near the eye, and 0 where no blade is drawn.
float distanceFade(float range) {
    return clamp((grassFrame.fadeEnd - range) / max(grassFrame.fadeEnd - grassFrame.fadeStart, 1e-6f), 0.0f, 1.0f);
}

/// A blade's LOD. `bits` seed its dither, and must be the same for it in every frame.
uint lodAt(GRASS_IN(LayerState) layer, float range, uint bits) {
    // Each blade changes LOD at a distance of its own, so that no ring shows on the ground.
    float staggered = range * (0.8f + 0.4f / 256.0f * float(bits * 0x9E3779B9u >> 24u));
    uvec3 beyond = uvec3(greaterThanEqual(vec3(staggered), layer.lodDistances));
    return clamp(beyond.x + beyond.y + beyond.z, grassView.finestLod, grassView.coarsestLod);
}

/// 0 where blades of `height` are seen one by one, rising to 1 where they merge into a canopy.
float distantness(float height, float range) {
    float pixels = height * grassFrame.focalPixels / max(range, 1e-6f);
    return clamp(1.25f / (1.0f + pixels * pixels / 95.0f), 1.0f - distanceFade(range), 1.0f);
}

/// The share of its width with which a blade casts a shadow, at a distantness(). In a near shadow map, the shadows of
/// blades too small to see would be only noise, so an even shade takes their place.
float shadowWidth(float distant) {
    return grassFrame.cascadeCount > 0u ? 1.0f : 1.0f - smoothstep(0.02f, 0.5f, distant);
}

#endif
