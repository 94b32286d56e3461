#include "recipe/inputs.h"

#include "input_cache.h"

#include "bake/drawn_shape.h"
#include "bake/footprint.h"
#include "bake/names.h"
#include "bake/rules.h"
#include "base/paths.h"
#include "image/read.h"
#include "recipe/paint_files.h"
#include "recipe/tiles.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <functional>
#include <set>

namespace grassbake {
namespace {

using Path = std::filesystem::path;

/// The same for every way to spell a file's folder. The last name stays, as it picks the importer.
Path identity(const Path& file) {
    return resolvedPath(file.parent_path()) / file.filename();
}

/// The file that `map` stands for on `ground`, or null if the ground has no map of that name.
const Path* mapFile(const MapLookup& map, const Ground& ground) {
    if (map.name.empty())
        return &map.file;
    const auto found = ground.maps.find(map.name);
    return found == ground.maps.end() ? nullptr : &found->second;
}

std::vector<Image> mapsAndWholeImage(const ImageInput& input, std::span<const std::optional<Channel>> channels) {
    std::vector<Image> images(channels.size() + 1, importImage(input));
    for (size_t index = 0; index < channels.size(); ++index)
        images[index] = extractMap(images.back(), channels[index], input.path);
    return images;
}

/// The array that stands in for `file`. If there is none, the file must be there.
template <class Kind>
const Kind* arrayOrFile(const Path& file, const InputArrays& arrays, std::string_view kind) {
    const InputArray* array = findArray(arrays, file);
    if (array == nullptr)
        requireFile(file);
    else if (!std::holds_alternative<Kind>(*array))
        throw Error("input-unsupported", fmt::format("{}: the recipe needs {} here", toUtf8(file), kind),
                    "Check that no mesh and image have changed places.");
    return std::get_if<Kind>(array);
}

/// Gathers what is wanted from each file, and then reads every file once. The targets must stay put until run().
class Loader {
public:
    Loader(const InputArrays& arrays, const InputCache& cache) : arrays_(arrays), cache_(*cache.state) {}

    void scene(const Path& file, std::shared_ptr<const Scene>& target) {
        want(scenes_, identity(file), [this, file](const SceneTargets& targets) {
            const auto scene = cache_.scenes.get(
                identity(file), [&] { return std::make_shared<const Scene>(readScene(file, arrays_)); });
            for (auto* each : targets)
                *each = scene;
        }).push_back(&target);
    }

    void heights(const Path& file, Heightmap& map) {
        // Unity writes raw rows from Z = 0, and the rows of a texture toward it.
        const RawLayout raw{map.rawSize.x, map.rawSize.y, map.rawType, map.rawBigEndian,
                            map.from == TerrainSource::Unity};
        const HeightsOptions options{raw, map.channel, map.noData};
        want(heights_, {identity(file), options}, [this, file, options](const std::vector<Heightmap*>& targets) {
            const Heights heights =
                cache_.heights.get({identity(file), options}, [&] { return importHeights(imageAt(file), options); });
            for (Heightmap* target : targets)
                std::tie(target->heights, target->header) = std::tie(heights.samples, heights.header);
        }).push_back(&map);
    }

    void wholeImage(const Path& file, Image& target) { imageUses(file, {}).whole.push_back(&target); }

    void channel(const Path& file, std::optional<Channel> channel, const RawLayout& raw, Image& target) {
        imageUses(file, raw).channels[channel].push_back(&target);
    }

    void classes(const Path& file, const MapLookup& map, const RawLayout& raw, Image& target) {
        const ClassMapKey key(identity(file), map.classes, map.channel, raw);
        want(classMaps_, key, [this, key, file, raw, &map](const ImageTargets& targets) {
            share(
                cache_.classMaps.get(key, [&] { return importClassMap(imageAt(file), map.classes, map.channel, raw); }),
                targets);
        }).push_back(&target);
    }

    void texture(const TextureSource& source, const Path& owner, Image& target) {
        const TextureKey key(source.embedded, source.embedded ? Path() : identity(source.file));
        want(textures_, key, [this, key, source, owner](const ImageTargets& targets) {
            share(cache_.textures.get(key, [&] { return importTexture(source, owner); }), targets);
        }).push_back(&target);
    }

