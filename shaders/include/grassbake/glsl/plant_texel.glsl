// A plant's texture at a fragment, from the atlas of all plants.
#ifndef GRASSBAKE_PLANT_TEXEL_GLSL
#define GRASSBAKE_PLANT_TEXEL_GLSL

#include "state.h"

/// What a plant's vertex hands to its fragments, besides the flat index of its surface.
struct PlantPlace {
    vec2 uv;
    float overCut; ///< above 0 where the plant has been mown away
};

#ifdef GRASS_FRAGMENT
/// The factor that the texture puts on the colour, and the share of the pixel that the plant covers. Discard the
/// fragment where that is 0. Call it in uniform control flow.
vec4 atlasTexel(sampler2D atlas, vec2 atlasSize, PlantSurface surface, PlantPlace place) {
    vec2 acrossX = dFdx(place.uv), acrossY = dFdy(place.uv);
    vec4 texel = vec4(1.0);
    float cutoff = 0.0;
    if (surface.size != 0u) {
        vec2 corner = vec2(surface.corner & 0xFFFFu, surface.corner >> 16u);
        vec2 size = vec2(surface.size & 0xFFFFu, surface.size >> 16u);
        // Between the footprint's two sides, since leaves are mostly seen at a slant.
        vec2 sides = vec2(length(acrossX * size), length(acrossY * size));
        float footprint = max(sqrt(sides.x * sides.y), 0.5 * max(sides.x, sides.y));
        float mip = log2(clamp(footprint, 1.0, min(size.x, size.y)));
        vec2 inside = size * vec2(wrapped(place.uv.x, surface.wrap & 0xFFFFu), wrapped(place.uv.y, surface.wrap >> 16u));
        float margin = 0.5 * exp2(ceil(mip)); // keeps the filter off its neighbours in the atlas
        inside = max(min(inside, size - margin), margin);
        texel = textureLod(atlas, (corner + inside) / atlasSize, mip);
        cutoff = surface.alphaCutoff;
    }
    float covered = clamp((texel.a - cutoff) / max(fwidth(texel.a), 1e-4) + 0.5, 0.0, 1.0);
    return vec4(texel.rgb, place.overCut > 0.0 ? 0.0 : cutoff > 0.0 ? covered : 1.0);
}
#endif

#endif
