#include "input_cache.h"

#include "plants/built_in.h"
#include "plants/plant_maker.h"

#include <fmt/format.h>

namespace grassbake {
namespace {

Scene readPlantScene(const std::filesystem::path& file, const InputArrays& arrays) {
    if (std::optional<Scene> scene = isBuiltIn(file) ? builtInMesh(toUtf8(file.filename())) : std::nullopt)
        return std::move(*scene);
    return readScene(file, arrays, ListedLods::Read);
}

Error ofLayer(const LayerRecipe& layer, const Error& error) {
    return {error.id(), fmt::format("layer \"{}\": {}", layer.name, error.what()), error.remedy()};
}

/// The sources that take the same parts of a file, placed alike, and so share a plant.
struct PlantUses {
    const LayerRecipe* firstLayer;
    std::vector<PlantSource*> sources;
};

/// Reads one file, and makes each of its plants.
void loadFile(std::span<const PlantUses> plants, const InputArrays& arrays, InputCache::State& cache) {
    std::optional<Scene> scene;
    PlantTextureCache textures;
    for (const PlantUses& uses : plants) {
        PlantSource& first = *uses.sources.front();
        const auto make = [&] {
            if (!scene)
                scene = readPlantScene(first.file, arrays);
            first.sideFiles = scene->sideFiles; // which are known even if this fails
            first.plant = std::make_shared<Plant>(makePlant(*scene, first, first.sideFiles, &textures));
            return first;
        };
        try {
            const auto placement = std::bit_cast<std::array<double, 16>>(first.placement.matrix());
            const PlantSource made =
                cache.plants.get({first.file, first.names.include, first.names.exclude, placement}, make);
            std::tie(first.plant, first.sideFiles) = std::tie(made.plant, made.sideFiles);
        } catch (const Error& error) {
            throw ofLayer(*uses.firstLayer, error);
        }
        for (PlantSource* source : uses.sources)
            source->plant = first.plant;
    }
}

/// The plants that are yet to be made, by file, and in the order of the recipe.
std::vector<std::vector<PlantUses>> plantsToMake(std::span<LayerRecipe> layers) {
    std::map<std::filesystem::path, size_t> numbers;
    std::vector<std::vector<PlantUses>> files;
    size_t count = 0;
    for (LayerRecipe& layer : layers) {
        for (PlantSource& source : layer.meshes) {
            if (source.plant)
                continue;
            const size_t number = numbers.try_emplace(source.file, numbers.size()).first->second;
            files.resize(numbers.size());
            const auto same = std::ranges::find_if(files[number], [&](const PlantUses& uses) {
                const PlantSource& other = *uses.sources.front();
                return other.names == source.names && other.placement.matrix() == source.placement.matrix();
            });
            if (same != files[number].end())
                same->sources.push_back(&source);
            else if (++count <= kMaxPlants)
                files[number].push_back({&layer, {&source}});
            else
                throw ofLayer(layer, {"plant-too-large",
                                      fmt::format("{}: it is past the limit of {} different plants in a bake",
                                                  toUtf8(source.file), kMaxPlants),
                                      "Let layers share their meshes, or use fewer."});
        }
    }
    return files;
}

void takeModelledHeight(LayerRecipe& layer) {
    const LookField& field = *std::ranges::find(lookFields(), offsetof(Look, height), &LookField::offset);
    if (layer.meshes.empty() || layer.statedLook.contains(field.name))
        return;
    const PlantSource& tallest =
        *std::ranges::max_element(layer.meshes, {}, [](const PlantSource& mesh) { return mesh.plant->bounds.height; });
    layer.look.height = tallest.plant->bounds.height;
    if (layer.look.height < field.min || layer.look.height > field.max)
        throw ofLayer(layer, {"plant-size",
                              fmt::format("{}: it is {:.4g} m tall, and the limits for a plant are {} and {} m",
                                          toUtf8(tallest.file), layer.look.height, field.min, field.max),
                              "Give the mesh a \"scale\", such as 0.01 for centimetres, or the look a \"height\"."});
}

} // namespace

void loadPlants(Recipe& recipe, const InputCache& cache) {
    const std::vector<std::vector<PlantUses>> files = plantsToMake(recipe.layers);
    runSideBySide(files.size(), [&](size_t file) { loadFile(files[file], recipe.arrays, *cache.state); });
    std::ranges::for_each(recipe.layers, takeModelledHeight);
}

std::vector<std::filesystem::path> plantFiles(std::span<const LayerRecipe> layers) {
    std::vector<std::filesystem::path> files;
    for (const LayerRecipe& layer : layers) {
        std::ranges::copy(layer.species, std::back_inserter(files));
        for (const PlantSource& mesh : layer.meshes) {
            files.push_back(mesh.file);
            std::ranges::copy(mesh.sideFiles, std::back_inserter(files));
        }
    }
    std::erase_if(files, isBuiltIn);
    return files;
}

} // namespace grassbake
