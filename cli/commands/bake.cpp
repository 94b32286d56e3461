#include "bake_summary.h"
#include "depfile.h"

#include "base/text.h"
#include "format/grass_output.h"
#include "recipe/inputs.h"
#include "recipe/key_ranges.h"
#include "recipe/tiles.h"
#include "support/option_checks.h"
#include "support/progress_bar.h"
#include "support/recipe_flags.h"
#include "tiling/portions.h"

#include <grassbake/file.h>

#include <fmt/format.h>
#include <tbb/global_control.h>

namespace grassbake::cli {
namespace {

/// Above 1 it could not keep to the same blades.
constexpr NumberRange kDensityScales{0.01, 1};

struct BakeArguments {
    GroundFlags ground;
    LayerFlags layers;
    std::string output;
    std::string depfile;
    std::string shard;
    std::string maxBlades;
    std::string maxSize;
    std::vector<double> region;
    std::optional<double> tileSize;
    double densityScale = 1;
    std::optional<uint32_t> threads;
    bool dryRun = false;
    bool force = false;
};

uint64_t amountOf(std::string_view flag, const std::string& text) {
    if (const std::optional<uint64_t> amount = parseAmount(text))
        return *amount;
    throw Error("usage", fmt::format("{} {}: that is not an amount", flag, text),
                "Write a number, with k, M, G, kB, MB, GB, KiB, MiB or GiB after it if you like.");
}

BakeOptions parseShard(const std::string& text) {
    BakeOptions options;
    if (text.empty())
        return options;
    const auto pair = parsePair(text, '/');
    if (!pair || (*pair)[1] == 0)
        throw Error("usage", fmt::format("--shard {}: that is not I/N", text), "The second of eight parts is 2/8.");
    options.shardIndex = (*pair)[0];
    options.shardCount = (*pair)[1];
    return options;
}

Recipe recipeFrom(const BakeArguments& arguments) {
    Recipe recipe = arguments.ground.makeRecipe();
    arguments.layers.applyTo(recipe);
    if (const std::vector<double>& corners = arguments.region; !corners.empty())
        recipe.region = {{corners[0], corners[1]}, {corners[2], corners[3]}};
    if (!arguments.maxBlades.empty())
        recipe.maxBlades = amountOf("--max-blades", arguments.maxBlades);
    if (!arguments.maxSize.empty())
        recipe.maxBytes = amountOf("--max-size", arguments.maxSize);
    requireWithin("--density-scale", arguments.densityScale, kDensityScales);
    recipe.densityScale = arguments.densityScale;
    if (const std::optional<double> size = recipe.tileSize = arguments.tileSize) {
        const double nearest = std::exp2(std::clamp<double>(std::round(std::log2(*size)), 0, kLargestTileExponent));
        if (*size != nearest)
            throw Error("bad-setting", fmt::format("--tile-size cannot be {}", *size),
                        fmt::format("Use a power of two, such as {}. The tiles need not line up with the ground's own.",
                                    *size > 0 ? nearest : 512));
    }
    return recipe;
}

using Paths = std::vector<std::filesystem::path>;

/// The recipe file, and then each of `files` once.
Paths inputsOf(const BakeArguments& arguments, const Paths& files) {
    Paths inputs;
    if (arguments.ground.namesRecipe())
        inputs.push_back(pathFromUtf8(arguments.ground.inputs.front()));
    std::set<std::filesystem::path> seen;
    std::ranges::copy_if(files, std::back_inserter(inputs), [&](const auto& file) { return seen.insert(file).second; });
    return inputs;
}

void checkOutputs(const BakeArguments& arguments, const Paths& files) {
    if (arguments.dryRun)
        return;
    const OutputGuard guard{inputsOf(arguments, files), arguments.force};
    if (!arguments.tileSize)
        guard.check(pathFromUtf8(arguments.output), grassOutput());
    if (arguments.depfile.empty())
        return;
    if (sameOutput(pathFromUtf8(arguments.depfile), pathFromUtf8(arguments.output)))
        throw Error("usage", arguments.depfile + ": the depfile is also the output", "Give each its own name.");
    guard.check(pathFromUtf8(arguments.depfile), depfileOutput());
}

std::string depfileFor(const std::string& target, Paths inputs, const std::set<std::filesystem::path>& folders) {
    inputs.insert(inputs.end(), folders.begin(), folders.end());
    return depfileText(pathFromUtf8(target), inputs);
}

/// Renaming a file into a folder of inputs makes that folder the newer, and Make would bake again.
void makeNewerThanFolders(const std::string& target) {
    std::error_code ignored;
    last_write_time(pathFromUtf8(target), std::filesystem::file_time_type::clock::now(), ignored);
}

/// One run of the command.
class Bake {
public:
    explicit Bake(const BakeArguments& arguments)
        : arguments_(arguments), options_(parseShard(arguments.shard)),
          recipe_(recipeFrom(arguments)), summary_{.output = arguments.output, .isEstimate = arguments.dryRun} {}

