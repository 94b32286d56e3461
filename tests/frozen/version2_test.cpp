// The files in v2 are never made again: every release must read them as it does here.

#include "bake/baker.h"
#include "base/checksum.h"
#include "common/command.h"
#include "recipe/inputs.h"
#include "recipe/recipe_file.h"

#include <grassbake/blade.h>
#include <grassbake/file.h>
#include <grassbake/merge.h>
#include <grassbake/tile_set.h>

namespace grassbake::test {
namespace {

const std::filesystem::path kVersion2 = FROZEN_FOLDER "/v2";
constexpr std::array<uint64_t, 3> kBladeCounts{33, 562, 1014};
constexpr uint64_t kBladesDigest = 17304234768439723186U;

/// Of every blade's place, shape, colour and plant, in any order.
uint64_t digestOfBlades(const Reader& file) {
    uint64_t sum = 0;
    ChunkData data;
    for (const Layer& layer : file.layers()) {
        for (const Chunk& chunk : layer.chunks) {
            file.validate(layer, chunk, data);
            std::vector<ColoredBlade> blades(data.roots.size() * layer.tuftBlades);
            std::vector<uint8_t> plants(blades.size());
            decodeBlades(layer, chunk, data.roots, data.colors, blades, plants);
            for (size_t index = 0; index < blades.size(); ++index)
                sum += Digest().add(blades[index], plants[index]).value();
        }
    }
    return sum;
}

TEST(Version2, AGrassFileGrowsTheSameBlades) {
    const Reader file(kVersion2 / "level.grass");
    EXPECT_TRUE(std::ranges::equal(file.layers(), kBladeCounts, {}, &Layer::bladeCount));
    EXPECT_EQ(digestOfBlades(file), kBladesDigest);
}

TEST(Version2, AGrassFileKeepsItsPlants) {
    const Reader file(kVersion2 / "level.grass");
    const Layer& dock = file.layers().at(0);
    EXPECT_EQ(dock.look.meshDetail, 0.5F);
    ASSERT_EQ(dock.plants.size(), 2U);
    EXPECT_EQ(dock.plants[0].share(), 0.75F);

    const Plant& leaf = *dock.plants[0].plant;
    EXPECT_EQ(leaf.materials.at(0).name, "Leaf");
    EXPECT_EQ(leaf.lods.at(0).triangles.size(), 2U);
    Digest digest;
    for (const PackedPlantVertex packed : leaf.lods[0].vertices) {
        const glsl::PlantVertex vertex = glsl::unpackPlantVertex(packed, leaf.bounds);
        digest.add(vertex.position, vertex.normal, vertex.uv, vertex.color);
    }
    EXPECT_EQ(digest.addRange(leaf.textures.at(0).texels()).value(), 6651714977431127753U);
}

TEST(Version2, ATileSetAndShardsHoldTheSameBlades) {
    EXPECT_EQ(TileSet(kVersion2 / "world").cells().size(), 4U);
    EXPECT_EQ(digestOfBlades(Reader(openGrass(kVersion2 / "world"))), kBladesDigest);

    const auto merged = std::make_shared<MemoryFile>();
    mergeShards(std::array{Reader(kVersion2 / "part1.grass"), Reader(kVersion2 / "part2.grass")}, *merged);
    EXPECT_EQ(digestOfBlades(Reader(merged)), kBladesDigest);
}

TEST(Version2, ATileSetIsBakedAgainInPlace) {
    const TempFolder folder;
    std::filesystem::copy(kVersion2 / "world", folder / "world", std::filesystem::copy_options::recursive);
    EXPECT_EQ(runGrassbake(folder, {"validate", "world"}).status, 0);
    EXPECT_EQ(runGrassbake(folder, {"bake", kVersion2 / "level.json", "--tile-size", "8", "-o", "world"}).status, 0);
    EXPECT_EQ(runGrassbake(folder, {"validate", "world"}).status, 0);
}

TEST(Version2, ARecipeKeepsItsRulesSpeciesAndPaint) {
    Recipe recipe = readRecipe(kVersion2 / "level.json");
    loadInputs(recipe);
    MemoryFile file;
    const BakeReport report = Baker(recipe).bake(file);

    // Roots may move between releases, but about as many must grow.
    ASSERT_EQ(report.layers.size(), kBladeCounts.size());
    for (size_t index = 0; index < kBladeCounts.size(); ++index) {
        const auto released = static_cast<double>(kBladeCounts[index]);
        EXPECT_NEAR(static_cast<double>(report.layers[index].blades), released, 3 * std::sqrt(released)) << index;
    }
}

} // namespace
} // namespace grassbake::test
