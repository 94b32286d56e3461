#pragma once

#include "prediction.h"

#include "format/column_packer.h"

namespace grassbake::packed {

/// Some roots of a column, as runs of their indices.
struct Members {
    struct Run {
        uint32_t first;
        uint32_t end;
    };
    std::vector<Run> runs;

    template <class Visit>
    void forEach(const Visit& visit) const {
        for (const Run run : runs)
            for (uint32_t index = run.first; index < run.end; ++index)
                visit(index);
    }
};

/// Packs one chunk after another, sheet by sheet.
class SheetPacker {
public:
    explicit SheetPacker(const LayerInfo& layer);

    void begin(uint32_t chunkRoots);
    /// Adds roots that have one axis as a sheet, or as several where they share points, as floors do.
    void add(const GrownRoots& grown, const Members& members);
    /// The chunk's table and blocks.
    [[nodiscard]] std::span<const std::byte> finish();

private:
    /// Of the codes of a cell's roots, of which there are about a hundred at most.
    struct CellTally {
        uint16_t count;
        uint16_t highest;
        uint32_t sum;
    };

    /// Notes each root at its rank, and its station. Returns whether any two share a rank.
    bool enter(const GrownRoots& grown, const Members& members);
    [[nodiscard]] std::vector<Members> unstack(const GrownRoots& grown, const Members& members);
    void addEntered(const GrownRoots& grown, const Members& members);
    [[nodiscard]] SheetHeader chooseCells(const GrownRoots& grown, const Members& members);
    void makeWords(const GrownRoots& grown, SheetHeader& sheet);
    void takeBearings(SheetHeader& sheet);

    const LayerInfo& layer_;
    std::shared_ptr<const PatternCurve> curve_;

    // The chunk in hand.
    uint32_t chunkRoots_ = 0;
    uint32_t blockCount_ = 0;
    std::array<std::vector<std::byte>, kMostBlocks> blocks_;
    std::array<uint32_t, kMostBlocks> blockRoots_{};
    std::vector<std::byte> bytes_;

    // The sheet in hand.
    std::vector<uint32_t> rootAtRank_; ///< its index; none between sheets
    Scratch<uint32_t> stations_;       ///< by a root's index, as are the codes
    Scratch<uint32_t> rootCodes_;
    std::vector<CellTally> tallies_;
    std::vector<uint16_t> typicalCodes_;
    Series excesses_;
    Candidates candidates_;
    Scratch<PackedRoot> roots_; ///< of each candidate, as are the colours
    Scratch<PackedColor> colors_;
    Series thresholds_;
    BlockCoder coder_;
};

} // namespace grassbake::packed
