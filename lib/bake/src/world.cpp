#include "world.h"

#include "bake/footprint.h"
#include "bake/level_scene.h"
#include "bake/names.h"
#include "bake/rules.h"

#include <grassbake/error.h>

#include <fmt/core.h>

namespace grassbake {

World::PartsOfFile World::partsOf(const auto& source, const NameFilter& names, const World* previous) {
    const Scene* const scene = source.scene.get();
    std::shared_ptr<const ShapeParts> parts;
    for (const World* world : {previous, static_cast<const World*>(this)})
        if (world != nullptr)
            for (auto [known, end] = world->parts_.equal_range(scene); known != end && !parts; ++known)
                if (known->second->isOf(names, source.placement))
                    parts = known->second;
    if (!parts) {
        if constexpr (std::is_same_v<decltype(source), const ShapeSource&>)
            requireNamesExist(names, std::array{scene}, source.file);
        parts = std::make_shared<ShapeParts>(source.scene, names, source.placement);
    }
    parts_.emplace(scene, parts);
    return {parts.get(), &source.file};
}

World::World(const Recipe& recipe, const World* previous)
    : recipe_(recipe), ground_(GroundSurfaces::of(recipe, previous != nullptr ? previous->ground_ : nullptr)) {
    for (const Ground& ground : recipe.ground)
        if (!ground.heightmap && !ground.isNeighbour)
            groundScenes_.push_back(ground.scene.get());
    forEachShapeRule(recipe, [&](const auto& settings, const LayerRecipe* layer) {
        addRule(shapeRuleOf(settings),
                layer != nullptr ? std::optional(static_cast<size_t>(layer - recipe.layers.data())) : std::nullopt,
                recipe.hasAllGround() ? HUGE_VAL : reachOf(settings, recipe), previous);
    });
}

void World::addRule(const ShapeRule& rule, std::optional<size_t> layer, double reach, const World* previous) {
    rules_.push_back({rule, layer});
    const ShapeSource& shape = *rule.shape;
    std::vector<PartsOfFile> sources;
    if (shape.scene)
        sources.push_back(partsOf(shape, shape.names, previous));
    if (shape.picksGround() && recipe_.hasAllGround())
        requireNamesExist(shape.names, groundScenes_, recipe_.ground.front().file);
    for (const Ground& ground : recipe_.ground)
        if (shape.picksGround() && !ground.heightmap)
            sources.push_back(partsOf(ground, shape.names, previous));

    const Rect area = recipe_.portion ? recipe_.portion->area : Rect();
    for (const bool isLines : {false, true})
        addTree(sources, Area{area.min, area.max}.widened(reach), isLines);
}

void World::addTree(std::span<const PartsOfFile> sources, const Area& wanted, bool isLines) {
    const auto first = static_cast<uint32_t>(shapes_.size());
    for (const auto& [parts, file] : sources) {
        const uint32_t firstObject = shapes_.empty() ? 0 : shapes_.back()->object + 1;
        for (const ShapeParts::Part& part : parts->parts()) {
            if (part.shape->mesh.isLines != isLines || !part.footprint.meets(wanted))
                continue;
            const std::shared_ptr<Surface> surface =
                makeMeshSurface(part.shape->mesh, part.shape->bounds, parts->toWorld(*part.instance));
            surface->setOwner(*file, static_cast<uint32_t>(rules_.size() - 1));
            surface->object = firstObject + part.object;
            surface->shells = part.shells;
            surface->triangleTree = &part.shape->tree;
            shapes_.push_back(surface);
        }
    }
    const auto boundsOf = [&](uint32_t index) { return shapes_[first + index]->bounds; };
    if (const auto end = static_cast<uint32_t>(shapes_.size()); end > first)
        rules_.back().trees.push_back({first, end, isLines, BoxTree(end - first, boundsOf, 1)});
}

RuleRange World::rulesOf(size_t layer) const {
    const auto startOf = [&](std::optional<size_t> each) {
        return static_cast<uint32_t>(std::ranges::lower_bound(rules_, each, {}, &PlacedRule::layer) - rules_.begin());
    };
    return {startOf(layer), startOf(layer + 1)};
}

Surfaces World::groundFor(const LayerRecipe& layer) const {
    if (recipe_.hasAllGround())
        requireNamesExist(layer.names, groundScenes_, recipe_.ground.front().file);
    const GrowingParts grows(recipe_, layer);
    Surfaces surfaces;
    for (const auto& surface : ground())
        if (grows({surface->owner, ground_->instanceOf(*surface), false}))
            surfaces.push_back(surface);
    if (surfaces.empty() && recipe_.hasAllGround())
        throw Error("no-ground",
                    fmt::format("{}: there are no triangles for layer \"{}\" to grow on",
                                toUtf8(recipe_.ground.front().file), layer.name),
                    "Check that the file has a mesh, and that names and blockers do not leave all of it out.");
    return surfaces;
}

} // namespace grassbake
