#pragma once

// A whole bake, from a recipe that is not loaded to the files on disk.

#include "tiling/set_baker.h"

namespace grassbake {

struct BakeJob {
    Recipe recipe;
    std::filesystem::path recipeFile; ///< empty if it came from none
    std::filesystem::path output;     ///< a folder, if the recipe has a `tileSize`
    std::filesystem::path depfile;    ///< may be empty
    BakeOptions options;
    std::optional<uint32_t> threads; ///< limits all of the process's TBB, for as long as the bake runs
    bool dryRun = false;
    bool force = false; ///< replaces an output that is not an earlier one
};

/// What a bake did, or would do.
struct BakeSummary {
    std::string output;
    bool isEstimate = false;
    double seconds = 0;
    BakeReport report;
    std::vector<LeftOut> leftOut;
    std::optional<SetCounts> set;
    std::vector<Error> warnings;
    /// Set if it is over budget. Then only an estimate has a report.
    std::optional<Error> refusal;

    /// A tile that was left as it was does not say what removed its blades.
    [[nodiscard]] bool knowsRemoved() const { return !set || isEstimate || set->baked == set->cells; }
};

/// Throws Error for all trouble but a budget.
[[nodiscard]] BakeSummary runBake(BakeJob job);

} // namespace grassbake
