#include "grown_roots.h"

#include <random>

namespace grassbake::test {
namespace {

void growRoot(const LayerInfo& layer, const TestSheet& sheet, uint32_t rank, glm::uvec2 point, std::mt19937& random,
              GrownRoots& out) {
    const uint32_t side = 1U << layer.chunkBits;
    const float threshold =
        static_cast<float>(sheet.threshold) * (1 - static_cast<float>(point.x) / static_cast<float>(2 * side));
    if (static_cast<float>(rank) >= threshold || (sheet.bareOneIn > 0 && random() % sheet.bareOneIn == 0))
        return;
    const auto stray = [&](uint32_t value) {
        return value + static_cast<uint32_t>(random() % (1U << sheet.roughness));
    };
    const glm::uvec2 moved = sheet.displaced ? glm::uvec2{stray(point.x + 9), stray(point.y - 40)} % side : point;
    const uint32_t depth = stray(sheet.depth + point.x / 8);
    const std::array<glm::uvec3, 3> positions{{{depth, moved.y, moved.x}, {moved.x, depth, moved.y}, {moved, depth}}};
    const std::array<glm::uvec2, 3> normals{{{118, 63}, {56, 63}, {56, 118}}};
    out.roots.push_back(
        packRoot({.position = positions[sheet.axis] % side,
                  .normal = glm::uvec2{stray(normals[sheet.axis].x), stray(normals[sheet.axis].y)} % 127U,
                  .size = stray(point.y / 512) % 32,
                  .spread = stray(7) % 8}));
    if (layer.hasColor) {
        const glm::uvec3 rgb = glm::uvec3{stray(point.x / 64), stray(200), stray(0)} % 256U;
        out.colors.push_back(rgb.r | rgb.g << 8 | rgb.b << 16 | (sheet.combed ? stray(point.y / 16) % 256 : 255) << 24);
    }
    out.cellYs.push_back(static_cast<int32_t>(positions[sheet.axis].y / side) - 1);
    out.sources.push_back(sheet.axis << kRankBits | rank);
    out.thresholds.push_back(threshold);
    ++out.count;
}

} // namespace

GrownRoots growColumn(const LayerInfo& layer, std::span<const TestSheet> sheets, uint32_t seed) {
    std::mt19937 random(seed);
    const uint32_t side = 1U << layer.chunkBits;
    const uint32_t period = 1U << layer.pattern.periodBits;
    GrownRoots grown;
    for (const TestSheet& sheet : sheets) {
        for (uint32_t rank = 0; rank < sheet.threshold; ++rank) {
            // Displaced roots also come from the points of the next chunk.
            const glm::uvec2 first = (patternPoint(layer.pattern, rank) + (sheet.displaced ? side / 8 : 0)) % period;
            for (uint32_t v = first.y; v < side; v += period)
                for (uint32_t u = first.x; u < side; u += period)
                    growRoot(layer, sheet, rank, {u, v}, random, grown);
        }
    }
    return grown;
}

std::shared_ptr<MemoryFile> packGrass(const LayerInfo& layer, const GrownRoots& grown) {
    ChunkBatch batch;
    ColumnPacker(layer).add({0, 0}, grown, batch);
    auto file = std::make_shared<MemoryFile>();
    Writer writer(*file);
    writer.beginLayer(layer);
    writer.append(batch);
    writer.finish();
    return file;
}

} // namespace grassbake::test
