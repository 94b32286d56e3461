#include "file_pattern.h"

#include "base/paths.h"
#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace grassbake::recipe {
namespace {

namespace fs = std::filesystem;

constexpr ptrdiff_t kMostStars = 3; ///< in one name, since each multiplies the ways to try
constexpr int kLargestNumber = 1'000'000;

/// A field is {x} or {z}, which may also be written {y}, with or without a minus before the letter.
struct Field {
    size_t length;
    std::optional<int> PatternFields::*number;
};

std::optional<Field> fieldAt(std::string_view pattern) {
    const size_t letter = pattern.starts_with("{-") ? 2 : 1;
    if (!pattern.starts_with('{') || pattern.size() < letter + 2 || pattern[letter + 1] != '}' ||
        std::string_view("xyz").find(lowerCase(pattern[letter])) == std::string_view::npos)
        return std::nullopt;
    return Field{letter + 2, lowerCase(pattern[letter]) == 'x' ? &PatternFields::x : &PatternFields::z};
}

/// Returns `fields` with those of `name` added. A field takes all the digits that it finds.
std::optional<PatternFields> matchName(std::string_view pattern, std::string_view name, PatternFields fields) {
    while (!pattern.empty()) {
        if (pattern.front() == '*') {
            fields.stars.emplace_back();
            for (size_t taken = 0; taken <= name.size(); ++taken) {
                fields.stars.back() = name.substr(0, taken);
                if (taken > 0 && name[taken - 1] >= '0' && name[taken - 1] <= '9' && fieldAt(pattern.substr(1)))
                    continue;
                if (std::optional<PatternFields> whole = matchName(pattern.substr(1), name.substr(taken), fields))
                    return whole;
            }
            return std::nullopt;
        }
        if (const std::optional<Field> field = fieldAt(pattern)) {
            int number = 0;
            const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
            std::optional<int>& slot = fields.*field->number;
            if (error != std::errc() || number < -kLargestNumber || number > kLargestNumber ||
                slot.value_or(number) != number)
                return std::nullopt;
            slot = number;
            pattern.remove_prefix(field->length);
            name.remove_prefix(static_cast<size_t>(end - name.data()));
        } else if (!name.empty() && lowerCase(name.front()) == lowerCase(pattern.front())) {
            pattern.remove_prefix(1);
            name.remove_prefix(1);
        } else {
            return std::nullopt;
        }
    }
    return name.empty() ? std::optional(fields) : std::nullopt;
}

/// Appends the entries of the folder `parent.file` that `part`, one name of a pattern, matches.
void matchEntries(const PatternMatch& parent, const fs::path& part, std::vector<PatternMatch>& out,
                  std::set<fs::path>& folders) {
    if (!hasFields(part) || isThere(parent.file / part)) {
        out.push_back({parent.file / part, parent.fields});
        return;
    }
    const fs::path folder = parent.file.empty() ? "." : parent.file;
    if (!isFolder(folder))
        return;
    folders.insert(folder);
    const std::string pattern = toUtf8(part);
    std::error_code unreadable;
    for (const std::string& name : listFolder(folder, unreadable)) {
        if (name.starts_with('.') && !pattern.starts_with('.')) // such as the ._ files that macOS leaves
            continue;
        if (const std::optional<PatternFields> fields = matchName(pattern, name, parent.fields))
            out.push_back({parent.file / pathFromUtf8(name), *fields});
    }
    if (unreadable)
        throw Error("file-unreadable",
                    fmt::format("{}: cannot list the folder: {}", toUtf8(folder), unreadable.message()),
                    "Check its permissions.");
}

} // namespace

bool hasFields(const fs::path& path) {
    const std::string text = toUtf8(path);
    for (size_t at = 0; at < text.size(); ++at)
        if (text[at] == '*' || fieldAt(std::string_view(text).substr(at)))
            return true;
    return false;
}

glm::ivec2 directionsOf(const fs::path& pattern) {
    const auto has = [text = lowerCase(toUtf8(pattern))](const char* field) {
        return text.find(field) != std::string::npos;
    };
    return {has("{-x}") ? -1 : 1, has("{-z}") || has("{-y}") ? -1 : 1};
}

std::vector<PatternMatch> matchFiles(const fs::path& pattern, std::set<fs::path>& folders) {
    std::vector<PatternMatch> matches{{}};
    for (const fs::path& part : partsOf(pattern)) {
        if (std::ranges::count(toUtf8(part), '*') > kMostStars)
            throw Error("tiles-pattern", fmt::format("{}: a name has over {} wildcards", toUtf8(pattern), kMostStars),
                        "Spell out more of it.");
        std::vector<PatternMatch> inside;
        for (const PatternMatch& parent : matches)
            matchEntries(parent, part, inside, folders);
        matches = std::move(inside);
    }
    std::erase_if(matches, [](const PatternMatch& match) { return !isFile(match.file); });
    std::ranges::sort(matches, {}, [](const PatternMatch& match) { return std::tie(match.fields, match.file); });
    if (const auto twin = std::ranges::adjacent_find(matches, {}, &PatternMatch::fields); twin != matches.end())
        throw Error(
            "tiles-repeated",
            fmt::format("{}: {} and {} are the same tile", toUtf8(pattern), toUtf8(twin[0].file), toUtf8(twin[1].file)),
            "Move one of them out of the folder.");
    return matches;
}

fs::path filledIn(const fs::path& pattern, const PatternFields& fields) {
    std::string filled;
    auto star = fields.stars.begin();
    const std::string text = toUtf8(pattern);
    for (std::string_view rest = text; !rest.empty();) {
        const std::optional<Field> field = fieldAt(rest);
        const std::optional<int> number = field ? fields.*field->number : std::nullopt;
        if (field && number)
            filled += std::to_string(*number);
        else if (rest.front() == '*' && star != fields.stars.end())
            filled += *star++;
        else
            filled += rest.front();
        rest.remove_prefix(field && number ? field->length : 1);
    }
    return pathFromUtf8(filled);
}

} // namespace grassbake::recipe
