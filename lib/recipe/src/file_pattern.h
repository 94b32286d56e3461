#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace grassbake::recipe {

/// What the fields and wildcards of a pattern stand for in one file's path.
struct PatternFields {
    std::array<std::optional<int>, 2> numbers; ///< Z, then X, so that tiles sort row by row
    std::vector<std::string> stars;

    auto operator<=>(const PatternFields&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
};

struct PatternMatch {
    std::filesystem::path file;
    PatternFields fields;
};

[[nodiscard]] bool hasFields(const std::filesystem::path& path);

/// The files that `pattern` matches, in the order of their fields. Adds each folder that it lists to `folders`.
/// Throws Error if there is none, or if two have the same fields.
[[nodiscard]] std::vector<PatternMatch> matchFiles(const std::filesystem::path& pattern,
                                                   std::set<std::filesystem::path>& folders);

/// `pattern` with `fields` in their places, as far as it has them.
[[nodiscard]] std::filesystem::path filledIn(const std::filesystem::path& pattern, const PatternFields& fields);

} // namespace grassbake::recipe
