#include "jobs/bake_job.h"

#include "depfile.h"

#include "format/grass_output.h"
#include "recipe/inputs.h"
#include "recipe/tiles.h"
#include "tiling/portions.h"

#include <grassbake/file.h>

#include <fmt/format.h>
#include <tbb/global_control.h>

namespace grassbake {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// The recipe's keys are checked as they are read. These have none.
void checkSettings(const BakeJob& job) {
    if (job.output.empty() && !job.dryRun)
        throw Error("usage", "there is no output", "Name one with -o OUT.grass, or pass --dry-run.");
    if (const double scale = job.recipe.densityScale; !(scale >= 0.01 && scale <= 1)) // above 1, blades would move
        throw Error("bad-setting", fmt::format("--density-scale cannot be {}", scale), "Use a number from 0.01 to 1.");
    if (const std::optional<double> size = job.recipe.tileSize) {
        const double nearest = std::exp2(std::clamp<double>(std::round(std::log2(*size)), 0, kLargestTileExponent));
        if (*size != nearest)
            throw Error("bad-setting", fmt::format("--tile-size cannot be {}", *size),
                        fmt::format("Use a power of two, such as {}. The tiles need not line up with the ground's own.",
                                    *size > 0 ? nearest : 512));
    }
}

std::string remedyForEmpty(Rule rule) {
    switch (rule) {
    case ruleNamed("near"):
        return R"(Check that its shape lies on the ground, in the same units. A line has no width: give it a "max" or a "margin".)";
    case ruleNamed("avoid"):
        return R"(The layers that it avoids cover all its ground. Thin those, or lower the "strength".)";
    case ruleNamed("paint"):
        return R"(Paint it in with grassview. A layer whose paint is "bare" grows only where it is painted.)";
    default:
        return "Loosen that rule, or check its units. In grassview, point at the ground to see each rule's factor.";
    }
}

/// It suits only the bake of a whole level.
void warnOfEmptyLayers(BakeSummary& summary) {
    if (summary.isEstimate || !summary.knowsRemoved())
        return;
    for (const LayerReport& layer : summary.report.layers) {
        std::optional<Rule> last; // which took whatever the others had left
        for (Rule rule = 0; rule < ruleNamed("overlap"); ++rule)
            last = layer.removed[rule] > 0 ? rule : last;
        if (layer.blades == 0 && last)
            summary.warnings.emplace_back(
                "layer-empty",
                fmt::format(R"(layer "{}" has no blades: its {} rule leaves none)", layer.name, kRuleNames[*last]),
                remedyForEmpty(*last));
    }
}

/// Renaming a file into a folder of inputs makes that folder the newer, and Make would bake again.
void makeNewerThanFolders(const std::filesystem::path& target) {
    std::error_code ignored;
    last_write_time(target, std::filesystem::file_time_type::clock::now(), ignored);
}

class BakeRun {
public:
    explicit BakeRun(BakeJob job)
        : job_(std::move(job)), summary_{.output = toUtf8(job_.output), .isEstimate = job_.dryRun} {}

    BakeSummary run() && {
        const auto start = std::chrono::steady_clock::now();
        checkOutputs(inputFiles(recipe_));
        try {
            recipe_.tileSize ? bakeSet() : bakeFile();
            summary_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
            if (isWhole())
                warnOfEmptyLayers(summary_);
            if (job_.dryRun)
                budgetOf(recipe_).check(summary_.report.blades, summary_.report.bytes);
        } catch (const Error& error) {
            if (error.id() != kOverBudgetError)
                throw;
            summary_.refusal = error;
        }
        return std::move(summary_);
    }

private:
    [[nodiscard]] bool isWhole() const { return !recipe_.region && job_.options.shardCount == 0; }

    /// The recipe file, and then each of `files` once.
    [[nodiscard]] Paths inputsOf(const Paths& files) const {
        Paths inputs;
        if (!job_.recipeFile.empty())
            inputs.push_back(job_.recipeFile);
        std::set<std::filesystem::path> seen;
        std::ranges::copy_if(files, std::back_inserter(inputs),
                             [&](const auto& file) { return seen.insert(file).second; });
        return inputs;
    }

    void checkOutputs(const Paths& files) const {
        if (job_.dryRun)
            return;
        const OutputGuard guard{inputsOf(files), job_.force};
        if (!recipe_.tileSize)
            guard.check(job_.output, grassOutput());
        if (job_.depfile.empty())
            return;
        if (sameOutput(job_.depfile, job_.output))
            throw Error("usage", toUtf8(job_.depfile) + ": the depfile is also the output", "Give each its own name.");
        guard.check(job_.depfile, depfileOutput());
    }

    [[nodiscard]] std::string depfileFor(const std::filesystem::path& target, const Paths& files,
                                         const std::set<std::filesystem::path>& folders) const {
        Paths inputs = inputsOf(files);
        inputs.insert(inputs.end(), folders.begin(), folders.end());
        return depfileText(target, inputs);
    }

    /// Loads what a region or a shard needs, or else everything. Returns the files that were read.
    Paths load() {
        if (isWhole()) {
            loadInputs(recipe_);
            return inputFiles(recipe_);
        }
        Survey survey(recipe_);
        summary_.warnings = survey.warnings();
        checkOutputs(inputFiles(survey.recipe())); // of far tiles too
        recipe_ = loadShare(survey, job_.options);
        Paths files = inputFiles(recipe_);
        std::ranges::copy(survey.filesOf({}), std::back_inserter(files));
        return files;
    }

    void bakeFile() {
        const Paths files = load();
        checkOutputs(files); // the files that meshes name are known only now
        Baker baker(recipe_);
        std::ranges::copy(baker.warnings(), std::back_inserter(summary_.warnings));
        summary_.leftOut = leftOutOf(recipe_);
        if (job_.dryRun) {
            summary_.report = baker.estimate(job_.options);
            return;
        }
        OutputFile output(job_.output);
        std::optional<OutputFile> depfile;
        if (!job_.depfile.empty())
            depfile.emplace(job_.depfile).append(depfileFor(job_.output, files, recipe_.searchedFolders));
        summary_.report = baker.bake(output, job_.options);
        if (depfile)
            depfile->commit();
        output.commit();
        if (depfile && !recipe_.searchedFolders.empty())
            makeNewerThanFolders(job_.output);
    }

    void bakeSet() {
        if (!job_.depfile.empty()) { // so that a slip is refused before the work, and not after
            Recipe listed = recipe_;
            findTiles(listed);
            checkOutputs(inputFiles(listed));
        }
        const SetReport set =
            job_.dryRun ? estimateTileSet(recipe_, job_.options) : bakeTileSet(recipe_, job_.output, job_.options);
        summary_.report = set.totals;
        summary_.leftOut = set.leftOut;
        summary_.set = set.counts;
        summary_.warnings = set.warnings;
        if (job_.depfile.empty() || job_.dryRun)
            return;
        // The depfile is its own target. The folder's time would not do, since a bake that is cut short changes it too.
        checkOutputs(set.inputs);
        writeWhole(job_.depfile, depfileFor(job_.depfile, set.inputs, set.searchedFolders));
        makeNewerThanFolders(job_.depfile);
    }

    BakeJob job_;
    Recipe& recipe_ = job_.recipe;
    BakeSummary summary_;
};

} // namespace

BakeSummary runBake(BakeJob job) {
    checkSettings(job);
    std::optional<tbb::global_control> threadLimit;
    if (job.threads)
        threadLimit.emplace(tbb::global_control::max_allowed_parallelism, *job.threads);
    return BakeRun(std::move(job)).run();
}

} // namespace grassbake
