#include "prediction.h"

#include "vectorised.h"

#include <numeric>

namespace grassbake::packed {
namespace {

constexpr size_t kLanes = Scratch<uint16_t>::kSlack;
template <class Number>
using Lanes = std::array<Number, kLanes>;

/// Predictions, and the weight of the neighbour after, are in 64ths.
constexpr int32_t kFractionBits = 6;
constexpr int32_t kWhole = 1 << kFractionBits;

int32_t nearestTo(int32_t prediction) {
    return (prediction + kWhole / 2) >> kFractionBits;
}

/// The quotient, rounded toward zero. A float gives it exactly below 2^24, and unlike an integer it has vector
/// division.
int32_t quotient(int32_t numerator, int32_t denominator) {
    return static_cast<int32_t>(static_cast<float>(numerator) / static_cast<float>(denominator));
}

/// One word of some roots, and of their neighbours.
struct WordLanes {
    Lanes<uint32_t> own;
    Lanes<uint32_t> before;
    Lanes<uint32_t> after;

    [[nodiscard]] int32_t blend(Channel channel, size_t lane, int32_t weight) const {
        return channel.of(before[lane]) * kWhole + (channel.of(after[lane]) - channel.of(before[lane])) * weight;
    }
};

/// The nearer neighbour counts for more.
int32_t weightOfAfter(const WordLanes& points, size_t lane) {
    const auto distanceTo = [&](uint32_t other) {
        return std::abs(kPointU.of(points.own[lane]) - kPointU.of(other)) +
               std::abs(kPointV.of(points.own[lane]) - kPointV.of(other));
    };
    const int32_t toBefore = distanceTo(points.before[lane]);
    return quotient(toBefore * kWhole, toBefore + distanceTo(points.after[lane]) + 1);
}

/// What the ground rises from the blend of a root's neighbours to the root, by the mean of their normals. In 64ths.
int32_t riseAlongNormal(const WordLanes& points, const WordLanes& surfaces, uint32_t axis, size_t lane,
                        int32_t weight) {
    constexpr auto kZero = static_cast<int32_t>(2 * glsl::kRootNormalZero); // for the sum of two codes
    constexpr int32_t kLeastFacing = 32;
    const auto sumOf = [&](Channel code) {
        return code.of(surfaces.own[lane]) + nearestTo(surfaces.blend(code, lane, weight)) - kZero;
    };
    const int32_t p = sumOf(kNormalU);
    const int32_t q = sumOf(kNormalV);
    const int32_t y = kZero - std::abs(p) - std::abs(q);
    const int32_t fold = std::max(-y, 0);
    const glm::ivec3 normal = turned(glm::ivec3(p + (p < 0 ? fold : -fold), y, q + (q < 0 ? fold : -fold)), axis);
    const auto eighthsBack = [&](Channel point) {
        return (points.blend(point, lane, weight) - point.of(points.own[lane]) * kWhole) >> 3;
    };
    const int32_t lean = normal.x * eighthsBack(kPointU) + normal.y * eighthsBack(kPointV);
    const int32_t facing = std::abs(normal.z) < kLeastFacing ? INT32_MAX : normal.z; // too edge-on to tell: no rise
    return quotient(lean, facing) * 8;
}

/// Packing and unpacking differ only in whether a difference is worked out or applied.
template <bool kPacks>
void codeChannel(Channel channel, const Lanes<int32_t>& predictions, Lanes<uint32_t>& own, uint16_t* differences) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
        // The second likeliest value, on the prediction's side of the nearest, gets number 1.
        const int32_t nearest = nearestTo(predictions[lane]);
        const int32_t flip = predictions[lane] > nearest * kWhole ? -1 : 0;
        if constexpr (kPacks)
            differences[lane] = zigzag(((channel.of(own[lane]) - nearest) ^ flip) - flip);
        else
            own[lane] =
                (own[lane] & ~channel.with(-1)) | channel.with(nearest + (unzigzag(differences[lane]) ^ flip) - flip);
    }
}

