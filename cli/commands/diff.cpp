#include "diff_report.h"

#include "base/output_guard.h"
#include "base/text.h"
#include "format/skip_plant.h"
#include "image/write.h"
#include "support/option_checks.h"

#include <grassbake/file.h>

#include <fmt/core.h>

#include <charconv>

namespace grassbake::cli {
namespace {

struct DiffArguments {
    std::string oldFile;
    std::string newFile;
    std::optional<std::string> maxChanged;
    std::optional<std::string> image;
    double tolerance = 0;
    bool ignoreLook = false;
    bool markdown = false;
    bool force = false;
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

Outcome diffFiles(const DiffArguments& arguments) {
    DiffVerdict verdict{arguments.oldFile, arguments.newFile, arguments.image};
    if (arguments.maxChanged)
        verdict.maxPercent = parsePercent(*arguments.maxChanged);
    const std::vector inputs{pathFromUtf8(arguments.oldFile), pathFromUtf8(arguments.newFile)};
    std::optional<OutputFile> image;
    if (arguments.image) {
        const std::filesystem::path path = pathFromUtf8(*arguments.image);
        OutputGuard{inputs, arguments.force}.check(path, pictureOutput());
        if (!hasExtension(*arguments.image, ".png"))
            throw Error("image-format", *arguments.image + ": the map is a PNG",
                        "Give --image a name that ends in .png.");
        image.emplace(path);
    }
    const DiffOptions options{
        .tolerance = arguments.tolerance, .ignoresLook = arguments.ignoreLook, .map = image.has_value()};
    if (std::error_code missing; is_directory(inputs[0], missing) && is_directory(inputs[1], missing)) {
        const TileSet before(inputs[0]);
        verdict.report = diffSets(before, TileSet(inputs[1]), options);
    } else {
        const Reader before(openGrass(inputs[0]), skipPlant); // Git passes copies of tiles
        verdict.report = diffGrass(before, Reader(openGrass(inputs[1]), skipPlant), options);
    }
    if (image) {
        image->append(drawChangeMap(verdict.report));
        image->commit();
    }
    Outcome outcome{.status = verdict.passes() ? Status::Fine : Status::No,
                    .json = diffJson(verdict),
                    .result = arguments.markdown ? diffMarkdown(verdict) : diffText(verdict)};
    if (arguments.markdown)
        outcome.json["markdown"] = outcome.result;
    return outcome;
}

} // namespace

Run defineDiff(CLI::App& app) {
    auto arguments = std::make_shared<DiffArguments>();
    app.add_option("OLD", arguments->oldFile, "A .grass file, or a tile set's folder")->required();
    app.add_option("NEW", arguments->newFile, "The file or set to compare it with")->required();
    app.add_option("--max-changed", arguments->maxChanged,
                   "Exit with 0 while added + removed + changed is at most this share of the old blades")
        ->option_text("PERCENT%");
    app.add_option("--tolerance", arguments->tolerance, "How far a root may move on each axis and be the same")
        ->option_text("METRES");
    app.add_flag("--ignore-look", arguments->ignoreLook,
                 "Compare where blades stand, and not their look, colour or size");
    app.add_option("--image", arguments->image, "Write a PNG map of the changes")->type_name("FILE");
    addForceFlag(app, arguments->force);
    app.add_flag("--markdown", arguments->markdown,
                 "Print a summary for a pull request; with --json, as the key \"markdown\"");
    return [arguments] { return diffFiles(*arguments); };
}

} // namespace grassbake::cli
