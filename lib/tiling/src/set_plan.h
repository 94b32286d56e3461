#pragma once

// What a bake of a set and its estimate share: the cells to do, and the sums of the report.

#include "batches.h"
#include "set_folder.h"

namespace grassbake {

struct SetPlan {
    SetPlan(const Survey& survey, const BakeOptions& options);

    Cells all;
    std::pair<size_t, size_t> share; ///< the first and the end of the cells that the shard takes
    std::vector<SetCell> own;
    std::string plantsFile; ///< the bytes of kSetPlantsFile; none without plants
};

/// With nothing counted yet.
[[nodiscard]] SetReport startReport(const Survey& survey, const SetPlan& plan);
/// A record with the counts of `report`, and no digests.
[[nodiscard]] TileRecord countsOf(const BakeReport& report);
void addCounts(const TileRecord& record, BakeReport& sum);
void addRemoved(const BakeReport& part, BakeReport& sum);

} // namespace grassbake