/// How many of a root's pairs of words the sheet's channels reach.
size_t pairsInUse(const SheetHeader& sheet) {
    constexpr auto kFirstInSecondPair = std::ranges::find(kChannels, kOffsetU) - kChannels.begin();
    return sheet.channels % (1U << kBearingChannel) >> kFirstInSecondPair != 0 ? 2 : 1;
}

/// What the coding of one block's roots reads and writes.
struct BlockArrays {
    const Candidates::Block& roots;
    const uint32_t* points; ///< of each candidate, as are the pairs
    std::array<WordPair*, kPairCount> pairs;
    std::array<uint16_t*, kChannels.size()> differences; ///< of each root; null for a channel that is not stored
    std::array<uint32_t*, kWordCount> unpacked;          ///< likewise
};

/// Two words of some roots, and of their neighbours, as they lie in memory.
struct PairLanes {
    Lanes<WordPair> own;
    Lanes<WordPair> before;
    Lanes<WordPair> after;

    /// Takes the roots from `first` on. An unpacked root starts with its point, and otherwise as its neighbour before.
    template <bool kPacks>
    void gather(const BlockArrays& arrays, size_t pair, size_t first, std::span<WordLanes, 2> words) {
        const size_t count = std::min(kLanes, arrays.roots.count - first);
        const WordPair* const pairs = arrays.pairs[pair];
        const uint32_t* const entries = &arrays.roots.entries[first];
        const uint32_t* const gaps = &arrays.roots.gaps[first];
        const uint32_t* const earlier = arrays.roots.earlier.data();
        for (size_t lane = 0; lane < count; ++lane) {
            const uint32_t* const neighbours = earlier + gaps[lane];
            before[lane] = pairs[neighbours[0]];
            after[lane] = pairs[neighbours[1]];
            if constexpr (kPacks)
                own[lane] = pairs[Entry::index(entries[lane])];
        }
        for (size_t lane = 0; lane < kLanes; ++lane) {
            for (size_t word = 0; word < 2; ++word) {
                words[word].own[lane] = (kPacks ? own : before)[lane][word];
                words[word].before[lane] = before[lane][word];
                words[word].after[lane] = after[lane][word];
            }
        }
        if (!kPacks && pair == 0)
            std::transform(entries, entries + count, words[0].own.begin(),
                           [points = arrays.points](uint32_t entry) { return points[Entry::index(entry)]; });
    }
};

template <bool kPacks>
void codeBlock(const SheetHeader& sheet, const BlockArrays& arrays) {
    const uint32_t axis = sheet.axis;
    const size_t pairs = pairsInUse(sheet);
    PairLanes gathered{};
    std::array<WordLanes, kWordCount> words;
    for (size_t first = 0; first < arrays.roots.count; first += kLanes) {
        for (size_t pair = 0; pair < pairs; ++pair)
            gathered.gather<kPacks>(arrays, pair, first, std::span<WordLanes, 2>(&words[2 * pair], 2));
        Lanes<int32_t> weights;
        for (size_t lane = 0; lane < kLanes; ++lane)
            weights[lane] = weightOfAfter(words[kPointWord], lane);

        for (size_t index = 0; index < kChannels.size(); ++index) {
            if (arrays.differences[index] == nullptr)
                continue;
            const Channel channel = kChannels[index];
            WordLanes& fields = words[channel.word];
            Lanes<int32_t> predictions;
            for (size_t lane = 0; lane < kLanes; ++lane)
                predictions[lane] = fields.blend(channel, lane, weights[lane]);
            if (channel == kDepth)
                for (size_t lane = 0; lane < kLanes; ++lane)
                    predictions[lane] += riseAlongNormal(words[kPointWord], fields, axis, lane, weights[lane]);
            codeChannel<kPacks>(channel, predictions, fields.own, arrays.differences[index] + first);
        }
        for (size_t word = 0; !kPacks && word < 2 * pairs; ++word)
            std::ranges::copy(words[word].own, arrays.unpacked[word] + first);
    }
}

GRASSBAKE_VECTORISED void findDifferences(const SheetHeader& sheet, const BlockArrays& arrays) {
    codeBlock<true>(sheet, arrays);
}

