#include "jobs/export_job.h"

#include "bake/names.h"
#include "base/text.h"
#include "import/import.h"

#include <fmt/core.h>

namespace grassbake {

ExportReport runExport(const ExportJob& job) {
    ExportOptions options = job.options;
    std::vector<std::filesystem::path>& inputs = options.guard.inputs;
    inputs.push_back(job.file);
    Scene mesh;
    if (job.mesh) {
        mesh = importFaces(inputs.emplace_back(*job.mesh));
        inputs.insert(inputs.end(), mesh.sideFiles.begin(), mesh.sideFiles.end());
        const std::vector<bool> drawn = pickInstances(mesh, {});
        std::erase_if(mesh.instances,
                      [&](const Instance& each) { return !drawn[static_cast<size_t>(&each - mesh.instances.data())]; });
        options.mesh = &mesh;
        options.meshName = toUtf8(*job.mesh);
    }
    return exportGrass(Reader(job.file), job.output, options);
}

ExportPreset presetCalled(std::string_view name) {
    const std::map<std::string, ExportPreset> presets{{"gltf", ExportPreset::Gltf},
                                                      {"godot", ExportPreset::Godot},
                                                      {"unity", ExportPreset::Unity},
                                                      {"unreal", ExportPreset::Unreal},
                                                      {"blender", ExportPreset::Blender}};
    if (const auto found = presets.find(lowerCase(name)); found != presets.end())
        return found->second;
    throw Error("usage", fmt::format("there is no preset \"{}\"", name), "Use gltf, godot, unity, unreal or blender.");
}

} // namespace grassbake
