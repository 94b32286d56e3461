// Sun, sky, shadows and haze on blades, and on the ground that they merge into. Colours are linear.
#ifndef GRASSBAKE_LIGHT_GLSL
#define GRASSBAKE_LIGHT_GLSL

#include "frame.glsl"
#include "posed_blade.glsl"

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

/// A factor on the colour of a canopy. From above one sees down into its shade, and along it only the tips.
float canopyLightness(vec3 groundNormal, vec3 toViewer) {
    return 1.0 - 0.4 * smoothstep(0.1, 0.9, dot(groundNormal, toViewer));
}

vec3 halfwayToSun(vec3 toViewer) {
    return normalize(toViewer + grassFrame.toSun * 1.001);
}

/// A thin leaf whose unit `normal` is on the viewer's side. `toViewer` is a unit vector. `gloss` scales its sheen.
Shading shadeLeaf(Look look, vec3 albedo, vec3 normal, vec3 toViewer, float gloss) {
    float facing = dot(normal, grassFrame.toSun);
    float backlit = max(-dot(toViewer, grassFrame.toSun), 0.0);
    float through = look.translucency * max(0.35 - 0.65 * facing, 0.0) * (1.0 + backlit * backlit);
    float sheen = 0.25 * look.sheen * gloss * pow(max(dot(normal, halfwayToSun(toViewer)), 0.0), 16.0);
    vec3 sunlit = albedo * (max(0.8 * facing + 0.12, 0.0) + through * vec3(1.15, 1.1, 0.45)) + sheen;
    return Shading(albedo * skyLight(normal), sunlit * grassFrame.sunColor);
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

/// `leaf`, darkened by its neighbours at fraction t of the way up, and merged into `canopy` with distance.
Shading inCanopy(Look look, PosedBlade blade, Shading leaf, float t, Shading canopy) {
    float openness = 1.0 - look.rootShade * (1.0 - t);
    return Shading(mix(leaf.ambient * openness, canopy.ambient, blade.distantness),
                   mix(leaf.sunlit * openness, canopy.sunlit, blade.distantness));
}

/// Mown grass is open to the sky, so its stubble is lighter than the foot of a tall blade.
float heightInCanopy(PosedBlade blade, float along) {
    return mix(min(along / max(blade.uncut, 1e-3), 1.0) * mix(0.7, 1.0, blade.uncut), 1.0, 0.3 * (1.0 - blade.uncut));
}

/// `toViewer` is a unit vector.
Shading shadeBlade(Look look, PosedBlade blade, BladeVertex vertex, vec3 toViewer) {
    Shading canopy = canopyOf(blade, blade.color, toViewer);
    if (blade.distantness == 1.0)
        return canopy;
    float t = heightInCanopy(blade, vertex.along);
    vec3 albedo = mix(mix(look.rootColor, blade.color, t * (2.0 - t)), look.cutColor, 0.6 * vertex.cutEnd);

    // The normal faces the viewer, and turns outward at the edges as if the blade were round.
    vec3 face = vertex.normal * inversesqrt(dot(vertex.normal, vertex.normal) + 1e-30);
    face = dot(face, toViewer) < 0.0 ? -face : face;
    vec3 edge = blade.side * inversesqrt(dot(blade.side, blade.side) + 1e-30);
    vec3 normal = normalize(face + edge * (look.roundness * vertex.across) + blade.ground * 0.35);
    Shading leaf = shadeLeaf(look, albedo, normal, toViewer, t);
    float glint = glintOf(cross(face, edge), normal, toViewer) * (1.0 - blade.distantness); // small ones would flicker
    leaf.sunlit += grassFrame.sunColor * (look.sheen * 1.5 * t * t * glint) * (0.7 + albedo);
    return inCanopy(look, blade, leaf, t, canopy);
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

/// From 0 to 1 across the viewport of a shadow map and through its depth, `bias` metres toward the sun.
vec3 shadowPlace(mat4 toShadow, vec3 position, float bias) {
    vec3 clip = (toShadow * vec4(position + grassFrame.toSun * bias, 1.0)).xyz;
    return vec3(clip.xy * 0.5 + 0.5, clip.z);
}

/// In texels.
const vec3 kSoftTaps[] = {{0.6, 1.7, 0.0}, {1.2, -0.6, 0.0}, {-0.6, -1.7, 0.0}, {-1.2, 0.6, 0.0}};

/// The share of the sun that a shadow map lets through at a shadowPlace(). A `soft` one takes four taps.
float sunlightIn(sampler2DShadow map, ViewportState viewport, vec3 place, bool soft) {
    if (viewport.size.x != 0.0) {
        vec2 halfTexel = 0.5 / abs(viewport.size); // keeps the filter off the map's neighbours in an atlas
        vec2 pixel = viewport.corner + viewport.size * clamp(place.xy, halfTexel, 1.0 - halfTexel);
        place = vec3(pixel / vec2(textureSize(map, 0)), viewport.minDepth + viewport.depthRange * place.z);
    }
    float shallower = 0.0;
    if (soft) {
        vec3 texel = vec3(1.0 / vec2(textureSize(map, 0)), 0.0);
        for (int tap = 0; tap < 4; ++tap)
            shallower += 0.25 * textureLod(map, place + texel * kSoftTaps[tap], 0.0);
    } else {
        shallower = textureLod(map, place, 0.0);
    }
    return viewport.nearSign > 0.0 ? 1.0 - shallower : shallower;
}

vec3 nearShadowPlace(vec3 position) {
    return shadowPlace(grassFrame.toNearShadow, position, grassFrame.nearShadowBias);
}

/// The share of the sun that the grass lets through to fraction `along` of its height, on average.
float typicalSunlight(float along) {
    return mix(exp(-0.4 * (1.0 - along) / (max(grassFrame.toSun.y, 0.0) + 0.15)), 1.0, 0.15);
}

/// The share of the sun that the near shadow map lets through. Toward its edge and beyond, that is `typical`.
float nearSunlight(vec3 place, float typical, bool soft) {
    if (grassFrame.nearShadowBias == 0.0)
        return typical;
    vec3 centred = place * 2.0 - 1.0;
    float inside = 1.0 - smoothstep(0.2, 1.0, dot(centred, centred));
    if (!(inside > 0.0))
        return typical;
    return mix(typical, sunlightIn(grassNearShadow, grassFrame.nearShadowViewport, place, soft), inside);
}

float nearSunlight(vec3 place, float typical) {
    return nearSunlight(place, typical, false);
}

float wideSunlight(vec3 position) {
    if (grassFrame.wideShadowBias == 0.0)
        return 1.0;
    vec3 place = shadowPlace(grassFrame.toWideShadow, position, grassFrame.wideShadowBias);
    if (place != clamp(place, 0.0, 1.0))
        return 1.0;
    return sunlightIn(grassWideShadow, grassFrame.wideShadowViewport, place, false);
}

/// What the last vertex stage hands to the fragments.
struct LitVertex {
    vec4 ambient; ///< w: the typical share of the sun that the near shadow map lets through
    vec3 sunlit;
    vec3 shadowPlace;
};

LitVertex unlitVertex(vec3 color) {
    return LitVertex(vec4(color, 0.0), vec3(0.0), vec3(0.0));
}

LitVertex litVertexOf(PosedBlade blade, Shading shading, vec3 position, float along, float range) {
    shading = throughHaze(shading, range);
    shading.sunlit *= wideSunlight(position);
    float typical = mix(typicalSunlight(along), 1.0, max(blade.distantness, 1.0 - blade.uncut));
    float inMap = mix(1.0, typical, shadowWidth(blade.distantness));
    return LitVertex(vec4(shading.ambient, inMap), shading.sunlit * (typical / inMap), nearShadowPlace(position));
}

LitVertex lightVertex(Look look, PosedBlade blade, BladeVertex vertex, vec3 viewer) {
    vec3 toViewer = viewer - vertex.position;
    float range = length(toViewer) + 1e-6;
    return litVertexOf(blade, shadeBlade(look, blade, vertex, toViewer / range), vertex.position, vertex.along, range);
}

/// The arguments after `plant` are those of a DrawnPlantVertex.
LitVertex lightPlantVertex(Look look, PosedBlade plant, vec3 position, vec3 normal, vec3 color, float along, vec3 viewer) {
    float range = distance(viewer, position) + 1e-6, t = heightInCanopy(plant, along);
    vec3 toViewer = (viewer - position) / range;
    // The normal turns to the viewer's side smoothly, since a triangle's corners can disagree on which that is.
    normal = normalize(normal * clamp(5.0 * dot(normal, toViewer), -1.0, 1.0) + 0.35 * plant.ground + 0.15 * toViewer);
    look.translucency *= 1.0 - 0.7 * max(max(color.r, color.g), color.b); // or backlit petals would burn out
    Shading leaf = shadeLeaf(look, color, normal, toViewer, 0.5);
    return litVertexOf(plant, inCanopy(look, plant, leaf, t, canopyOf(plant, color, toViewer)), position, along, range);
}

/// Its colour under the near shadow map, for the fragment stage.
vec3 shadowedColor(LitVertex lit, bool soft) {
    return lit.ambient.rgb + lit.sunlit * nearSunlight(lit.shadowPlace, lit.ambient.w, soft);
}

/// Its colour where there is no near shadow map.
vec3 typicalColor(LitVertex lit) {
    return lit.ambient.rgb + lit.sunlit * lit.ambient.w;
}

#endif
