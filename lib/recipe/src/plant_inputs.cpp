#include "input_cache.h"

#include "import/import.h"
#include "plants/built_in.h"
#include "plants/plant_maker.h"

#include <fmt/format.h>

namespace grassbake {
namespace {

Scene readPlantScene(const std::filesystem::path& file) {
    if (std::optional<Scene> scene = isBuiltIn(file) ? builtInMesh(toUtf8(file.filename())) : std::nullopt)
        return std::move(*scene);
    requireFile(file);
    return importScene(file, ListedLods::Read);
}

Error ofLayer(const LayerRecipe& layer, const Error& error) {
    return {error.id(), fmt::format("layer \"{}\": {}", layer.name, error.what()), error.remedy()};
}

/// A use of a mesh file.
struct PlantUse {
    const LayerRecipe* layer;
    PlantSource* source;
};

/// Reads one file, and makes the plant of each of its uses. Those that take the same of it share theirs.
void loadUses(std::span<const PlantUse> uses) {
    std::optional<Scene> scene;
    for (const PlantUse& use : uses) {
        PlantSource& source = *use.source;
        const PlantSource& first = *std::ranges::find_if(uses, [&](const PlantUse& other) {
                                        return other.source->names == source.names &&
                                               other.source->placement.matrix() == source.placement.matrix();
                                    })->source;
        source.plant = first.plant;
        if (source.plant)
            continue;
        try {
            if (!scene)
                scene = readPlantScene(source.file);
            source.sideFiles = scene->sideFiles;
            source.plant = std::make_shared<Plant>(makePlant(*scene, source, source.sideFiles));
        } catch (const Error& error) {
            throw ofLayer(*use.layer, error);
        }
    }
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

void requireFewPlants(std::span<const LayerRecipe> layers) {
    std::set<uint64_t> digests;
    for (const LayerRecipe& layer : layers)
        for (const PlantSource& mesh : layer.meshes)
            if (digests.insert(mesh.plant->digest); digests.size() > kMaxPlants)
                throw ofLayer(layer, {"plant-too-large",
                                      fmt::format("{}: it is past the limit of {} different plants in a bake",
                                                  toUtf8(mesh.file), kMaxPlants),
                                      "Let layers share their meshes, or use fewer."});
}

} // namespace

void loadPlants(std::span<LayerRecipe> layers) {
    std::map<std::filesystem::path, size_t> numbers;
    std::vector<std::vector<PlantUse>> files;
    for (LayerRecipe& layer : layers) {
        for (PlantSource& source : layer.meshes) {
            if (source.plant)
                continue;
            const size_t number = numbers.try_emplace(source.file, numbers.size()).first->second;
            files.resize(numbers.size());
            files[number].push_back({&layer, &source});
        }
    }
    runSideBySide(files.size(), [&](size_t file) { loadUses(files[file]); });
    std::ranges::for_each(layers, takeModelledHeight);
    requireFewPlants(layers);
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
