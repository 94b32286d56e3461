#include "base/checksum.h"
#include "common/files.h"
#include "common/plant_files.h"

#include <grassbake/blade.h>

#include <cstring>

namespace grassbake::test {
namespace {

/// `file` with a change to the payload of its first section with `tag`, and the checksums put right, as a faulty writer
/// would leave it.
std::shared_ptr<MemoryFile> withSection(const MemoryFile& file, std::string_view tag,
                                        const std::function<void(std::string&)>& change) {
    std::string bytes = bytesOf(file.bytes);
    const auto word = [](uint64_t value) { return bytesOf<uint64_t>({value}); };
    const auto sum = [](const std::string& text, uint64_t seed) {
        return checksum(std::as_bytes(std::span(text)), seed);
    };
    const size_t at = bytes.find(tag);
    uint64_t size = 0;
    std::memcpy(&size, &bytes[at + 8], sizeof(size));
    std::string payload = bytes.substr(at + 24, size);
    change(payload);
    const std::string head = bytes.substr(at, 8) + word(payload.size());
    bytes.replace(at, 24 + size, head + word(sum(payload, sum(head, 0))) + payload);
    bytes.replace(24, 8, word(bytes.size()));
    bytes.replace(32, 8, word(sum(bytes.substr(0, 32), 0)));
    const auto changed = std::as_bytes(std::span(bytes));
    return std::make_shared<MemoryFile>(std::vector(changed.begin(), changed.end()));
}

/// Follows every index and size of its plants.
void usePlants(const Reader& file) {
    const Layer& layer = file.layers().at(0);
    EXPECT_TRUE(std::isfinite(layer.longest(layer.look)));
    for (const LayerPlant& grown : layer.plants) {
        const Plant& plant = *grown.plant;
        for (const PlantMesh& lod : plant.lods) {
            for (const glm::u16vec3 corners : lod.triangles) {
                const glsl::PlantVertex vertex =
                    glsl::unpackPlantVertex(lod.vertices.at(std::max({corners.x, corners.y, corners.z})), plant.bounds);
                EXPECT_TRUE(std::isfinite(glm::length(vertex.position) + glm::length(vertex.uv)));
                if (const uint32_t texture = plant.materials.at(vertex.material).texture;
                    texture != PlantMaterial::kNoTexture) {
                    EXPECT_FALSE(plant.textures.at(texture).texels().empty());
                }
            }
        }
    }
    ChunkData data;
    file.read(layer, layer.chunks.at(0), data);
    std::vector<ColoredBlade> blades(data.roots.size());
    decodeBlades(layer, layer.chunks[0], data.roots, data.colors, blades);
    for (const ColoredBlade& blade : blades)
        EXPECT_TRUE(std::isfinite(blade.height + blade.width));
}

TEST(StoredPlants, ReadBackAndAreHeldOnceForAllLayers) {
    TestLayer other = layerOfTinyPlants(5);
    other.info.name = "more";
    const auto bytes = writeGrass({layerOfTinyPlants(5), other});
    const Reader file(bytes);

    ASSERT_EQ(file.directory().plants.size(), 2U);
    EXPECT_TRUE(file.layers()[1].plants == other.info.plants);
    EXPECT_EQ(file.layers()[0].plants[1].plant, file.layers()[1].plants[1].plant);
    const Plant& plant = *file.directory().plants[0];
    EXPECT_EQ(plant.materials.at(1).name, "leaf");
    EXPECT_EQ(plant.textures.at(0).blocks, tinyPlant()->textures[0].blocks);
    EXPECT_TRUE(plant.lods.at(0).vertices == tinyPlant()->lods[0].vertices);

    other.info = file.layers()[1];
    EXPECT_EQ(writeGrass({{file.layers()[0], other.roots}, other})->bytes, bytes->bytes);
}

TEST(StoredPlants, EachGrowsByItsShareAndKeepsItsSizeBesideTheTallest) {
    TestLayer written = layerOfTinyPlants(4000);
    written.info.look.height = 2;
    written.info.look.heightVariation = written.info.look.patchiness = 0;
    const Reader file(writeGrass({written}));
    const Layer& layer = file.layers()[0];
    ChunkData data;
    file.read(layer, layer.chunks.at(0), data);
    std::vector<ColoredBlade> blades(data.roots.size());
    std::vector<uint8_t> plants(blades.size());
    decodeBlades(layer, layer.chunks[0], data.roots, data.colors, blades, plants);

    EXPECT_NEAR(static_cast<double>(std::ranges::count(plants, 0)) / static_cast<double>(plants.size()), 0.25, 0.03);
    for (size_t index = 0; index < blades.size(); ++index)
        ASSERT_NEAR(blades[index].height, plants[index] == 0 ? 1 : 2, 1e-4);
}

TEST(StoredPlants, EveryCutOfTheirSectionsIsRefused) {
    const auto good = writeGrass({layerOfTinyPlants(5)});
    for (const char* tag : {"PLNT", "GROW"}) {
        size_t size = 0;
        usePlants(Reader(withSection(*good, tag, [&](const std::string& payload) { size = payload.size(); })));
        while (size-- > 0) {
            const auto cut = withSection(*good, tag, [&](std::string& payload) { payload.resize(size); });
            ASSERT_THAT(errorOf([&] { return Reader(cut); }), testing::StartsWith("grass-invalid")) << tag << size;
        }
    }
}

TEST(StoredPlants, AnyChangedByteIsRefusedOrHarmless) {
    const auto good = writeGrass({layerOfTinyPlants(5)});
    int refused = 0;
    for (const char* tag : {"PLNT", "GROW"}) {
        for (size_t at = 0, size = 1; at < size; ++at) {
            for (const char value : {'\0', '\1', '\x7F', '\xFF'}) {
                const auto bad = withSection(*good, tag, [&](std::string& payload) {
                    size = payload.size();
                    payload[at] = value;
                });
                const std::string error = errorOf([&] { usePlants(Reader(bad)); });
                ASSERT_TRUE(error == "no error" || error.starts_with("grass-invalid")) << error;
                refused += error == "no error" ? 0 : 1;
            }
        }
    }
    EXPECT_GT(refused, 300);
}

TEST(StoredLook, MeshDetailIsStoredOnlyIfItIsSet) {
    TestLayer layer = layerOfTinyPlants(5);
    const size_t usual = writeGrass({layer})->bytes.size();
    layer.info.look.meshDetail = 2;
    EXPECT_EQ(writeGrass({layer})->bytes.size(), usual + sizeof(float));
    EXPECT_EQ(Reader(writeGrass({layer})).layers()[0].look.meshDetail, 2);
}

} // namespace
} // namespace grassbake::test
