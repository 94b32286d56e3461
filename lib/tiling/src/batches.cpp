#include "batches.h"

#include <tbb/parallel_invoke.h>

namespace grassbake {
namespace {

struct CellBatch {
    size_t first = 0;
    size_t end = 0;
    Inputs inputs;
    Area area;
};

std::vector<CellBatch> splitIntoBatches(std::span<const SetCell> cells, double side) {
    constexpr double kMostAreaPerCell = 4; // a batch indexes all the blockers in its area
    std::vector<CellBatch> batches;
    for (size_t index = 0; index < cells.size(); ++index) {
        const CellBatch own{index, index + 1, cells[index].inputs, squareOf(cells[index].at, side)};
        if (batches.empty()) {
            batches.push_back(own);
            continue;
        }
        CellBatch joined = batches.back();
        joined.end = own.end;
        joined.inputs.include(own.inputs);
        joined.area.include(own.area);
        const bool isCompact = squareMetresOf(joined.area) <= kMostAreaPerCell * squareMetresOf(own.area) *
                                                                  static_cast<double>(joined.end - joined.first);
        if (joined.inputs == batches.back().inputs ||
            (isCompact && joined.inputs.count() < own.inputs.count() + kInputsInFlight))
            batches.back() = std::move(joined);
        else
            batches.push_back(own);
    }
    return batches;
}

/// Gathers what there is to say about a level from its batches, which share some inputs.
class Notes {
public:
    explicit Notes(SetReport& report) : report_(report) {}

    void add(const Baker& baker, Recipe recipe) {
        for (const Error& warning : baker.warnings())
            if (std::ranges::count(report_.warnings, std::string_view(warning.what()), &Error::what) == 0)
                report_.warnings.push_back(warning);
        std::erase_if(recipe.ground, [&](const Ground& each) { return !grounds_.insert(each.file).second; });
        std::erase_if(recipe.blockers, [&](const Blocker& each) {
            return each.shape.scene && !blockers_.insert(each.shape.file).second;
        });
        for (LeftOut& part : leftOutOf(recipe))
            if (std::ranges::count(report_.leftOut, part) == 0)
                report_.leftOut.push_back(std::move(part));
    }

private:
    SetReport& report_;
    std::set<std::filesystem::path> grounds_;
    std::set<std::filesystem::path> blockers_;
};

} // namespace

void forEachBatch(Survey& survey, std::span<const SetCell> cells, SetReport& report,
                  const std::function<void(size_t first, size_t end, Baker&)>& use) {
    const double side = *survey.recipe().tileSize;
    const std::vector<CellBatch> batches = splitIntoBatches(cells, side);
    Notes notes(report);
    std::unique_ptr<Baker> inUse;
    std::unique_ptr<Baker> next;
    const auto load = [&](size_t number) {
        if (number == batches.size())
            return;
        const CellBatch& batch = batches[number];
        Recipe recipe = survey.load(batch.inputs, batch.area);
        recipe.portion->run = {side, cells[batch.first].at, cells[batch.end - 1].next};
        next = std::make_unique<Baker>(recipe, inUse.get());
        notes.add(*next, std::move(recipe));
    };
    load(0);
    for (size_t number = 0; number < batches.size(); ++number) {
        inUse = std::move(next);
        tbb::parallel_invoke([&] { use(batches[number].first, batches[number].end, *inUse); },
                             [&] { load(number + 1); });
    }
}

} // namespace grassbake
