#include "command.h"

#include "base/text.h"
#include "support/option_checks.h"

#include <fmt/core.h>

namespace grassbake::cli {
namespace {

struct ExportArguments {
    std::string file;
    std::string output;
    std::string preset = "gltf";
    std::vector<double> region;
    std::optional<std::string> mesh;
    ExportOptions options;
};

/// Says what the output needs beside it, if anything.
std::string sideFilesText(const ExportReport& report) {
    if (report.files.size() == 2)
        return ", with " + printable(toUtf8(report.files.back().filename()));
    return report.files.size() > 2 ? fmt::format(", with {} files beside it", report.files.size() - 1) : "";
}

Outcome exportFile(const ExportArguments& arguments) {
    ExportJob job{pathFromUtf8(arguments.file), pathFromUtf8(arguments.output), {}, arguments.options};
    job.options.preset = presetCalled(arguments.preset);
    if (!arguments.region.empty())
        job.options.region = regionOf(arguments.region);
    if (arguments.mesh)
        job.mesh = pathFromUtf8(*arguments.mesh);
    const ExportReport report = runExport(job);
    return {.json = jsonOf(report),
            .message = fmt::format("{}: {} blades in {}{}\n", printable(arguments.output), countText(report.blades),
                                   sizeText(report.bytes), sideFilesText(report))};
}

} // namespace

Run defineExport(CLI::App& app) {
    auto arguments = std::make_shared<ExportArguments>();
    app.add_option("FILE", arguments->file, "A .grass file, or a tile set's folder")->required();
    app.add_option("-o,--output", arguments->output,
                   "The file to write: .glb, .usda, .ply, .csv, or .json for matrices")
        ->type_name("FILE")
        ->required();
    addForceFlag(app, arguments->options.guard.force);
    app.add_option("--region", arguments->region, "Only roots with X0 <= X < X1 and Z0 <= Z < Z1, as baked")
        ->expected(4)
        ->allow_extra_args(false)
        ->option_text("X0 Z0 X1 Z1");
    app.add_option("--layer", arguments->options.layers, "Only this layer; may be repeated")
        ->allow_extra_args(false)
        ->option_text("NAME");
    app.add_option("--fraction", arguments->options.fraction, "Thin evenly to this share of the blades [1]")
        ->option_text("SHARE");
    app.add_flag("--widen", arguments->options.widen,
                 "Widen the blades that --fraction keeps, to cover as much ground");
    app.add_option("--preset", arguments->preset, "The program whose axes, unit and layout to use [gltf]")
        ->option_text("gltf|godot|unity|unreal|blender");
    app.add_option("--mesh", arguments->mesh,
                   "Instance this mesh in place of every blade and plant, made as tall as each")
        ->type_name("FILE");
    return [arguments] { return exportFile(*arguments); };
}

} // namespace grassbake::cli