    void paintPage(PaintKind kind, Paint::Page& page) {
        want(pages_, identity(page.file), [this, kind, file = page.file](const ImageTargets& targets) {
            share(cache_.pages.get(identity(file), [&] { return readPaintPage(file, kind); }), targets);
        }).push_back(&page.image);
    }

    void run() {
        runSideBySide(jobs_.size(), [&](size_t job) { jobs_[job](); });
    }

private:
    using SceneTargets = std::vector<std::shared_ptr<const Scene>*>;
    using ImageTargets = std::vector<Image*>;
    using TextureKey = std::pair<std::shared_ptr<const void>, Path>;
    struct ImageUses {
        ImageTargets whole;
        std::map<std::optional<Channel>, ImageTargets> channels;
    };

    [[nodiscard]] ImageInput imageAt(const Path& file) const {
        return {file, arrayOrFile<ImageArray>(file, arrays_, "an image")};
    }

    static void share(const Image& image, const ImageTargets& targets) {
        for (Image* target : targets)
            *target = image;
    }

    /// The entry for `key`. The first request also queues `load`, which gets the finished entry.
    template <class Table, class Load>
    typename Table::mapped_type& want(Table& table, const typename Table::key_type& key, const Load& load) {
        const auto [entry, isNew] = table.try_emplace(key);
        if (isNew)
            jobs_.emplace_back([load, &wanted = entry->second] { load(wanted); });
        return entry->second;
    }

    ImageUses& imageUses(const Path& file, const RawLayout& raw) {
        return want(images_, {identity(file), raw}, [this, file, raw](const ImageUses& uses) {
            std::vector<std::optional<Channel>> channels;
            channels.reserve(uses.channels.size());
            for (const auto& [channel, targets] : uses.channels)
                channels.push_back(channel);
            const std::vector<Image> images =
                cache_.images.get({identity(file), raw, channels, !uses.whole.empty()}, [&] {
                    return uses.whole.empty() ? importMaps(imageAt(file), channels, raw)
                                              : mapsAndWholeImage(imageAt(file), channels);
                });
            for (size_t index = 0; index < channels.size(); ++index)
                share(images[index], uses.channels.at(channels[index]));
            share(images.back(), uses.whole);
        });
    }

