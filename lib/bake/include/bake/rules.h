#pragma once

// The placement rules: a layer's settings that multiply its density by a factor from 0 to 1.
// docs/architecture.md says how to add one.

#include "bake/recipe.h"
#include "base/member_count.h"

#include <tuple>

namespace grassbake {

template <class Member>
struct RuleRow {
    std::string_view key;        ///< in a recipe, and among a baked file's settings
    std::string_view name;       ///< in a bake's summary
    Member LayerRecipe::*member; ///< an optional, or a vector of several that multiply
    std::string_view help;
};

template <class Member>
RuleRow(const char*, const char*, Member LayerRecipe::*, const char*) -> RuleRow<Member>;

/// In the order in which they apply.
inline constexpr std::tuple kRules{
    RuleRow{"slope", "slope", &LayerRecipe::slope, "The slopes on which the layer grows, by the smooth normal."},
    RuleRow{"visibility", "map", &LayerRecipe::visibility,
            "A map of where the layer grows: fully on white, not on black. Several multiply."},
    RuleRow{"vertex_color", "vertex_color", &LayerRecipe::vertexColor,
            "Multiplies the density by a channel of the ground's vertex colours."},
    RuleRow{"altitude", "altitude", &LayerRecipe::altitude, "The heights at which the layer grows."},
    RuleRow{"noise", "noise", &LayerRecipe::noise, "Grows the layer in patches."},
    RuleRow{"near", "near", &LayerRecipe::near, "Grows the layer on a shape, or at some distance from it."},
    RuleRow{"avoid", "avoid", &LayerRecipe::avoid, "Other layers that this one gives way to."},
    RuleRow{"paint", "paint", &LayerRecipe::paint,
            "What was painted in the viewer, which adds to and takes from the rules before it."},
    RuleRow{"rows", "rows", &LayerRecipe::rows, "Grows the layer in straight rows."},
    RuleRow{"blockers", "blocker", &LayerRecipe::blockers, "Shapes that keep this layer away, as well as the level's."},
};

/// The members of LayerRecipe that are not rules. Each has a key in lib/recipe/src/keys.cpp, and one that moves
/// blades is in describeSettings() and Tessellation::ignoredSettings() too.
constexpr size_t kOtherLayerSettings = 18;
static_assert(memberCount<LayerRecipe>() == std::tuple_size_v<decltype(kRules)> + kOtherLayerSettings,
              "A new member of LayerRecipe needs a row in kRules, or else a key and a count in kOtherLayerSettings");

/// The reasons for which ground goes without a blade: kRules, and then overlapping ground.
inline constexpr auto kRuleNames = std::apply(
    [](const auto&... rows) {
        return std::array{rows.name..., std::string_view("overlap")};
    },
    kRules);

/// An index into kRuleNames.
using Rule = size_t;

/// An unknown name fails to compile.
consteval Rule ruleNamed(std::string_view name) {
    Rule rule = 0;
    while (kRuleNames.at(rule) != name)
        ++rule;
    return rule;
}

/// Calls visit(rule, key, the layer's member) for each row of kRules.
template <class Layer, class Visit>
void forEachRuleRow(Layer& layer, const Visit& visit) {
    Rule rule = 0;
    std::apply([&](const auto&... rows) { (visit(rule++, rows.key, layer.*rows.member), ...); }, kRules);
}

/// Calls visit(rule, key, settings) for each rule that a layer has, and for each item of one that is a list.
template <class Layer, class Visit>
void forEachRule(Layer& layer, const Visit& visit) {
    forEachRuleRow(layer, [&](Rule rule, std::string_view key, auto& member) {
        if constexpr (requires { member.has_value(); }) {
            if (member)
                visit(rule, key, *member);
        } else {
            for (auto& item : member)
                visit(rule, key, item);
        }
    });
}

/// Calls visit(map, isColor) for each of a layer's maps. A rule's map is its settings, or their member `map`. Colour
/// and comb maps count as colour: they are loaded with all of their channels.
template <class Layer, class Visit>
void forEachMap(Layer& layer, const Visit& visit) {
    forEachRule(layer, [&]<class Settings>(Rule /*rule*/, std::string_view /*key*/, Settings& settings) {
        if constexpr (std::is_convertible_v<Settings&, const MapLookup&>)
            visit(settings, false);
        else if constexpr (requires { settings.map; })
            visit(settings.map, false);
    });
    if (layer.sizeMap)
        visit(*layer.sizeMap, false);
    if (layer.colorMap)
        visit(*layer.colorMap, true);
    if (layer.combMap)
        visit(*layer.combMap, true);
}

/// Calls visit(rule, layer) for each Blocker and Near, always in the same order: the level's blockers, with a null
/// layer, and then those of each layer.
template <class SomeRecipe, class Visit>
void forEachShapeRule(SomeRecipe& recipe, const Visit& visit) {
    for (auto& blocker : recipe.blockers)
        visit(blocker, static_cast<decltype(recipe.layers.data())>(nullptr));
    for (auto& layer : recipe.layers) {
        for (auto& near : layer.near)
            visit(near, &layer);
        for (auto& blocker : layer.blockers)
            visit(blocker, &layer);
    }
}

/// How far from a root the baker reads a layer's maps, beyond the texels that it blends. Tufts look for dark texels.
struct MapReach {
    double metres = 0;
    double texels = 0; ///< on top of the metres
};

[[nodiscard]] MapReach mapReachOf(const LayerRecipe& layer);

} // namespace grassbake
