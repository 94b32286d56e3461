#include "bake/stale.h"

#include "layer_plan.h"

#include "bake/drawn_shape.h"
#include "bake/names.h"
#include "bake/rules.h"

namespace grassbake {
namespace {

/// Pairs of indices, of the same ground in two recipes.
using GroundPairs = std::vector<std::pair<size_t, size_t>>;

const Area kAnywhere{glm::dvec2(-HUGE_VAL), glm::dvec2(HUGE_VAL)};

Area areaOf(const Rect& rect) {
    return {rect.min, rect.max};
}

// Each same() unpacks its settings or counts them, so that a new member is a compile error here.

bool same(const Image& a, const Image& b) {
    return a.pixels == b.pixels;
}

bool same(const Rect& a, const Rect& b) {
    return areaOf(a) == areaOf(b);
}

bool same(const Placement& a, const Placement& b) {
    return a.matrix() == b.matrix();
}

bool same(const MapLookup& a, const MapLookup& b);
bool same(const Displacement& a, const Displacement& b);
bool same(const Heightmap& a, const Heightmap& b);

template <class Settings>
bool same(const std::optional<Settings>& a, const std::optional<Settings>& b) {
    return a && b ? same(*a, *b) : !a && !b;
}

/// Of a ground's own map, which has one image.
bool same(const MapLookup& a, const MapLookup& b) {
    const auto settingsOf = [](const MapLookup& map) {
        const auto& [file, name, channel, uvSet, rect, rotate, repeat, edge, remap, classes, strength, images] = map;
        return std::tuple(uvSet, rotate, repeat, remap.low, remap.high, remap.invert, classes, strength,
                          images.empty() ? nullptr : images[0].pixels.get());
    };
    return settingsOf(a) == settingsOf(b) && same(a.rect, b.rect);
}

bool same(const Displacement& a, const Displacement& b) {
    const auto& [map, strength, midpoint] = a;
    return same(map, b.map) && strength == b.strength && midpoint == b.midpoint;
}

bool same(const Heightmap& a, const Heightmap& b) {
    const auto layoutOf = [](const Heightmap& map) { // the other settings decide the pixels
        const auto& [size, tile, scale, offset, from, flipX, flipZ, diagonal, channel, noData, rawSize, rawType,
                     bigEndian, holes, color, heights, header] = map;
        return std::tuple(size, tile, scale, offset, from, flipX, flipZ, diagonal, heights.pixels.get());
    };
    return layoutOf(a) == layoutOf(b) && same(a.holes, b.holes);
}

bool same(const Ground& a, const Ground& b) {
    const auto& [file, placement, names, heightmap, maps, displacement, isNeighbour, scene, textures] = a;
    return same(placement, b.placement) && names == b.names && same(heightmap, b.heightmap) &&
           same(displacement, b.displacement) && isNeighbour == b.isNeighbour && scene == b.scene;
}

bool same(const ShapeSource& a, const ShapeSource& b) {
    const auto& [file, placement, names, curve, outline, smooth, name, isFar, scene] = a;
    return same(placement, b.placement) && names == b.names && curve == b.curve && outline == b.outline &&
           smooth == b.smooth && (a.isDrawn() || scene == b.scene);
}

auto settingsOf(const Blocker& blocker) {
    const auto& [shape, clearance, depth, margin, soft, strength] = blocker;
    return std::tuple(clearance, depth, margin, soft, strength);
}

auto settingsOf(const Near& near) {
    const auto& [shape, clearance, depth, margin, min, max, soft, invert, strength] = near;
    return std::tuple(clearance, depth, margin, min, max, soft, invert, strength);
}

/// A straight piece of a path: the X and Z of one end, and then of the other.
using Piece = std::array<double, 4>;

std::set<Piece> piecesOf(const ShapeSource& drawn) {
    const std::vector<glm::dvec2> path = pathOf(drawn);
    std::set<Piece> pieces;
    for (size_t end = 1; end < path.size(); ++end)
        pieces.insert({path[end - 1].x, path[end - 1].y, path[end].x, path[end].y});
    return pieces;
}

/// Adds what lies within `reach` of some pieces, and if they close on themselves, all that they may enclose.
void addPieces(const std::set<Piece>& pieces, bool enclose, double reach, Stale& stale) {
    constexpr double kStride = 8; // metres; one box around a long, slanting piece would mostly miss it
    constexpr double kMostStrides = 1024;
    Area all;
    for (const Piece& piece : pieces) {
        const glm::dvec2 from(piece[0], piece[1]);
        const glm::dvec2 to(piece[2], piece[3]);
        const auto strides = static_cast<int>(std::min(glm::distance(from, to) / kStride, kMostStrides)) + 1;
        for (int stride = 0; stride < strides; ++stride) {
            Area part;
            for (const int end : {stride, stride + 1})
                part.include(glm::mix(from, to, static_cast<double>(end) / strides));
            all.include(part);
            if (!enclose)
                stale.areas.push_back(part.widened(reach));
        }
    }
    if (enclose && !all.empty())
        stale.areas.push_back(all.widened(reach));
}

class Comparison {
public:
    Comparison(const Recipe& before, const Recipe& after) : before_(before), after_(after) {
        pairGround();
        compareShapeRules(before.blockers, after.blockers, level_);
    }

