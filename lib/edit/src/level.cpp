#include "edit/level.h"

#include "edit/map_file.h"
#include "image/read.h"
#include "recipe/inputs.h"
#include "recipe/recipe_file.h"
#include "recipe/tiles.h"

#include <grassbake/blade.h>
#include <grassbake/tile_set.h>
#include <grassbake/tree.h>

namespace grassbake::edit {
namespace {

/// Larger files are streamed from disk, where writing over them in place spoils what is not yet resident.
constexpr uint64_t kMaxCopiedBytes = uint64_t{1} << 30;

HeldBake openBake(const std::filesystem::path& path) {
    HeldBake file(openGrass(path), plantsBeside(path));
    if (file.source->size() > kMaxCopiedBytes)
        return file;
    constexpr size_t kChunksAtOnce = 16;
    const auto copy = std::make_shared<HeldFile>();
    Writer writer(*copy);
    std::vector<std::byte> buffer;
    for (const Layer& layer : file.reader.layers()) {
        writer.beginLayer(layer);
        for (size_t first = 0; first < layer.chunks.size(); first += kChunksAtOnce) {
            const auto chunks =
                std::span(layer.chunks).subspan(first, std::min(kChunksAtOnce, layer.chunks.size() - first));
            writer.append(chunks, file.reader.readStored(layer, chunks, buffer));
        }
    }
    writer.finish();
    return HeldBake(copy);
}

std::shared_ptr<const LevelGround> loadGround(const Recipe& recipe, const std::filesystem::path& path,
                                              const std::shared_ptr<const LevelGround>& old, FileWatch& watch) {
    Recipe bare{.ground = recipe.ground, .blockers = recipe.blockers};
    for (const LayerRecipe& layer : recipe.layers)
        if (!layer.names.include.empty()) // it may bring back a part that would be left out
            bare.layers.push_back({.names = layer.names});
    std::vector<std::filesystem::path> paths = inputFiles(bare);
    for (const Ground& ground : recipe.ground)
        for (size_t index = 0; ground.scene && index < ground.scene->materials.size(); ++index)
            paths.push_back(ground.scene->materials[index].baseColorTexture.file);
    std::map<std::filesystem::path, FileStamp> files;
    for (const std::filesystem::path& file : paths)
        files[file] = watch.add(file);

    std::string settings = recipeText(bare, path);
    if (old && old->settings == settings && old->files == files)
        return old;
    std::vector<std::string> warnings;
    const GroundPart part = groundOf(recipe, warnings);
    return std::make_shared<LevelGround>(
        LevelGround{part, Terrain(recipe, part.scene), std::move(settings), std::move(files), std::move(warnings)});
}

std::shared_ptr<const LevelGround> standInFor(const Reader& grass) {
    const GroundPart part = standInGround({&grass, 1}, grass.directory().worldBounds());
    return part.scene ? std::make_shared<LevelGround>(LevelGround{part, Terrain({}, part.scene)}) : nullptr;
}

/// A map that names no channel has only the one that varies.
void findSharedChannels(Level& level) {
    std::filesystem::path decoded; // layers tend to share one splat map
    Image image;
    const auto isShared = [&](const std::filesystem::path& file, Channel channel) {
        try {
            if (file != decoded)
                image = importImage(file);
            decoded = file;
            return otherChannelsVary(image, channel);
        } catch (const Error&) { // too large to decode whole
            return true;
        }
    };
    for (const LayerRecipe& layer : level.recipe.layers) {
        for (const MapLookup& map : layer.visibility) {
            for (const Ground& ground : level.recipe.ground) {
                if (map.channel && isShared(fileOf(map, ground), *map.channel)) {
                    level.sharedChannels.emplace(fileOf(map, ground), *map.channel);
                    break;
                }
                if (map.name.empty()) // it has one file for all the grounds
                    break;
            }
        }
    }
}

} // namespace

Level loadLevel(const Sources& sources, const std::shared_ptr<const LevelGround>& oldGround, FileWatch& watch) {
    for (const std::filesystem::path& path : {sources.recipe, sources.grass, sources.compare})
        watch.add(path);
    for (const std::filesystem::path& set : {sources.grass, sources.compare})
        if (!set.empty())
            watch.add(set / kSetRecordsFolder); // which changes when a bake finishes
    Level level;
    if (!sources.grass.empty())
        level.grass = openBake(sources.grass);
    if (!sources.compare.empty())
        level.compare = openBake(sources.compare);
    if (sources.recipe.empty()) {
        level.ground = level.grass ? standInFor(level.grass->reader) : nullptr;
        return level;
    }

    level.text = sources.unsavedRecipe ? *sources.unsavedRecipe : readRecipeText(sources.recipe);
    for (const std::filesystem::path& file : speciesFilesOf(level.text, sources.recipe))
        watch.add(file);
    level.recipe = parseRecipe(level.text, sources.recipe);
    level.preview = parsePreviewSettings(level.text, sources.recipe);
    if (level.grass)
        level.recipe.layers.clear();
    const auto watchInputs = [&] {
        for (const std::filesystem::path& file : inputFiles(level.recipe))
            watch.add(file);
    };
    try {
        findTiles(level.recipe);
    } catch (const Error&) { // a change in one of these may mend it
        for (const std::filesystem::path& folder : level.recipe.searchedFolders)
            watch.add(folder);
        throw;
    }
    watchInputs();
    try {
        loadInputs(level.recipe);
    } catch (const Error&) { // the fault may be in a plant's texture
        watchInputs();
        throw;
    }
    watchInputs(); // side files are known only now
    level.ground = loadGround(level.recipe, sources.recipe, oldGround, watch);
    findSharedChannels(level);
    return level;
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
