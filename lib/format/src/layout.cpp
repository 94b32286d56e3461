#include "layout.h"

#include "vectorised.h"

namespace grassbake::layout {
namespace {

/// The least and the greatest X, Y, Z and size code.
GRASSBAKE_VECTORISED std::array<glm::ivec4, 2> boundsOf(std::span<const PackedRoot> roots) {
    glm::ivec4 low(INT16_MAX);
    glm::ivec4 high(0);
    for (const PackedRoot& root : roots) {
        const glm::ivec4 fields(glsl::rootPosition(root), glsl::rootSizeCode(root));
        for (int field = 0; field < 4; ++field) {
            low[field] = std::min(low[field], fields[field]);
            high[field] = std::max(high[field], fields[field]);
        }
    }
    return {low, high};
}

} // namespace

void checksumBlocks(std::span<const std::byte> roots, std::span<const std::byte> colors, BlockChecksums& out) {
    const size_t rootCount = roots.size() / sizeof(PackedRoot);
    for (size_t done = 0, block = 0; done < rootCount; ++block) {
        const size_t count = std::min(rootCount - done, std::max<size_t>(done, kFirstBlockRoots));
        out[block] = checksum(roots.subspan(done * sizeof(PackedRoot), count * sizeof(PackedRoot)));
        if (!colors.empty())
            out[block] = checksum(colors.subspan(done * sizeof(PackedColor), count * sizeof(PackedColor)), out[block]);
        done += count;
    }
}

void includeRoots(std::span<const PackedRoot> roots, Chunk& chunk) {
    const auto [low, high] = boundsOf(roots);
    chunk.min = chunk.rootCount == 0 ? glm::u16vec3(low) : glm::min(chunk.min, glm::u16vec3(low));
    chunk.max = glm::max(chunk.max, glm::u16vec3(high));
    chunk.maxSize = std::max<uint32_t>(chunk.maxSize, static_cast<uint32_t>(high.w)) & glsl::kRootFullSize;
    chunk.rootCount += static_cast<uint32_t>(roots.size());
}

} // namespace grassbake::layout
