#include "point_plants.h"

#include "formats.h"
#include "glb_meshes.h"

namespace grassbake::exporting {

PointPlants::PointPlants(const Selection& selection, const std::filesystem::path& output, const ExportOptions& options)
    : report_{.blades = selection.bladeCount(), .files = {output}} {
    const Prototypes prototypes(selection, options, spaceOf(ExportPreset::Gltf));
    std::vector<Prototype> plants;
    for (const Prototype& prototype : prototypes.all()) {
        if (prototype.kind != Prototype::Kind::Plant)
            continue;
        Prototype& plant = plants.emplace_back(prototype);
        plant.name = fmt::format("plant {}", plants.size() - 1);
        for (Part& part : plant.parts)
            for (glm::vec3& position : part.positions)
                position /= prototype.height;
    }
    if (plants.empty())
        return;
    options.guard.check(report_.files.emplace_back(output) += ".plants.glb", kindOf(kGlbFormat));
    glb_ = plainGlb(plants, kExportGenerator);
}

ExportReport PointPlants::commitWith(OutputFile& points) const {
    if (any())
        writeWhole(report_.files.back(), glb_);
    points.commit();
    return {report_.blades, points.size() + glb_.size(), report_.files};
}

} // namespace grassbake::exporting
