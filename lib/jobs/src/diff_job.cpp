#include "jobs/diff_job.h"

#include "base/output_guard.h"
#include "base/paths.h"
#include "base/text.h"
#include "format/skip_plant.h"
#include "image/write.h"

#include <grassbake/file.h>

namespace grassbake {

DiffVerdict runDiff(const DiffJob& job) {
    const std::vector inputs{pathFromUtf8(job.oldName), pathFromUtf8(job.newName)};
    std::optional<OutputFile> image;
    if (job.imageName) {
        const std::filesystem::path path = pathFromUtf8(*job.imageName);
        OutputGuard{inputs, job.force}.check(path, pictureOutput());
        if (!hasExtension(*job.imageName, ".png"))
            throw Error("image-format", *job.imageName + ": the map is a PNG",
                        "Give --image a name that ends in .png.");
        image.emplace(path);
    }
    DiffVerdict verdict{job};
    verdict.options.map = image.has_value();
    if (isFolder(inputs[0]) && isFolder(inputs[1])) {
        const TileSet before(inputs[0]);
        verdict.report = diffSets(before, TileSet(inputs[1]), verdict.options);
    } else {
        const Reader before(openGrass(inputs[0]), skipPlant); // Git passes copies of tiles
        verdict.report = diffGrass(before, Reader(openGrass(inputs[1]), skipPlant), verdict.options);
    }
    if (image) {
        image->append(drawChangeMap(verdict.report));
        image->commit();
    }
    return verdict;
}

double DiffVerdict::percent() const {
    const auto total = static_cast<double>(report.counts.total());
    return total == 0                 ? 0
           : report.bladesBefore == 0 ? HUGE_VAL
                                      : 100 * total / static_cast<double>(report.bladesBefore);
}

std::optional<std::string> noteOn(const LayerDiff& layer) {
    const auto changeOf = [&](std::string_view name) {
        const auto found = std::ranges::find(layer.settings, name, &SettingChange::name);
        return found != layer.settings.end() && found->before && found->after ? &*found : nullptr;
    };
    if (layer.counts.total() == 0)
        return std::nullopt;
    if (changeOf("tile_side") != nullptr)
        return "Every blade was replaced because the pattern's period changed. It follows the density unless the layer "
               "pins its tile_side; pin the smaller of the two.";
    if (changeOf("lattice_step") != nullptr &&
        layer.counts.changed > std::min(layer.counts.added, layer.counts.removed))
        return "Blades kept their places but took new shapes, because the lattice follows the density.";
    return std::nullopt;
}

} // namespace grassbake
