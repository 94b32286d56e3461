#pragma once

#include "common/import_test.h"
#include "common/plant_files.h"
#include "recipe/inputs.h"
#include "recipe/recipe_file.h"

#include <nlohmann/json.hpp>

#include <cstring>

namespace grassbake::test {

/// glbOf(), with a change to its JSON.
inline std::string glbWith(const std::vector<Mesh>& meshes, const std::function<void(nlohmann::json&)>& change) {
    const std::string glb = glbOf(meshes);
    uint32_t size = 0;
    std::memcpy(&size, &glb[12], sizeof(size));
    auto json = nlohmann::json::parse(glb.substr(20, size));
    change(json);
    return glbContainer(json.dump(), glb.substr(28 + size));
}

inline std::vector<size_t> triangleCounts(const Plant& plant) {
    std::vector<size_t> counts(plant.lods.size());
    std::ranges::transform(plant.lods, counts.begin(), [](const PlantMesh& lod) { return lod.triangles.size(); });
    return counts;
}

/// Makes plants of files, as a recipe does.
class Nursery : public testing::Test {
protected:
    /// A layer called "bed" with `keys`.
    [[nodiscard]] LayerRecipe layerWith(const std::string& keys) const {
        Recipe recipe =
            parseRecipe(R"({"ground": "g.glb", "layers": {"name": "bed", )" + keys + "}}", folder / "r.json");
        loadPlants(recipe);
        return recipe.layers.at(0);
    }

    /// `keys` are the mesh's, each after a comma.
    [[nodiscard]] Plant plantOf(const std::string& name, const std::string& bytes, const std::string& keys = "") const {
        std::filesystem::remove(folder / name);
        folder.write(name, bytes);
        return *layerWith(R"("mesh": {"file": ")" + name + '"' + keys + "}").meshes.at(0).plant;
    }

    /// The error that the file gives, which must name the layer and the file.
    [[nodiscard]] std::string refusalOf(const std::string& name, const std::string& bytes,
                                        const std::string& keys = "") const {
        std::string error = errorOf([&] { return plantOf(name, bytes, keys); });
        EXPECT_THAT(error, AllOf(HasSubstr("layer \"bed\": "), HasSubstr(name + ": ")));
        return error;
    }

    /// An OBJ of a card, whose material has these lines.
    [[nodiscard]] std::string cardWith(const std::string& material) const {
        folder.write("card.mtl", "newmtl leaf\n" + material);
        return "mtllib card.mtl\nusemtl leaf\n" + objOf(cardMesh("Card"));
    }

    TempFolder folder;
};

} // namespace grassbake::test
