#include "exported.h"

#include <grassbake/color.h>

namespace grassbake::test {

std::vector<TestLayer> hillside() {
    const glm::dvec3 corner(499'990, 120, -5'000'010);
    TestLayer tufts{.info = {.name = "sedge", .salt = 9, .tuftBlades = 3, .hasColor = true},
                    .roots = randomRoots(200, corner, 20, 2)};
    uint32_t count = 0;
    for (TestRoot& root : tufts.roots) {
        ++count;
        root.position.y += count % 11;
        root.fields = {.normal = {count * 7 % 127, count * 13 % 127}, .size = count % 32, .spread = count % 8};
        root.color = withBearing(count * 0x010307, count % 2 == 0 ? count : 255);
    }
    tufts.info.look.comb = 0.8F;
    return {{.roots = randomRoots(900, corner, 20)}, tufts};
}

std::vector<ExpectedBlade> expectedBlades(const Reader& file) {
    std::vector<ExpectedBlade> blades;
    ChunkData data;
    for (size_t index = 0; index < file.layers().size(); ++index) {
        const Layer& layer = file.layers()[index];
        for (const Chunk& chunk : layer.chunks) {
            file.read(layer, chunk, data);
            for (uint32_t place = 0; place < chunk.rootCount * layer.tuftBlades; ++place) {
                const uint32_t root = place / layer.tuftBlades;
                const uint32_t bearing = layer.hasColor ? bearingOf(data.colors[root]) : glsl::kLooksBearing;
                const Blade blade = BladeDecoder(layer, chunk)(data.roots[root], place % layer.tuftBlades, bearing);
                const glm::vec3 tip = layer.hasColor ? unpackColor(data.colors[root]) : layer.look.tipColor;
                blades.push_back({blade, glsl::bladeTipColor(layer.look, blade, tip), index});
            }
        }
    }
    return blades;
}

std::vector<PlyVertex> exportToPly(const Reader& file, const ExportOptions& options) {
    const TempFolder folder;
    const ExportReport report = exportGrass(file, folder / "out.ply", options);
    const std::string text = readText(folder / "out.ply");
    const size_t body = plyHeaderSize(text);
    EXPECT_THAT(text.substr(0, body), testing::HasSubstr("\nelement vertex " + std::to_string(report.blades) + "\n"));
    EXPECT_EQ(text.size() - body, report.blades * sizeof(PlyVertex));
    return plyVertices(text);
}

} // namespace grassbake::test
