#pragma once

// A verdict as the diff command shows it to people.

#include "jobs/diff_job.h"

namespace grassbake::cli {

[[nodiscard]] std::string diffText(const DiffVerdict& verdict);
[[nodiscard]] std::string diffMarkdown(const DiffVerdict& verdict);

} // namespace grassbake::cli
