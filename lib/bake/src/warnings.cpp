#include "warnings.h"

#include "kernels.h"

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

/// A shape that no ground has been seen to come near.
struct Unproven {
    const PlacedRule* rule;
    WorldBox extent;
    WorldBox reach;                ///< around all of `parts`
    std::vector<WorldBox> parts{}; ///< for each of its surfaces, where ground must be for it to block

    [[nodiscard]] bool reaches(const WorldBox& ground) const {
        return reach.meets(ground) &&
               std::ranges::any_of(parts, [&](const WorldBox& part) { return part.meets(ground); });
    }
};

std::vector<Unproven> unprovenShapes(const World& world) {
    std::vector<Unproven> all;
    for (const auto& surface : world.shapes()) {
        const PlacedRule& rule = world.rules()[surface->owner];
        if (all.empty() || all.back().rule != &rule)
            all.push_back({&rule});
        const glm::dvec2 heights =
            surface->mesh->isLines ? glm::dvec2(HUGE_VAL) : glm::dvec2(rule.clearance, rule.depth);
        all.back().extent.include(surface->bounds);
        all.back().parts.push_back({surface->bounds.min - glm::dvec3(rule.reach, heights.x, rule.reach),
                                    surface->bounds.max + glm::dvec3(rule.reach, heights.y, rule.reach)});
        all.back().reach.include(all.back().parts.back());
    }
    return all;
}

/// Removes the shapes that a triangle of ground `index` comes near. It reads the triangles only until none is left.
void proveOn(const Surfaces& ground, uint32_t index, std::vector<Unproven>& shapes, TriangleGroup& group) {
    const Surface& surface = *ground[index];
    const auto displaced = [&](const WorldBox& box) { return box.widened(surface.displacement); };
    auto far = std::partition(shapes.begin(), shapes.end(),
                              [&](const Unproven& each) { return !each.reaches(displaced(surface.bounds)); });
    const auto farCount = far - shapes.begin();
    WorldBox area;
    for (; far != shapes.end(); ++far)
        area.include(displaced(far->reach));

    std::array<WorldBox, kGroupSize> boxes;
    const auto provesAll = [&] {
        if (surface.mesh != nullptr) { // a heightmap's voids would spoil this quicker box
            const WorldBox around = displaced(kernels::measureTriangles(group).first);
            if (std::none_of(shapes.begin() + farCount, shapes.end(),
                             [&](const Unproven& each) { return each.reaches(around); }))
                return false;
        }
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
        shapes.erase(std::remove_if(shapes.begin() + farCount, shapes.end(), isProven), shapes.end());
        return std::ssize(shapes) == farCount;
    };
    if (!area.empty())
        anyGroup(ground, index, {xz(area.min), xz(area.max)}, group, provesAll);
}

/// Its name or its file, or else where the recipe has it.
std::string titleOf(const PlacedRule& rule, const Recipe& recipe, const World& world) {
    if (!rule.shape->file.empty() || !rule.shape->name.empty())
        return rule.shape->title();
    return rule.layer ? fmt::format("layer \"{}\"", recipe.layers[*rule.layer].name)
                      : fmt::format("blockers[{}]", &rule - world.rules().data());
}

void warnOfStrayShapes(const Recipe& recipe, const World& world, std::vector<Error>& warnings) {
    std::vector<Unproven> shapes = unprovenShapes(world);
    TriangleGroup group;
    for (uint32_t index = 0; index < world.ground().size() && !shapes.empty(); ++index)
        proveOn(world.ground(), index, shapes, group);
    std::ranges::sort(shapes, {}, &Unproven::rule);
    for (const Unproven& stray : shapes)
        warnings.emplace_back("blocker-misses-ground",
                              fmt::format("{}: this {} touches no ground: it lies from {}, and the ground from {}",
                                          titleOf(*stray.rule, recipe, world), stray.rule->layer ? "shape" : "blocker",
                                          extentText(stray.extent), extentText(extentOf(world.ground()))),
                              "Check its units, up axis and position, or raise its \"clearance\" or \"depth\".");

    for (const PlacedRule& rule : world.rules())
        if (rule.reach == 0 && rule.shape->outline.empty() && rule.trees.size() == 1 && rule.trees[0].isLines)
            warnings.emplace_back(
                "line-no-width", titleOf(rule, recipe, world) + ": it is a line with no width, and so covers no ground",
                "Give it a \"margin\" of half its width.");
}

void warnOfStrayRect(const MapLookup& map, const Surfaces& ground, std::vector<Error>& warnings) {
    if (!map.rect || map.repeat || map.rotate != 0)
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
        warnOfStrayShapes(recipe, world, warnings);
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
