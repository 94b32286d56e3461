#include "set_plan.h"

#include <grassbake/writer.h>

namespace grassbake {
namespace {

constexpr size_t kMostTiles = 1 << 16;

std::string plantsFileOf(const Recipe& recipe) {
    MemoryFile file;
    Writer writer(file);
    for (const LayerRecipe& layer : recipe.layers)
        for (const PlantSource& mesh : layer.meshes)
            writer.addPlant(mesh.plant);
    return writer.finish().plants.empty() ? "" : readWhole(file);
}

} // namespace

SetPlan::SetPlan(const Survey& survey, const BakeOptions& options)
    : all(survey, *survey.recipe().tileSize, kMostTiles), share(shareOf(all.work, options)),
      plantsFile(plantsFileOf(survey.recipe())) {
    for (size_t index = share.first; index < share.second; ++index) {
        SetCell& cell = own.emplace_back(SetCell{all.cells[index]});
        cell.inputs = survey.inputsFor(squareOf(cell.at, all.side));
        if (index + 1 < all.cells.size())
            cell.next = all.cells[index + 1];
    }
}

SetReport startReport(const Survey& survey, const SetPlan& plan) {
    SetReport report{.counts = {.cells = plan.own.size()},
                     .searchedFolders = survey.recipe().searchedFolders,
                     .warnings = survey.warnings()};
    for (const LayerRecipe& layer : survey.recipe().layers)
        report.totals.layers.push_back({layer.name});
    report.totals.bytes = plan.plantsFile.size();
    Inputs inputs;
    for (const SetCell& cell : plan.own)
        inputs.include(cell.inputs);
    report.inputs = survey.filesOf(inputs);
    return report;
}

void addRemoved(const BakeReport& part, BakeReport& sum) {
    for (size_t index = 0; index < part.layers.size(); ++index) {
        auto& removed = sum.layers[index].removed;
        std::ranges::transform(removed, part.layers[index].removed, removed.begin(), std::plus());
    }
}

TileRecord countsOf(const BakeReport& report) {
    TileRecord record{.bytes = report.bytes};
    for (const LayerReport& layer : report.layers)
        record.layers.push_back({layer.blades, layer.chunks});
    return record;
}

void addCounts(const TileRecord& record, BakeReport& sum) {
    sum.bytes += record.bytes;
    for (size_t index = 0; index < std::min(record.layers.size(), sum.layers.size()); ++index) {
        sum.blades += record.layers[index][0];
        sum.layers[index].blades += record.layers[index][0];
        sum.layers[index].chunks += record.layers[index][1];
    }
}

SetReport estimateTileSet(const Recipe& recipe, const BakeOptions& options) {
    options.check();
    Survey survey(recipe);
    const SetPlan plan(survey, options);
    SetReport report = startReport(survey, plan);
    forEachBatch(survey, plan.own, report, [&](size_t /*first*/, size_t /*end*/, Baker& baker) {
        const BakeReport estimate = baker.estimate();
        addCounts(countsOf(estimate), report.totals);
        addRemoved(estimate, report.totals);
    });
    return report;
}

} // namespace grassbake
