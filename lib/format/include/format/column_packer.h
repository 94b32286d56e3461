#pragma once

#include "format/pattern.h"

#include <grassbake/writer.h>

#include <memory>
#include <tuple>

namespace grassbake {

/// The roots of one column in any order, and how each came to be there. A structure of arrays, for vector code.
struct GrownRoots {
    size_t count = 0; ///< the arrays may be longer
    std::vector<PackedRoot> roots;
    std::vector<PackedColor> colors; ///< empty if the layer has none
    std::vector<int32_t> cellYs;     ///< of its chunk
    /// The rank of the pattern's point that it grew from, and above kRankBits the axis that this was projected along.
    std::vector<uint32_t> sources;
    /// The rank up to which points grow around it. Rank ÷ threshold decides the thinning order.
    std::vector<float> thresholds;

    template <class Visit>
    void forEachArray(bool withColors, const Visit& visit) {
        visit(roots);
        if (withColors)
            visit(colors);
        visit(cellYs);
        visit(sources);
        visit(thresholds);
    }

    /// Orders roots by all that is known of them, where otherwise their order here would decide.
    [[nodiscard]] auto tieBreak(size_t index) const {
        return std::tuple(roots[index].x, roots[index].y, colors.empty() ? 0 : colors[index], sources[index],
                          thresholds[index]);
    }
};

/// Turns columns of one layer into chunks, each packed or plain, whichever is smaller. One for each thread.
class ColumnPacker {
public:
    /// `layer` has a pattern, and outlives this.
    explicit ColumnPacker(const LayerInfo& layer);
    ~ColumnPacker();
    ColumnPacker(const ColumnPacker&) = delete;
    ColumnPacker& operator=(const ColumnPacker&) = delete;

    /// While this is held, all packers of the layer share their tables, which take some milliseconds to make.
    [[nodiscard]] static std::shared_ptr<const void> holdTables(const PatternPlacement& pattern);

    /// Adds the chunks of the column at cell X and Z `column`. Their bytes do not depend on the order of `grown`.
    void add(glm::ivec2 column, const GrownRoots& grown, ChunkBatch& out);

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace grassbake
