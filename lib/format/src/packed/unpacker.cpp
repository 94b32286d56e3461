#include "unpacker.h"

#include "prediction.h"

#include <numeric>

namespace grassbake::packed {
namespace {

/// A block's turns are cut into 2^kStepBits equal steps, and its roots are in the order of those.
constexpr uint32_t kStepBits = 9;

SheetHeader readHeader(Cursor& in) {
    const auto sheet = in.take<SheetHeader>();
    if (sheet.axis > 2 || sheet.cellBits > PatternCurve::kStationBits || sheet.cellCount == 0 ||
        sheet.firstCell + sheet.cellCount > 1 << sheet.cellBits || sheet.channels >> kChannels.size() != 0)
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
            const SheetHeader sheet = readHeader(cursors[0]);
            const uint16_t* const codes = readThresholds(sheet, cursors[0]);
            candidates_.find(prefix.layer, prefix.curve, sheet, codes, prefix.chunkRoots, blocks);
            words_.reserve(candidates_.count())[candidates_.count()] = sheet.base;
            for (uint32_t block = 0; block < blocks; ++block) {
                const auto roots = coder_.unpack(sheet, candidates_, block, words_.data(), cursors[block]);
                if (roots.size() > rootsLeft[block])
                    throw Malformed("has more roots than its table says");
                rootsLeft[block] -= roots.size();
                append(prefix, sheet.axis, block, roots, out);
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
    const uint16_t* readThresholds(const SheetHeader& sheet, Cursor& in) {
        uint16_t* const codes = thresholds_.unpack(sheet.cellCount, in);
        uint16_t last = 0;
        for (uint16_t& code : std::span(codes, sheet.cellCount)) {
            last = code = static_cast<uint16_t>(last + unzigzag(code));
            if (code >= kThresholdCodes)
                throw Malformed("has a threshold that is out of range");
        }
        return codes;
    }

    /// `roots` are indices of candidates.
    void append(const StoredPrefix& prefix, uint32_t axis, uint32_t block, std::span<const uint32_t> roots,
                ChunkData& out) {
        const size_t first = steps_.size();
        steps_.resize(first + roots.size());
        const uint32_t blockTurns = kFirstBlockRoots << (std::max(block, 1U) - 1)
                                                     << turnFractionBits(prefix.chunkRoots);
        const auto stepShift = static_cast<uint32_t>(std::countr_zero(blockTurns)) - kStepBits;
        const uint32_t* const turns = candidates_.turns();
        std::ranges::transform(roots, steps_.data() + first, [=](uint32_t root) {
            return static_cast<uint16_t>(block << kStepBits | (turns[root] & (blockTurns - 1)) >> stepShift);
        });

        Words* const gathered = gathered_.reserve(roots.size());
        std::ranges::transform(roots, gathered, [words = words_.data()](uint32_t root) { return words[root]; });
        out.resize(std::max(steps_.size(), out.roots.size()), prefix.layer.hasColor);
        fromWords(axis, roots.size(), gathered, out.roots.data() + first,
                  prefix.layer.hasColor ? out.colors.data() + first : nullptr);
    }

    Series thresholds_;
    Candidates candidates_;
    BlockCoder coder_;
    Scratch<Words> words_;
    Scratch<Words> gathered_;
    std::vector<uint16_t> steps_; ///< of each root so far, counted through all blocks
    std::vector<uint32_t> starts_;
    ChunkData unsorted_;
};

Unpackers::Unpackers() = default;

Unpackers::~Unpackers() = default;

std::shared_ptr<Unpackers> Unpackers::shared() {
    static std::mutex mutex;
    static std::weak_ptr<Unpackers> held;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Unpackers> unpackers = held.lock();
    if (!unpackers)
        held = unpackers = std::make_shared<Unpackers>();
    return unpackers;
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
