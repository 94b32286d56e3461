#include "layer_plan.h"

#include "recipe_settings.h"
#include "root_colors.h"

#include "bake/avoidance.h"

#include <fmt/core.h>

namespace grassbake {
namespace {

/// In lattice steps. Floats must count a displaced root's steps exactly.
constexpr double kFurthestDisplacement = 1 << 20;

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

/// Its own, the level's, and those of the layers whose factors it avoids.
std::vector<uint32_t> shapeRulesOf(std::span<const GroundRules> grounds) {
    std::set<std::pair<uint32_t, uint32_t>> ranges;
    const auto add = [&](const std::vector<Factor>& factors) {
        for (const Factor& factor : factors)
            if (const auto* shapes = std::get_if<ShapesField>(&factor.field))
                ranges.emplace(shapes->rules.first, shapes->rules.end);
    };
    for (const GroundRules& rules : grounds) {
        add(rules.factors);
        for (const AvoidedLayer& other : rules.avoided)
            add(other.factors);
    }
    std::vector<uint32_t> numbers;
    for (const auto& [first, end] : ranges)
        for (uint32_t number = first; number < end; ++number)
            numbers.push_back(number);
    return numbers;
}

/// World::shapes(), with null for each that cannot lie over or around a candidate of the layer.
Surfaces coveringShapes(const LayerPlan& plan) {
    Surfaces shapes(plan.world.shapes().size());
    for (const uint32_t number : plan.shapeRules)
        for (const ShapeTree& tree : plan.world.rules()[number].trees)
            for (uint32_t index = tree.firstSurface; index < tree.endSurface && !tree.isLines; ++index)
                shapes[index] = plan.world.shapes()[index];
    return shapes;
}

bool indexesAlike(const LayerPlan& one, const LayerPlan& other) {
    const auto settingsOf = [](const LayerPlan& plan) {
        return std::tie(plan.grid.latticeExponent, plan.grid.chunkBits, plan.grid.region.min, plan.grid.region.max,
                        plan.sectorBits, plan.ground);
    };
    return settingsOf(one) == settingsOf(other);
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
            .hasColor = hasColors(layer),
            .pattern = {grid.periodBits, {hash >> 32, hash >> 48}},
            .look = layer.look,
            .plants = plantsOf(layer),
            .settings = describeSettings(recipe, layer, grid)};
}

LayerPlan::LayerPlan(const Recipe& wholeRecipe, size_t layerIndex, const PlanContext& context, Plans others)
    : recipe(wholeRecipe), layer(recipe.layers[layerIndex]), world(context.world), rootPlans(context.rootPlans),
      grid(chooseGrid(layer, recipe)), info(layerInfoOf(recipe, layer)),
      lowestUp(grassbake::lowestUp(layer.slopeLimit())), tuftRadius(tuftRadiusOf(layer)),
      ground(world.groundFor(layer)), rules(makeRules(recipe, layerIndex, world, ground, grid, context.images)),
      shapeRules(shapeRulesOf(rules)),
      sectorBits(std::clamp(chooseSectorBits(ground, grid), grid.chunkBits, mostSectorBits(recipe, grid))) {
    for (const std::unique_ptr<LayerPlan>& other : others) {
        if (other && other->info.pattern == info.pattern)
            pattern = other->pattern;
        if (other && indexesAlike(*other, *this))
            keptGround_ = other->keptGround_;
    }
    if (!pattern)
        pattern = std::make_shared<Pattern>(info.pattern);
    checkGround(*this);
    checkTriangles(*this);
}

const LayerIndex& LayerPlan::keptIndex() const {
    tbb::collaborative_call_once(keptGround_->once, [&] { keptGround_->index = indexGround(); });
    tbb::collaborative_call_once(keptOnce_, [&] { kept_ = std::make_unique<LayerIndex>(*this, keptGround_->index); });
    return *kept_;
}

std::shared_ptr<const SectorIndex> LayerPlan::indexGround() const {
    return std::make_shared<SectorIndex>(ground, grid, grid.region, sectorBits);
}

LayerIndex::LayerIndex(const LayerPlan& plan, std::shared_ptr<const SectorIndex> groundIndex)
    : sharedGround(std::move(groundIndex)), shapes(coveringShapes(plan), plan.grid, ground.covered(), plan.sectorBits) {
    for (const Avoid& avoid : plan.layer.avoid) // now, while no thread is in the middle of a column
        if (avoid.isOfRoots())
            static_cast<void>(plan.rootPlans[avoidedLayer(plan.recipe, plan.layer, avoid)]->keptIndex());
}

} // namespace grassbake
