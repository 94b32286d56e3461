#include "words.h"

#include "vectorised.h"

namespace grassbake::packed {
namespace {

constexpr int32_t kOffsetZero = 1 << 14;
constexpr int32_t kChromaZero = 256;

GRASSBAKE_VECTORISED Words makeWords(uint32_t axis, size_t count, const uint32_t* points, const PackedRoot* roots,
                                     const PackedColor* colors, Words base, WordPair* __restrict firstPairs,
                                     WordPair* __restrict secondPairs) {
    Words varying{};
    for (size_t at = 0; at < count; ++at) {
        const RootFields root = unpackRoot(roots[at]);
        const glm::ivec3 seen = turned(glm::ivec3(root.position), axis);
        const glm::ivec4 codes(root.normal, root.spread, root.size);
        const glm::ivec3 rgb(glm::uvec3(colors[at], colors[at] >> 8, colors[at] >> 16) & 0xFFU);
        const Words words{points[at],
                          kNormalU.with(codes.x) | kNormalV.with(codes.y) | kDepth.with(seen.z) | kSpread.with(codes.z),
                          kOffsetU.with(seen.x - kPointU.of(points[at]) + kOffsetZero) |
                              kOffsetV.with(seen.y - kPointV.of(points[at]) + kOffsetZero),
                          kSize.with(codes.w) | kGreen.with(rgb.g) | kRed.with(rgb.r - rgb.g + kChromaZero) |
                              kBlue.with(rgb.b - rgb.g + kChromaZero)};
        for (size_t word = 0; word < kWordCount; ++word) {
            (word < 2 ? firstPairs : secondPairs)[at][word % 2] = words[word];
            varying[word] |= kIsBare.of(words) != 0 ? 0 : words[word] ^ base[word];
        }
    }
    return varying;
}

GRASSBAKE_VECTORISED void makeRoots(uint32_t axis, size_t count, std::array<const uint32_t*, kWordCount> words,
                                    PackedRoot* __restrict roots) {
    for (size_t at = 0; at < count; ++at) {
        const Words root{words[0][at], words[1][at], words[2][at], words[3][at]};
        const glm::ivec3 seen(kPointU.of(root) + kOffsetU.of(root) - kOffsetZero,
                              kPointV.of(root) + kOffsetV.of(root) - kOffsetZero, kDepth.of(root));
        roots[at] = packRoot({.position = turned(glm::uvec3(seen) & glsl::kRootPositionMask, axis),
                              .normal = {kNormalU.of(root), kNormalV.of(root)},
                              .size = static_cast<uint32_t>(kSize.of(root)),
                              .spread = static_cast<uint32_t>(kSpread.of(root))});
    }
}

PackedColor colorOf(uint32_t look) {
    const int32_t green = kGreen.of(look); // kChromaZero falls away with the carry
    const glm::uvec3 rgb = glm::uvec3(kRed.of(look) + green, green, kBlue.of(look) + green) & 0xFFU;
    return rgb.r | rgb.g << 8 | rgb.b << 16 | 0xFF000000;
}

} // namespace

Words toWords(uint32_t axis, size_t count, const uint32_t* points, const PackedRoot* roots, const PackedColor* colors,
              Words base, std::array<WordPair*, kPairCount> out) {
    return makeWords(axis, count, points, roots, colors, base, out[0], out[1]);
}

void fromWords(uint32_t axis, size_t count, std::array<const uint32_t*, kWordCount> words, PackedRoot* roots,
               PackedColor* colors) {
    makeRoots(axis, count, words, roots);
    if (colors != nullptr)
        std::transform(words[kLookWord], words[kLookWord] + count, colors, colorOf);
}

} // namespace grassbake::packed
