#include "base/checksum.h"
#include "plants/built_in.h"
#include "recipe/inputs.h"
#include "recipe/recipe_file.h"

#include <gtest/gtest.h>

#include <map>

namespace grassbake {
namespace {

/// Every built-in species as a layer, with its plants made.
const std::vector<LayerRecipe>& builtInLayers() {
    static const auto kLayers = [] {
        Recipe recipe;
        for (const BuiltInSpecies& species : builtInSpecies())
            recipe.layers.push_back(readSpecies(species.name));
        loadPlants(recipe);
        return recipe.layers;
    }();
    return kLayers;
}

TEST(BuiltInSpecies, AReleasedSpeciesNeverChanges) {
    const std::map<std::string, uint64_t> released{
        {"lawn", 0x842706F49A0B2F0E},  {"meadow", 0xF1631B0ADAD26BFE}, {"wheat", 0xC432959A3859FC37},
        {"reeds", 0x022BF201A3ADA178}, {"clover", 0x79BC968AA5A0FD6E}, {"poppy", 0x189EEA63709072CD},
        {"daisy", 0x520989C8527DB737}, {"fern", 0x11E1EBF9547AABAE},   {"pampas", 0xADA5659FDBEEE15F},
    };
    ASSERT_EQ(builtInLayers().size(), released.size());
    for (const LayerRecipe& layer : builtInLayers()) {
        Digest digest;
        digest.add(layer.density, layer.tuftBlades);
        // Only the stated fields, so that the look can gain new ones.
        for (const LookField& field : lookFields())
            if (layer.statedLook.contains(field.name))
                digest.addRange(field.name).addRange(field.in(layer.look));
        for (const PlantSource& mesh : layer.meshes)
            digest.add(mesh.plant->digest, mesh.weight);
        EXPECT_EQ(digest.value(), released.at(layer.name))
            << layer.name << " is now 0x" << std::hex << digest.value()
            << ", which changes every recipe that names it. Add a new species instead.";
    }
}

TEST(BuiltInSpecies, EveryPlantHasThreeLodsAndEachIsMuchCheaper) {
    for (const LayerRecipe& layer : builtInLayers()) {
        for (const PlantSource& mesh : layer.meshes) {
            const std::vector<PlantMesh>& lods = mesh.plant->lods;
            ASSERT_EQ(lods.size(), glsl::kPlantMeshLods) << mesh.file;
            for (size_t lod = 1; lod < lods.size(); ++lod)
                EXPECT_LT(2 * lods[lod].triangles.size(), lods[lod - 1].triangles.size()) << mesh.file;
        }
    }
}

TEST(BuiltInSpecies, PlantsGrowAtTheSizeTheyWereModelled) {
    for (const LayerRecipe& layer : builtInLayers()) {
        if (layer.meshes.empty())
            continue;
        float tallest = 0;
        for (const PlantSource& mesh : layer.meshes)
            tallest = std::max(tallest, mesh.plant->bounds.height);
        EXPECT_NEAR(layer.look.height, tallest, 0.01) << layer.name;
    }
}

TEST(BuiltInSpecies, NoneAddsMuchToABake) {
    for (const LayerRecipe& layer : builtInLayers()) {
        size_t bytes = 0;
        for (const PlantSource& mesh : layer.meshes)
            for (const PlantMesh& lod : mesh.plant->lods)
                bytes += std::span(lod.vertices).size_bytes() + std::span(lod.triangles).size_bytes();
        EXPECT_LT(bytes, 105'000U) << layer.name;
    }
}

TEST(BuiltInSpecies, MeshesLoseNothingWhenWrittenAsFloats) {
    for (const LayerRecipe& layer : builtInLayers()) {
        for (const PlantSource& source : layer.meshes) {
            const std::optional<Scene> scene = builtInMesh(source.file.filename().string());
            ASSERT_TRUE(scene) << source.file;
            for (const Mesh& mesh : scene->meshes) {
                for (const glm::dvec3 position : mesh.positions)
                    ASSERT_EQ(glm::dvec3(glm::vec3(position)), position) << mesh.name;
                for (const glm::vec3 normal : mesh.normals)
                    ASSERT_NEAR(glm::length(normal), 1, 1e-6) << mesh.name;
            }
        }
    }
}

TEST(BuiltInSpecies, OtherNamesHaveNoMesh) {
    for (const char* name : {"", "poppy.glb", "poppy_0.glb", "poppy_4.glb", "poppy_1.obj", "lawn_1.glb"})
        EXPECT_FALSE(builtInMesh(name)) << name;
}

} // namespace
} // namespace grassbake
