#include "edit/map_readers.h"

namespace grassbake::edit {
namespace {

Rect widened(const Rect& rect, glm::dvec2 by) {
    return {rect.min - by, rect.max + by};
}

bool isEmpty(const Rect& rect) {
    return !glm::all(glm::lessThanEqual(rect.min, rect.max));
}

Rect common(const Rect& a, const Rect& b) {
    return {glm::max(a.min, b.min), glm::min(a.max, b.max)};
}

/// The UVs at which a lookup reads some texels. Without repeats, the image's edge carries on outward.
Rect uvsThatRead(const TexelBox& texels, glm::dvec2 size, bool repeats) {
    Rect uvs{(glm::dvec2(texels.min) - 1.0) / size, (glm::dvec2(texels.max) + 2.0) / size};
    for (int axis = 0; axis < 2 && !repeats; ++axis) {
        uvs.min[axis] = texels.min[axis] == 0 ? -HUGE_VAL : uvs.min[axis];
        uvs.max[axis] = texels.max[axis] + 1 == size[axis] ? HUGE_VAL : uvs.max[axis];
    }
    return uvs;
}

/// Around the part of `within` that `wanted`, or any repeat of it, covers.
Rect overlap(const Rect& within, const Rect& wanted, bool repeats) {
    if (!repeats)
        return common(within, wanted);
    const Rect shifts{glm::ceil(within.min - wanted.max), glm::floor(within.max - wanted.min)};
    return isEmpty(shifts) ? shifts : common(within, {wanted.min + shifts.min, wanted.max + shifts.max});
}

/// Around the part of a facet that has `uvs`, from above.
Rect groundUnder(const Facet& facet, const Rect& uvs) {
    const Rect whole{fromAbove(facet.bounds().min), fromAbove(facet.bounds().max)};
    const std::optional<glm::dmat2x3> toWorld = facet.uvToWorld();
    if (!toWorld)
        return whole;
    const glm::dvec2 middle = fromAbove(facet.corners[0] + *toWorld * ((uvs.min + uvs.max) / 2.0 - facet.uvs[0]));
    const glm::dvec2 half =
        fromAbove(glm::dmat2x3(glm::abs((*toWorld)[0]), glm::abs((*toWorld)[1])) * (uvs.max - uvs.min));
    return common(whole, widened({middle, middle}, half / 2.0 + 1e-3));
}

void addMapReaders(const Terrain& terrain, size_t part, const MapLookup& map, const MapProjection& projection,
                   const MapReach& mapReach, glm::dvec2 size, const TexelBox& texels, Stale& stale) {
    constexpr size_t kMostAreas = 100'000;
    const double slack = terrain.parts()[part].slack;
    const double reach = slack + mapReach.metres;
    const Rect wanted = widened(uvsThatRead(texels, size, map.repeat), mapReach.texels / size);

    const auto accepts = [&](const Patch& patch) {
        stale.everywhere = stale.everywhere || stale.areas.size() > kMostAreas;
        return !stale.everywhere &&
               !isEmpty(overlap(patch.uvs, widened(wanted, glm::dvec2(reach * patch.uvRate)), map.repeat));
    };
    terrain.forEachFacet(part, projection, accepts, [&](const Facet& facet) {
        const glm::dmat2x3 rates = glm::transpose(facet.worldToUv());
        const glm::dvec2 margin = reach * glm::dvec2(glm::length(rates[0]), glm::length(rates[1]));
        if (const Rect uvs = overlap(facet.uvBounds(), widened(wanted, margin), map.repeat); !isEmpty(uvs))
            if (const Rect area = groundUnder(facet, uvs); !isEmpty(area))
                stale.areas.push_back(Area{area.min, area.max}.widened(slack));
    });
}

void addPageReaders(const LayerRecipe& layer, const Canvas& canvas, std::span<const TexelBox> texels, Stale& stale) {
    if (!layer.paint || !canvas.page)
        return;
    const auto page = layer.paint->pages.find(*canvas.page);
    if (page == layer.paint->pages.end() || page->second.image.pixels != canvas.image.pixels)
        return;
    const glm::dvec2 corner = glm::dvec2(canvas.page->x, canvas.page->z) * layer.paint->pageSize;
    const double texel = layer.paint->pageSize / (Paint::kPageTexels - 1);
    for (const TexelBox& box : texels)
        stale.areas.push_back(
            readersOfPaint(layer, {corner + texel * glm::dvec2(box.min), corner + texel * glm::dvec2(box.max)}));
}

} // namespace

void addReaders(const Recipe& recipe, const Terrain& terrain, const Canvas& canvas, std::span<const TexelBox> texels,
                std::vector<Stale>& stale) {
    for (size_t index = 0; index < recipe.layers.size(); ++index) {
        const LayerRecipe& layer = recipe.layers[index];
        addPageReaders(layer, canvas, texels, stale[index]);
        forEachLiveMap(layer, [&](const MapLookup& map) {
            if (std::ranges::count(map.images, canvas.image.pixels, &Image::pixels) == 0)
                return;
            for (const auto& [part, ground] : terrain.partsOf(recipe, index))
                if (map.images[ground].pixels == canvas.image.pixels)
                    for (const TexelBox& box : texels)
                        addMapReaders(terrain, part, map, projectionOf(map, canvas.image, recipe.ground[ground]),
                                      mapReachOf(layer), canvas.size(), box, stale[index]);
        });
    }
}

MapProjection projectionOfPage(Paint::Place place, double pageSize) {
    const double texel = pageSize / (Paint::kPageTexels - 1); // the outer ones have their middles on its edges
    return {.fromAbove = true,
            .min = glm::dvec2(place.x, place.z) * pageSize - texel / 2,
            .size = glm::dvec2(pageSize + texel)};
}

} // namespace grassbake::edit
