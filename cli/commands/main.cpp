#include "command.h"

#include "base/text.h"
#include "support/option_checks.h"
#include "support/terminal.h"

#include <grassbake/error.h>
#include <grassbake/format.h>

#include <fmt/core.h>

#include <map>

namespace grassbake::cli {
namespace {

struct Command {
    const char* name;
    const char* summary;
    Run (*define)(CLI::App&);
};

constexpr Command kCommands[] = {
    {"bake", "Scatter grass over meshes or a heightmap, or as a recipe says", defineBake},
    {"info", "Show a baked file's counts, bounds, layers, tree and settings", defineInfo},
    {"validate", "Check every byte of a baked file, and with --gpu, how it draws", defineValidate},
    {"render", "Draw a baked file to a PNG, with no display", defineRender},
    {"diff", "Compare the blades of two baked files", defineDiff},
    {"export", "Convert a baked file for an engine or another program", defineExport},
    {"init", "Write a starter recipe for a mesh or a heightmap", defineInit},
    {"species", "List the built-in species, or write one out to edit", defineSpecies},
    {"names", "List the nodes, meshes and materials of a mesh file, with their areas", defineNames},
    {"merge", "Join the shards of a bake into the finished file", defineMerge},
    {"manual", "Print the man page, or a shell's completion script", defineManual},
};

Outcome runCatching(const Run& run) {
    try {
        return run();
    } catch (const std::exception&) {
        const Error error = caughtError();
        return failure(error, error.id() == kOverBudgetError ? Status::No : Status::Trouble);
    }
}

int report(const Outcome& outcome, bool asJson) {
    if (asJson)
        fmt::print("{}\n", reportText(outcome.json));
    else
        fmt::print("{}", outcome.result);
    if (!asJson || outcome.json.contains("error"))
        fmt::print(stderr, "{}", outcome.message);
    return static_cast<int>(std::fflush(stdout) == 0 ? outcome.status : Status::Trouble);
}

int runCommandLine(int argc, char** argv) {
    CLI::App app("Scatters grass over meshes and bakes it into a file that streams.", "grassbake");
    app.set_version_flag("--version", "grassbake " GRASSBAKE_VERSION);
    app.allow_windows_style_options(false); // a path may start with a slash
    app.require_subcommand(1);
    app.footer("Exit status: 0 fine; 1 the answer is no (files differ, file invalid, over budget); 2 trouble.");

    std::map<const CLI::App*, Run> runs;
    for (const Command& command : kCommands) {
        CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
        subcommand->footer("");
        runs[subcommand] = command.define(*subcommand);
        checkAllValues(*subcommand);
        subcommand->add_flag("--json")->description("Print one JSON object on stdout");
    }

    // Known before parsing, so that a usage error is JSON too.
    const bool asJson = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
        const Error usage("usage", error.what(), fmt::format("See grassbake {}--help.", command));
        return report(failure(usage, Status::Trouble), asJson);
    }
    return report(runCatching(runs.at(app.get_subcommands()[0])), asJson);
}

std::string textOf(std::string_view severity, const Error& error) {
    return fmt::format("{}[{}]: {}\n  {}\n", severity, error.id(), printable(error.what()), printable(error.remedy()));
}

} // namespace

Outcome failure(const Error& error, Status status) {
    return {.status = status, .json = {{"error", jsonOf(error)}}, .message = textOf("error", error)};
}

void addRefusal(const Error& error, Outcome& outcome) {
    outcome.status = Status::No;
    outcome.json["error"] = jsonOf(error);
    outcome.message += textOf("error", error);
}

void addWarnings(std::span<const Error> warnings, Outcome& outcome) {
    outcome.json["warnings"] = jsonOf(warnings);
    for (const Error& warning : warnings)
        outcome.message += textOf("warning", warning);
}

} // namespace grassbake::cli

int main(int argc, char** argv) {
    grassbake::cli::setUpTerminal();
    try {
        return grassbake::cli::runCommandLine(argc, argv);
    } catch (const std::exception& error) { // stdout or stderr could not be written
        std::fputs(error.what(), stderr);
        return static_cast<int>(grassbake::cli::Status::Trouble);
    }
}
