#include "name_index.h"

#include "base/text.h"

#include <algorithm>
#include <utility>

namespace grassbake {
namespace {

bool matchesPattern(std::string_view pattern, std::string_view name) {
    const auto nextCharacter = [&](size_t at) { // skips UTF-8 continuation bytes
        while (++at < name.size() && (name[at] & 0xC0) == 0x80) {
        }
        return at;
    };
    size_t inPattern = 0;
    size_t afterStar = std::string_view::npos;
    size_t starEnd = 0; // where the text that the last star takes ends
    for (size_t inName = 0; inName < name.size();) {
        const bool more = inPattern < pattern.size();
        if (more && pattern[inPattern] == '*') {
            afterStar = ++inPattern;
            starEnd = inName;
        } else if (more && (pattern[inPattern] == '?' || lowerCase(pattern[inPattern]) == lowerCase(name[inName]))) {
            inName = pattern[inPattern++] == '?' ? nextCharacter(inName) : inName + 1;
        } else if (afterStar != std::string_view::npos) {
            inPattern = afterStar;
            inName = starEnd = nextCharacter(starEnd);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', inPattern) == std::string_view::npos;
}

} // namespace

std::vector<size_t> NameIndex::find(const std::string& pattern) {
    if (below_.empty())
        build();
    const std::string start = lowerCase(pattern.substr(0, pattern.find_first_of("*?")));
    const bool isLiteral = start.size() == pattern.size();
    ++search_;
    std::vector<uint32_t> waiting;
    for (auto name = std::ranges::lower_bound(names_, start, {}, &Name::text);
         name != names_.end() && (isLiteral ? name->text == start : name->text.starts_with(start)); ++name)
        if (matchesPattern(pattern, name->text))
            waiting.push_back(name->holder);
    std::vector<size_t> found;
    while (!waiting.empty()) {
        const uint32_t holder = waiting.back();
        waiting.pop_back();
        if (holder >= below_.size())
            found.push_back(holder - below_.size());
        else if (std::exchange(lastSearch_[holder], search_) != search_)
            waiting.insert(waiting.end(), below_[holder].begin(), below_[holder].end());
    }
    return found;
}

std::vector<bool> NameIndex::match(std::span<const std::string> patterns) {
    std::vector<bool> matched(scene_.instances.size());
    for (const std::string& pattern : patterns)
        for (const size_t index : find(pattern))
            matched[index] = true;
    return matched;
}

void NameIndex::build() {
    const auto addNames = [&](const auto& holders) {
        const auto first = static_cast<uint32_t>(names_.size());
        for (const auto& holder : holders)
            names_.push_back({lowerCase(holder.name), static_cast<uint32_t>(names_.size())});
        return first;
    };
    addNames(scene_.nodes);
    const uint32_t firstMesh = addNames(scene_.meshes);
    const uint32_t firstMaterial = addNames(scene_.materials);
    below_.resize(names_.size());
    lastSearch_.resize(names_.size());
    for (uint32_t node = 0; node < scene_.nodes.size(); ++node)
        if (scene_.nodes[node].parent != Node::kNoParent)
            below_[scene_.nodes[node].parent].push_back(node);
    for (uint32_t mesh = 0; mesh < scene_.meshes.size(); ++mesh)
        below_[firstMaterial + scene_.meshes[mesh].material].push_back(firstMesh + mesh);
    for (auto number = static_cast<uint32_t>(names_.size()); const Instance& instance : scene_.instances) {
        below_[instance.node].push_back(number);
        below_[firstMesh + instance.mesh].push_back(number++);
    }
    std::ranges::sort(names_, {}, &Name::text);
}

} // namespace grassbake
