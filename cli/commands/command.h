#pragma once

#include "jobs/reports.h"
#include "support/cli11.h"

#include <functional>
#include <span>
#include <string>

namespace grassbake::cli {

/// Exit statuses, as diff(1) has them.
enum class Status { Fine = 0, No = 1, Trouble = 2 };

/// What a command has to say. main() prints `json` under --json, and otherwise the two texts.
struct Outcome {
    Status status = Status::Fine;
    Json json = Json::object();
    std::string result;  ///< for stdout: what the user asked to see
    std::string message; ///< for stderr: what was done
};

[[nodiscard]] Outcome failure(const Error& error, Status status);

/// Turns what a command has to say into a "no", with `error` as the reason.
void addRefusal(const Error& error, Outcome& outcome);

/// Sets `warnings` in the JSON, and adds each to the message.
void addWarnings(std::span<const Error> warnings, Outcome& outcome);

/// Checks a file whose bytes are valid on the Vulkan device, and adds the result to `outcome`.
void validateOnGpu(const Reader& file, Outcome& outcome);

/// A command's define function adds its options to `app` and returns what to run once they are parsed.
/// Trouble is thrown as Error.
using Run = std::function<Outcome()>;

Run defineBake(CLI::App& app);
Run defineDiff(CLI::App& app);
Run defineExport(CLI::App& app);
Run defineInfo(CLI::App& app);
Run defineInit(CLI::App& app);
Run defineManual(CLI::App& app);
Run defineMerge(CLI::App& app);
Run defineNames(CLI::App& app);
Run defineRender(CLI::App& app);
Run defineSpecies(CLI::App& app);
Run defineValidate(CLI::App& app);

} // namespace grassbake::cli