    std::vector<Stale> layers() {
        std::vector<Stale> stale(after_.layers.size());
        for (size_t index = 0; index < stale.size(); ++index) {
            const LayerRecipe& layer = after_.layers[index];
            const auto old = std::ranges::find(before_.layers, layer.name, &LayerRecipe::name);
            stale[index].everywhere = old == before_.layers.end() || !sameSettings(*old, layer);
            if (stale[index].everywhere)
                continue;
            compareShapeRules(old->blockers, layer.blockers, stale[index]);
            compareShapeRules(old->near, layer.near, stale[index]);
            comparePaint(*old, layer, stale[index]);
        }
        spreadToAvoiders(after_, stale);
        for (Stale& each : stale) {
            each.everywhere = each.everywhere || level_.everywhere;
            for (const Area& area : level_.areas)
                each.areas.push_back(area.widened(widestClearing(after_)));
        }
        return stale;
    }

private:
    /// Ground that only one of two portions has lies outside of the other's area.
    void pairGround() {
        if (!before_.portion || !after_.portion) {
            level_.everywhere = before_.portion || after_.portion || before_.ground.size() != after_.ground.size();
            for (size_t index = 0; index < after_.ground.size() && !level_.everywhere; ++index)
                ground_.emplace_back(index, index);
        } else {
            level_.everywhere = before_.portion->placesDigest != after_.portion->placesDigest;
            const std::vector<uint32_t>& old = before_.portion->groundNumbers;
            for (size_t index = 0; index < after_.ground.size(); ++index)
                if (const auto found = std::ranges::find(old, after_.portion->groundNumbers[index]); found != old.end())
                    ground_.emplace_back(found - old.begin(), index);
            addOutside(areaOf(before_.portion->area), areaOf(after_.portion->area));
        }
        for (const auto& [old, now] : ground_)
            level_.everywhere = level_.everywhere || !same(before_.ground[old], after_.ground[now]);
    }

    /// Adds all that is in only one of two areas.
    void addOutside(const Area& a, const Area& b) {
        for (int axis = 0; axis < 2; ++axis) {
            for (const auto edge : {&Area::min, &Area::max}) {
                Area strip = kAnywhere;
                std::tie(strip.min[axis], strip.max[axis]) = std::minmax((a.*edge)[axis], (b.*edge)[axis]);
                if (strip.min[axis] < strip.max[axis])
                    level_.areas.push_back(strip);
            }
        }
    }

    /// The pixels of a layer's maps and textures on one ground.
    static std::vector<const std::byte*> pixelsOf(const Recipe& recipe, const LayerRecipe& layer, size_t ground) {
        std::vector<const std::byte*> pixels;
        forEachMap(layer, [&](const MapLookup& map, bool) { pixels.push_back(map.images.at(ground).pixels.get()); });
        if (layer.colorFromGround)
            for (const Image& texture : recipe.ground[ground].textures)
                pixels.push_back(texture.pixels.get());
        return pixels;
    }

    /// Of all that has no place, and of the maps.
    [[nodiscard]] bool sameSettings(const LayerRecipe& old, const LayerRecipe& layer) const {
        const auto infoOf = [](const Recipe& recipe, const LayerRecipe& of) {
            LayerInfo info = layerInfoOf(recipe, of);
            info.look = defaultLook();
            info.plants.clear();
            info.settings.erase("blockers");
            info.settings.erase("paint");
            info.settings.erase("min_size"); // a layer's first stroke adds it
            return info;
        };
        const auto samePixels = [&](const auto& pair) {
            return pixelsOf(before_, old, pair.first) == pixelsOf(after_, layer, pair.second);
        };
        return sameLayerInfo(infoOf(before_, old), infoOf(after_, layer)) && old.names == layer.names &&
               old.minSize == layer.minSize && tuftRadiusOf(old) == tuftRadiusOf(layer) &&
               std::ranges::all_of(ground_, samePixels);
    }

