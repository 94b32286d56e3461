#include "command.h"
#include "diff_report.h"

#include "support/option_checks.h"

#include <fmt/core.h>

#include <charconv>

namespace grassbake::cli {
namespace {

struct DiffArguments {
    DiffJob job;
    std::optional<std::string> maxChanged;
    bool markdown = false;
};

/// A bare 5 could be blades or percent, and a bare 0.05 a share, so only 0 may go without its sign.
double parsePercent(const std::string& text) {
    double percent = -1;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), percent).ptr;
    const std::string sign = CLI::detail::trim_copy(end);
    if (!(percent >= 0 && std::isfinite(percent)) || (sign != "%" && !(sign.empty() && percent == 0)))
        throw Error("usage", fmt::format("--max-changed is \"{}\", which is not a percentage", text),
                    "Write it with a percent sign, such as 5% or 0.1%.");
    return percent;
}

Outcome diffFiles(DiffArguments& arguments) {
    if (arguments.maxChanged)
        arguments.job.maxPercent = parsePercent(*arguments.maxChanged);
    const DiffVerdict verdict = runDiff(arguments.job);
    Outcome outcome{.status = verdict.passes() ? Status::Fine : Status::No,
                    .json = jsonOf(verdict),
                    .result = arguments.markdown ? diffMarkdown(verdict) : diffText(verdict)};
    if (arguments.markdown)
        outcome.json["markdown"] = outcome.result;
    return outcome;
}

} // namespace

Run defineDiff(CLI::App& app) {
    auto arguments = std::make_shared<DiffArguments>();
    app.add_option("OLD", arguments->job.oldName, "A .grass file, or a tile set's folder")->required();
    app.add_option("NEW", arguments->job.newName, "The file or set to compare it with")->required();
    app.add_option("--max-changed", arguments->maxChanged,
                   "Exit with 0 while added + removed + changed is at most this share of the old blades")
        ->option_text("PERCENT%");
    app.add_option("--tolerance", arguments->job.options.tolerance,
                   "How far a root may move on each axis and be the same")
        ->option_text("METRES");
    app.add_flag("--ignore-look", arguments->job.options.ignoresLook,
                 "Compare where blades stand, and not their look, colour or size");
    app.add_option("--image", arguments->job.imageName, "Write a PNG map of the changes")->type_name("FILE");
    addForceFlag(app, arguments->job.force);
    app.add_flag("--markdown", arguments->markdown,
                 "Print a summary for a pull request; with --json, as the key \"markdown\"");
    return [arguments] { return diffFiles(*arguments); };
}

} // namespace grassbake::cli
