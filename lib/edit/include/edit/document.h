#pragma once

#include "bake/recipe.h"
#include "recipe/preview_settings.h"

namespace grassbake::edit {

/// A recipe's text as it is being edited, and what it says. A .grass file that is shown alone has none.
class Document {
public:
    [[nodiscard]] const std::string& text() const { return text_; }
    /// Nothing in it is loaded, and its patterns are not expanded.
    [[nodiscard]] const Recipe& settings() const { return settings_; }
    [[nodiscard]] const PreviewSettings& preview() const { return preview_; }
    /// As it was last read from disk or written there.
    [[nodiscard]] const std::string& savedText() const { return savedText_; }

    /// If it does not parse, as when a species file has gone, the settings stay as they were. Loading it says why.
    void setText(std::string text, const std::filesystem::path& path);
    void setSavedText(std::string text) { savedText_ = std::move(text); }
    /// For a document that has no text.
    void setPreview(const PreviewField& field, double value) { preview_.*field.member = value; }

private:
    std::string text_;
    std::string savedText_;
    Recipe settings_;
    PreviewSettings preview_;
};

/// mergeRecipes(), or an Error that says why the result is not a recipe.
[[nodiscard]] std::string layEditsOver(std::string_view base, std::string_view mine, std::string_view theirs,
                                       const std::filesystem::path& path);

} // namespace grassbake::edit