    template <class ShapeRule>
    void compareShapeRules(const std::vector<ShapeRule>& old, const std::vector<ShapeRule>& now, Stale& stale) {
        // Those that stay must stay in order too, since the order of a product decides its rounding.
        std::vector<const ShapeRule*> gone;
        std::vector<const ShapeRule*> come;
        auto next = old.begin();
        for (const ShapeRule& rule : now) {
            const auto kept = std::find_if(next, old.end(), [&](const ShapeRule& each) {
                return settingsOf(each) == settingsOf(rule) && same(each.shape, rule.shape);
            });
            if (kept == old.end()) {
                come.push_back(&rule);
                continue;
            }
            for (; next != kept; ++next)
                gone.push_back(&*next);
            ++next;
        }
        for (; next != old.end(); ++next)
            gone.push_back(&*next);

        for (size_t index = 0; index < std::max(gone.size(), come.size()); ++index) {
            const bool isInPlace = old.size() == now.size() && gone[index] - old.data() == come[index] - now.data();
            if (isInPlace && addMoved(*gone[index], *come[index], stale))
                continue;
            if (index < gone.size())
                addWhole(gone[index]->shape, reachOf(*gone[index], before_), stale);
            if (index < come.size())
                addWhole(come[index]->shape, reachOf(*come[index], after_), stale);
        }
    }

    /// False unless the two differ only in the points of a curve, or of an outline.
    template <class ShapeRule>
    bool addMoved(const ShapeRule& old, const ShapeRule& now, Stale& stale) const {
        if (settingsOf(old) != settingsOf(now) || !old.shape.isDrawn() || !now.shape.isDrawn() ||
            old.shape.curve.empty() != now.shape.curve.empty())
            return false;
        std::set<Piece> moved;
        std::ranges::set_symmetric_difference(piecesOf(old.shape), piecesOf(now.shape),
                                              std::inserter(moved, moved.end()));
        addPieces(moved, now.shape.curve.empty(), reachOf(now, after_), stale);
        return true;
    }

    void addWhole(const ShapeSource& shape, double reach, Stale& stale) {
        if (shape.isDrawn())
            addPieces(piecesOf(shape), shape.curve.empty(), reach, stale);
        else if (shape.scene)
            stale.areas.push_back(
                footprintOf(*shape.scene, pickInstances(*shape.scene, shape.names), shape.placement).widened(reach));
        else // it decides which parts of the ground grow
            level_.everywhere = level_.everywhere || shape.picksGround();
    }

    static void comparePaint(const LayerRecipe& oldLayer, const LayerRecipe& layer, Stale& stale) {
        static const Paint kNone;
        const Paint& old = oldLayer.paint ? *oldLayer.paint : kNone;
        const Paint& now = layer.paint ? *layer.paint : kNone;
        stale.everywhere = stale.everywhere || old.bare != now.bare;
        for (const auto& [one, other] : {std::pair(&old, &now), std::pair(&now, &old)})
            for (const auto& [place, page] : one->pages)
                if (const auto twin = other->pages.find(place);
                    twin == other->pages.end() || !same(page.image, twin->second.image) || old.pageSize != now.pageSize)
                    stale.areas.push_back(
                        readersOfPaint(one == &old ? oldLayer : layer, squareOf({place.x, place.z}, one->pageSize)));
    }

    const Recipe& before_;
    const Recipe& after_;
    GroundPairs ground_;
    Stale level_; ///< for every layer
};

} // namespace

std::vector<Stale> findStale(const Recipe& before, const Recipe& after) {
    return Comparison(before, after).layers();
}

void spreadToAvoiders(const Recipe& recipe, std::vector<Stale>& stale) {
    const std::vector<Stale> own = stale;
    for (size_t changed = 0; changed < own.size(); ++changed) {
        if (own[changed].empty())
            continue;
        // Metres by which the change has spread when it reaches each layer. No chain is longer than there are layers.
        std::map<std::string, double> spread{{recipe.layers[changed].name, 0}};
        for (size_t pass = 0; pass < own.size(); ++pass) {
            const auto known = spread;
            for (const LayerRecipe& layer : recipe.layers)
                for (const Avoid& avoid : layer.avoid)
                    if (const auto from = known.find(avoid.layer); from != known.end())
                        spread[layer.name] = std::max(
                            spread[layer.name],
                            from->second + reachOf(Blocker{.margin = avoid.radius, .soft = avoid.soft}, recipe));
            if (spread == known)
                break;
        }
        for (size_t index = 0; index < own.size(); ++index) {
            const auto reached = spread.find(recipe.layers[index].name);
            if (index == changed || reached == spread.end())
                continue;
            stale[index].everywhere = stale[index].everywhere || own[changed].everywhere;
            for (const Area& area : own[changed].areas)
                stale[index].areas.push_back(area.widened(reached->second));
        }
    }
}

Area readersOfPaint(const LayerRecipe& layer, const Area& area) {
    const double texel = layer.paint ? layer.paint->pageSize / (Paint::kPageTexels - 1) : 0;
    const MapReach reach = mapReachOf(layer);
    return area.widened((1 + reach.texels) * texel + reach.metres);
}

} // namespace grassbake
