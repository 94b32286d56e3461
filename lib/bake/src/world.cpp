#include "world.h"

#include "bake/footprint.h"
#include "bake/level_scene.h"
#include "bake/names.h"

#include <grassbake/error.h>

#include <fmt/core.h>

namespace grassbake {
namespace {

std::shared_ptr<const Surface> owned(std::shared_ptr<Surface> surface, const std::filesystem::path& file,
                                     uint32_t owner) {
    surface->file = &file;
    surface->owner = owner;
    const WorldBox& box = surface->bounds;
    requireWithinWorld(fromAbove(box), file);
    requireWithinWorld({glm::dvec2(box.min.y), glm::dvec2(box.max.y)}, file);
    return surface;
}

} // namespace

World::World(const Recipe& recipe, const World* previous) : recipe_(recipe) {
    for (uint32_t owner = 0; owner < recipe.ground.size(); ++owner)
        addGround(owner);
    joinRims(heightmaps_);
    for (uint32_t owner = 0; owner < recipe.blockers.size(); ++owner) {
        const auto first = static_cast<uint32_t>(blockers_.size());
        addBlocker(owner, previous);
        const auto boundsOf = [&](uint32_t index) { return blockers_[first + index]->bounds; };
        if (const auto count = static_cast<uint32_t>(blockers_.size()) - first; count > 0)
            blockerTrees_.push_back({owner, first, BoxTree(count, boundsOf, 1)});
    }
}

void World::addGround(uint32_t owner) {
    const Ground& ground = recipe_.ground[owner];
    const auto add = [&](const std::shared_ptr<Surface>& surface, size_t instance) {
        surface->displacement = furthestDisplacement(ground);
        ground_.push_back(owned(surface, ground.file, owner));
        groundInstances_.push_back(instance);
    };
    if (ground.heightmap) {
        const HeightmapLayout& layout = *heightmaps_.emplace_back(std::make_unique<HeightmapLayout>(ground));
        if (!ground.isNeighbour)
            add(makeHeightmapSurface(layout), 0);
        return;
    }
    if (ground.isNeighbour)
        return;

    const Scene& scene = *ground.scene;
    groundScenes_.push_back(&scene);
    requireNamesExist(ground.names, std::array{&scene}, ground.file);
    const std::vector<bool> grows = pickGrowers(ground, recipe_);
    const glm::dmat4 placement = ground.placement.matrix();
    std::vector<WorldBox> meshBounds(scene.meshes.size());
    std::ranges::transform(scene.meshes, meshBounds.begin(), boundsOrOrigin);
    std::vector<uint32_t> uses(scene.meshes.size());
    for (const Instance& instance : scene.instances)
        ++uses[instance.mesh];
    for (size_t index = 0; index < grows.size(); ++index) {
        const Instance& instance = scene.instances[index];
        if (!grows[index])
            continue;
        const auto surface =
            makeMeshSurface(scene.meshes[instance.mesh], meshBounds[instance.mesh], placement * instance.toWorld);
        add(surface, index);
        if (recipe_.layers.size() > 1 && uses[instance.mesh] == 1) // instances would multiply their memory
            surface->findClusters();
    }
}

void World::addBlockerShapes(uint32_t owner, const auto& source, const World* previous) {
    const Blocker& blocker = recipe_.blockers[owner];
    std::shared_ptr<const BlockerShapes> shapes;
    if (previous != nullptr)
        for (const std::shared_ptr<const BlockerShapes>& known : previous->shapes_)
            if (known->isOf(*source.scene, blocker.shape.names, source.placement))
                shapes = known;
    if (!shapes) {
        if (blocker.shape.scene)
            requireNamesExist(blocker.shape.names, std::array{blocker.shape.scene.get()}, blocker.shape.file);
        shapes = std::make_shared<BlockerShapes>(source.scene, blocker.shape.names, source.placement);
    }
    shapes_.push_back(shapes);

    Area wanted{glm::dvec2(-HUGE_VAL), glm::dvec2(HUGE_VAL)};
    if (!recipe_.hasAllGround())
        wanted = Area{recipe_.portion->area.min, recipe_.portion->area.max}.widened(reachOf(blocker, recipe_));
    const uint32_t firstObject = blockers_.empty() ? 0 : blockers_.back()->object + 1;
    for (const BlockerShapes::Part& part : shapes->parts()) {
        if (!part.footprint.meets(wanted))
            continue;
        const std::shared_ptr<Surface> surface =
            makeMeshSurface(part.shape->mesh, part.shape->bounds, shapes->toWorld(*part.instance));
        surface->object = firstObject + part.object;
        surface->shells = part.shells;
        surface->triangleTree = &part.shape->tree;
        blockers_.push_back(owned(surface, source.file, owner));
    }
}

void World::addBlocker(uint32_t owner, const World* previous) {
    const Blocker& blocker = recipe_.blockers[owner];
    if (blocker.shape.scene) {
        addBlockerShapes(owner, blocker.shape, previous);
        return;
    }
    if (recipe_.hasAllGround())
        requireNamesExist(blocker.shape.names, groundScenes_, recipe_.ground.front().file);
    for (const Ground& ground : recipe_.ground)
        if (!ground.heightmap)
            addBlockerShapes(owner, ground, previous);
}

Surfaces World::groundFor(const LayerRecipe& layer) const {
    if (recipe_.hasAllGround())
        requireNamesExist(layer.names, groundScenes_, recipe_.ground.front().file);
    const GrowingParts grows(recipe_, layer);
    Surfaces surfaces;
    for (size_t index = 0; index < ground_.size(); ++index)
        if (grows({ground_[index]->owner, groundInstances_[index], false}))
            surfaces.push_back(ground_[index]);
    if (surfaces.empty() && recipe_.hasAllGround())
        throw Error("no-ground",
                    fmt::format("{}: there are no triangles for layer \"{}\" to grow on",
                                toUtf8(recipe_.ground.front().file), layer.name),
                    "Check that the file has a mesh, and that names and blockers do not leave all of it out.");
    return surfaces;
}

} // namespace grassbake
