// What a blade or a plant is made of, for a host that lights it itself. The built-in lighting starts from the same.
#ifndef GRASSBAKE_SURFACE_GLSL
#define GRASSBAKE_SURFACE_GLSL

#include "posed_blade.glsl"

/// A thin leaf that is not metal. Work it out for each vertex, and interpolate it.
struct GrassSurface {
    vec3 albedo;        ///< linear
    float roughness;    ///< perceptual, as in glTF
    vec3 normal;        ///< of unit length, and on the viewer's side
    float translucency; ///< the share of the light on its back that comes through
    float occlusion;    ///< the share of the sky that its neighbours leave it
};

/// Mown grass is open to the sky, so its stubble is lighter than the foot of a tall blade.
float heightInCanopy(PosedBlade blade, float along) {
    return mix(min(along / max(blade.uncut, 1e-3), 1.0) * mix(0.7, 1.0, blade.uncut), 1.0, 0.3 * (1.0 - blade.uncut));
}

/// A factor on the colour of a canopy. From above one sees down into its shade, and along it only the tips.
float canopyLightness(vec3 groundNormal, vec3 toViewer) {
    return 1.0 - 0.4 * smoothstep(0.1, 0.9, dot(groundNormal, toViewer));
}

vec3 unitOrZero(vec3 vector) {
    return vector * inversesqrt(dot(vector, vector) + 1e-30);
}

/// The unit normal of the face that the viewer sees.
vec3 bladeFace(BladeVertex vertex, vec3 toViewer) {
    return unitOrZero(dot(vertex.normal, toViewer) < 0.0 ? -vertex.normal : vertex.normal);
}

/// One blade as it is from close by.
GrassSurface bladeLeaf(Look look, PosedBlade blade, BladeVertex vertex, vec3 toViewer) {
    float t = heightInCanopy(blade, vertex.along);
    vec3 albedo = mix(mix(look.rootColor, blade.color, t * (2.0 - t)), look.cutColor, 0.6 * vertex.cutEnd);
    // The normal turns outward at the edges, as if the blade were round.
    vec3 normal = bladeFace(vertex, toViewer) + unitOrZero(blade.side) * (look.roundness * vertex.across);
    return GrassSurface(albedo, mix(0.8, 0.3, look.sheen * t), normalize(normal + blade.ground * 0.35),
                        look.translucency, 1.0 - look.rootShade * (1.0 - t));
}

/// The same of a plant. The arguments from `plant` to `along` are those of a DrawnPlantVertex.
GrassSurface plantLeaf(Look look, PosedBlade plant, vec3 normal, vec3 color, float along, vec3 toViewer) {
    // The normal turns to the viewer's side smoothly, since a triangle's corners can disagree on which that is.
    normal = normalize(normal * clamp(5.0 * dot(normal, toViewer), -1.0, 1.0) + 0.35 * plant.ground + 0.15 * toViewer);
    float opacity = 0.7 * max(max(color.r, color.g), color.b); // or backlit petals would burn out
    return GrassSurface(color, mix(0.8, 0.3, 0.5 * look.sheen), normal, look.translucency * (1.0 - opacity),
                        1.0 - look.rootShade * (1.0 - heightInCanopy(plant, along)));
}

/// With distance a leaf becomes a matt canopy of `color` that faces as the ground does, and so does not sparkle.
GrassSurface towardCanopy(GrassSurface leaf, PosedBlade blade, vec3 color, vec3 toViewer) {
    float distant = blade.distantness;
    return GrassSurface(mix(leaf.albedo, color * (0.72 * canopyLightness(blade.ground, toViewer)), distant),
                        mix(leaf.roughness, 1.0, distant), unitOrZero(mix(leaf.normal, blade.ground, distant)),
                        leaf.translucency * (1.0 - distant), mix(leaf.occlusion, 1.0, distant));
}

/// At any distance. `toViewer` is a unit vector, here and above.
GrassSurface bladeSurface(Look look, PosedBlade blade, BladeVertex vertex, vec3 toViewer) {
    return towardCanopy(bladeLeaf(look, blade, vertex, toViewer), blade, blade.color, toViewer);
}

/// Multiply its albedo by plantTexel() in the fragment stage.
GrassSurface plantSurface(Look look, PosedBlade plant, vec3 normal, vec3 color, float along, vec3 toViewer) {
    return towardCanopy(plantLeaf(look, plant, normal, color, along, toViewer), plant, color, toViewer);
}

#endif
