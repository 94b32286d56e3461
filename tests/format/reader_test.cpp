#include "common/files.h"
#include "common/grass_files.h"

namespace grassbake::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TestLayer colouredLayer(size_t count, double side) {
    TestLayer layer{.info = {.name = "clover", .hasColor = true, .settings = {{"density", "40"}}},
                    .roots = randomRoots(count, {0, 1, 0}, side)};
    for (size_t index = 0; index < count; ++index)
        layer.roots[index].color = static_cast<PackedColor>(index);
    return layer;
}

void validateAll(const std::vector<std::byte>& bytes) {
    const Reader file(std::make_shared<MemoryFile>(bytes));
    ChunkData scratch;
    for (const Layer& layer : file.layers())
        for (const Chunk& chunk : layer.chunks)
            file.validate(layer, chunk, scratch);
}

TEST(Reader, ReadsBackWhatWasWritten) {
    TestLayer written = colouredLayer(1000, 7);
    written.info.look.height = 1.25F;
    const Reader file(writeGrass({written, {.roots = randomRoots(500, {-5e6, 900, 4e6}, 50)}}));

    ASSERT_EQ(file.layers().size(), 2U);
    const Layer& layer = file.layers()[0];
    EXPECT_EQ(layer.name, "clover");
    EXPECT_EQ(layer.settings, written.info.settings);
    EXPECT_TRUE(sameLook(layer.look, written.info.look));
    EXPECT_EQ(file.directory().bladeCount(), 1500U);
    const std::vector<glm::dvec3> positions = rootPositions(file);
    for (size_t index = 0; index < written.roots.size(); ++index)
        ASSERT_LT(glm::distance(positions[index], written.roots[index].position), 0.0015);
}

TEST(Reader, APrefixReadsAloneWhenTheRestIsDamaged) {
    const auto bytes = writeGrass({colouredLayer(1000, 7)});
    const Reader file(bytes);
    const Layer& layer = file.layers()[0];
    const Chunk& chunk = layer.chunks.at(0);
    bytes->bytes[chunk.offset + chunkBytes(chunk, true) - 1] ^= std::byte{1};

    ChunkData data;
    file.read(layer, chunk, data, 300);
    ASSERT_EQ(data.colors.size(), 300U);
    EXPECT_EQ(data.colors.back(), 299U);
    EXPECT_THAT(errorOf([&] { file.read(layer, chunk, data, 513); }), HasSubstr("chunk (0, 0, 0) of layer \"clover\""));
}

TEST(Reader, FindsEveryFlippedBitAndEveryCut) {
    const std::vector<std::byte> good = writeGrass({colouredLayer(150, 9)})->bytes;
    ASSERT_EQ(errorOf([&] { validateAll(good); }), "no error");
    for (size_t at = 0; at < good.size(); ++at) {
        std::vector<std::byte> bad = good;
        bad[at] ^= std::byte{1} << (at % 8);
        ASSERT_THAT(errorOf([&] { validateAll(bad); }), StartsWith("grass-invalid")) << "flip at " << at;
        bad.resize(at);
        ASSERT_THAT(errorOf([&] { validateAll(bad); }), StartsWith("grass-invalid")) << "cut at " << at;
    }
}

TEST(Blades, ADarkBakedColourStaysDarkWhenItDries) {
    const Look look = defaultLook();
    const glsl::RestBlade dry{.shade = 1, .dryness = 1};
    EXPECT_EQ(glsl::bladeTipColor(look, dry, look.tipColor), look.dryColor);
    EXPECT_NEAR(glsl::bladeTipColor(look, dry, look.tipColor / 10.0F).r, look.dryColor.r / 10, 0.001);
}

} // namespace
} // namespace grassbake::test
