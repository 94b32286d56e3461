// The part of the built-in lighting that needs no shadow map: sun, sky and haze. Colours are linear.
#ifndef GRASSBAKE_SHADING_GLSL
#define GRASSBAKE_SHADING_GLSL

#include "frame.glsl"
#include "surface.glsl"

/// The light that leaves a surface, split into the part that a shadow removes and the part that it does not.
struct Shading {
    vec3 ambient;
    vec3 sunlit;
};

vec3 skyLight(vec3 normal) {
    return grassFrame.skyColor * (0.7 + 0.3 * normal.y);
}

/// A field of blades whose tips have `color`, seen from too far to tell them apart. Ground beyond the draw distance
/// that is shaded with this meets the last blades without a seam.
Shading shadeCanopy(vec3 color, vec3 groundNormal) {
    float sun = clamp(0.8 * dot(groundNormal, grassFrame.toSun) + 0.15, 0.0, 1.0);
    return Shading(color * 0.72 * skyLight(groundNormal), color * (0.72 * sun) * grassFrame.sunColor);
}

vec3 halfwayToSun(vec3 toViewer) {
    return normalize(toViewer + grassFrame.toSun * 1.001);
}

/// `toViewer` is a unit vector. `sheen` is the look's, as far as it applies here.
Shading shadeLeaf(GrassSurface leaf, vec3 toViewer, float sheen) {
    float facing = dot(leaf.normal, grassFrame.toSun);
    float backlit = max(-dot(toViewer, grassFrame.toSun), 0.0);
    float through = leaf.translucency * max(0.35 - 0.65 * facing, 0.0) * (1.0 + backlit * backlit);
    sheen *= 0.25 * pow(max(dot(leaf.normal, halfwayToSun(toViewer)), 0.0), 16.0);
    vec3 sunlit = leaf.albedo * (max(0.8 * facing + 0.12, 0.0) + through * vec3(1.15, 1.1, 0.45)) + sheen;
    return Shading(leaf.albedo * skyLight(leaf.normal), sunlit * grassFrame.sunColor);
}

/// A blade is ribbed along its length, so it glints as a hair does: in a band, wherever it runs at right angles to the
/// halfway vector. `tangent` and `normal` are unit vectors.
float glintOf(vec3 tangent, vec3 normal, vec3 toViewer) {
    vec3 halfway = halfwayToSun(toViewer);
    float along = dot(tangent, halfway), facing = max(dot(normal, halfway), 0.0);
    return facing * facing * facing / (1.0 + 90.0 * along * along);
}

Shading canopyOf(PosedBlade blade, vec3 color, vec3 toViewer) {
    return shadeCanopy(color * canopyLightness(blade.ground, toViewer), blade.ground);
}

/// `leaf`, darkened by its neighbours, and merged into `canopy` with distance.
Shading inCanopy(PosedBlade blade, Shading leaf, float occlusion, Shading canopy) {
    return Shading(mix(leaf.ambient * occlusion, canopy.ambient, blade.distantness),
                   mix(leaf.sunlit * occlusion, canopy.sunlit, blade.distantness));
}

/// `toViewer` is a unit vector.
Shading shadeBlade(Look look, PosedBlade blade, BladeVertex vertex, vec3 toViewer) {
    Shading canopy = canopyOf(blade, blade.color, toViewer);
    if (blade.distantness == 1.0)
        return canopy;
    float t = heightInCanopy(blade, vertex.along);
    GrassSurface surface = bladeLeaf(look, blade, vertex, toViewer);
    Shading leaf = shadeLeaf(surface, toViewer, look.sheen * t);
    vec3 tangent = cross(bladeFace(vertex, toViewer), unitOrZero(blade.side));
    float glint = glintOf(tangent, surface.normal, toViewer) * (1.0 - blade.distantness); // small ones would flicker
    leaf.sunlit += grassFrame.sunColor * (look.sheen * 1.5 * t * t * glint) * (0.7 + surface.albedo);
    return inCanopy(blade, leaf, surface.occlusion, canopy);
}

/// The arguments from `plant` to `along` are those of a DrawnPlantVertex.
Shading shadePlant(Look look, PosedBlade plant, vec3 normal, vec3 color, float along, vec3 toViewer) {
    GrassSurface surface = plantLeaf(look, plant, normal, color, along, toViewer);
    Shading leaf = shadeLeaf(surface, toViewer, 0.5 * look.sheen);
    return inCanopy(plant, leaf, surface.occlusion, canopyOf(plant, color, toViewer));
}

/// The share of a surface's light that crosses `range` metres of air.
float clearness(float range) {
    return exp(-grassFrame.hazeDensity * range);
}

/// Adds the air between the viewer and a surface `range` metres away.
Shading throughHaze(Shading surface, float range) {
    float clear = clearness(range);
    return Shading(mix(grassFrame.hazeColor, surface.ambient, clear), surface.sunlit * clear);
}

/// The share of the sun that the grass lets through to fraction `along` of its height, on average.
float typicalSunlight(float along) {
    return mix(exp(-0.4 * (1.0 - along) / (max(grassFrame.toSun.y, 0.0) + 0.15)), 1.0, 0.15);
}

/// The same for one blade. A canopy's colour has that shade in it already, and stubble has none.
float typicalSunlight(PosedBlade blade, float along) {
    return mix(typicalSunlight(along), 1.0, max(blade.distantness, 1.0 - blade.uncut));
}

#endif
