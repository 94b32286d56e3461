#include "support/recipe_flags.h"

#include "base/paths.h"
#include "base/text.h"
#include "image/read.h"
#include "recipe/recipe_file.h"

#include <grassbake/error.h>

#include <fmt/core.h>

namespace grassbake::cli {
namespace {

const std::map<std::string, TerrainSource> kTerrainSources{
    {"image", TerrainSource::Image}, {"unity", TerrainSource::Unity}, {"unreal", TerrainSource::Unreal}};

bool isRecipePath(const std::string& path) {
    return hasExtension(path, ".json");
}

/// As in a recipe, a backslash separates folders on any system, unless a file really has one in its name.
std::filesystem::path inputPath(std::string typed) {
    if (!isThere(pathFromUtf8(typed)))
        std::ranges::replace(typed, '\\', '/');
    return pathFromUtf8(typed);
}

/// A flag with nothing to act on would be ignored without a word.
void requireUse(bool given, bool used, std::string_view flags, std::string_view need) {
    if (given && !used)
        throw Error("usage", fmt::format("{} needs {}, and there is none", flags, need), "Leave it out, or add one.");
}

Recipe recipeOf(const std::vector<std::string>& inputs) {
    if (const auto found = std::ranges::find_if(inputs, isRecipePath); found != inputs.end()) {
        if (inputs.size() > 1)
            throw Error("usage", *found + ": a recipe must be the only input", "List the other files in the recipe.");
        return readRecipe(pathFromUtf8(*found));
    }
    Recipe recipe{.layers = {LayerRecipe{}}};
    for (const std::string& input : inputs) {
        Ground& ground = recipe.ground.emplace_back(Ground{.file = inputPath(input)});
        if (isImagePath(ground.file))
            ground.heightmap = Heightmap{};
    }
    return recipe;
}

std::vector<LayerRecipe> layersOf(std::span<const std::string> species) {
    std::vector<LayerRecipe> layers;
    for (const std::string& typed : species) {
        const LayerRecipe& added = layers.emplace_back(readSpecies(toUtf8(inputPath(typed))));
        if (layers.size() > kMaxLayers || std::ranges::count(layers, added.name, &LayerRecipe::name) > 1)
            throw Error("usage",
                        fmt::format("--species {}: there is a layer \"{}\" already, or {} layers", typed, added.name,
                                    kMaxLayers),
                        "Give each species once, and each species file a \"name\" of its own.");
    }
    return layers;
}

} // namespace

void requireWithin(std::string_view flag, std::optional<double> value, NumberRange range) {
    if (value && !(*value >= range.min && *value <= range.max))
        throw Error("bad-setting", fmt::format("{} cannot be {}", flag, *value),
                    fmt::format("Use a number from {} to {}.", range.min, range.max));
}

bool isBakedPath(const std::string& path) {
    return hasExtension(path, ".grass") || isFolder(pathFromUtf8(path));
}

void GroundFlags::define(CLI::App& app) {
    app.add_option("--up", up, "The meshes' up axis, after their own transforms and units [y]")
        ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case).description(""))
        ->type_name("y|z")
        ->group("Meshes");
    app.add_option("--scale", scale, "Scales the meshes about the origin [1]")->type_name("FACTOR")->group("Meshes");
    app.add_option("--from", from, "Reads the heights and their maps as this engine exports them [image]")
        ->transform(CLI::IsMember(kTerrainSources, CLI::ignore_case))
        ->option_text("image|unity|unreal")
        ->group("Heightmaps");
    app.add_option("--size", size, "Metres from the first sample to the last")
        ->expected(2)
        ->allow_extra_args(false)
        ->option_text("X Z")
        ->group("Heightmaps");
    app.add_option("--height-scale", heightScale, "Metres from black to white, or for each unit of a float [1]")
        ->type_name("METRES")
        ->group("Heightmaps");
    app.add_option("--height-offset", heightOffset, "Added to every height [0]")
        ->type_name("METRES")
        ->group("Heightmaps");
    app.add_option("--no-data", noData, "A stored value that marks samples where there is no ground")
        ->type_name("VALUE")
        ->group("Heightmaps");
    app.add_flag("--raw-big-endian", rawBigEndian, "A raw file's high bytes come first")->group("Heightmaps");
}

bool GroundFlags::namesRecipe() const {
    return inputs.size() == 1 && isRecipePath(inputs.front());
}

