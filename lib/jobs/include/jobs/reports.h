#pragma once

// What the jobs report, as --json prints it and the C API returns it.

#include "jobs/bake_job.h"
#include "jobs/diff_job.h"
#include "jobs/export_job.h"

#include <nlohmann/json.hpp>

namespace grassbake {

using Json = nlohmann::ordered_json;

[[nodiscard]] Json jsonOf(const Error& error);
[[nodiscard]] Json jsonOf(std::span<const Error> warnings);
/// Without its warnings and its refusal.
[[nodiscard]] Json jsonOf(const BakeSummary& summary);
[[nodiscard]] Json jsonOf(const DiffVerdict& verdict);
[[nodiscard]] Json jsonOf(const ExportReport& report);
[[nodiscard]] Json builtInSpeciesJson();

/// Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string reportText(const Json& json);

} // namespace grassbake
