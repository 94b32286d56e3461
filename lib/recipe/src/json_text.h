#pragma once

// JSON as people type it: comments, trailing commas, a byte-order mark and bare backslashes. Each value keeps its
// place in the text, which messages and edits need and nlohmann/json does not offer.

#include <grassbake/error.h>

#include <vector>

namespace grassbake {
struct Recipe;
} // namespace grassbake

namespace grassbake::recipe {

constexpr size_t kMaxRecipeBytes = 4'000'000;
constexpr size_t kMaxNesting = 32;

struct Value {
    enum class Kind { Null, Boolean, Number, String, List, Object };

    Kind kind = Kind::Null;
    size_t begin = 0; ///< byte offsets into the text
    size_t end = 0;
    std::string text;         ///< a string's contents, or a number or a word as typed
    std::vector<Value> items; ///< of a list or an object
    std::string key;          ///< for an item of an object
    size_t keyBegin = 0;      ///< where the item starts: at its key, if it has one
    size_t afterComma = 0;    ///< just past the comma that follows the item, or 0

    [[nodiscard]] const Value* find(std::string_view name) const;
};

struct Source {
    std::string_view text;
    std::filesystem::path path;
    const Recipe* level = nullptr; ///< as far as it has been read, for its named shapes and noises

    /// Throws an Error whose cause starts with "file:line:column: ".
    [[noreturn]] void fail(size_t offset, std::string id, std::string_view cause, std::string remedy) const;
};

void checkRecipeSize(uint64_t bytes, const std::filesystem::path& path);

[[nodiscard]] Value parseJson(const Source& source);

/// `text` as a JSON string.
[[nodiscard]] std::string jsonString(std::string_view text);

} // namespace grassbake::recipe
