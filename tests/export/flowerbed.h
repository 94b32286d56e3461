#pragma once

// Layers of plants that are put together here, without the baker.

#include "common/grass_files.h"

#include <grassbake/blade.h>

namespace grassbake::test {

constexpr std::string_view kAwkwardMaterialName = "petal \"@}\\\n";

/// An upright triangle for each material, each further along +Z. Its corners are red, green and blue.
inline std::shared_ptr<Plant> trianglePlant(uint64_t digest, float height, std::vector<PlantMaterial> materials) {
    auto plant = std::make_shared<Plant>(Plant{.digest = digest,
                                               .bounds = {.uvBox = {0, 0, 2, 1}, .height = height, .radius = 0.25F},
                                               .materials = std::move(materials)});
    PlantMesh& mesh = plant->lods.emplace_back();
    for (uint32_t material = 0; material < plant->materials.size(); ++material) {
        const float z = 0.1F * static_cast<float>(material);
        mesh.triangles.emplace_back(glm::uvec3(0, 1, 2) + 3 * material);
        for (const glsl::PlantVertex& vertex :
             {glsl::PlantVertex{{-0.1F, 0, z}, {0, 0, 1}, {0, 1}, {1, 0, 0}, material},
              glsl::PlantVertex{{0.2F, 0, z}, {0, 0, 1}, {2, 1}, {0, 1, 0}, material},
              glsl::PlantVertex{{0, height, z}, {0, 0, 1}, {1, 0}, {0, 0, 1}, material}})
            mesh.vertices.push_back(packPlantVertex(vertex, plant->bounds));
    }
    return plant;
}

/// Grass; tufts that are a quarter poppies and the rest ferns; and the same ferns alone.
/// The poppy has a plain stem, a petal that is cut out and an opaque heart. Its texture is red, and clear along the
/// top.
inline std::vector<TestLayer> flowerbed() {
    const auto poppy = trianglePlant(1, 0.8F,
                                     {{.name = "stem", .color = {0.25F, 0.5F, 0}},
                                      {.name = std::string(kAwkwardMaterialName),
                                       .texture = 0,
                                       .wrap = {Wrap::Mirror, Wrap::Clamp},
                                       .alphaCutoff = 0.25F},
                                      {.name = "heart", .texture = 0}});
    poppy->textures = {{4, 4, {{255, 0, 0x49, 0x02, 0, 0, 0, 0, 0x00, 0xF8, 0x00, 0xF8, 0, 0, 0, 0}}}};
    const PlantMesh finest = poppy->lods.front();
    poppy->lods.push_back({{finest.vertices.begin(), finest.vertices.begin() + 3}, {finest.triangles.front()}, 0.125F});
    const auto fern = trianglePlant(2, 0.3F, {{.name = "frond"}});

    const uint32_t quarter = glsl::kPlantPicks / 4;
    const glm::dvec3 corner(9'990, 12, -10);
    return {
        {.roots = randomRoots(50, corner, 20)},
        {.info = {.name = "flowers",
                  .salt = 3,
                  .tuftBlades = 3,
                  .hasColor = true,
                  .plants = {{1, {0, quarter}, poppy}, {2, {quarter, glsl::kPlantPicks}, fern}}},
         .roots = randomRoots(300, corner, 20, 2)},
        {.info = {.name = "ferns", .plants = {{.digest = 2, .plant = fern}}}, .roots = randomRoots(40, corner, 20, 3)}};
}

struct GrownPlant : ColoredBlade {
    size_t layer;
    size_t chunk;
    uint8_t plant;
};

/// Every blade of a file, in the file's order.
inline std::vector<GrownPlant> grownPlants(const Reader& file) {
    std::vector<GrownPlant> grown;
    ChunkData data;
    for (size_t index = 0; index < file.layers().size(); ++index) {
        const Layer& layer = file.layers()[index];
        for (size_t chunk = 0; chunk < layer.chunks.size(); ++chunk) {
            file.read(layer, layer.chunks[chunk], data);
            std::vector<ColoredBlade> blades(data.roots.size() * layer.tuftBlades);
            std::vector<uint8_t> plants(blades.size());
            decodeBlades(layer, layer.chunks[chunk], data.roots, data.colors, blades, plants);
            for (size_t blade = 0; blade < blades.size(); ++blade)
                grown.push_back({blades[blade], index, chunk, plants[blade]});
        }
    }
    return grown;
}

} // namespace grassbake::test
