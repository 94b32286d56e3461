#include "edit/level_ground.h"

#include "recipe/inputs.h"
#include "recipe/recipe_file.h"
#include "recipe/tiles.h"

#include <grassbake/blade.h>
#include <grassbake/tree.h>

namespace grassbake::edit {

Recipe groundSettingsOf(const Recipe& recipe) {
    const auto meshesOf = [](const std::vector<Blocker>& blockers) {
        std::vector<Blocker> meshes;
        for (const Blocker& blocker : blockers)
            if (!blocker.shape.isDrawn())
                meshes.push_back({blocker.shape});
        return meshes;
    };
    Recipe bare{.ground = recipe.ground, .blockers = meshesOf(recipe.blockers)};
    for (const LayerRecipe& layer : recipe.layers) // its names may bring back a part that would be left out
        if (std::vector<Blocker> own = meshesOf(layer.blockers); !layer.names.include.empty() || !own.empty())
            bare.layers.push_back({.names = layer.names, .blockers = std::move(own)});
    return bare;
}

std::shared_ptr<const LevelGround> loadGround(const Recipe& recipe, const std::filesystem::path& path,
                                              const std::shared_ptr<const LevelGround>& old, FileWatch& watch) {
    Recipe bare = groundSettingsOf(recipe);
    try {
        bare.scenery = findSceneryTiles(recipe.scenery);
    } catch (const Error&) { // groundOf() reports it
        bare.scenery = recipe.scenery;
    }
    if (recipe.portion && !recipe.scenery.empty()) // only the scenery in its area is kept
        bare.region = recipe.portion->area;
    std::string settings = recipeText(bare, path);
    const auto isAsItWas = [&](const auto& file) { return watch.add(file.first) == file.second; };
    if (old && old->settings == settings && std::ranges::all_of(old->files, isAsItWas))
        return old;

    std::map<std::filesystem::path, FileStamp> files;
    const auto stamp = [&](const std::filesystem::path& file) { files[file] = watch.add(file); };
    std::ranges::for_each(inputFiles(bare), stamp);
    for (const Scenery& scenery : bare.scenery)
        stamp(scenery.file);
    std::vector<std::string> warnings;
    const GroundPart part = groundOf(recipe, warnings);
    std::ranges::for_each(part.files, stamp);
    return std::make_shared<LevelGround>(LevelGround{part, Terrain(shownOf(recipe), part.scene), std::move(settings),
                                                     std::move(files), std::move(warnings)});
}

std::shared_ptr<const LevelGround> standInFor(const Reader& grass) {
    const GroundPart part = standInGround({&grass, 1}, grass.directory().worldBounds());
    return part.scene ? std::make_shared<LevelGround>(LevelGround{part, Terrain({}, part.scene)}) : nullptr;
}

std::optional<glm::dvec3> pickGrass(const Reader& file, const Ray& ray) {
    constexpr uint32_t kRoots = 1024; // of each chunk: an even thinning
    std::optional<glm::dvec3> found;
    double nearest = HUGE_VAL;
    ChunkData data;
    for (const Layer& layer : file.layers()) {
        const double margin = layer.chunkSide() / 8;
        const auto onTheWay = [&](const WorldBox& box, uint32_t /*size*/) {
            return ray.entry({box.min - margin, box.max + margin}) < nearest;
        };
        queryTree(layer, onTheWay, [&](uint32_t chunk) {
            try {
                file.read(layer, layer.chunks[chunk], data, kRoots);
            } catch (const Error&) {
                return; // streaming reports it
            }
            const BladeDecoder decode(layer, layer.chunks[chunk]);
            const double close = std::min(margin, layer.chunkSide() / std::sqrt(data.roots.size()));
            for (const PackedRoot root : data.roots) {
                const glm::dvec3 at = decode.position(root);
                const double along = glm::dot(at - ray.origin, ray.direction);
                const glm::dvec3 passing = ray.at(along);
                if (along > 0 && along < nearest && glm::distance(passing, at) < close) {
                    nearest = along;
                    const double toRootHeight = (at.y - ray.origin.y) / ray.direction.y;
                    found = std::abs(toRootHeight - along) < 4 * close ? ray.at(toRootHeight)
                                                                       : glm::dvec3(passing.x, at.y, passing.z);
                }
            }
        });
    }
    return found;
}

} // namespace grassbake::edit
