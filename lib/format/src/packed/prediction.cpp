#include "prediction.h"

#include "vectorised.h"

#include <utility>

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

/// Some of a block's roots, side by side with their neighbours.
struct RootLanes {
    Lanes<Words> own;
    Lanes<Words> before;
    Lanes<Words> after;
    size_t count;

    void extract(Word word, WordLanes& out) const {
        for (size_t lane = 0; lane < kLanes; ++lane) {
            out.own[lane] = own[lane][word];
            out.before[lane] = before[lane][word];
            out.after[lane] = after[lane][word];
        }
    }
};

/// Where the coding of a block has got to.
struct Progress {
    Words* words;
    uint16_t* flags; ///< for each candidate, 1 if it is bare
    uint32_t* roots; ///< these and the differences have one for each root
    std::array<uint16_t*, kChannels.size()> differences;
    size_t rootsDone = 0;
};

/// Fills `lanes` with the roots among some candidates. There is no branch on a flag, which no processor could predict.
/// Unpacking starts each candidate as a copy of its neighbour before, which a bare one stays.
template <bool kPacks>
void gather(const Candidates::Block& block, size_t first, const uint32_t* points, Progress& progress,
            RootLanes& lanes) {
    Words* const words = progress.words;
    uint16_t* const flags = progress.flags;
    uint32_t* const roots = progress.roots + (kPacks ? 0 : progress.rootsDone);
    const uint32_t* const own = block.own.data();
    const uint32_t* const gaps = block.gaps.data();
    const uint32_t* const earlier = block.earlier.data();
    size_t lane = 0;
    for (size_t at = first, end = std::min(first + kLanes, block.count); at < end; ++at) {
        const uint32_t index = own[at];
        const uint32_t* const neighbours = earlier + gaps[at];
        const Words& before = words[neighbours[0]];
        lanes.after[lane] = words[neighbours[1]];
        lanes.before[lane] = before;
        if constexpr (kPacks) {
            const auto isBare = static_cast<uint32_t>(kIsBare.of(words[index]));
            lanes.own[lane] = words[index];
            flags[at] = static_cast<uint16_t>(isBare);
            lane += 1 - isBare;
        } else {
            lanes.own[lane] = words[index] = before;
            lanes.own[lane][kPointWord] = points[index];
            roots[lane] = index;
            lane += flags[at] != 0 ? 0 : 1;
        }
    }
    lanes.count = lane;
}

template <bool kPacks>
void codeLanes(const SheetHeader& sheet, const RootLanes& lanes, Progress& progress) {
    const auto scatter = [&](Word word, const Lanes<uint32_t>& values) {
        for (size_t lane = 0; !kPacks && lane < lanes.count; ++lane)
            progress.words[progress.roots[progress.rootsDone + lane]][word] = values[lane];
    };
    WordLanes points;
    lanes.extract(kPointWord, points);
    scatter(kPointWord, points.own);
    Lanes<int32_t> weights;
    for (size_t lane = 0; lane < kLanes; ++lane)
        weights[lane] = weightOfAfter(points, lane);

    const uint32_t axis = sheet.axis;
    for (const Word word : {kSurfaceWord, kOffsetWord, kLookWord}) {
        WordLanes fields;
        bool extracted = false;
        for (size_t index = 0; index < kChannels.size(); ++index) {
            const Channel channel = kChannels[index];
            if (channel.word != word || !sheet.stores(index))
                continue;
            if (!std::exchange(extracted, true))
                lanes.extract(word, fields);
            Lanes<int32_t> predictions;
            for (size_t lane = 0; lane < kLanes; ++lane)
                predictions[lane] = fields.blend(channel, lane, weights[lane]);
            if (channel == kDepth)
                for (size_t lane = 0; lane < kLanes; ++lane)
                    predictions[lane] += riseAlongNormal(points, fields, axis, lane, weights[lane]);
            codeChannel<kPacks>(channel, predictions, fields.own, progress.differences[index] + progress.rootsDone);
        }
        if (extracted)
            scatter(word, fields.own);
    }
}

template <bool kPacks>
size_t codeBlock(const SheetHeader& sheet, const Candidates& candidates, uint32_t block, Progress progress) {
    RootLanes lanes{};
    for (size_t first = 0; first < candidates.block(block).count; first += kLanes) {
        gather<kPacks>(candidates.block(block), first, candidates.points(), progress, lanes);
        codeLanes<kPacks>(sheet, lanes, progress);
        progress.rootsDone += lanes.count;
    }
    return progress.rootsDone;
}

GRASSBAKE_VECTORISED size_t findDifferences(const SheetHeader& sheet, const Candidates& candidates, uint32_t block,
                                            const Progress& start) {
    return codeBlock<true>(sheet, candidates, block, start);
}

GRASSBAKE_VECTORISED size_t applyDifferences(const SheetHeader& sheet, const Candidates& candidates, uint32_t block,
                                             const Progress& start) {
    return codeBlock<false>(sheet, candidates, block, start);
}

} // namespace

size_t BlockCoder::pack(const SheetHeader& sheet, const Candidates& candidates, uint32_t block, Words* words,
                        std::vector<std::byte>& out) {
    const size_t count = candidates.block(block).count;
    Progress start{words, flags_.reserve(count)};
    for (size_t index = 0; index < kChannels.size(); ++index)
        start.differences[index] = differences_[index].reserve(count);
    const size_t roots = findDifferences(sheet, candidates, block, start);
    if (const Candidates::Block& own = candidates.block(block); roots < count && block + 1 < candidates.blockCount())
        for (size_t at = 0; at < count; ++at) // as unpacking leaves them for later blocks
            if (start.flags[at] != 0)
                words[own.own[at]] = words[own.earlier[own.gaps[at]]];
    flags_.pack(count, out);
    for (size_t index = 0; index < kChannels.size(); ++index)
        if (sheet.stores(index))
            differences_[index].pack(roots, out);
    return roots;
}

std::span<const uint32_t> BlockCoder::unpack(const SheetHeader& sheet, const Candidates& candidates, uint32_t block,
                                             Words* words, Cursor& in) {
    const size_t count = candidates.block(block).count;
    Progress start{words, flags_.unpack(count, in), roots_.reserve(count)};
    const auto roots = static_cast<size_t>(std::count(start.flags, start.flags + count, 0));
    for (size_t index = 0; index < kChannels.size(); ++index)
        if (sheet.stores(index))
            start.differences[index] = differences_[index].unpack(roots, in);
    return {start.roots, applyDifferences(sheet, candidates, block, start)};
}

} // namespace grassbake::packed