GRASSBAKE_VECTORISED void applyDifferences(const SheetHeader& sheet, const BlockArrays& arrays) {
    codeBlock<false>(sheet, arrays);
}

} // namespace

std::array<WordPair*, kPairCount> BlockCoder::begin(size_t count, const Words& base) {
    for (size_t pair = 0; pair < kPairCount; ++pair)
        pairs_[pair].reserve(count)[count] = {base[2 * pair], base[2 * pair + 1]};
    return {pairs_[0].data(), pairs_[1].data()};
}

// For later blocks, a bare candidate stands for its neighbour before.
void BlockCoder::dropBare(const SheetHeader& sheet, Candidates& candidates, uint32_t block, const uint16_t* flags) {
    const Candidates::Block& own = candidates.block(block);
    const auto isBare = [](uint16_t flag) { return flag != 0; };
    const uint16_t* const end = flags + own.count;
    if (std::reduce(flags, end, 0, std::bit_or()) == 0)
        return;
    if (block + 1 < candidates.blockCount()) {
        for (const uint16_t* flag = flags; (flag = std::find_if(flag, end, isBare)) != end; ++flag) {
            const auto at = static_cast<size_t>(flag - flags);
            for (const Scratch<WordPair>& pairs : std::span(pairs_).first(pairsInUse(sheet)))
                pairs[Entry::index(own.entries[at])] = pairs[own.earlier[own.gaps[at]]];
            if (sheet.stores(kBearingChannel))
                bearings_.passOver(own, at);
        }
    }
    candidates.dropBare(block, flags);
}

void BlockCoder::pack(const SheetHeader& sheet, Candidates& candidates, uint32_t block, std::vector<std::byte>& out) {
    const Candidates::Block& own = candidates.block(block);
    const size_t candidateCount = own.count;
    uint16_t* const flags = flags_.reserve(candidateCount);
    std::transform(own.entries.data(), own.entries.data() + candidateCount, flags,
                   [](uint32_t entry) { return static_cast<uint16_t>(entry >> Entry::kBareShift & 1); });
    dropBare(sheet, candidates, block, flags);
    flags_.pack(candidateCount, out);

    BlockArrays arrays{own, candidates.points(), {pairs_[0].data(), pairs_[1].data()}};
    for (size_t index = 0; index < kChannels.size(); ++index)
        if (sheet.stores(index))
            arrays.differences[index] = differences_[index].reserve(own.count);
    findDifferences(sheet, arrays);
    for (size_t index = 0; index < kChannels.size(); ++index)
        if (sheet.stores(index))
            differences_[index].pack(own.count, out);
}

std::array<const uint32_t*, kWordCount> BlockCoder::unpack(const SheetHeader& sheet, Candidates& candidates,
                                                           uint32_t block, Cursor& in) {
    const Candidates::Block& own = candidates.block(block);
    dropBare(sheet, candidates, block, flags_.unpack(own.count, in));

    BlockArrays arrays{own, candidates.points(), {pairs_[0].data(), pairs_[1].data()}};
    for (size_t index = 0; index < kChannels.size(); ++index)
        if (sheet.stores(index))
            arrays.differences[index] = differences_[index].unpack(own.count, in);
    for (size_t word = 0; word < kWordCount; ++word)
        arrays.unpacked[word] = unpacked_[word].reserve(own.count);
    applyDifferences(sheet, arrays);

    const auto& words = arrays.unpacked;
    for (size_t word = 2 * pairsInUse(sheet); word < kWordCount; ++word)
        std::fill_n(words[word], own.count, sheet.base[word]);
    for (size_t pair = 0; block + 1 < candidates.blockCount() && pair < pairsInUse(sheet); ++pair)
        for (size_t at = 0; at < own.count; ++at)
            arrays.pairs[pair][Entry::index(own.entries[at])] = {words[2 * pair][at], words[2 * pair + 1][at]};
    return {words[0], words[1], words[2], words[3]};
}

} // namespace grassbake::packed
