#include "bake/names.h"

#include <grassbake/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <set>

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

void addPicks(std::vector<bool>& picked, const std::vector<bool>& more) {
    std::transform(picked.begin(), picked.end(), more.begin(), picked.begin(), std::logical_or());
}

void removePicks(std::vector<bool>& picked, const std::vector<bool>& unwanted) {
    for (size_t index = 0; index < picked.size(); ++index)
        picked[index] = picked[index] && !unwanted[index];
}

/// With no regard to what is drawn.
std::vector<bool> matchFilter(const Scene& scene, const NameFilter& filter) {
    std::vector<bool> matched =
        filter.include.empty() ? std::vector(scene.instances.size(), true) : matchInstances(scene, filter.include);
    removePicks(matched, matchInstances(scene, filter.exclude));
    return matched;
}

/// One for each instance. A pattern picks the lowest of those that it matches, and never one without a rank.
using PickRanks = std::vector<std::optional<Undrawn>>;

PickRanks pickRanksOf(const Scene& scene) {
    const std::vector<Undrawn> nodes = undrawnNodes(scene);
    PickRanks ranks;
    ranks.reserve(scene.instances.size());
    for (const Instance& instance : scene.instances)
        ranks.emplace_back(nodes[instance.node]);
    return ranks;
}

/// Exclusions come last, so that excluding a part never brings in its copies.
std::vector<bool> pickByRank(const Scene& scene, const NameFilter& filter, const PickRanks& ranks) {
    std::vector<bool> picked(ranks.size());
    const auto pickLowest = [&](const std::vector<bool>& matched) {
        Undrawn lowest = Undrawn::Hole;
        for (size_t index = 0; index < ranks.size(); ++index)
            if (matched[index])
                lowest = std::min(lowest, ranks[index].value_or(lowest));
        for (size_t index = 0; index < ranks.size(); ++index)
            picked[index] = picked[index] || (matched[index] && ranks[index] == lowest);
    };
    if (filter.include.empty())
        pickLowest(std::vector(ranks.size(), true));
    for (const std::string& pattern : filter.include)
        pickLowest(matchInstances(scene, {&pattern, 1}));

    removePicks(picked, matchInstances(scene, filter.exclude));
    return picked;
}

/// The name of the highest node that is undrawn for the same reason, or failing that the mesh's.
const std::string& undrawnName(const Scene& scene, std::span<const Undrawn> reasons, const Instance& instance) {
    const std::string* name = &scene.meshes[instance.mesh].name;
    for (uint32_t node = instance.node; node != Node::kNoParent && reasons[node] == reasons[instance.node];
         node = scene.nodes[node].parent)
        if (!scene.nodes[node].name.empty())
            name = &scene.nodes[node].name;
    return *name;
}

std::vector<std::string> namesOf(std::span<const Scene* const> scenes) {
    std::vector<std::string> names;
    const auto add = [&](const auto& parts) {
        for (const auto& part : parts)
            if (!part.name.empty())
                names.push_back(part.name);
    };
    for (const Scene* scene : scenes) {
        add(scene->nodes);
        add(scene->meshes);
        add(scene->materials);
    }
    return names;
}

} // namespace

std::vector<bool> pickInstances(const Scene& scene, const NameFilter& filter) {
    return pickByRank(scene, filter, pickRanksOf(scene));
}

std::vector<bool> pickForLayer(const Ground& ground, const LayerRecipe& layer) {
    const Scene& scene = *ground.scene;
    PickRanks ranks = pickRanksOf(scene);
    const std::vector<bool> isGround = pickByRank(scene, ground.names, ranks);
    const std::vector<bool> allowed = matchFilter(scene, ground.names);
    for (size_t index = 0; index < ranks.size(); ++index) {
        if (isGround[index])
            ranks[index] = Undrawn::No;
        else if (!allowed[index] || layer.names.include.empty())
            ranks[index].reset();
    }
    return pickByRank(scene, layer.names, ranks);
}

std::vector<bool> pickBlockers(const Scene& ground, std::span<const Blocker> blockers) {
    std::vector<bool> blocks(ground.instances.size());
    for (const Blocker& blocker : blockers)
        if (!blocker.scene)
            addPicks(blocks, pickInstances(ground, blocker.names));
    return blocks;
}

std::vector<bool> pickGrowers(const Ground& ground, const Recipe& recipe) {
    std::vector<bool> grows = pickInstances(*ground.scene, ground.names);
    for (const LayerRecipe& layer : recipe.layers)
        if (!layer.names.include.empty())
            addPicks(grows, pickForLayer(ground, layer));
    removePicks(grows, pickBlockers(*ground.scene, recipe.blockers));
    return grows;
}

std::vector<LeftOut> leftOutOf(const Recipe& recipe) {
    std::vector<LeftOut> parts;
    std::set<std::tuple<std::filesystem::path, std::string_view, Undrawn>> listed;
    const auto list = [&](const std::filesystem::path& file, const Scene& scene, const std::vector<bool>& wanted,
                          const std::vector<bool>& used) {
        const std::vector<Undrawn> reasons = undrawnNodes(scene);
        for (size_t index = 0; index < wanted.size(); ++index) {
            if (!wanted[index] || used[index])
                continue;
            const Instance& instance = scene.instances[index];
            const std::string& name = undrawnName(scene, reasons, instance);
            if (listed.emplace(file, name, reasons[instance.node]).second)
                parts.push_back({file, name, reasons[instance.node]});
        }
    };
    for (const Ground& ground : recipe.ground) {
        if (!ground.scene)
            continue;
        std::vector<bool> wanted = matchFilter(*ground.scene, ground.names);
        for (const Blocker& blocker : recipe.blockers)
            if (!blocker.scene)
                addPicks(wanted, matchFilter(*ground.scene, blocker.names));
        std::vector<bool> used = pickGrowers(ground, recipe);
        addPicks(used, pickBlockers(*ground.scene, recipe.blockers));
        list(ground.file, *ground.scene, wanted, used);
    }
    for (const Blocker& blocker : recipe.blockers)
        if (blocker.scene)
            list(blocker.file, *blocker.scene, matchFilter(*blocker.scene, blocker.names),
                 pickInstances(*blocker.scene, blocker.names));
    return parts;
}

void requireNamesExist(const NameFilter& filter, std::span<const Scene* const> scenes,
                       const std::filesystem::path& file) {
    const auto require = [&](const std::string& pattern) {
        for (const Scene* scene : scenes)
            if (const auto found = matchInstances(*scene, {&pattern, 1}); std::count(found.begin(), found.end(), true))
                return;
        const std::string hint = didYouMean(pattern, namesOf(scenes));
        throw Error("name-not-found",
                    fmt::format("{}: no node, mesh or material is called \"{}\"", toUtf8(file), pattern),
                    hint + "List the names with grassbake names MESH. A pattern may use * and ?.");
    };
    std::ranges::for_each(filter.include, require);
    for (const std::string& pattern : filter.exclude)
        if (pattern.find_first_of("*?") == std::string::npos)
            require(pattern);
}

} // namespace grassbake