Recipe GroundFlags::makeRecipe() const {
    requireWithin("--scale", scale, rangeOfGroundKey("scale"));
    if (scale == 0)
        throw Error("bad-setting", "--scale cannot be 0", "Use 1 to keep the size, or 0.01 for a mesh in centimetres.");
    for (const double side : size)
        requireWithin("--size", side, rangeOfGroundKey("size"));
    requireWithin("--height-scale", heightScale, rangeOfGroundKey("height_scale"));
    requireWithin("--height-offset", heightOffset, rangeOfGroundKey("height_offset"));
    requireWithin("--no-data", noData, rangeOfGroundKey("no_data"));

    Recipe recipe = recipeOf(inputs);
    for (const std::string& file : blockers)
        recipe.blockers.push_back({{.file = inputPath(file)}});

    bool hasMesh = false;
    bool hasHeightmap = false;
    const auto placeMesh = [&](Placement& placement) {
        hasMesh = true;
        if (up)
            placement.up = *up == "z" ? UpAxis::Z : UpAxis::Y;
        if (scale)
            placement.scale = glm::dvec3(*scale);
    };
    for (Blocker& blocker : recipe.blockers)
        placeMesh(blocker.shape.placement);
    for (Ground& ground : recipe.ground) {
        if (!ground.heightmap) {
            placeMesh(ground.placement);
            continue;
        }
        hasHeightmap = true;
        Heightmap& heightmap = *ground.heightmap;
        if (from)
            heightmap.from = kTerrainSources.at(*from);
        if (!size.empty())
            heightmap.size = {size[0], size[1]};
        heightmap.heightScale = heightScale ? heightScale : heightmap.heightScale;
        heightmap.heightOffset = heightOffset.value_or(heightmap.heightOffset);
        heightmap.noData = noData ? noData : heightmap.noData;
        heightmap.rawBigEndian |= rawBigEndian;
    }
    requireUse(up.value_or("y") != "y" || scale.value_or(1) != 1, hasMesh, "--up or --scale", "a mesh");
    requireUse(!size.empty() || heightScale || heightOffset, hasHeightmap, "--size, --height-scale or --height-offset",
               "a heightmap");
    requireUse(from || noData || rawBigEndian, hasHeightmap, "--from, --no-data or --raw-big-endian", "a heightmap");
    return recipe;
}

void LayerFlags::define(CLI::App& app) {
    const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
        return app.add_option(name, value, help)->type_name(type)->group("Grass");
    };
    add("--species", species, "NAME", "Grows this built-in species or species file instead; may be repeated")
        ->allow_extra_args(false);
    add("--density", density, "NUMBER", "Blades a square metre where the map is white [40]");
    add("--visibility", visibility, "MAP", "An image that scales the density, laid by the ground's UVs");
    add("--channel", channel, "r|g|b|a", "The map's channel [the one that varies]")
        ->transform(
            CLI::IsMember({"r", "g", "b", "a", "red", "green", "blue", "alpha"}, CLI::ignore_case).description(""));
    app.add_flag("--repeat", repeat, "Repeats the map, for ground whose UVs lie outside 0..1")->group("Grass");
    add("--max-slope", maxSlope, "DEGREES", "Leaves out steeper faces; 180 covers every face [60]");
    add("--seed", seed, "N", "Gives other blades [0]");
    add("--tuft-blades", tuftBlades, "N", "Blades that grow on each stored root [1]");
    add("--chunk-size", chunkSize, "METRES", "A power of two [from the density]");
    add("--tile-side", tileSide, "METRES", "Pins the pattern's period, so that blades stay as the density changes");
}

void LayerFlags::applyTo(Recipe& recipe) const {
    requireWithin("--density", density, rangeOfLayerKey("density"));
    requireWithin("--max-slope", maxSlope, rangeOfLayerKey("max_slope"));
    requireWithin("--tuft-blades", tuftBlades, rangeOfLayerKey("tuft_blades"));

    if (!species.empty())
        recipe.layers = layersOf(species);
    bool hasMap = false;
    for (LayerRecipe& layer : recipe.layers) {
        layer.density = density.value_or(layer.density);
        layer.maxSlope = maxSlope ? maxSlope : layer.maxSlope;
        layer.seed = seed.value_or(layer.seed);
        layer.tuftBlades = tuftBlades.value_or(layer.tuftBlades);
        if (chunkSize)
            layer.chunkSize = chunkSize;
        if (tileSide)
            layer.tileSide = tileSide;
        if (visibility)
            layer.visibility = {{.file = inputPath(*visibility)}};
        for (MapLookup& map : layer.visibility) {
            hasMap = true;
            map.repeat |= repeat;
            if (channel)
                map.channel = static_cast<Channel>(std::string_view("rgba").find(channel->front()));
        }
    }
    requireUse(repeat, hasMap, "--repeat", "a visibility map");
    if (channel && !hasMap)
        throw Error("usage", "--channel needs a visibility map, and there is none",
                    "Leave it out, or add one. The channel of a heightmap is its \"channel\" in a recipe.");
}

} // namespace grassbake::cli
