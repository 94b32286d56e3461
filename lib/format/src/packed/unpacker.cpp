#include "unpacker.h"

#include "prediction.h"
#include "shared.h"

#include <numeric>

namespace grassbake::packed {
namespace {

SheetHeader readHeader(Cursor& in, bool hasColor) {
    const auto sheet = in.take<SheetHeader>();
    if (sheet.axis > 2 || sheet.cellBits > PatternCurve::kStationBits || sheet.cellCount == 0 ||
        sheet.firstCell + sheet.cellCount > 1 << sheet.cellBits ||
        sheet.channels >> (kBearingChannel + (hasColor ? 1 : 0)) != 0)
        throw Malformed("has a sheet that is out of range");
    return sheet;
}

} // namespace

class Unpacker {
public:
    /// Replaces `out` with the roots, sheet after sheet. It grows as they come, whatever the table claims.
    void unpack(const StoredPrefix& prefix, ChunkData& out) {
        const auto blocks = static_cast<uint32_t>(prefix.rows.size());
        std::array<Cursor, kMostBlocks> cursors;
        std::array<size_t, kMostBlocks> rootsLeft{};
        BlockRecord last{.end = tableBytes(prefix.chunkRoots)};
        for (uint32_t block = 0; block < blocks; last = prefix.rows[block++]) {
            cursors[block] = Cursor({prefix.bytes + last.end, prefix.bytes + prefix.rows[block].end});
            rootsLeft[block] = prefix.rows[block].roots - last.roots;
        }

        steps_.clear();
        while (!cursors[0].empty()) {
            const SheetHeader sheet = readHeader(cursors[0], prefix.layer.hasColor);
            const CellCodes codes = readThresholds(sheet, cursors[0]);
            candidates_.find(prefix.layer, prefix.curve, sheet, codes, prefix.chunkRoots, blocks);
            candidates_.split();
            coder_.begin(candidates_.count(), sheet.base);
            if (sheet.stores(kBearingChannel))
                coder_.bearings().begin(candidates_.count());
            for (uint32_t block = 0; block < blocks; ++block) {
                const auto words = coder_.unpack(sheet, candidates_, block, cursors[block]);
                const Candidates::Block& roots = candidates_.block(block);
                if (roots.count > rootsLeft[block])
                    throw Malformed("has more roots than its table says");
                rootsLeft[block] -= roots.count;

                const size_t first = steps_.size();
                steps_.resize(first + roots.count);
                std::transform(roots.entries.data(), roots.entries.data() + roots.count, steps_.data() + first,
                               [](uint32_t entry) { return static_cast<uint16_t>(Entry::step(entry)); });
                out.resize(std::max(steps_.size(), out.roots.size()), prefix.layer.hasColor);
                fromWords(sheet.axis, roots.count, words, out.roots.data() + first,
                          prefix.layer.hasColor ? out.colors.data() + first : nullptr);
                if (sheet.stores(kBearingChannel))
                    coder_.bearings().unpack(roots, cursors[block], out.colors.data() + first);
            }
        }
        out.resize(steps_.size(), prefix.layer.hasColor);
        for (uint32_t block = 0; block < blocks; ++block)
            if (rootsLeft[block] > 0 || !cursors[block].empty())
                throw Malformed("has a block with too few roots for its table or its size");
    }

    /// A counting sort, which leaves the roots of one step as they came.
    void unpackInOrder(const StoredPrefix& prefix, ChunkData& out) {
        unpack(prefix, unsorted_);
        starts_.assign(prefix.rows.size() << kStepBits, 0);
        for (const uint16_t step : steps_)
            ++starts_[step];
        std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
        out.resize(steps_.size(), prefix.layer.hasColor);
        const auto scatter = [starts = starts_.data(), steps = std::span(steps_)](const auto& move) {
            for (size_t from = 0; from < steps.size(); ++from)
                move(from, starts[steps[from]]++);
        };
        const auto moveRoot = [in = unsorted_.roots.data(), sorted = out.roots.data()](size_t from, size_t to) {
            sorted[to] = in[from];
        };
        if (prefix.layer.hasColor) {
            scatter([&](size_t from, size_t to) {
                moveRoot(from, to);
                out.colors[to] = unsorted_.colors[from];
            });
        } else {
            scatter(moveRoot);
        }
    }

private:
    CellCodes readThresholds(const SheetHeader& sheet, Cursor& in) {
        uint16_t* const typical = thresholds_.unpack(sheet.cellCount, in);
        const uint16_t* const excess = excesses_.unpack(sheet.cellCount, in);
        uint16_t last = 0;
        for (size_t cell = 0; cell < sheet.cellCount; ++cell) {
            last = typical[cell] = static_cast<uint16_t>(last + unzigzag(typical[cell]));
            if (last + excess[cell] >= kThresholdCodes)
                throw Malformed("has a threshold that is out of range");
        }
        return {typical, excess};
    }

    Series thresholds_;
    Series excesses_;
    Candidates candidates_;
    BlockCoder coder_;
    std::vector<uint16_t> steps_; ///< of each root so far, counted through all blocks
    std::vector<uint32_t> starts_;
    ChunkData unsorted_;
};

Unpackers::Unpackers() = default;

Unpackers::~Unpackers() = default;

std::shared_ptr<Unpackers> Unpackers::shared() {
    return sharedWhileHeld<Unpackers>(0);
}

void Unpackers::unpack(const StoredPrefix& prefix, Order order, ChunkData& out) {
    std::unique_lock lock(mutex_);
    if (idle_.empty())
        idle_.push_back(std::make_unique<Unpacker>());
    std::unique_ptr<Unpacker> unpacker = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    if (order == Order::Thinning)
        unpacker->unpackInOrder(prefix, out);
    else
        unpacker->unpack(prefix, out);
    lock.lock();
    idle_.push_back(std::move(unpacker));
}

} // namespace grassbake::packed
