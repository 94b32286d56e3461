#include "scenery.h"
#include "texture_reader.h"

#include "bake/footprint.h"
#include "bake/level_scene.h"
#include "bake/map_projection.h"
#include "base/paths.h"

namespace grassbake {
namespace {

/// The ground that an instance of a level's scene is part of, or null for a blocker's file.
const Ground* groundUnder(const Recipe& recipe, const Instance& instance) {
    return instance.node < recipe.ground.size() ? &recipe.ground[instance.node] : nullptr;
}

bool showsAllOf(const Scenery& scenery, const ShapeSource& shape) {
    return normalPath(scenery.file) == normalPath(shape.file) &&
           scenery.placement.matrix() == shape.placement.matrix() &&
           (scenery.names == NameFilter() || scenery.names == shape.names);
}

/// One file of blockers may span a world, and would float over all the ground that a portion has not loaded.
void dropBlockersBesideGround(const Recipe& recipe, Scene& level) {
    std::vector<WorldBox> bounds(level.meshes.size());
    std::ranges::transform(level.meshes, bounds.begin(), [](const Mesh& mesh) { return boundsOf(mesh); });
    const auto footprint = [&](const Instance& instance) {
        const WorldBox box = transformed(bounds[instance.mesh], instance.toWorld);
        return Area{{box.min.x, box.min.z}, {box.max.x, box.max.z}};
    };
    Area loaded;
    for (const Instance& instance : level.instances)
        if (groundUnder(recipe, instance) != nullptr && !bounds[instance.mesh].empty())
            loaded.include(footprint(instance));
    std::erase_if(level.instances, [&](const Instance& instance) {
        return groundUnder(recipe, instance) == nullptr && !footprint(instance).meets(loaded);
    });
}

} // namespace

Recipe shownOf(Recipe recipe) {
    for (Ground& ground : recipe.ground)
        if (ground.isNeighbour)
            ground = {.file = ground.file, .isNeighbour = true, .scene = std::make_shared<Scene>()};
    std::vector<std::string> warnings; // loadScenery() gives them
    for (const Scenery& tile : sceneryTilesOf(recipe, warnings))
        std::erase_if(recipe.blockers, [&](const Blocker& blocker) { return showsAllOf(tile, blocker.shape); });
    return recipe;
}

void layHeightmapColors(const Recipe& recipe, std::span<const Image> textures, Scene& level) {
    for (const Instance& instance : level.instances) {
        const Ground* ground = groundUnder(recipe, instance);
        const uint32_t index = level.meshes[instance.mesh].material;
        if (ground == nullptr || !ground->heightmap || index >= textures.size() || !textures[index].pixels)
            continue;
        const MapProjection project = projectionOf({}, textures[index], *ground);
        const glm::dvec2 origin = project({0, 0});
        level.materials[index].uvTransform = glm::dmat3x2(project({1, 0}) - origin, project({0, 1}) - origin, origin);
        level.materials[index].wrap = {Wrap::Clamp, Wrap::Clamp};
    }
}

GroundPart groundOf(const Recipe& recipe, std::vector<std::string>& warnings) {
    GroundPart part;
    Scene level = levelScene(shownOf(recipe));
    if (recipe.portion && !recipe.portion->hasAllGround)
        dropBlockersBesideGround(recipe, level);
    TextureReader textures(part.files, warnings);
    part.textures.resize(level.materials.size());
    for (const Instance& instance : level.instances) {
        const Ground* ground = groundUnder(recipe, instance);
        const uint32_t material = level.meshes[instance.mesh].material;
        if (material < level.materials.size())
            part.textures[material] =
                textures.read(ground != nullptr && ground->heightmap ? TextureSource{ground->heightmap->color}
                                                                     : level.materials[material].baseColorTexture,
                              pathFromUtf8(level.nodes[instance.node].name));
    }
    layHeightmapColors(recipe, part.textures, level);
    part.scene = std::make_shared<Scene>(std::move(level));

    if (!recipe.scenery.empty()) {
        part.scenery = std::make_shared<GroundPart>(loadScenery(recipe, warnings));
        part.files.insert(part.files.end(), part.scenery->files.begin(), part.scenery->files.end());
    }
    return part;
}

} // namespace grassbake
