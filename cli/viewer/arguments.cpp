#include "arguments.h"

#include "bake/baker.h"
#include "base/shell.h"
#include "base/text.h"
#include "edit/recovery.h"
#include "recipe/recipe_file.h"
#include "recipe/tiles.h"
#include "support/option_checks.h"
#include "support/recipe_flags.h"

#include <grassbake/error.h>

#include <fmt/core.h>

namespace grassbake::viewer {
namespace {

Error misuse(const std::string& cause) {
    return {"usage", cause, "See grassview --help."};
}

glm::ivec2 parseWindowSize(const std::string& text) {
    const auto size = parsePair(text, 'x');
    if (!size || std::ranges::min(*size) < 64 || std::ranges::max(*size) > 16384)
        throw misuse(fmt::format("--window {}: that is not WIDTHxHEIGHT, each from 64 to 16384", text));
    return {(*size)[0], (*size)[1]};
}

/// The first option that was given among some groups of the help.
const CLI::Option* firstGiven(const CLI::App& app, std::initializer_list<std::string_view> groups) {
    for (const CLI::Option* option : app.get_options())
        if (option->count() > 0 && std::ranges::count(groups, option->get_group()) != 0)
            return option;
    return nullptr;
}

/// Those of some flags that were given, as they were typed.
std::string asGiven(const CLI::App& app, std::initializer_list<const char*> flags) {
    std::string text;
    for (const char* flag : flags)
        for (bool first = true; const std::string& value : app.get_option(flag)->results())
            text += (std::exchange(first, false) ? fmt::format(" {} ", flag) : " ") + shellWord(value);
    return text;
}

void noteRenderArguments(const CLI::App& app, const cli::GroundFlags& ground, Arguments& arguments) {
    for (const std::string& file : ground.inputs) {
        arguments.groundArguments += " --ground=" + shellWord(file);
        arguments.meshArguments += " " + shellWord(file);
    }
    for (const std::string& file : ground.blockers)
        arguments.groundArguments += " --ground=" + shellWord(file);
    const std::string placement = asGiven(app, {"--up", "--scale", "--size", "--height-scale", "--height-offset"});
    arguments.groundArguments += placement;
    arguments.meshArguments +=
        placement + asGiven(app, {"--species", "--density", "--visibility", "--channel", "--max-slope", "--seed"});
}

void findSources(const CLI::App& app, const std::vector<std::string>& inputs, cli::GroundFlags ground,
                 const cli::LayerFlags& layers, Arguments& arguments) {
    Sources& sources = arguments.sources;
    if (std::ranges::any_of(inputs, cli::isBakedPath)) {
        if (inputs.size() > 1)
            throw misuse("a baked file must be the only input; its ground goes after --ground, and another bake after "
                         "--compare");
        if (firstGiven(app, {"Grass"}) != nullptr || !sources.output.empty() || arguments.tessellates)
            throw misuse(inputs.front() + " is baked already, and those flags need a recipe or a mesh");
        sources.grass = pathFromUtf8(inputs.front());
    } else if (ground.inputs.empty()) {
        ground.inputs = inputs;
    } else {
        throw misuse("--ground goes with a baked file; a recipe or a mesh is its own ground");
    }

    if (ground.namesRecipe()) {
        if (const CLI::Option* flag = firstGiven(app, {"Grass", "Meshes", "Heightmaps"}))
            throw Error("usage", flag->get_name() + " would show another level than the recipe that is saved",
                        "Put the setting in the recipe.");
        sources.recipe = pathFromUtf8(ground.inputs.front());
        return;
    }
    Recipe recipe = ground.makeRecipe();
    if (recipe.ground.empty())
        return;
    layers.applyTo(recipe);
    for (LayerRecipe& layer : recipe.layers)
        layer.tileSide = layer.tileSide.value_or(roomyTileSide(layer));
    const std::filesystem::path& first = recipe.ground.front().file;
    sources.recipe =
        unusedPath(std::filesystem::path(isTilePattern(first) ? "level" : first).replace_extension(".json"));
    sources.unsavedRecipe = recipeText(recipe, sources.recipe);
    noteRenderArguments(app, ground, arguments);
}

} // namespace

std::optional<Arguments> parseArguments(int argc, char** argv) {
    CLI::App app("Dresses a level in a window: add layers and rules, draw roads and fields, paint, trample and mow.",
                 "grassview");
    app.set_version_flag("--version", "grassview " GRASSBAKE_VERSION);
    app.allow_windows_style_options(false); // a path may start with a slash
    app.footer("Examples: grassview meadow.json; grassview meadow.grass --ground meadow.glb. F1 lists the keys.");

    Arguments arguments;
    std::vector<std::string> inputs;
    std::string compare, output, technique, window;
    cli::GroundFlags ground;
    cli::LayerFlags layers;
    const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
        return app.add_option(name, value, help)->option_text(type)->allow_extra_args(false);
    };
    app.add_option("INPUT", inputs, "A recipe .json, a .grass file or tile set, or meshes and heightmaps")->required();
    add("--ground", ground.inputs, "FILE", "A mesh or heightmap (repeats), or a recipe, to go under a .grass file");
    add("--compare", compare, "OLD.grass", "Colour the blades that were added, removed or changed since this bake");
    add("-o,--output", output, "OUT.grass", "Also write the bake here at each save");
    cli::addForceFlag(app, arguments.sources.force);
    add("--technique", technique, "NAME", "baked, or tessellation, which needs no bake [baked]")
        ->transform(CLI::IsMember({"baked", "tessellation"}, CLI::ignore_case));
    add("--window", window, "WxH", "The window's size [1440x900]");
    add("--ui-scale", arguments.uiScale, "FACTOR", "Enlarges the panels, beyond the display's own scale [1]")
        ->check(cli::within(0.5, 4));
    ground.define(app);
    layers.define(app);
    add("--blocker", ground.blockers, "MESH", "Keeps grass away from this mesh; repeats")->group("Grass");
    cli::checkAllValues(app);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw misuse(error.what());
    }
    if (!window.empty())
        arguments.windowSize = parseWindowSize(window);
    arguments.tessellates = technique == "tessellation";
    arguments.sources.recoveryFolder = usualRecoveryFolder();
    arguments.sources.compare = pathFromUtf8(compare);
    arguments.sources.output = pathFromUtf8(output);
    findSources(app, inputs, ground, layers, arguments);
    return arguments;
}

} // namespace grassbake::viewer
