// Sun, sky, shadows and haze on blades, and on the ground that they merge into. Colours are linear.
#ifndef GRASSBAKE_LIGHT_GLSL
#define GRASSBAKE_LIGHT_GLSL

#include "shading.glsl"

vec3 shadowPlace(ShadowState map, vec3 from) {
    return (map.toPlace * vec4(from, 1.0)).xyz;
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
    return shadowPlace(grassFrame.cascades[0], position);
}

/// Gives a cascade its part of what the finer ones have `left`. It gives way to the next toward its edge.
void addCascade(sampler2DShadow map, uint index, vec3 place, bool soft, inout float sunlight, inout float left) {
    if (index >= grassFrame.cascadeCount || left == 0.0)
        return;
    place = index == 0u ? place : shadowPlace(grassFrame.cascades[index], place);
    vec3 outward = abs(place * 2.0 - 1.0);
    float share = outward.z <= 1.0 ? left * (1.0 - smoothstep(0.88, 0.99, max(outward.x, outward.y))) : 0.0;
    if (share > 0.0)
        sunlight += share * sunlightIn(map, grassFrame.cascades[index].viewport, place, soft);
    left -= share;
}

/// The share of the sun that the near shadow map, or the cascades, let through at a nearShadowPlace(). Toward their
/// edge and beyond, that is `typical`.
float nearSunlight(vec3 place, float typical, bool soft) {
    if (grassFrame.cascadeCount > 0u) {
        float sunlight = 0.0, left = 1.0;
        addCascade(grassCascade0, 0u, place, soft, sunlight, left);
        addCascade(grassCascade1, 1u, place, false, sunlight, left);
        addCascade(grassCascade2, 2u, place, false, sunlight, left);
        addCascade(grassCascade3, 3u, place, false, sunlight, left);
        return sunlight + left * typical;
    }
    vec3 centred = place * 2.0 - 1.0;
    float inside = 1.0 - smoothstep(0.2, 1.0, dot(centred, centred));
    if (grassFrame.nearShadowBias == 0.0 || !(inside > 0.0))
        return typical;
    return mix(typical, sunlightIn(grassCascade0, grassFrame.cascades[0].viewport, place, soft), inside);
}

float nearSunlight(vec3 place, float typical) {
    return nearSunlight(place, typical, false);
}

float wideSunlight(vec3 position) {
    if (grassFrame.wideShadowBias == 0.0)
        return 1.0;
    vec3 place = shadowPlace(grassFrame.wideShadow, position);
    if (place != clamp(place, 0.0, 1.0))
        return 1.0;
    return sunlightIn(grassWideShadow, grassFrame.wideShadow.viewport, place, false);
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
    float typical = typicalSunlight(blade, along);
    float inMap = mix(1.0, typical, shadowWidth(blade.distantness));
    // A canopy's colour has its own shade in it already, so distant blades look for shadows above the grass.
    if (grassFrame.cascadeCount > 0u)
        position += grassFrame.toSun * (1.5 * blade.distantness * length(blade.stem + blade.arch) / max(grassFrame.toSun.y, 0.25));
    return LitVertex(vec4(shading.ambient, inMap), shading.sunlit * (typical / inMap), nearShadowPlace(position));
}

LitVertex lightVertex(Look look, PosedBlade blade, BladeVertex vertex, vec3 viewer) {
    vec3 toViewer = viewer - vertex.position;
    float range = length(toViewer) + 1e-6;
    return litVertexOf(blade, shadeBlade(look, blade, vertex, toViewer / range), vertex.position, vertex.along, range);
}

/// The arguments after `plant` are those of a DrawnPlantVertex.
LitVertex lightPlantVertex(Look look, PosedBlade plant, vec3 position, vec3 normal, vec3 color, float along, vec3 viewer) {
    float range = distance(viewer, position) + 1e-6;
    return litVertexOf(plant, shadePlant(look, plant, normal, color, along, (viewer - position) / range), position, along, range);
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
