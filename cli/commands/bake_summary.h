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

} // namespace grassbake::cli