    Outcome run() && {
        checkOutputs(arguments_, inputFiles(recipe_));
        Outcome outcome;
        try {
            ProgressBar bar;
            options_.progress = [&](double done) { bar.update(done); };
            arguments_.tileSize ? bakeSet() : bakeFile();
            summary_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
            outcome = summarise(summary_);
            if (!recipe_.region && options_.shardCount == 0)
                std::ranges::copy(emptyLayerWarnings(summary_), std::back_inserter(warnings_));
            if (arguments_.dryRun) // an estimate is shown first, and then judged
                budgetOf(recipe_).check(summary_.report.blades, summary_.report.bytes);
        } catch (const Error& error) {
            if (error.id() != kOverBudgetError)
                throw;
            addRefusal(error, outcome);
        }
        addWarnings(warnings_, outcome);
        return outcome;
    }

private:
    /// Loads what a region or a shard needs, or else everything. Returns the files that were read.
    Paths load() {
        if (!recipe_.region && options_.shardCount == 0) {
            loadInputs(recipe_);
            return inputFiles(recipe_);
        }
        Survey survey(recipe_);
        warnings_ = survey.warnings();
        checkOutputs(arguments_, inputFiles(survey.recipe())); // of far tiles too
        recipe_ = loadShare(survey, options_);
        Paths files = inputFiles(recipe_);
        std::ranges::copy(survey.filesOf({}), std::back_inserter(files));
        return files;
    }

    void bakeFile() {
        const Paths files = load();
        checkOutputs(arguments_, files); // the files that meshes name are known only now
        Baker baker(recipe_);
        std::ranges::copy(baker.warnings(), std::back_inserter(warnings_));
        summary_.leftOut = leftOutOf(recipe_);
        if (arguments_.dryRun) {
            summary_.report = baker.estimate(options_);
            return;
        }
        OutputFile output(pathFromUtf8(arguments_.output));
        std::optional<OutputFile> depfile;
        if (!arguments_.depfile.empty())
            depfile.emplace(pathFromUtf8(arguments_.depfile))
                .append(depfileFor(arguments_.output, inputsOf(arguments_, files), recipe_.searchedFolders));
        summary_.report = baker.bake(output, options_);
        if (depfile)
            depfile->commit();
        output.commit();
        if (depfile && !recipe_.searchedFolders.empty())
            makeNewerThanFolders(arguments_.output);
    }

