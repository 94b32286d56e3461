// What engines and artists mean by the names of nodes.

#include "bake/names.h"

#include <algorithm>
#include <charconv>

namespace grassbake {
namespace {

/// In lower case, without digits and signs: "Hill_NoCollision2" has hill, no and collision.
std::vector<std::string> wordsOf(std::string_view name) {
    const auto isSmall = [&](size_t at) { return at < name.size() && name[at] >= 'a' && name[at] <= 'z'; };
    std::vector<std::string> words;
    bool inWord = false;
    for (size_t at = 0; at < name.size(); ++at) {
        const bool capital = name[at] != lowerCase(name[at]);
        const bool letter = capital || isSmall(at);
        if (letter && (!inWord || (capital && (isSmall(at - 1) || isSmall(at + 1)))))
            words.emplace_back();
        if (letter)
            words.back() += lowerCase(name[at]);
        inWord = letter;
    }
    return words;
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> list) {
    return std::ranges::find(list, word) != list.end();
}

Undrawn undrawnByName(std::string_view name) {
    name.remove_prefix(name.rfind(':') + 1); // Maya's namespace
    if (isOneOf(lowerCase(name.substr(0, name.find('_') + 1)), {"ucx_", "ubx_", "usp_", "ucp_", "mcdcx_"}))
        return Undrawn::Collision; // Unreal's
    const std::vector<std::string> words = wordsOf(name);
    for (size_t at = 0; at < words.size(); ++at) {
        if (at > 0 && isOneOf(words[at], {"colonly", "convcolonly"})) // Godot's, as are the next
            return Undrawn::Collision;
        if (at > 0 && isOneOf(words[at], {"noimp", "occonly", "navmesh"}))
            return Undrawn::Hidden;
        if (!isOneOf(words[at], {"collision", "collisions", "collider", "colliders"}))
            continue;
        const bool isSetting =
            (at > 0 && isOneOf(words[at - 1], {"no", "non", "not", "has", "with", "without"})) ||
            (at + 1 < words.size() && isOneOf(words[at + 1], {"on", "off", "none", "free", "enabled", "disabled"}));
        if (!isSetting)
            return Undrawn::Collision;
    }
    return Undrawn::No;
}

struct Lod {
    std::string stem; ///< what the LODs of one thing have in common
    uint32_t number = 0;
};

/// "Hill_LOD2.001" is LOD 2 of "hill", and plain "Hill" is LOD 0.
Lod lodOf(std::string_view name) {
    Lod lod{lowerCase(name)};
    std::string& stem = lod.stem;
    const auto isSeparator = [](char letter) { return std::string_view("_-. ").find(letter) != std::string::npos; };
    for (size_t at = stem.find("lod"); at != std::string::npos; at = stem.find("lod", at + 1)) {
        const bool separated = at > 0 && isSeparator(stem[at - 1]);
        const char* digits = &stem[at + 3] + (stem[at + 3] == '_' ? 1 : 0);
        if (at > 0 && !separated && name[at] != 'L')
            continue;
        const auto [end, error] = std::from_chars(digits, stem.c_str() + stem.size(), lod.number);
        if (error != std::errc())
            continue;
        at -= separated ? 1 : 0;
        stem.erase(at, static_cast<size_t>(end - &stem[at]));
        if (const size_t dot = stem.find_last_not_of("0123456789"); dot != std::string::npos && stem[dot] == '.')
            stem.resize(dot); // Blender numbers its copies
        break;
    }
    return lod;
}

/// What the rules need to know of a node.
struct NodeFacts {
    std::string_view name; ///< its own, or else its mesh's
    bool hasMesh = false;
    bool leadsToMesh = false;
};

std::vector<NodeFacts> factsOf(const Scene& scene) {
    std::vector<NodeFacts> facts(scene.nodes.size());
    for (const Instance& instance : scene.instances)
        facts[instance.node] = {scene.meshes[instance.mesh].name, true, true};
    for (size_t index = facts.size(); index-- > 0;) {
        const Node& node = scene.nodes[index];
        if (!node.name.empty())
            facts[index].name = node.name;
        if (node.parent != Node::kNoParent)
            facts[node.parent].leadsToMesh |= facts[index].leadsToMesh;
    }
    return facts;
}

/// Whether each node has a sibling or a parent that is a finer LOD of it, and no more hidden than it is.
std::vector<bool> findLowerLods(const Scene& scene, std::span<const NodeFacts> facts) {
    std::vector<bool> lower(facts.size());
    if (std::ranges::all_of(facts, [](const NodeFacts& node) { return lodOf(node.name).number == 0; }))
        return lower;

    std::map<std::tuple<uint32_t, Undrawn, std::string>, uint32_t> finest; // by parent and stem
    for (uint32_t index = 0; index < facts.size(); ++index) {
        if (!facts[index].leadsToMesh || facts[index].name.empty())
            continue;
        const Lod lod = lodOf(facts[index].name);
        const auto offerBelow = [&](uint32_t parent) {
            uint32_t& number =
                finest.try_emplace({parent, scene.nodes[index].undrawn, lod.stem}, lod.number).first->second;
            number = std::min(number, lod.number);
        };
        offerBelow(scene.nodes[index].parent);
        if (facts[index].hasMesh)
            offerBelow(index);
    }
    for (size_t index = 0; index < facts.size(); ++index) {
        const Lod lod = lodOf(facts[index].name);
        const auto found = finest.find({scene.nodes[index].parent, scene.nodes[index].undrawn, lod.stem});
        lower[index] = found != finest.end() && found->second < lod.number;
    }
    return lower;
}

/// Siblings with one stem are a family if their numbers differ. So are a mesh and its children.
std::vector<NodeLod> lodsByName(const Scene& scene, std::span<const NodeFacts> facts) {
    std::vector<NodeLod> lods(facts.size());
    std::map<std::pair<uint32_t, std::string>, uint32_t> families; // by parent and stem
    std::vector<bool> hasLevels(facts.size());
    for (uint32_t index = 0; index < facts.size(); ++index) {
        if (!facts[index].leadsToMesh || facts[index].name.empty())
            continue;
        const Lod lod = lodOf(facts[index].name);
        const uint32_t family = families.try_emplace({scene.nodes[index].parent, lod.stem}, index).first->second;
        if (facts[index].hasMesh)
            families.try_emplace({index, lod.stem}, family);
        lods[index] = {family, lod.number};
        hasLevels[family] = hasLevels[family] || lod.number != lods[family].number;
    }
    std::ranges::replace_if(
        lods, [&](const NodeLod& lod) { return lod.family != Node::kNoParent && !hasLevels[lod.family]; }, NodeLod());
    return lods;
}

} // namespace

std::vector<Undrawn> undrawnNodes(const Scene& scene) {
    const std::vector<NodeFacts> facts = factsOf(scene);
    const std::vector<bool> lower = findLowerLods(scene, facts);
    std::vector<Undrawn> reasons(facts.size());
    std::vector<Undrawn> passedOn(facts.size());
    for (size_t index = 0; index < facts.size(); ++index) {
        const Node& node = scene.nodes[index];
        const Undrawn inherited = std::max(node.parent == Node::kNoParent ? Undrawn::No : passedOn[node.parent],
                                           lower[index] ? Undrawn::LowerDetail : Undrawn::No);
        const Undrawn named = undrawnByName(facts[index].name);
        reasons[index] = std::max({node.undrawn, inherited, named});
        // A collision shape may carry the mesh that is drawn in its place.
        passedOn[index] = named == Undrawn::Collision && facts[index].hasMesh ? inherited : std::max(inherited, named);
    }
    return reasons;
}

std::vector<NodeLod> lodsOfNodes(const Scene& scene) {
    std::vector<NodeLod> lods = lodsByName(scene, factsOf(scene));
    // The lower LODs of a list follow the finest one, as its siblings.
    std::map<uint32_t, uint32_t> finestBelow;
    for (uint32_t index = 0; index < lods.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.lod <= (node.parent == Node::kNoParent ? 0 : scene.nodes[node.parent].lod)) {
            finestBelow[node.parent] = index;
        } else if (const auto finest = finestBelow.find(node.parent); finest != finestBelow.end()) {
            lods[finest->second] = {finest->second, 0};
            lods[index] = {finest->second, node.lod};
        }
    }
    for (size_t index = 0; index < lods.size(); ++index) {
        const uint32_t parent = scene.nodes[index].parent;
        const NodeLod above = parent == Node::kNoParent ? NodeLod() : lods[parent];
        if (lods[index].family == Node::kNoParent || (above.number > 0 && above.family != lods[index].family))
            lods[index] = above;
    }
    return lods;
}

std::string_view reasonText(Undrawn reason) {
    switch (reason) {
    case Undrawn::No: return "drawn";
    case Undrawn::Hidden: return "hidden";
    case Undrawn::LowerDetail: return "lower level of detail";
    case Undrawn::Collision: return "collision copy";
    case Undrawn::Hole: return "hole";
    }
    return {};
}

} // namespace grassbake
