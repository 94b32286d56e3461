#include "edit/brush.h"

#include <glm/gtc/packing.hpp>

#include <algorithm>

namespace grassbake::edit {
namespace {

/// The texels that bilinear lookups on a facet read: those within one texel of it, and so also those past a seam.
class FacetTexels {
public:
    FacetTexels(const Facet& facet, glm::dvec2 size) : box{facet.uvBounds().min * size, facet.uvBounds().max * size} {
        const double winding = glm::determinant(glm::dmat2(facet.uvs[1] - facet.uvs[0], facet.uvs[2] - facet.uvs[0]));
        for (size_t edge = 0; edge < 3; ++edge) {
            const glm::dvec2 along = (facet.uvs[(edge + 1) % 3] - facet.uvs[edge]) * size;
            const glm::dvec2 inward = glm::dvec2(-along.y, along.x) * glm::sign(winding);
            edges_[edge] = {inward, std::abs(inward.x) + std::abs(inward.y) - glm::dot(inward, facet.uvs[edge] * size)};
        }
        box = {box.min - 1.0, box.max + 1.0};
    }

    /// Calls visit(texel) for those whose centres are in `box`. They may lie outside the image.
    template <class Visit>
    void forEach(const Visit& visit) const {
        const glm::i64vec2 first(glm::floor(glm::clamp(box.min + 0.5, -1e15, 1e15)));
        const glm::i64vec2 end(glm::ceil(glm::clamp(box.max - 0.5, -1e15, 1e15)));
        for (int64_t y = first.y; y < end.y; ++y) {
            for (int64_t x = first.x; x < end.x; ++x) {
                const glm::dvec3 centre(glm::dvec2(x, y) + 0.5, 1);
                if (std::ranges::all_of(edges_, [&](glm::dvec3 edge) { return glm::dot(edge, centre) > 0; }))
                    visit(glm::i64vec2(x, y));
            }
        }
    }

    void narrowTo(const Rect& other) { box = {glm::max(box.min, other.min), glm::min(box.max, other.max)}; }

    Rect box; ///< in texels

private:
    std::array<glm::dvec3, 3> edges_;
};

/// Means of values in space, on a grid about a centre. Blurring there, and not in the image, keeps seams unseen.
class BlurGrid {
public:
    static constexpr int kHalfCells = 6;

    BlurGrid(glm::dvec3 centre, double cellSize) : centre_(centre), cellSize_(cellSize) {}

    void add(glm::dvec3 point, glm::dvec4 value) {
        forEachCorner(point, [&](Sum& cell, double share) { cell.add({value, 1}, share); });
    }

    /// At a point that was added.
    [[nodiscard]] glm::dvec4 mean(glm::dvec3 point) {
        Sum sum;
        forEachCorner(point, [&](const Sum& cell, double share) { sum.add(cell, share); });
        return sum.value / sum.weight;
    }

private:
    static constexpr int kCells = 2 * kHalfCells + 2;

    struct Sum {
        glm::dvec4 value{0};
        double weight = 0;

        void add(const Sum& more, double share) {
            value += share * more.value;
            weight += share * more.weight;
        }
    };

    template <class Visit>
    void forEachCorner(glm::dvec3 point, const Visit& visit) {
        const glm::dvec3 place = glm::clamp((point - centre_) / cellSize_ + double{kHalfCells}, 0.0, 2.0 * kHalfCells);
        for (int corner = 0; corner < 8; ++corner) {
            const glm::ivec3 cell = glm::ivec3(place) + glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
            const glm::dvec3 shares = 1.0 - glm::abs(place - glm::dvec3(cell));
            visit(cells_[static_cast<uint32_t>((cell.z * kCells + cell.y) * kCells + cell.x)],
                  shares.x * shares.y * shares.z);
        }
    }

