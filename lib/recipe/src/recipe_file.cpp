#include "keys.h"

#include <grassbake/platform.h>
#include <grassbake/recipe_file.h>

namespace grassbake {

std::string readRecipeText(const std::filesystem::path& path) {
    const auto file = openFile(path);
    recipe::checkRecipeSize(file->size(), path);
    std::string text(file->size(), '\0');
    file->read(0, std::as_writable_bytes(std::span(text)));
    return text;
}

Recipe readRecipe(const std::filesystem::path& path) {
    return parseRecipe(readRecipeText(path), path);
}

Recipe parseRecipe(std::string_view text, const std::filesystem::path& path) {
    const recipe::Source source{text, path};
    const recipe::Value root = recipe::parseJson(source);
    recipe::Level level;
    recipe::levelForm().read({source, root, ""}, level);
    return std::move(level.recipe);
}

} // namespace grassbake
