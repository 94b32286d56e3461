#include "render_tessellation.h"

#include "base/text.h"
#include "support/option_checks.h"

#include <fmt/format.h>

namespace grassbake::cli {
namespace {

/// In the order of Partitioning.
const std::vector<std::string> kPartitionings(kPartitioningNames.begin(), kPartitioningNames.end());

LayerRecipe layerCalled(const Recipe& recipe, const std::string& name) {
    std::vector<std::string> names;
    for (const LayerRecipe& layer : recipe.layers) {
        if (name.empty() || layer.name == name)
            return layer;
        names.push_back(layer.name);
    }
    throw Error("usage", fmt::format("--layer {}: there is no such layer", name),
                fmt::format("The layers are: {}.", fmt::join(names, ", ")));
}

} // namespace

void TessellationFlags::define(CLI::App& app) {
    app_ = &app;
    app.add_option("--technique", technique_, "baked, or tessellation: FILE is a mesh, heightmap or recipe [baked]")
        ->transform(CLI::IsMember({"baked", "tessellation"}, CLI::ignore_case))
        ->option_text("NAME");

    const size_t firstOwn = app.get_options().size();
    layer_.define(app);
    for (const char* name : {"--tuft-blades", "--chunk-size"})
        app.remove_option(app.get_option(name));
    const auto add = [&](const char* name, auto& value, const char* type, const std::string& help) {
        return app.add_option(name, value, help)->option_text(type);
    };
    add("--layer", layerName_, "NAME", "The recipe's layer to draw [the first]");
    const auto setPartitioning = [this](const std::string& name) {
        settings.partitioning =
            static_cast<Partitioning>(std::ranges::find(kPartitionings, name) - kPartitionings.begin());
    };
    app.add_option_function<std::string>("--partitioning", setPartitioning,
                                         "integer, fractional-even, fractional-odd or power-of-two [integer]")
        ->option_text("KIND")
        ->transform(CLI::IsMember(kPartitionings, CLI::ignore_case));
    std::vector<CLI::Option*> factors;
    for (const FactorMode mode : {FactorMode::Distance, FactorMode::Screen, FactorMode::Fixed}) {
        const FactorField& field = factorField(mode);
        const std::string byDefault = mode == settings.mode ? fmt::format(" [{}]", settings.*field.member) : "";
        CLI::Option* option = add(field.flag, settings.*field.member, field.valueName, field.help + byDefault)
                                  ->check(within(field.min, field.max))
                                  ->each([this, mode](const std::string&) { settings.mode = mode; });
        for (CLI::Option* other : factors)
            option->excludes(other);
        factors.push_back(option);
    }
    add("--displacement", displacement_, "MAP", "Moves the ground along its normal by (map - 0.5) × strength");
    add("--displacement-strength", displacementStrength_, "METRES", "From black to white [1]")
        ->check(within(-1000, 1000));

    const std::vector<CLI::Option*> options = app.get_options();
    for (CLI::Option* option : std::span(options).subspan(firstOwn))
        ownOptions_.push_back(option->group("With --technique tessellation"));
}

bool TessellationFlags::chosen() const {
    if (technique_ != "tessellation") {
        for (const CLI::Option* option : ownOptions_)
            if (option->count() > 0)
                throw Error("usage", option->get_name() + " needs --technique tessellation",
                            "Add that and name a mesh, or leave the flag out.");
        return false;
    }
    for (const char* name : {"--ground", "--cut", "--load-cuts", "--save-cuts", "--budget", "--tree-levels", "--debug"})
        if (const CLI::Option* option = app_->get_option(name);
            option->count() > 0 && (option->get_name() != "--debug" || option->as<std::string>() != "mask"))
            throw Error("usage", fmt::format("{} {} needs baked grass", name, option->results().front()),
                        "Leave it out, or bake the grass and render the .grass file.");
    return true;
}

Recipe TessellationFlags::makeRecipe(const GroundFlags& ground, std::vector<std::string>& warnings) const {
    for (const std::string& input : ground.inputs)
        if (isBakedPath(input))
            throw Error("usage", input + ": the tessellation technique draws from a mesh, not from a bake",
                        "Name the mesh, heightmap or recipe, or leave out --technique.");
    Recipe recipe = ground.makeRecipe();
    const bool leavesLayersOut = recipe.layers.size() > 1 && layerName_.empty();
    recipe.layers = {layerCalled(recipe, layerName_)};
    layer_.applyTo(recipe);

    bool displaced = false;
    for (Ground& each : recipe.ground) {
        if (displacement_)
            each.displacement = Displacement{{.file = pathFromUtf8(*displacement_)}};
        if (each.displacement) {
            each.displacement->strength = displacementStrength_.value_or(each.displacement->strength);
            displaced = true;
        }
    }
    if (displacementStrength_ && !displaced)
        throw Error("usage", "--displacement-strength needs a displacement map, and there is none",
                    "Leave it out, or add --displacement.");

    if (leavesLayersOut)
        warnings.push_back(fmt::format("warning: only layer \"{}\" is drawn; choose another with --layer",
                                       printable(recipe.layers.front().name)));
    if (const std::vector<std::string> ignored = Tessellation::ignoredSettings(recipe, 0); !ignored.empty())
        warnings.push_back(fmt::format("warning: only a bake follows {}", fmt::join(ignored, ", ")));
    return recipe;
}

} // namespace grassbake::cli