    glm::dvec3 centre_;
    double cellSize_;
    std::vector<Sum> cells_ = std::vector<Sum>(size_t{kCells} * kCells * kCells);
};

/// In the form of PaintSurface::ink.
glm::dvec4 valueOf(const Canvas& canvas, Canvas::Sample sample) {
    if (canvas.image.channels == 1)
        return {sample / whiteOf(canvas.image.type), 0, 0, 0};
    const glm::dvec4 color = glm::unpackUnorm4x8(sample);
    return {glm::dvec3(color) * color.a, color.a};
}

/// `from`, moved by `weight` of the way to `to`.
Canvas::Sample blended(const Canvas& canvas, Canvas::Sample from, glm::dvec4 to, double weight) {
    const glm::dvec4 value = glm::mix(valueOf(canvas, from), to, weight);
    if (canvas.image.channels == 1)
        return static_cast<Canvas::Sample>(std::lround(value.x * whiteOf(canvas.image.type)));
    return value.a * 255 < 0.5 ? 0 : glm::packUnorm4x8(glm::dvec4(glm::dvec3(value) / value.a, value.a));
}

struct Texel {
    const std::shared_ptr<Canvas>* canvas;
    glm::ivec2 place;
    glm::dvec3 point; ///< in the world
    double metres;    ///< across it
    double weight;
};

/// Visits the texels under the brush, some more than once. Without a centre the brush is everywhere.
template <class Visit>
void forEachTexel(const PaintSurface& surface, const Brush& brush, std::optional<glm::dvec3> centre,
                  const Visit& visit) {
    const double steepest = lowestUp(brush.maxSlope);
    const auto inReach = [&](const WorldBox& box) { return !centre || distanceTo(box, *centre) <= brush.radius; };
    for (const PaintedPart& painted : surface.parts) {
        const glm::i64vec2 size = painted.canvas->size();
        const glm::dvec2 scale = size;
        const auto paintFacet = [&](const Facet& facet) {
            const std::optional<glm::dmat2x3> toWorld = facet.uvToWorld();
            if (!toWorld || !inReach(facet.bounds()) || glm::normalize(facet.normal()).y < steepest)
                return;
            const double metres = std::min(glm::length((*toWorld)[0]) / scale.x, glm::length((*toWorld)[1]) / scale.y);
            const double radius = std::max(double{brush.radius}, metres); // a smaller brush would miss every texel

            FacetTexels texels(facet, scale);
            if (centre) {
                const glm::dmat3x2 toUv = facet.worldToUv();
                const glm::dmat2x3 rates = glm::transpose(toUv);
                const glm::dvec2 middle = facet.uvs[0] + toUv * (*centre - facet.corners[0]);
                const glm::dvec2 half = radius * glm::dvec2(glm::length(rates[0]), glm::length(rates[1]));
                texels.narrowTo({(middle - half) * scale, (middle + half) * scale});
            }
            // Of a map that repeats many times under the brush, the repeats in the middle cover every texel.
            const glm::dvec2 middle = (texels.box.min + texels.box.max) / 2.0;
            texels.narrowTo(surface.repeats ? Rect{middle - scale, middle + scale} : Rect{{0, 0}, scale});

            texels.forEach([&](glm::i64vec2 texel) {
                const glm::dvec3 point =
                    facet.corners[0] + *toWorld * ((glm::dvec2(texel) + 0.5) / scale - facet.uvs[0]);
                const double inside = centre ? 1 - glm::distance(point, *centre) / radius : 1;
                if (inside > 0)
                    visit(Texel{&painted.canvas, surface.repeats ? (texel % size + size) % size : texel, point, metres,
                                brush.strength * glm::smoothstep(0.0, std::max(double{brush.falloff}, 1e-6), inside)});
            });
        };
        const auto mayHoldTexels = [&](const Patch& patch) {
            return inReach(patch.box) &&
                   (surface.repeats || Area{patch.uvs.min, patch.uvs.max}.meets({-1.0 / scale, 1.0 + 1.0 / scale}));
        };
        surface.terrain.forEachFacet(painted.part, painted.projection, mayHoldTexels, paintFacet);
    }
}

void smooth(const PaintSurface& surface, const Brush& brush, glm::dvec3 centre, History& history) {
    std::vector<Texel> texels;
    double cellSize = brush.radius / 3;
    forEachTexel(surface, brush, centre, [&](const Texel& texel) { texels.push_back(texel); });
    const auto key = [](const Texel& texel) { return std::tuple(texel.canvas->get(), texel.place.y, texel.place.x); };
    std::ranges::sort(texels, {}, [&](const Texel& texel) { return std::pair(key(texel), -texel.weight); });
    const auto same = [&](const Texel& a, const Texel& b) { return key(a) == key(b); };
    texels.erase(std::unique(texels.begin(), texels.end(), same), texels.end());
    for (const Texel& texel : texels)
        cellSize = std::max(cellSize, texel.metres);

    BlurGrid grid(centre, cellSize);
    for (const Texel& texel : texels)
        grid.add(texel.point, valueOf(**texel.canvas, (*texel.canvas)->sample(texel.place)));
    for (const Texel& texel : texels) {
        Canvas& canvas = **texel.canvas;
        history.original(*texel.canvas, texel.place);
        canvas.setSample(texel.place,
                         blended(canvas, canvas.sample(texel.place), grid.mean(texel.point), texel.weight));
    }
}

} // namespace

void applyBrush(const PaintSurface& surface, const Brush& brush, std::optional<glm::dvec3> centre, History& history) {
    if (centre && brush.mode == BrushMode::Smooth)
        return smooth(surface, brush, *centre, history);
    forEachTexel(surface, brush, centre, [&](const Texel& texel) {
        Canvas& canvas = **texel.canvas;
        const auto distanceLeft = [&](Canvas::Sample sample) {
            const glm::dvec4 way = valueOf(canvas, sample) - surface.ink;
            return glm::dot(way, way);
        };
        const Canvas::Sample wanted =
            blended(canvas, history.original(*texel.canvas, texel.place), surface.ink, texel.weight);
        if (distanceLeft(wanted) < distanceLeft(canvas.sample(texel.place)))
            canvas.setSample(texel.place, wanted);
    });
}

} // namespace grassbake::edit
