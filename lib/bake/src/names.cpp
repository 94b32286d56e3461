#include "bake/names.h"

#include "name_index.h"

#include "bake/rules.h"

#include <grassbake/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace grassbake {
namespace {

void addPicks(std::vector<bool>& picked, const std::vector<bool>& more) {
    std::transform(picked.begin(), picked.end(), more.begin(), picked.begin(), std::logical_or());
}

void removePicks(std::vector<bool>& picked, const std::vector<bool>& unwanted) {
    for (size_t index = 0; index < picked.size(); ++index)
        picked[index] = picked[index] && !unwanted[index];
}

/// With no regard to what is drawn.
std::vector<bool> matchFilter(const Scene& scene, const NameFilter& filter) {
    NameIndex names(scene);
    std::vector<bool> matched =
        filter.include.empty() ? std::vector(scene.instances.size(), true) : names.match(filter.include);
    removePicks(matched, names.match(filter.exclude));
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
    const auto pickLowest = [&](std::span<const size_t> matched) {
        std::array lowest{Undrawn::Hole, Undrawn::Hole}; // of surfaces, and of lines, which displace no surface
        const auto lowestFor = [&](size_t index) -> Undrawn& {
            return lowest[scene.meshes[scene.instances[index].mesh].isLines ? 1 : 0];
        };
        for (const size_t index : matched)
            lowestFor(index) = std::min(lowestFor(index), ranks[index].value_or(Undrawn::Hole));
        lowest[1] = std::min(lowest[0], lowest[1]);
        for (const size_t index : matched)
            picked[index] = picked[index] || ranks[index] == lowestFor(index);
    };
    std::vector<size_t> all(filter.include.empty() ? ranks.size() : 0);
    std::iota(all.begin(), all.end(), 0);
    pickLowest(all);
    NameIndex names(scene);
    for (const std::string& pattern : filter.include)
        pickLowest(names.find(pattern));

    removePicks(picked, names.match(filter.exclude));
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

/// The LODs of one thing.
struct LodFamily {
    std::map<uint32_t, std::vector<Instance>> lods; ///< by number, with the picked ones as 0
    uint32_t pickedNumber = 0;
    bool isWhole = true; ///< all of it is picked, so its lower LODs come too, whatever they are called
};

std::map<uint32_t, LodFamily> pickLodFamilies(const Scene& scene, const NameFilter& filter) {
    const PickRanks ranks = pickRanksOf(scene);
    const std::vector<bool> picked = pickByRank(scene, filter, ranks);
    const std::vector<bool> matched = matchFilter(scene, filter);
    const std::vector<bool> allowed = matchFilter(scene, {.exclude = filter.exclude});
    const std::vector<NodeLod> lodOfNode = lodsOfNodes(scene);

    std::map<uint32_t, LodFamily> families;
    for (size_t index = 0; index < picked.size(); ++index) {
        if (const NodeLod lod = lodOfNode[scene.instances[index].node]; picked[index]) {
            LodFamily& family = families[lod.family];
            family.lods[0].push_back(scene.instances[index]);
            family.pickedNumber = std::max(family.pickedNumber, lod.number);
        }
    }
    const auto forEachUnpicked = [&](const auto& visit) {
        for (size_t index = 0; index < picked.size(); ++index) {
            const NodeLod lod = lodOfNode[scene.instances[index].node];
            if (!picked[index] && allowed[index] && ranks[index] < Undrawn::Collision && families.contains(lod.family))
                visit(index, families[lod.family], lod.number);
        }
    };
    forEachUnpicked([&](size_t index, LodFamily& family, uint32_t number) {
        family.isWhole = family.isWhole && (number != family.pickedNumber || matched[index]);
    });
    forEachUnpicked([&](size_t index, LodFamily& family, uint32_t number) {
        if (number > family.pickedNumber && (family.isWhole || matched[index]))
            family.lods[number].push_back(scene.instances[index]);
    });
    return families;
}

} // namespace

std::vector<bool> pickInstances(const Scene& scene, const NameFilter& filter) {
    return pickByRank(scene, filter, pickRanksOf(scene));
}

LodInstances pickLods(const Scene& scene, const NameFilter& filter) {
    return joinParts(pickLodsByPart(scene, filter));
}

std::vector<LodInstances> pickLodsByPart(const Scene& scene, const NameFilter& filter) {
    const std::map<uint32_t, LodFamily> families = pickLodFamilies(scene, filter);
    std::set<uint32_t> all;
    for (const auto& family : families)
        for (const auto& lod : family.second.lods)
            all.insert(lod.first);
    std::vector numbers(all.begin(), all.end());
    static_assert(glsl::kPlantMeshLods == 3);
    if (numbers.size() > 3)
        numbers = {numbers.front(), numbers[numbers.size() / 2], numbers.back()};

    std::vector<LodInstances> parts;
    for (const auto& family : families) {
        LodInstances& part = parts.emplace_back();
        for (const uint32_t number : numbers)
            part.push_back(std::prev(family.second.lods.upper_bound(number))->second);
    }
    return parts;
}

LodInstances joinParts(std::span<const LodInstances> parts) {
    LodInstances lods(parts.empty() ? 1 : parts.front().size());
    for (const LodInstances& part : parts)
        for (size_t lod = 0; lod < lods.size(); ++lod)
            std::ranges::copy(part[lod], std::back_inserter(lods[lod]));
    return lods;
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
        if (blocker.shape.picksGround())
            addPicks(blocks, pickInstances(ground, blocker.shape.names));
    return blocks;
}

std::vector<bool> pickShapes(const Scene& ground, const Recipe& recipe) {
    std::vector<bool> picks(ground.instances.size());
    forEachShapeRule(recipe, [&](const auto& rule, const LayerRecipe* /*layer*/) {
        if (rule.shape.picksGround())
            addPicks(picks, pickInstances(ground, rule.shape.names));
    });
    return picks;
}

std::vector<bool> onlySurfaces(const Scene& scene, std::vector<bool> picks) {
    for (size_t index = 0; index < picks.size(); ++index)
        picks[index] = picks[index] && !scene.meshes[scene.instances[index].mesh].isLines;
    return picks;
}

std::vector<bool> pickGrowers(const Ground& ground, const Recipe& recipe) {
    std::vector<bool> grows = pickInstances(*ground.scene, ground.names);
    for (const LayerRecipe& layer : recipe.layers)
        if (!layer.names.include.empty())
            addPicks(grows, pickForLayer(ground, layer));
    removePicks(grows, pickBlockers(*ground.scene, recipe.blockers));
    return onlySurfaces(*ground.scene, std::move(grows));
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
        forEachShapeRule(recipe, [&](const auto& rule, const LayerRecipe* /*layer*/) {
            if (rule.shape.picksGround())
                addPicks(wanted, matchFilter(*ground.scene, rule.shape.names));
        });
        std::vector<bool> used = pickGrowers(ground, recipe);
        addPicks(used, pickShapes(*ground.scene, recipe));
        list(ground.file, *ground.scene, onlySurfaces(*ground.scene, wanted), used);
    }
    forEachShapeRule(recipe, [&](const auto& rule, const LayerRecipe* /*layer*/) {
        if (const ShapeSource& shape = rule.shape; shape.scene)
            list(shape.file, *shape.scene, matchFilter(*shape.scene, shape.names),
                 pickInstances(*shape.scene, shape.names));
    });
    return parts;
}