    void bakeSet() {
        if (!arguments_.depfile.empty()) { // so that a slip is refused before the work, and not after
            Recipe listed = recipe_;
            findTiles(listed);
            checkOutputs(arguments_, inputFiles(listed));
        }
        const SetReport set = arguments_.dryRun ? estimateTileSet(recipe_, options_)
                                                : bakeTileSet(recipe_, pathFromUtf8(arguments_.output), options_);
        summary_.report = set.totals;
        summary_.leftOut = set.leftOut;
        summary_.set = set.counts;
        warnings_ = set.warnings;
        if (arguments_.depfile.empty() || arguments_.dryRun)
            return;
        // The depfile is its own target. The folder's time would not do, since a bake that is cut short changes it too.
        checkOutputs(arguments_, set.inputs);
        writeWhole(pathFromUtf8(arguments_.depfile),
                   depfileFor(arguments_.depfile, inputsOf(arguments_, set.inputs), set.searchedFolders));
        makeNewerThanFolders(arguments_.depfile);
    }

    const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    const BakeArguments& arguments_;
    BakeOptions options_;
    Recipe recipe_;
    BakeSummary summary_;
    std::vector<Error> warnings_;
};

Outcome runBake(const BakeArguments& arguments) {
    if (arguments.output.empty() && !arguments.dryRun)
        throw Error("usage", "there is no output", "Name one with -o OUT.grass, or pass --dry-run.");
    std::optional<tbb::global_control> threadLimit;
    if (arguments.threads)
        threadLimit.emplace(tbb::global_control::max_allowed_parallelism, *arguments.threads);
    return Bake(arguments).run();
}

} // namespace

Run defineBake(CLI::App& app) {
    auto arguments = std::make_shared<BakeArguments>();
    app.add_option("INPUT", arguments->ground.inputs, "Meshes, a heightmap, or one recipe .json")->required();
    app.add_option("-o,--output", arguments->output, "The file to write, or the folder of a tile set")
        ->type_name("OUT.grass");
    addForceFlag(app, arguments->force);
    arguments->layers.define(app);
    app.add_option("--blocker", arguments->ground.blockers, "A mesh to keep the grass off; may be repeated")
        ->allow_extra_args(false)
        ->type_name("MESH")
        ->group("Grass");
    arguments->ground.define(app);

    const auto addBuildOption = [&](const char* name, auto& value, const char* type, const char* help) {
        return app.add_option(name, value, help)->option_text(type)->group("Builds");
    };
    addBuildOption("--region", arguments->region, "X0 Z0 X1 Z1", "Bakes only X0 <= x < X1 and Z0 <= z < Z1")
        ->expected(4)
        ->allow_extra_args(false);
    addBuildOption("--density-scale", arguments->densityScale, "FACTOR",
                   "Keeps this share of every layer's blades, for a weaker platform [1]");
    addBuildOption("--tile-size", arguments->tileSize, "METRES",
                   "Keeps a folder of tiles up to date, baking only those that changed");
    addBuildOption("--shard", arguments->shard, "I/N",
                   "Bakes part I (from 1) of N: tiles of a set, or a file for merge");
    addBuildOption("--depfile", arguments->depfile, "FILE", "Lists the inputs for Make or Ninja");
    addBuildOption("--max-blades", arguments->maxBlades, "N", "Exits 1 past this many blades, such as 20M");
    addBuildOption("--max-size", arguments->maxSize, "BYTES", "Exits 1 past this size, such as 150MB");
    addBuildOption("--threads", arguments->threads, "N", "The file is the same for any number [every core]")
        ->check(CLI::Range(1, 4096));
    app.add_flag("--dry-run", arguments->dryRun, "Estimates the blades and bytes, and writes nothing")->group("Builds");
    app.footer("A flag given beside a recipe overrides it, in every layer; --blocker adds to it.\n\n"
               "Examples:\n"
               "  grassbake bake terrain.glb --visibility mask.png --density 60 -o terrain.grass\n"
               "  grassbake bake heights.r16 --size 2000 2000 --height-scale 300 -o island.grass\n"
               "  grassbake bake world.json --tile-size 512 -o world\n"
               "  grassbake bake level.json --dry-run");
    return [arguments] { return runBake(*arguments); };
}

} // namespace grassbake::cli
