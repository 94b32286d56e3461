#include "warnings.h"

#include "bake/rules.h"

#include <fmt/format.h>

#include <set>

namespace grassbake {
namespace {

std::string extentText(const WorldBox& box) {
    return fmt::format("({:.6g}, {:.6g}, {:.6g}) to ({:.6g}, {:.6g}, {:.6g})", box.min.x, box.min.y, box.min.z,
                       box.max.x, box.max.y, box.max.z);
}

WorldBox extentOf(const Surfaces& surfaces) {
    WorldBox extent;
    for (const auto& surface : surfaces)
        extent.include(surface->bounds);
    return extent;
}

/// A blocker that no ground has been seen to come near.
struct Unproven {
    const Blocker* blocker;
    WorldBox extent;
    WorldBox reach;                ///< around all of `parts`
    std::vector<WorldBox> parts{}; ///< for each of its surfaces, where ground must be for it to block

    [[nodiscard]] bool reaches(const WorldBox& ground) const {
        return reach.meets(ground) &&
               std::ranges::any_of(parts, [&](const WorldBox& part) { return part.meets(ground); });
    }
};

std::vector<Unproven> unprovenBlockers(const Recipe& recipe, const World& world) {
    std::vector<Unproven> all;
    for (const auto& surface : world.blockers()) {
        const Blocker& blocker = recipe.blockers[surface->owner];
        if (all.empty() || all.back().blocker != &blocker)
            all.push_back({&blocker});
        const double around = blocker.margin + blocker.soft;
        all.back().extent.include(surface->bounds);
        all.back().parts.push_back({surface->bounds.min - glm::dvec3(around, blocker.clearance, around),
                                    surface->bounds.max + glm::dvec3(around, blocker.depth, around)});
        all.back().reach.include(all.back().parts.back());
    }
    return all;
}

/// Removes the blockers that a triangle of ground `index` comes near. It reads the triangles only until none is left.
void proveOn(const Surfaces& ground, uint32_t index, std::vector<Unproven>& blockers, TriangleGroup& group) {
    const Surface& surface = *ground[index];
    const auto displaced = [&](const WorldBox& box) { return box.widened(surface.displacement); };
    auto far = std::partition(blockers.begin(), blockers.end(),
                              [&](const Unproven& each) { return !each.reaches(displaced(surface.bounds)); });
    const auto farCount = far - blockers.begin();
    WorldBox area;
    for (; far != blockers.end(); ++far)
        area.include(displaced(far->reach));

    std::array<WorldBox, kGroupSize> boxes;
    const auto provesAll = [&] {
        WorldBox whole;
        for (const size_t at : group.all()) {
            boxes[at] = {};
            for (const glm::dvec3 corner : group.triangle(at))
                boxes[at].include(corner);
            whole.include(boxes[at] = group.faceLength[at] > 0 ? displaced(boxes[at]) : WorldBox());
        }
        const auto isProven = [&](const Unproven& each) {
            return each.reaches(whole) && std::any_of(boxes.begin(), boxes.begin() + group.count,
                                                      [&](const WorldBox& box) { return each.reaches(box); });
        };
        blockers.erase(std::remove_if(blockers.begin() + farCount, blockers.end(), isProven), blockers.end());
        return std::ssize(blockers) == farCount;
    };
    if (!area.empty())
        anyGroup(ground, index, {xz(area.min), xz(area.max)}, group, provesAll);
}

void warnOfStrayBlockers(const Recipe& recipe, const World& world, std::vector<Error>& warnings) {
    std::vector<Unproven> blockers = unprovenBlockers(recipe, world);
    TriangleGroup group;
    for (uint32_t index = 0; index < world.ground().size() && !blockers.empty(); ++index)
        proveOn(world.ground(), index, blockers, group);
    std::ranges::sort(blockers, {}, &Unproven::blocker);
    for (const Unproven& stray : blockers) {
        const Blocker& blocker = *stray.blocker;
        const std::string name = blocker.shape.file.empty()
                                     ? fmt::format("blockers[{}]", &blocker - recipe.blockers.data())
                                     : toUtf8(blocker.shape.file);
        warnings.emplace_back("blocker-misses-ground",
                              fmt::format("{}: this blocker touches no ground: it lies from {}, and the ground from {}",
                                          name, extentText(stray.extent), extentText(extentOf(world.ground()))),
                              "Check its units, up axis and position, or raise its \"clearance\" or \"depth\".");
    }
}

void warnOfStrayRect(const MapLookup& map, const Surfaces& ground, std::vector<Error>& warnings) {
    if (!map.rect || map.repeat)
        return;
    const glm::dvec2 min = glm::min(map.rect->min, map.rect->max);
    const glm::dvec2 max = glm::max(map.rect->min, map.rect->max);
    const auto isUnder = [&](const auto& surface) {
        const Rect under = surface->footprint();
        return under.min.x < max.x && under.min.y < max.y && under.max.x > min.x && under.max.y > min.y;
    };
    if (!ground.empty() && std::ranges::none_of(ground, isUnder))
        warnings.emplace_back("rect-misses-ground",
                              fmt::format("{}: its rect, from X {} and Z {} to X {} and Z {}, touches no ground, which "
                                          "lies from {}",
                                          map.file.empty() ? "map \"" + map.name + '"' : toUtf8(map.file), min.x, min.y,
                                          max.x, max.y, extentText(extentOf(ground))),
                              "Only the map's edge is read. Give \"rect\" as [X0, Z0, X1, Z1] in world metres.");
}

/// Whether the heights have 256 values, also if they were saved with more, and most of what is too steep would pass
/// if it were one step less steep.
bool stepsAreTooSteep(const HeightmapLayout& layout, double limitDegrees) {
    constexpr uint32_t kMostAcross = 256;
    const glm::dvec2 turn = cosSinDegrees(std::min(limitDegrees, 89.0));
    const double steepest = turn.y / turn.x;
    const glm::dmat4& toWorld = layout.toWorld;
    const glm::dvec2 slopePerUnit = std::abs(layout.scale * layout.sharePerUnit) * glm::length(toWorld[1]) /
                                    glm::dvec2(glm::length(toWorld[0]), glm::length(toWorld[2]));
    const glm::uvec2 stride = layout.last / kMostAcross + 1U;
    double cells = 0;
    double steep = 0;
    double byOneStep = 0;
    for (uint32_t row = 0; row < layout.last.y; row += stride.y) {
        for (uint32_t column = 0; column < layout.last.x; column += stride.x, ++cells) {
            const double corner = layout.sampleAt({column, row});
            const glm::dvec2 rise =
                glm::abs(glm::dvec2(layout.sampleAt({column + 1, row}), layout.sampleAt({column, row + 1})) - corner);
            if (glm::mod(rise, 257.0) != glm::dvec2(0) && glm::mod(rise, 256.0) != glm::dvec2(0))
                return false;
            if (glm::length(rise * slopePerUnit) > steepest) {
                ++steep;
                byOneStep += glm::length(glm::max(rise - 257.0, 0.0) * slopePerUnit) <= steepest ? 1 : 0;
            }
        }
    }
    return byOneStep > steep / 2 && byOneStep > cells / 100;
}

void warnOfTerraces(const Recipe& recipe, const Surface& surface, std::vector<Error>& warnings) {
    for (const LayerRecipe& layer : recipe.layers) {
        const double limit = std::min(layer.slopeLimit(), layer.slope ? layer.slope->max : HUGE_VAL);
        if (limit >= 90 || !stepsAreTooSteep(*surface.heightmap, limit))
            continue;
        warnings.emplace_back(
            "heights-terraced",
            fmt::format("{}: the steps between its 8-bit heights are steeper than {}°, so layer \"{}\" "
                        "is bare along the contour lines",
                        toUtf8(*surface.file), limit, layer.name),
            "Export the heights with 16 bits, or raise the layer's slope limit.");
        return;
    }
}

/// A tall plant that crowds its neighbours was most likely modelled in centimetres.
void warnOfGiantPlants(const LayerRecipe& layer, std::vector<Error>& warnings) {
    constexpr float kTallMetres = 2;
    constexpr double kCrowd = 25;
    for (const PlantSource& mesh : layer.meshes) {
        const glsl::PlantBounds& bounds = mesh.plant->bounds;
        if (!layer.statedLook.contains("height") && bounds.height > kTallMetres &&
            layer.density * 4 * bounds.radius * bounds.radius > kCrowd)
            warnings.emplace_back(
                "plant-giant",
                fmt::format(
                    "layer \"{}\": {}: it is {:.3g} m tall and {:.3g} m across, and {:g} grow on a square metre",
                    layer.name, toUtf8(mesh.file), bounds.height, 2 * bounds.radius, layer.density),
                R"(Give the mesh a "scale", such as 0.01 for centimetres, or the look a "height".)");
    }
}

} // namespace

std::vector<Error> findWarnings(const Recipe& recipe, const World& world) {
    std::vector<Error> warnings;
    if (recipe.hasAllGround()) {
        warnOfStrayBlockers(recipe, world, warnings);
        for (const LayerRecipe& layer : recipe.layers)
            forEachMap(layer,
                       [&](const MapLookup& map, bool /*isColor*/) { warnOfStrayRect(map, world.ground(), warnings); });
        for (const Ground& ground : recipe.ground)
            forEachOwnMap(ground, [&](const MapLookup& map) { warnOfStrayRect(map, world.ground(), warnings); });
    }
    for (const auto& surface : world.ground())
        if (surface->heightmap != nullptr)
            warnOfTerraces(recipe, *surface, warnings);
    for (const LayerRecipe& layer : recipe.layers)
        warnOfGiantPlants(layer, warnings);

    // Layers and tiles often share a map.
    std::set<std::string> causes;
    std::erase_if(warnings, [&](const Error& warning) { return !causes.insert(warning.what()).second; });
    return warnings;
}

} // namespace grassbake
