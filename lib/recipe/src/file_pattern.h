#pragma once

#include <glm/vec2.hpp>

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace grassbake::recipe {

/// What the fields and wildcards of a pattern stand for in one file's path.
struct PatternFields {
    std::optional<int> z; ///< as written; before X, so that tiles sort row by row
    std::optional<int> x;
    std::vector<std::string> stars;

    auto operator<=>(const PatternFields&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
};

struct PatternMatch {
    std::filesystem::path file;
    PatternFields fields;
};

[[nodiscard]] bool hasFields(const std::filesystem::path& path);

/// For X and for Z: -1 if `pattern` says that its numbers run the other way, as {-z} does, and otherwise 1.
[[nodiscard]] glm::ivec2 directionsOf(const std::filesystem::path& pattern);

/// The files that `pattern` matches, in the order of their fields. Adds each folder that it lists to `folders`.
/// Throws Error if two have the same fields.
[[nodiscard]] std::vector<PatternMatch> matchFiles(const std::filesystem::path& pattern,
                                                   std::set<std::filesystem::path>& folders);

/// `pattern` with `fields` in their places, as far as it has them.
[[nodiscard]] std::filesystem::path filledIn(const std::filesystem::path& pattern, const PatternFields& fields);

} // namespace grassbake::recipe
