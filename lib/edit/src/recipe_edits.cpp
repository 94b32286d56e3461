#include "edit/recipe_edits.h"

#include "bake/baker.h"
#include "recipe/recipe_edit.h"
#include "recipe/recipe_file.h"
#include "recipe/tiles.h"

#include <fmt/format.h>

namespace grassbake::edit {
namespace {

/// Points the grounds' named maps at where `file` has moved. A tile of a pattern gets an entry of its own for that.
std::string followGroundMaps(std::string text, const std::filesystem::path& path, const MapFile& file) {
    const auto repoint = [&](Ground& ground) {
        std::vector<std::string> names;
        for (auto& [name, named] : ground.maps) {
            if (sameFile(named, file.original)) {
                named = file.path;
                names.push_back(name);
            }
        }
        return names;
    };
    Recipe recipe = parseRecipe(text, path);
    size_t entries = recipe.ground.size();
    for (size_t ground = 0; ground < entries; ++ground)
        for (const std::string& name : repoint(recipe.ground[ground]))
            text = setRecipeValue(text, path, {"ground", ground, "maps", name}, fileText(file.path, path));
    findTiles(recipe);
    for (Ground& tile : recipe.ground)
        if (!repoint(tile).empty())
            text = setRecipeValue(text, path, {"ground", entries++}, groundText(tile, path));
    return text;
}

} // namespace

Look RecipeEdits::lookOf(const std::string& layer, Look saved) const {
    if (const auto found = layers.find(layer); found != layers.end())
        for (const auto& [field, look] : found->second.look)
            std::ranges::copy(field->in(look), field->in(saved).begin());
    return saved;
}

void RecipeEdits::applyTo(Recipe& recipe) const {
    for (LayerRecipe& layer : recipe.layers) {
        const auto found = layers.find(layer.name);
        if (found == layers.end())
            continue;
        if (const std::optional<double> density = found->second.density) {
            layer.tileSide = tileSideToKeep(layer, *density);
            layer.density = *density;
        }
        layer.look = lookOf(layer.name, layer.look);
        for (const auto& edit : found->second.look)
            layer.statedLook.insert(edit.first->name);
        for (MapLookup map : found->second.addedMaps) {
            map.images.assign(recipe.ground.size(), Image(map.images.front()));
            layer.visibility.push_back(std::move(map));
        }
    }
}

void RecipeEdits::applyTo(PreviewSettings& settings) const {
    for (const auto& [field, value] : preview)
        settings.*field->member = value;
}

std::string RecipeEdits::appliedTo(std::string text, const std::filesystem::path& path) const {
    const Recipe recipe = parseRecipe(text, path);
    for (size_t index = 0; index < recipe.layers.size(); ++index) {
        const auto found = layers.find(recipe.layers[index].name);
        if (found == layers.end())
            continue;
        if (const std::optional<double> density = found->second.density) {
            text = setRecipeValue(text, path, {"layers", index, "density"}, fmt::to_string(*density));
            if (const double side = tileSideToKeep(recipe.layers[index], *density);
                side != recipe.layers[index].tileSide)
                text = setRecipeValue(text, path, {"layers", index, "tile_side"}, fmt::to_string(side));
        }
        for (const auto& [field, look] : found->second.look)
            text = setLookField(text, path, index, *field, look);
        for (const MapLookup& map : found->second.addedMaps)
            text = addVisibilityMap(text, path, index, map);
    }
    for (const auto& [field, value] : preview)
        text = setRecipeValue(text, path, {"preview", std::string(field->name)}, fmt::to_string(value));
    return text;
}

std::string followMapFile(std::string text, const std::filesystem::path& path, const MapFile& file) {
    Recipe recipe = parseRecipe(text, path);
    findTiles(recipe);
    const bool moved = file.path != file.original;
    const auto follow = [&](const MapLookup& map, const KeyPath& keys) {
        const auto set = [&](const char* key, const std::string& json) {
            KeyPath whole = keys;
            whole.emplace_back(key);
            text = setRecipeValue(text, path, whole, json);
        };
        if (std::ranges::none_of(recipe.ground,
                                 [&](const Ground& on) { return sameFile(fileOf(map, on), file.original); }))
            return;
        if (moved && map.name.empty())
            set("file", fileText(file.path, path));
        if (file.channelToName && !map.channel)
            set("channel", fmt::format("\"{}\"", "rgba"[static_cast<int>(*file.channelToName)]));
    };
    for (size_t layer = 0; layer < recipe.layers.size(); ++layer) {
        const LayerRecipe& settings = recipe.layers[layer];
        for (size_t map = 0; map < settings.visibility.size(); ++map)
            follow(settings.visibility[map], {"layers", layer, "visibility", map});
        if (settings.sizeMap)
            follow(*settings.sizeMap, {"layers", layer, "size_map"});
    }
    return moved ? followGroundMaps(text, path, file) : text;
}

} // namespace grassbake::edit
