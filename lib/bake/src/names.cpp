#include "names.h"

#include <grassbake/error.h>

#include <fmt/core.h>

#include <algorithm>

namespace grassbake {
namespace {

bool matchesPattern(std::string_view pattern, std::string_view name) {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : int{letter}; };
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
        } else if (more && (pattern[inPattern] == '?' || lower(pattern[inPattern]) == lower(name[inName]))) {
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

std::vector<bool> matchInstances(const Scene& scene, std::span<const std::string> patterns) {
    const auto matches = [&](const std::string& name) {
        return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matchesPattern(pattern, name); });
    };
    std::vector<bool> nodes;
    nodes.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes)
        nodes.push_back(matches(node.name) || (node.parent != Node::kNoParent && nodes[node.parent]));

    std::vector<bool> instances;
    instances.reserve(scene.instances.size());
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        instances.push_back(nodes[instance.node] || matches(mesh.name) || matches(scene.materials[mesh.material].name));
    }
    return instances;
}

} // namespace

std::vector<bool> pickInstances(const Scene& scene, const NameFilter& filter) {
    std::vector<bool> picked = matchInstances(scene, filter.include);
    const std::vector<bool> excluded = matchInstances(scene, filter.exclude);
    for (size_t index = 0; index < picked.size(); ++index)
        picked[index] = (filter.include.empty() || picked[index]) && !excluded[index];
    return picked;
}

std::vector<bool> pickBlockers(const Scene& ground, std::span<const Blocker> blockers) {
    std::vector<bool> blocks(ground.instances.size());
    for (const Blocker& blocker : blockers) {
        if (blocker.scene)
            continue;
        const std::vector<bool> picked = pickInstances(ground, blocker.names);
        std::transform(blocks.begin(), blocks.end(), picked.begin(), blocks.begin(), std::logical_or());
    }
    return blocks;
}

void requireNamesExist(const NameFilter& filter, std::span<const Scene* const> scenes,
                       const std::filesystem::path& file) {
    const auto require = [&](const std::string& pattern) {
        for (const Scene* scene : scenes)
            if (const auto found = matchInstances(*scene, {&pattern, 1}); std::count(found.begin(), found.end(), true))
                return;
        throw Error("name-not-found",
                    fmt::format("{}: no node, mesh or material is called \"{}\"", toUtf8(file), pattern),
                    "List the names with grassbake names MESH. A pattern may use * and ?.");
    };
    std::ranges::for_each(filter.include, require);
    for (const std::string& pattern : filter.exclude)
        if (pattern.find_first_of("*?") == std::string::npos)
            require(pattern);
}

} // namespace grassbake
