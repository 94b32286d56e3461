#include "command.h"
#include "depfile.h"

#include "bake/baker.h"
#include "bake/names.h"
#include "base/text.h"
#include "format/grass_output.h"
#include "recipe/inputs.h"
#include "recipe/key_ranges.h"
#include "support/option_checks.h"
#include "support/progress_bar.h"
#include "support/recipe_flags.h"

#include <grassbake/file.h>

#include <fmt/format.h>
#include <tbb/global_control.h>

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
    return recipe;
}

std::vector<std::filesystem::path> inputsOf(const BakeArguments& arguments, const Recipe& recipe) {
    std::vector<std::filesystem::path> inputs = inputFiles(recipe);
    if (const auto first = pathFromUtf8(arguments.ground.inputs.front()); std::ranges::count(inputs, first) == 0)
        inputs.insert(inputs.begin(), first); // the recipe file
    return inputs;
}

void checkOutputs(const BakeArguments& arguments, const Recipe& recipe) {
    if (arguments.dryRun)
        return;
    const OutputGuard guard{inputsOf(arguments, recipe), arguments.force};
    guard.check(pathFromUtf8(arguments.output), grassOutput());
    if (arguments.depfile.empty())
        return;
    if (sameOutput(pathFromUtf8(arguments.depfile), pathFromUtf8(arguments.output)))
        throw Error("usage", arguments.depfile + ": the depfile is also the output", "Give each its own name.");
    guard.check(pathFromUtf8(arguments.depfile), depfileOutput());
}

BakeReport bakeToFile(Baker& baker, BakeOptions options, const BakeArguments& arguments, const Recipe& recipe) {
    const std::filesystem::path outputPath = pathFromUtf8(arguments.output);
    OutputFile output(outputPath);
    std::optional<OutputFile> depfile;
    if (!arguments.depfile.empty()) {
        std::vector<std::filesystem::path> inputs = inputsOf(arguments, recipe);
        inputs.insert(inputs.end(), recipe.searchedFolders.begin(), recipe.searchedFolders.end());
        depfile.emplace(pathFromUtf8(arguments.depfile)).append(depfileText(outputPath, inputs));
    }

    ProgressBar bar;
    options.progress = [&](double done) { bar.update(done); };
    BakeReport report = baker.bake(output, options);
    if (depfile)
        depfile->commit();
    output.commit();
    // Renaming the output into a folder of tiles makes that folder the newer, and Make would bake again.
    if (std::error_code ignored; depfile && !recipe.searchedFolders.empty())
        last_write_time(outputPath, std::filesystem::file_time_type::clock::now(), ignored);
    return report;
}

/// Sets `left_out` in the JSON, and returns the same for people: a line for each file and reason.
std::string listLeftOut(const Recipe& recipe, Json& json) {
    constexpr size_t kMostNamesShown = 8;
    json["left_out"] = Json::array();
    std::map<std::pair<std::string, Undrawn>, std::vector<std::string>> groups;
    for (const auto& [file, name, reason] : leftOutOf(recipe)) {
        json["left_out"].push_back({{"file", toUtf8(file)}, {"name", name}, {"reason", reasonText(reason)}});
        groups[{toUtf8(file), reason}].push_back(name.empty() ? "a part with no name" : '"' + printable(name) + '"');
    }
    std::string text;
    for (const auto& [group, names] : groups) {
        const size_t shown = std::min(names.size(), kMostNamesShown);
        text += fmt::format("  left out of {} ({}): {}{}\n", printable(group.first), reasonText(group.second),
                            fmt::join(std::span(names).first(shown), ", "),
                            shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
    }
    return text.empty() ? text : text + "  To grow on one of these, name it under \"include\" in a recipe.\n";
}

Outcome summarise(const BakeReport& report, const Recipe& recipe, const BakeArguments& arguments, double seconds) {
    Outcome outcome{.json = {{"output", arguments.dryRun ? Json() : Json(arguments.output)},
                             {"estimate", arguments.dryRun},
                             {"blades", report.blades},
                             {"bytes", report.bytes},
                             {"seconds", seconds},
                             {"layers", Json::array()}}};
    std::string text = fmt::format("{} {} blades, {} ({:.2f} s)\n",
                                   arguments.dryRun ? "Would bake about" : printable(arguments.output) + ":",
                                   countText(report.blades), sizeText(report.bytes), seconds);
    for (const LayerReport& layer : report.layers) {
        const auto possible =
            static_cast<double>(std::reduce(layer.removed.begin(), layer.removed.end(), layer.blades));
        Json removed;
        std::vector<std::string> shares;
        for (size_t rule = 0; rule < kRuleNames.size(); ++rule) {
            removed[std::string(kRuleNames[rule])] = layer.removed[rule];
            const double percent = 100 * static_cast<double>(layer.removed[rule]) / possible;
            if (layer.removed[rule] > 0)
                shares.push_back(percent < 0.1 ? fmt::format("{} <0.1%", kRuleNames[rule])
                                               : fmt::format("{} {:.1f}%", kRuleNames[rule], percent));
        }
        outcome.json["layers"].push_back(
            {{"name", layer.name}, {"blades", layer.blades}, {"chunks", layer.chunks}, {"removed", removed}});
        text += fmt::format("  {}: {} blades in {} chunks{}{}\n", printable(layer.name), countText(layer.blades),
                            countText(layer.chunks), shares.empty() ? "" : "; removed by ", fmt::join(shares, ", "));
    }
    (arguments.dryRun ? outcome.result : outcome.message) = text + listLeftOut(recipe, outcome.json);
    return outcome;
}

Outcome runBake(const BakeArguments& arguments) {
    if (arguments.output.empty() && !arguments.dryRun)
        throw Error("usage", "there is no output", "Name one with -o OUT.grass, or pass --dry-run.");
    std::optional<tbb::global_control> threadLimit;
    if (arguments.threads)
        threadLimit.emplace(tbb::global_control::max_allowed_parallelism, *arguments.threads);
    const auto start = std::chrono::steady_clock::now();
    const BakeOptions options = parseShard(arguments.shard);
    Recipe recipe = recipeFrom(arguments);
    checkOutputs(arguments, recipe);
    loadInputs(recipe);
    checkOutputs(arguments, recipe); // the files that meshes name are known only now
    Baker baker(recipe);

    Outcome outcome;
    try {
        const BakeReport report =
            arguments.dryRun ? baker.estimate(options) : bakeToFile(baker, options, arguments, recipe);
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        outcome = summarise(report, recipe, arguments, elapsed.count());
        if (arguments.dryRun) // an estimate is shown first, and then judged
            budgetOf(recipe).check(report.blades, report.bytes);
    } catch (const Error& error) {
        if (error.id() != kOverBudgetError)
            throw;
        addRefusal(error, outcome);
    }
    addWarnings(baker.warnings(), outcome);
    return outcome;
}

} // namespace

Run defineBake(CLI::App& app) {
    auto arguments = std::make_shared<BakeArguments>();
    app.add_option("INPUT", arguments->ground.inputs, "Meshes, a heightmap, or one recipe .json")->required();
    app.add_option("-o,--output", arguments->output, "The file to write")->type_name("OUT.grass");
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
    addBuildOption("--shard", arguments->shard, "I/N", "Bakes part I (from 1) of N, for merge to join");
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
               "  grassbake bake level.json --dry-run");
    return [arguments] { return runBake(*arguments); };
}

} // namespace grassbake::cli
