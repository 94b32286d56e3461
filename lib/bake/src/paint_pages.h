#pragma once

// Finding a layer's paint by place.

#include "batch_builder.h"

#include "bake/footprint.h"

namespace grassbake {

/// Calls visit(its X and Z, its image) for each loaded page of one kind that meets `area`.
template <class Visit>
void forEachPage(const Paint& paint, PaintKind kind, const Area& area, const Visit& visit) {
    const auto pageAt = [&](glm::dvec2 metres) { return glm::ivec2(floorToInt(metres / paint.pageSize)); };
    const glm::ivec2 first = pageAt(area.min);
    const glm::ivec2 last = pageAt(area.max);
    for (auto page = paint.pages.lower_bound({kind, first.x, first.y});
         page != paint.pages.end() && page->first <= Paint::Place{kind, last.x, last.y};) {
        const Paint::Place place = page->first;
        if (place.z < first.y || place.z > last.y) {
            page = paint.pages.lower_bound({kind, place.x + (place.z > last.y ? 1 : 0), first.y});
            continue;
        }
        if (page->second.image.pixels)
            visit(glm::ivec2(place.x, place.z), page->second.image);
        ++page;
    }
}

/// Calls visit(PlacedPage) for each page of one kind that meets a batch's column.
template <class Visit>
void forEachPageUnder(const Batch& batch, const Grid& grid, const Paint& paint, PaintKind kind, const Visit& visit) {
    const glm::dvec2 corner = glm::dvec2(xz(batch.origin)) * grid.step;
    const Area column{corner, corner + ((1 << grid.chunkBits) - 1) * grid.step};
    forEachPage(paint, kind, column, [&](glm::ivec2 place, const Image& page) {
        visit(PlacedPage{&page, (corner - glm::dvec2(place) * paint.pageSize) * grid.stepsPerMetre,
                         static_cast<float>(grid.step / paint.pageSize)});
    });
}

/// The texels of the page at `place` that are read in `area`, which meets it.
[[nodiscard]] inline Window texelsUnder(const Paint& paint, glm::ivec2 place, const Area& area) {
    constexpr double kLast = Paint::kPageTexels - 1;
    const auto texelAt = [&](glm::dvec2 metres, double more) {
        return floorToInt(glm::clamp((metres / paint.pageSize - glm::dvec2(place)) * kLast + more, 0.0, kLast));
    };
    return {texelAt(area.min, -0.01), texelAt(area.max, 1.01)};
}

/// The paint where a layer has no page.
[[nodiscard]] inline float unpainted(const Paint& paint, PaintKind kind) {
    return kind == PaintKind::Density && paint.bare ? 0 : Paint::kNeutral;
}

/// The density paint does not exceed this anywhere in `area`.
[[nodiscard]] inline float highestPaint(const Paint& paint, const Area& area) {
    const glm::dvec2 across = glm::floor(area.max / paint.pageSize) - glm::floor(area.min / paint.pageSize) + 1.0;
    double missingPages = across.x * across.y;
    float highest = 0;
    forEachPage(paint, PaintKind::Density, area, [&](glm::ivec2 place, const Image& page) {
        highest = std::max(highest, static_cast<float>(kernels::sampleRange(page, texelsUnder(paint, place, area)).y));
        --missingPages;
    });
    return std::max(highest, missingPages > 0 ? unpainted(paint, PaintKind::Density) : 0);
}

} // namespace grassbake
