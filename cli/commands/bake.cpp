#include "bake_summary.h"
#include "command.h"

#include "base/text.h"
#include "recipe/key_ranges.h"
#include "support/option_checks.h"
#include "support/progress_bar.h"
#include "support/recipe_flags.h"

#include <fmt/format.h>

namespace grassbake::cli {
namespace {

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
    recipe.densityScale = arguments.densityScale;
    recipe.tileSize = arguments.tileSize;
    return recipe;
}

BakeSummary bakeShowingProgress(const BakeArguments& arguments) {
    BakeJob job{.recipe = recipeFrom(arguments),
                .recipeFile = pathFromUtf8(arguments.ground.namesRecipe() ? arguments.ground.inputs.front() : ""),
                .output = pathFromUtf8(arguments.output),
                .depfile = pathFromUtf8(arguments.depfile),
                .options = parseShard(arguments.shard),
                .threads = arguments.threads,
                .dryRun = arguments.dryRun,
                .force = arguments.force};
    ProgressBar bar;
    job.options.progress = [&](double done) { bar.update(done); };
    return runBake(std::move(job));
}

Outcome bakeLevel(const BakeArguments& arguments) {
    const BakeSummary summary = bakeShowingProgress(arguments);
    Outcome outcome;
    if (summary.isEstimate) // it is shown first, and then judged
        outcome = {.json = jsonOf(summary), .result = summaryText(summary)};
    else if (!summary.refusal)
        outcome = {.json = jsonOf(summary), .message = summaryText(summary)};
    if (summary.refusal)
        addRefusal(*summary.refusal, outcome);
    addWarnings(summary.warnings, outcome);
    return outcome;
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
    return [arguments] { return bakeLevel(*arguments); };
}

} // namespace grassbake::cli
