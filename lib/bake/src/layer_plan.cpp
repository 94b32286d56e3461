#include "layer_plan.h"

#include "recipe_settings.h"

#include "base/checksum.h"

#include <fmt/core.h>

namespace grassbake {
namespace {

/// In lattice steps. Floats must count a displaced root's steps exactly.
constexpr double kFurthestDisplacement = 1 << 20;

/// Everything random about a layer follows from this, and so not from its place among the others.
uint64_t layerHash(const LayerRecipe& layer) {
    return checksum(std::as_bytes(std::span(layer.name)), layer.seed);
}

/// Whether `test(at)` holds for any gentle triangle of ground `index`, as it comes into `group`.
template <class Test>
bool anyGentleTriangle(const LayerPlan& plan, uint32_t index, ProjectedGroup& group, const Test& test) {
    return anyGroup(plan.ground, index, plan.ground[index]->footprint(), group, [&] {
        kernels::projectTriangles({plan.grid.stepsPerMetre, plan.lowestUp}, group);
        for (const size_t at : group.gentle)
            if (test(at))
                return true;
        return false;
    });
}

void checkTriangles(const LayerPlan& plan) {
    ProjectedGroup group;
    const auto isTooLarge = [&](size_t at) {
        const Window box = group.box[at];
        const double margin = group.reach[at] + 4 * plan.grid.step; // for rounding, as in the scan
        return std::max(box.max.x - box.min.x, box.max.y - box.min.y) >= kLongestSide &&
               !(latticeWindow(group.footprint(at), margin, plan.grid) & plan.grid.region).empty();
    };
    const double longest = double{kLongestSide} * plan.grid.step;
    bool canGrow = !plan.recipe.hasAllGround(); // elsewhere, for all that is known
    for (uint32_t index = 0; index < plan.ground.size(); ++index) {
        const Surface& surface = *plan.ground[index];
        const glm::dvec3 size = surface.bounds.max - surface.bounds.min;
        canGrow = canGrow || anyGentleTriangle(plan, index, group, [](size_t /*at*/) { return true; });
        if (surface.longestSide + plan.grid.step >= longest && anyGentleTriangle(plan, index, group, isTooLarge))
            throw Error("triangle-too-large",
                        fmt::format("{}: a triangle is over {} m across, too large for this density; the ground is "
                                    "{:.0f} m by {:.0f} m",
                                    toUtf8(*surface.file), longest, size.x, size.z),
                        "Check the mesh's units (--scale), or subdivide it.");
    }
    if (!canGrow)
        throw Error("no-ground-faces-up",
                    fmt::format("{}: no triangle faces within {}° of straight up, so layer \"{}\" has nowhere to grow",
                                toUtf8(*plan.ground.front()->file), plan.layer.slopeLimit(), plan.layer.name),
                    plan.ground.front()->mesh != nullptr
                        ? "If the mesh has Z up, pass --up z. To grow on steep or inverted faces, raise --max-slope."
                        : "Check --size and --height-scale, without which a GeoTIFF's samples are metres. To grow on "
                          "steep ground, raise --max-slope.");
}

void checkGround(const LayerPlan& plan) {
    const double limit = plan.info.chunkSide() * (INT32_MAX / 2);
    for (const auto& surface : plan.ground) {
        if (!glm::all(glm::lessThan(glm::max(-surface->bounds.min, surface->bounds.max), glm::dvec3(limit))))
            throw Error("too-far",
                        fmt::format("{}: it reaches over {:.0f} m from the origin, too far for chunks of {} m",
                                    toUtf8(*surface->file), limit, plan.info.chunkSide()),
                        "Move it toward the origin, or lower the density.");
        if (surface->displacement > kFurthestDisplacement * plan.grid.step)
            throw Error("bad-setting", fmt::format("{}: its displacement is too strong", toUtf8(*surface->file)),
                        fmt::format("Keep it within {} m, or make the ground a heightmap.",
                                    kFurthestDisplacement * plan.grid.step));
    }
}

/// A sector must not span two tiles, or two shards, unless a single column does.
int mostSectorBits(const Recipe& recipe, const Grid& grid) {
    const bool hasRun = recipe.portion && recipe.portion->run;
    const double side = recipe.tileSize.value_or(hasRun ? recipe.portion->run->side : 0x1p40);
    return std::max(std::ilogb(side) - grid.latticeExponent, grid.chunkBits);
}

std::vector<LayerPlant> plantsOf(const LayerRecipe& layer) {
    double total = 0;
    for (const PlantSource& mesh : layer.meshes)
        total += mesh.weight;
    std::vector<LayerPlant> plants;
    for (double sum = 0; const PlantSource& mesh : layer.meshes) {
        sum += mesh.weight;
        const glm::uvec2 picks(plants.empty() ? 0 : plants.back().picks.y, sum / total * glsl::kPlantPicks);
        plants.push_back({mesh.plant->digest, picks, mesh.plant});
    }
    return plants;
}

} // namespace

LayerInfo layerInfoOf(const Recipe& recipe, const LayerRecipe& layer) {
    const Grid grid = chooseGrid(layer, recipe);
    const uint64_t hash = layerHash(layer);
    return {.name = layer.name,
            .latticeExponent = grid.latticeExponent,
            .chunkBits = grid.chunkBits,
            .salt = static_cast<uint32_t>(hash),
            .tuftBlades = layer.tuftBlades,
            .hasColor = layer.colorMap || layer.colorFromGround,
            .pattern = {grid.periodBits, {hash >> 32, hash >> 48}},
            .look = layer.look,
            .plants = plantsOf(layer),
            .settings = describeSettings(recipe, layer, grid)};
}

LayerPlan::LayerPlan(const Recipe& wholeRecipe, const LayerRecipe& layerRecipe, const World& world,
                     const LayerPlan* previous)
    : recipe(wholeRecipe), layer(layerRecipe), grid(chooseGrid(layer, recipe)), info(layerInfoOf(recipe, layer)),
      pattern(previous != nullptr && previous->info.pattern == info.pattern ? previous->pattern
                                                                            : std::make_shared<Pattern>(info.pattern)),
      lowestUp(grassbake::lowestUp(layer.slopeLimit())), tuftRadius(tuftRadiusOf(layer)),
      ground(world.groundFor(layer)), blockers(world.blockers()), blockerTrees(world.blockerTrees()),
      rules(makeRules(recipe, layer, ground, grid, info.salt)),
      sectorBits(std::clamp(chooseSectorBits(ground, grid), grid.chunkBits, mostSectorBits(recipe, grid))) {
    checkGround(*this);
    checkTriangles(*this);
}

LayerIndex::LayerIndex(const LayerPlan& plan)
    : ground(plan.ground, plan.grid, plan.grid.region, plan.sectorBits),
      blockers(plan.blockers, plan.grid, ground.covered(), plan.sectorBits) {}

} // namespace grassbake
