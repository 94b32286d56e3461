#pragma once

#include "space.h"
#include "stream.h"

#include "export/arrays.h"

namespace grassbake::exporting {

/// Turns blades into the rows of the formats that hold only points.
class PointMaker {
public:
    static constexpr int16_t kBlade = -1;

    PointMaker(const Selection& selection, ExportPreset preset) : space_(spaceOf(preset)) {
        std::map<uint64_t, int16_t> byDigest;
        for (const Layer* layer : selection.layers()) {
            std::vector<int16_t>& own = plantNumbers_.emplace_back(layer->plants.empty() ? 1 : 0, kBlade);
            for (const LayerPlant& grown : layer->plants)
                own.push_back(byDigest.try_emplace(grown.digest, static_cast<int16_t>(byDigest.size())).first->second);
        }
    }

    /// Calls `visit(const BladePoint&)` for each blade. The ids are 0.
    template <class Visit>
    void forEachPoint(const Slice& slice, const Visit& visit) const {
        const size_t layer = slice.excerpt->layerIndex;
        const std::span<const int16_t> numbers = plantNumbers_[layer];
        slice.forEachBlade([&](const ColoredBlade& blade, size_t plant) {
            visit(BladePoint{space_.point(blade.base), space_.turn(blade.up), space_.turn(blade.facing),
                             space_.length(blade.height), space_.length(blade.width), blade.forward,
                             packColor_(blade.color), static_cast<uint8_t>(layer), numbers[plant]});
        });
    }

private:
    Space space_;
    ColorPacker packColor_;
    std::vector<std::vector<int16_t>> plantNumbers_; ///< each different plant has the next number, as in PointPlants
};

} // namespace grassbake::exporting
