#pragma once

#include "jobs/bake_job.h"

namespace grassbake::cli {

/// For people, and without its warnings.
[[nodiscard]] std::string summaryText(const BakeSummary& summary);

} // namespace grassbake::cli
