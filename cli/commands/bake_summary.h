#pragma once

#include "command.h"

#include "tiling/set_baker.h"

namespace grassbake::cli {

/// What a bake did, or would do.
struct BakeSummary {
    std::string output;
    bool isEstimate = false;
    double seconds = 0;
    BakeReport report;
    std::vector<LeftOut> leftOut;
    std::optional<SetCounts> set;
};

[[nodiscard]] Outcome summarise(const BakeSummary& summary);

/// One for each layer that its rules left with no blades. It suits only the bake of a whole level.
[[nodiscard]] std::vector<Error> emptyLayerWarnings(const BakeSummary& summary);

} // namespace grassbake::cli
