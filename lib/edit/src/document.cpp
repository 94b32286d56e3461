#include "edit/document.h"

#include "recipe/recipe_edit.h"
#include "recipe/recipe_file.h"

#include <fmt/core.h>

namespace grassbake::edit {

void Document::setText(std::string text, const std::filesystem::path& path) {
    text_ = std::move(text);
    try {
        settings_ = parseRecipe(text_, path);
        preview_ = parsePreviewSettings(text_, path);
    } catch (const Error&) { // loading meets it too, and reports it
    }
}

std::string layEditsOver(std::string_view base, std::string_view mine, std::string_view theirs,
                         const std::filesystem::path& path) {
    static_cast<void>(parseRecipe(theirs, path));
    try {
        std::string merged = mergeRecipes(base, mine, theirs, path);
        static_cast<void>(parseRecipe(merged, path));
        return merged;
    } catch (const Error& error) {
        throw Error("recipe-conflict",
                    fmt::format("{}: the unsaved changes do not fit the recipe as it is on disk; together they give {}",
                                toUtf8(path), error.what()),
                    "Take back the change on disk, or undo yours.");
    }
}

} // namespace grassbake::edit
