#include "recipe/recipe_file.h"

#include "keys.h"

#include "image/read.h"
#include "import/import.h"

#include <grassbake/file.h>

namespace grassbake {
namespace {

void readLevel(std::string_view text, const std::filesystem::path& path, recipe::Level& level) {
    const recipe::Source source{text, path, &level.recipe};
    const recipe::Value root = recipe::parseJson(source);
    recipe::levelForm().read({source, root, ""}, level);
}

recipe::Level parseLevel(std::string_view text, const std::filesystem::path& path, recipe::Level level = {}) {
    readLevel(text, path, level);
    return level;
}

} // namespace

std::string readRecipeText(const std::filesystem::path& path) {
    const auto file = openFile(path);
    recipe::checkRecipeSize(file->size(), path);
    return readWhole(*file);
}

Recipe readRecipe(const std::filesystem::path& path) {
    return parseRecipe(readRecipeText(path), path);
}

Recipe parseRecipe(std::string_view text, const std::filesystem::path& path, InputArrays arrays) {
    for (const auto& entry : arrays)
        std::visit([&](const auto& array) { checkSize(array, entry.first); }, entry.second);
    return parseLevel(text, path, {.recipe = {.arrays = std::move(arrays)}}).recipe;
}

std::vector<std::filesystem::path> speciesFilesOf(std::string_view text, const std::filesystem::path& path) {
    recipe::Level level;
    try {
        readLevel(text, path, level);
    } catch (const Error&) { // parseRecipe() reports it
    }
    std::vector<std::filesystem::path> files = level.defaults.species;
    for (const LayerRecipe& layer : level.recipe.layers)
        std::ranges::copy(layer.species, std::back_inserter(files));
    return files;
}

PreviewSettings parsePreviewSettings(std::string_view text, const std::filesystem::path& path,
                                     const PreviewSettings& unstated) {
    return parseLevel(text, path, {.preview = unstated}).preview;
}

std::string recipeText(const Recipe& source, const std::filesystem::path& path) {
    const recipe::Json json = recipe::levelForm().write({.recipe = source}, path.parent_path());
    return json.dump(2, ' ', false, recipe::Json::error_handler_t::replace) + "\n";
}

} // namespace grassbake
