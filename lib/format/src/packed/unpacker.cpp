#include "unpacker.h"

#include "prediction.h"

#include <numeric>

namespace grassbake::packed {
namespace {

/// A block's turns are cut into 2^kStepBits equal steps, and its roots are in the order of those.
constexpr uint32_t kStepBits = 9;

class Unpacker {
public:
    Unpacker(const LayerInfo& layer, const PatternCurve& curve, uint32_t chunkRoots, std::span<const BlockRecord> table,
             const std::byte* bytes)
        : layer_(layer), curve_(curve), chunkRoots_(chunkRoots), blocks_(static_cast<uint32_t>(table.size())) {
        BlockRecord last{.end = tableBytes(chunkRoots)};
        for (uint32_t block = 0; block < blocks_; last = table[block++]) {
            cursors_[block] = Cursor({bytes + last.end, bytes + table[block].end});
            rootsLeft_[block] = table[block].roots - last.roots;
        }
    }

    /// Replaces `out` with the roots, sheet after sheet, and appends their steps, counted through all blocks, to
    /// `steps`.
    void unpack(ChunkData& out, std::vector<uint16_t>& steps) {
        while (!cursors_[0].empty()) {
            const SheetHeader sheet = readHeader();
            candidates_.find(layer_, curve_, sheet, readThresholds(sheet), chunkRoots_, blocks_);
            Words* const words = words_.reserve(candidates_.count());
            words[candidates_.count()] = sheet.base;
            for (uint32_t block = 0; block < blocks_; ++block) {
                const std::span<const uint32_t> roots =
                    coder_.unpack(sheet, candidates_, block, words, cursors_[block]);
                if (roots.size() > rootsLeft_[block])
                    throw Malformed("has more roots than its table says");
                rootsLeft_[block] -= static_cast<uint32_t>(roots.size());
                append(sheet, block, roots, out, steps);
            }
        }
        out.resize(steps.size(), layer_.hasColor);
        for (uint32_t block = 0; block < blocks_; ++block)
            if (rootsLeft_[block] > 0 || !cursors_[block].empty())
                throw Malformed("has a block with too few roots for its table or its size");
    }

private:
    SheetHeader readHeader() {
        const auto sheet = cursors_[0].take<SheetHeader>();
        if (sheet.axis > 2 || sheet.cellBits > PatternCurve::kStationBits || sheet.cellCount == 0 ||
            sheet.firstCell + sheet.cellCount > 1 << sheet.cellBits || sheet.channels >> kChannels.size() != 0)
            throw Malformed("has a sheet that is out of range");
        return sheet;
    }

    const uint16_t* readThresholds(const SheetHeader& sheet) {
        uint16_t* const codes = thresholds_.unpack(sheet.cellCount, cursors_[0]);
        uint16_t last = 0;
        for (uint16_t& code : std::span(codes, sheet.cellCount)) {
            last = code = static_cast<uint16_t>(last + unzigzag(code));
            if (code >= kThresholdCodes)
                throw Malformed("has a threshold that is out of range");
        }
        return codes;
    }

    void append(const SheetHeader& sheet, uint32_t block, std::span<const uint32_t> roots, ChunkData& out,
                std::vector<uint16_t>& steps) {
        const size_t first = steps.size();
        steps.resize(first + roots.size());
        out.resize(std::max(steps.size(), out.roots.size()), layer_.hasColor);
        const uint32_t blockTurns = kFirstBlockRoots << (std::max(block, 1U) - 1) << turnFractionBits(chunkRoots_);
        const auto stepShift = static_cast<uint32_t>(std::countr_zero(blockTurns)) - kStepBits;
        Words* const gathered = gathered_.reserve(roots.size());
        for (size_t at = 0; at < roots.size(); ++at) {
            gathered[at] = words_[roots[at]];
            const uint32_t step = (candidates_.turns()[roots[at]] & (blockTurns - 1)) >> stepShift;
            steps[first + at] = static_cast<uint16_t>(block << kStepBits | step);
        }
        fromWords(sheet.axis, roots.size(), gathered, out.roots.data() + first,
                  layer_.hasColor ? out.colors.data() + first : nullptr);
    }

    const LayerInfo& layer_;
    const PatternCurve& curve_;
    uint32_t chunkRoots_;
    uint32_t blocks_;
    std::array<Cursor, kMostBlocks> cursors_;
    std::array<uint32_t, kMostBlocks> rootsLeft_{};
    Series thresholds_;
    Candidates candidates_;
    BlockCoder coder_;
    Scratch<Words> words_;
    Scratch<Words> gathered_;
};

/// A counting sort, which leaves the roots of one step as they came.
void sortBySteps(const ChunkData& unsorted, std::span<const uint16_t> steps, size_t blocks, ChunkData& out) {
    std::vector<uint32_t> starts(blocks << kStepBits);
    for (const uint16_t step : steps)
        ++starts[step];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    const bool hasColor = !unsorted.colors.empty();
    out.resize(steps.size(), hasColor);
    for (size_t index = 0; index < steps.size(); ++index) {
        const uint32_t place = starts[steps[index]]++;
        out.roots[place] = unsorted.roots[index];
        if (hasColor)
            out.colors[place] = unsorted.colors[index];
    }
}

} // namespace

void unpackChunk(const LayerInfo& layer, const PatternCurve& curve, uint32_t chunkRoots,
                 std::span<const BlockRecord> table, const std::byte* bytes, Order order, ChunkData& out) {
    ChunkData unsorted;
    std::vector<uint16_t> steps;
    Unpacker(layer, curve, chunkRoots, table, bytes).unpack(order == Order::Any ? out : unsorted, steps);
    if (order == Order::Thinning)
        sortBySteps(unsorted, steps, table.size(), out);
}

} // namespace grassbake::packed