std::vector<std::string> requiredNames(const NameFilter& filter) {
    std::vector<std::string> required = filter.include;
    std::ranges::copy_if(filter.exclude, std::back_inserter(required),
                         [](const std::string& pattern) { return pattern.find_first_of("*?") == std::string::npos; });
    return required;
}

std::vector<bool> namesFoundIn(const Scene& scene, std::span<const std::string> patterns) {
    NameIndex names(scene);
    std::vector<bool> found(patterns.size());
    for (size_t index = 0; index < patterns.size(); ++index)
        found[index] = !names.find(patterns[index]).empty();
    return found;
}

void requireNamesExist(const NameFilter& filter, std::span<const Scene* const> scenes,
                       const std::filesystem::path& file) {
    const std::vector<std::string> required = requiredNames(filter);
    std::vector<bool> found(required.size());
    for (const Scene* scene : scenes)
        addPicks(found, namesFoundIn(*scene, required));
    for (size_t index = 0; index < required.size(); ++index)
        if (!found[index])
            throw Error("name-not-found",
                        fmt::format("{}: no node, mesh or material is called \"{}\"", toUtf8(file), required[index]),
                        didYouMean(required[index], namesOf(scenes)) +
                            "List the names with grassbake names MESH. A pattern may use * and ?.");
}

} // namespace grassbake
