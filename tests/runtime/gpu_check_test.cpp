#include "stage.h"

#include "common/matchers.h"
#include "preview/gpu_check.h"

#include <grassbake/writer.h>

namespace grassbake::test {
namespace {

using testing::Contains;

Reader soundFile() {
    return Reader(writeGrass({{.roots = randomRoots(3000, {0, 0, 0}, 16)}}));
}

/// Checks a copy of a sound file, in which `spoil` has changed each chunk's roots or its entry, against that file.
GpuCheckReport checkSpoiled(const std::function<void(std::vector<PackedRoot>&)>& spoilRoots,
                            const std::function<void(Chunk&)>& spoilEntry) {
    const Reader sound = soundFile();
    const Layer& layer = sound.layers()[0];
    ChunkBatch batch;
    for (const Chunk& chunk : layer.chunks) {
        ChunkData data;
        sound.read(layer, chunk, data);
        spoilRoots(data.roots);
        if (!data.roots.empty())
            batch.add(chunk.cell, data.roots);
    }
    std::vector<Chunk> entries(batch.chunks().begin(), batch.chunks().end());
    std::ranges::for_each(entries, spoilEntry);

    const auto spoiled = std::make_shared<MemoryFile>();
    Writer writer(*spoiled);
    writer.beginLayer(layer);
    writer.append(entries, batch.bytes());
    writer.finish();
    return checkOnGpu(device(), Reader(spoiled), sound);
}

TEST(GpuCheck, PassesTuftsColourCeilingsAndWallsFarFromTheOrigin) {
    const glm::dvec3 corner(5e6, 100, -5e6);
    TestLayer floor{{.name = "floor", .tuftBlades = 3, .hasColor = true}, randomRoots(2500, corner, 20)};
    TestLayer ceiling{{.name = "ceiling", .latticeExponent = -8, .chunkBits = 10},
                      randomRoots(2000, corner + glm::dvec3(0, 3, 0), 20, 2)};
    TestLayer wall{{.name = "wall"}, randomRoots(1500, {0, 0, 0}, 12, 3)};
    ceiling.info.look.height = 1.2F;
    for (TestRoot& root : ceiling.roots)
        root.fields.normal = {126, 126};
    for (TestRoot& root : wall.roots)
        root = {corner + glm::dvec3(0, root.position.x, root.position.z), {.normal = {126, 63}, .size = 20}};

    const Reader file(writeGrass({floor, ceiling, wall}));
    const GpuCheckReport report = checkOnGpu(device(), file, file);
    EXPECT_THAT(report.findings, testing::IsEmpty());
    EXPECT_EQ(report.views, 11U);
    EXPECT_GT(report.bladesDrawn, 10'000U);
}

TEST(GpuCheck, FindsBoundsThatAreTooTight) {
    const GpuCheckReport report = checkSpoiled([](auto&) {}, [](Chunk& chunk) { chunk.max.x /= 8; });
    EXPECT_THAT(report.findings, Contains(HasMatch("culling changes [1-9]")));
    EXPECT_THAT(report.findings, Contains(HasMatch(": [1-9].* blades are missing")));
}

TEST(GpuCheck, FindsAWrongPrefix) {
    const GpuCheckReport report = checkSpoiled([](auto& roots) { std::swap(roots[3], roots.back()); }, [](Chunk&) {});
    EXPECT_THAT(report.findings, Contains(HasMatch("flight: .* and [1-9].* are out of place")));
}

TEST(GpuCheck, FindsADroppedChunk) {
    int chunks = 0;
    const GpuCheckReport report =
        checkSpoiled([&](auto& roots) { roots.resize(++chunks == 2 ? 0 : roots.size()); }, [](Chunk&) {});
    EXPECT_THAT(report.findings, Contains(HasMatch(": [1-9].* blades are missing, 0 should not")));
}

} // namespace
} // namespace grassbake::test
