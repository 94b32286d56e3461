#include "export/export.h"

#include "command.h"

#include "bake/names.h"
#include "base/text.h"
#include "import/import.h"
#include "support/option_checks.h"

#include <fmt/core.h>

namespace grassbake::cli {
namespace {

const std::map<std::string, ExportPreset> kExportPresets{{"gltf", ExportPreset::Gltf},
                                                         {"godot", ExportPreset::Godot},
                                                         {"unity", ExportPreset::Unity},
                                                         {"unreal", ExportPreset::Unreal},
                                                         {"blender", ExportPreset::Blender}};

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
    const std::filesystem::path output = pathFromUtf8(arguments.output);
    ExportOptions options = arguments.options;
    std::vector<std::filesystem::path>& inputs = options.guard.inputs;
    inputs.push_back(pathFromUtf8(arguments.file));
    options.preset = kExportPresets.at(arguments.preset);
    if (const std::vector<double>& region = arguments.region; !region.empty())
        options.region = {{region[0], -HUGE_VAL, region[1]}, {region[2], HUGE_VAL, region[3]}};
    Scene mesh;
    if (arguments.mesh) {
        mesh = importFaces(inputs.emplace_back(pathFromUtf8(*arguments.mesh)));
        inputs.insert(inputs.end(), mesh.sideFiles.begin(), mesh.sideFiles.end());
        const std::vector<bool> drawn = pickInstances(mesh, {});
        std::erase_if(mesh.instances,
                      [&](const Instance& each) { return !drawn[static_cast<size_t>(&each - mesh.instances.data())]; });
        options.mesh = &mesh;
        options.meshName = *arguments.mesh;
    }

    const ExportReport report = exportGrass(Reader(inputs.front()), output, options);
    Outcome outcome{.json = {{"blades", report.blades}, {"bytes", report.bytes}, {"files", Json::array()}},
                    .message = fmt::format("{}: {} blades in {}{}\n", printable(arguments.output),
                                           countText(report.blades), sizeText(report.bytes), sideFilesText(report))};
    for (const std::filesystem::path& file : report.files)
        outcome.json["files"].push_back(toUtf8(file));
    return outcome;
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
        ->transform(CLI::IsMember(kExportPresets, CLI::ignore_case))
        ->option_text("gltf|godot|unity|unreal|blender");
    app.add_option("--mesh", arguments->mesh,
                   "Instance this mesh in place of every blade and plant, made as tall as each")
        ->type_name("FILE");
    return [arguments] { return exportFile(*arguments); };
}

} // namespace grassbake::cli
