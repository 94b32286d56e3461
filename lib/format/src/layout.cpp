#include "layout.h"

namespace grassbake::layout {

void checksumBlocks(uint32_t first, std::span<const PackedRoot> roots, std::span<const PackedColor> colors,
                    BlockChecksums& out) {
    for (size_t done = 0; done < roots.size();) {
        const auto start = static_cast<uint32_t>(first + done);
        const size_t count = std::min<size_t>(roots.size() - done, std::max(start, kFirstBlockRoots));
        uint64_t sum = checksum(std::as_bytes(roots.subspan(done, count)));
        if (!colors.empty())
            sum = checksum(std::as_bytes(colors.subspan(done, count)), sum);
        out[blockCount(start)] = sum;
        done += count;
    }
}

void describeRoots(std::span<const PackedRoot> roots, Chunk& chunk) {
    // Signed 16-bit minima and maxima are the ones that every x86-64 and Arm processor has in vector form.
    glm::i16vec4 low(INT16_MAX);
    glm::i16vec4 high(0);
    for (const PackedRoot& root : roots) {
        const glm::i16vec4 fields(glsl::rootPosition(root), glsl::rootSizeCode(root));
        for (int field = 0; field < 4; ++field) {
            low[field] = std::min(low[field], fields[field]);
            high[field] = std::max(high[field], fields[field]);
        }
    }
    chunk.rootCount = static_cast<uint32_t>(roots.size());
    chunk.min = glm::u16vec3(low);
    chunk.max = glm::u16vec3(high);
    chunk.maxSize = static_cast<uint32_t>(high.w);
}

} // namespace grassbake::layout