    const InputArrays& arrays_;
    InputCache::State& cache_;
    std::map<Path, SceneTargets> scenes_;
    std::map<std::pair<Path, HeightsOptions>, std::vector<Heightmap*>> heights_;
    std::map<std::pair<Path, RawLayout>, ImageUses> images_;
    std::map<TextureKey, ImageTargets> textures_;
    std::map<ClassMapKey, ImageTargets> classMaps_;
    std::map<Path, ImageTargets> pages_;
    std::vector<std::function<void()>> jobs_;
};

const Path& requireMapFile(const MapLookup& map, const Ground& ground, std::string_view user) {
    if (const Path* file = mapFile(map, ground))
        return *file;
    throw Error(
        "map-not-named",
        fmt::format("{}: this ground has no map named \"{}\", which {} uses", toUtf8(ground.file), map.name, user),
        fmt::format("Add \"maps\": {{ \"{}\": FILE }} to every ground.", map.name));
}

/// A raw map is taken to be written like its heightmap, and so has to wait until that is loaded.
enum class Round { First, Second };

void wantMap(Loader& loader, Round round, const Path& file, const MapLookup& map, const Ground& ground, Image& target) {
    const bool waits = ground.heightmap && isRawPath(file);
    if (waits != (round == Round::Second))
        return;
    RawLayout raw;
    if (const std::optional<Heightmap>& over = ground.heightmap; over && waits)
        raw = {.width = over->heights.width,
               .height = over->heights.height,
               .bigEndian = over->rawBigEndian,
               .bottomUp = over->from == TerrainSource::Unity && !over->flipZ,
               .orSquare = true};
    if (map.classes.empty())
        loader.channel(file, map.channel, raw, target);
    else
        loader.classes(file, map, raw, target);
}

void wantMaps(Loader& loader, Round round, Recipe& recipe) {
    for (Ground& ground : recipe.ground) {
        if (ground.isNeighbour)
            continue;
        forEachOwnMap(ground, [&](MapLookup& map) {
            map.images.resize(1);
            wantMap(loader, round, requireMapFile(map, ground, "it"), map, ground, map.images[0]);
        });
    }
    for (LayerRecipe& layer : recipe.layers) {
        forEachMap(layer, [&](MapLookup& map, bool isColor) {
            map.images.resize(recipe.ground.size());
            for (size_t index = 0; index < recipe.ground.size(); ++index) {
                const Ground& ground = recipe.ground[index];
                if (ground.isNeighbour)
                    continue;
                const Path& file = requireMapFile(map, ground, fmt::format("layer \"{}\"", layer.name));
                if (!isColor)
                    wantMap(loader, round, file, map, ground, map.images[index]);
                else if (round == Round::First)
                    loader.wholeImage(file, map.images[index]);
            }
        });
    }
}

void wantShape(Loader& loader, ShapeSource& shape) {
    if (shape.isFar)
        return;
    if (shape.isDrawn())
        shape.scene = std::make_shared<const Scene>(sceneOfPath(shape));
    else if (!shape.file.empty())
        loader.scene(shape.file, shape.scene);
}

/// Calls visit(kind, page) for each of the layers' pages that bears on roots in `area`, which is by default the
/// portion's.
template <class SomeRecipe, class Visit>
void forEachPageNear(SomeRecipe& recipe, std::optional<Rect> area, const Visit& visit) {
    if (!area && recipe.portion)
        area = recipe.portion->area;
    const Area near = area ? Area{area->min, area->max}.widened(widestClearing(recipe)) : Area();
    for (auto& layer : recipe.layers)
        if (layer.paint)
            for (auto& [place, page] : layer.paint->pages)
                if (!area || squareOf({place.x, place.z}, layer.paint->pageSize).meets(near))
                    visit(place.kind, page);
}

bool takesGroundColor(const LayerRecipe& layer) {
    return layer.colorFromGround && !layer.colorMap;
}

/// Only the materials that a layer takes its colour from: a level's houses can have many large textures.
void wantTextures(Loader& loader, Ground& ground, const LayerRecipe& layer, const Recipe& recipe) {
    if (ground.heightmap) {
        ground.textures.resize(1);
        if (!ground.heightmap->color.empty())
            loader.wholeImage(ground.heightmap->color, ground.textures[0]);
        return;
    }
    const Scene& scene = *ground.scene;
    const std::vector<bool> grows = pickGrowers(ground, recipe);
    const std::vector<bool> inLayer = pickForLayer(ground, layer);
    std::set<uint32_t> materials;
    for (size_t index = 0; index < scene.instances.size(); ++index)
        if (grows[index] && inLayer[index])
            materials.insert(scene.meshes[scene.instances[index].mesh].material);

    ground.textures.resize(scene.materials.size());
    for (const uint32_t material : materials)
        if (const TextureSource& source = scene.materials[material].baseColorTexture; !source.empty())
            loader.texture(source, ground.file, ground.textures[material]);
}

} // namespace

void requireFile(const Path& file) {
    if (!isMissing(file))
        return;
    Path missing = file;
    while (missing.has_relative_path() && missing.has_parent_path() && !isThere(missing.parent_path()))
        missing = missing.parent_path();
    const Path folder = missing.has_parent_path() ? missing.parent_path() : ".";
    std::error_code unreadable;
    std::vector<std::string> names = listFolder(folder, unreadable);
    std::ranges::sort(names);

    const std::string name = toUtf8(missing.filename());
    const std::optional<std::string> nearest = nearestName(name, names);
    const std::string hint = nearest ? fmt::format("The nearest is \"{}\". ", *nearest) : "";
    throw Error("file-not-found", fmt::format("{}: there is no \"{}\" in {}", toUtf8(file), name, toUtf8(folder)),
                hint + "Letter case and the encoding of accents must match; a recipe's paths start at its folder.");
}

Scene readScene(const Path& file, const InputArrays& arrays, ListedLods lods) {
    const auto* mesh = arrayOrFile<MeshArrays>(file, arrays, "a mesh");
    return mesh != nullptr ? importScene(*mesh, file) : importScene(file, lods);
}

void runSideBySide(size_t count, const std::function<void(size_t)>& job) {
    std::vector<std::exception_ptr> errors(count);
    const auto runJob = [&](size_t index) {
        try {
            job(index);
        } catch (...) {
            errors[index] = std::current_exception();
        }
    };
    tbb::parallel_for(size_t{0}, count, runJob, tbb::simple_partitioner());
    for (const std::exception_ptr& error : errors)
        if (error)
            std::rethrow_exception(error);
}

InputCache::InputCache() : state(std::make_unique<State>()) {}

InputCache::~InputCache() = default;

void InputCache::forgetUnused() {
    state->scenes.forgetUnused();
    state->heights.forgetUnused();
    state->images.forgetUnused();
    state->textures.forgetUnused();
    state->classMaps.forgetUnused();
    state->pages.forgetUnused();
    state->plants.forgetUnused();
}

void loadInputs(Recipe& recipe, const InputCache& cache) {
    findTiles(recipe);
    loadPlants(recipe, cache);
    Loader loader(recipe.arrays, cache);
    for (Ground& ground : recipe.ground) {
        ground.textures.clear();
        if (ground.heightmap)
            loader.heights(ground.file, *ground.heightmap);
        else
            loader.scene(ground.file, ground.scene);
    }
    forEachShapeRule(recipe, [&](auto& rule, const LayerRecipe* /*layer*/) { wantShape(loader, rule.shape); });
    forEachPageNear(recipe, std::nullopt, [&](PaintKind kind, Paint::Page& page) {
        if (!page.image.pixels)
            loader.paintPage(kind, page);
    });
    wantMaps(loader, Round::First, recipe);
    loader.run();
    requireEvenTiles(recipe);

    Loader textures(recipe.arrays, cache); // which only the scenes can name
    wantMaps(textures, Round::Second, recipe);
    for (Ground& ground : recipe.ground)
        for (const LayerRecipe& layer : recipe.layers)
            if (!ground.isNeighbour && takesGroundColor(layer))
                wantTextures(textures, ground, layer, recipe);
    textures.run();
}

std::vector<Path> mapFiles(const Ground& ground, std::span<const LayerRecipe> layers) {
    std::vector<Path> files;
    const auto add = [&](const MapLookup& map, bool /*isColor*/ = false) {
        if (const Path* file = mapFile(map, ground))
            files.push_back(*file);
    };
    forEachOwnMap(ground, add);
    for (const LayerRecipe& layer : layers)
        forEachMap(layer, add);
    if (ground.heightmap && !ground.heightmap->color.empty() && std::ranges::any_of(layers, takesGroundColor))
        files.push_back(ground.heightmap->color);
    return files;
}

std::vector<Path> paintFiles(const Recipe& recipe, const std::optional<Rect>& area) {
    std::vector<Path> files;
    forEachPageNear(recipe, area, [&](PaintKind /*kind*/, const Paint::Page& page) { files.push_back(page.file); });
    return files;
}

std::vector<Path> inputFiles(const Recipe& recipe) {
    std::vector<Path> files;
    std::set<Path> seen;
    const auto add = [&](const Path& file) {
        if (!file.empty() && seen.insert(identity(file)).second)
            files.push_back(file);
    };
    const auto addMesh = [&](const Path& file, const std::shared_ptr<const Scene>& scene) {
        add(file);
        if (scene)
            std::ranges::for_each(scene->sideFiles, add);
    };

    for (const Ground& ground : recipe.ground) {
        addMesh(ground.file, ground.scene);
        for (size_t material = 0; ground.scene && material < ground.textures.size(); ++material)
            if (ground.textures[material].pixels)
                add(ground.scene->materials[material].baseColorTexture.file);
        if (ground.heightmap)
            std::ranges::for_each(ground.heightmap->header.sideFiles, add);
        if (!ground.isNeighbour)
            std::ranges::for_each(mapFiles(ground, recipe.layers), add);
    }
    forEachShapeRule(recipe, [&](const auto& rule, const LayerRecipe* /*layer*/) {
        if (!rule.shape.isFar)
            addMesh(rule.shape.file, rule.shape.scene);
    });
    std::ranges::for_each(paintFiles(recipe), add);
    std::ranges::for_each(plantFiles(recipe.layers), add);
    return files;
}

} // namespace grassbake
