#include "recipe_settings.h"

#include "root_colors.h"
#include "shape_rule.h"

#include "bake/avoidance.h"
#include "bake/rules.h"

#include <grassbake/error.h>

#include <fmt/format.h>

namespace grassbake {
namespace {

// These words tell shards apart and tiles stale, so each must change with every setting. Unpack a rule's settings with
// auto [a, b], so that a new member is a compile error here.

std::string describe(const Rect& rect) {
    return fmt::format("({}, {}) to ({}, {})", rect.min.x, rect.min.y, rect.max.x, rect.max.y);
}

std::string describe(const Remap& remap) {
    const bool stretched = remap.low != 0 || remap.high != 1;
    return (stretched ? fmt::format(", remapped from {} to {}", remap.low, remap.high) : "") +
           (remap.invert ? ", inverted" : "");
}

std::string describe(Channel channel) {
    return fmt::format("channel {}", "rgba"[static_cast<int>(channel)]);
}

std::string describeEffect(bool invert, double strength) {
    return (invert ? ", inverted" : "") + (strength != 1 ? fmt::format(", strength {}", strength) : "");
}

std::string describe(const MapLookup& map) {
    return fmt::format("map {}{}{}{}{}{}{}",
                       map.rect ? "over " + describe(*map.rect) : fmt::format("by UV set {}", map.uvSet),
                       map.rotate != 0 ? fmt::format(", rotated {}", map.rotate) : "",
                       map.channel ? ", " + describe(*map.channel) : "",
                       map.classes.empty() ? "" : fmt::format(", classes {}", fmt::join(map.classes, " ")),
                       describe(map.remap), map.repeat ? ", repeated" : "", describeEffect(false, map.strength));
}

template <class Quantity>
std::string describe(const SoftRange<Quantity>& range) {
    const auto [min, max, soft, invert, strength] = range;
    return fmt::format("{} to {}, soft {}", min, max, soft) + describeEffect(invert, strength);
}

std::string describe(const VertexColorFactor& factor) {
    const auto& [channel, remap, set, strength] = factor;
    return describe(channel) + (set > 0 ? fmt::format(" of set {}", set) : "") + describe(remap) +
           describeEffect(false, strength);
}

std::string describe(const Noise& noise) {
    const auto& [size, coverage, soft, name, invert, strength] = noise;
    return fmt::format("{}size {}, coverage {}, soft {}", name.empty() ? "" : name + ", ", size, coverage, soft) +
           describeEffect(invert, strength);
}

// Shapes and paint are left out, as a map's pixels are: they differ from place to place.

std::string describe(const Near& near) {
    const auto& [shape, clearance, depth, margin, min, max, soft, invert, strength] = near;
    return fmt::format("{} to {}, soft {}, margin {}", min, near.furthest(), soft, margin) +
           (std::isinf(std::min(clearance, depth)) ? "" : fmt::format(", clearance {}, depth {}", clearance, depth)) +
           describeEffect(invert, strength);
}

std::string describe(const Blocker& blocker) {
    const auto& [shape, clearance, depth, margin, soft, strength] = blocker;
    return fmt::format("margin {}, soft {}, clearance {}, depth {}", margin, soft, clearance, depth) +
           describeEffect(false, strength);
}

std::string describe(const Paint& paint) {
    const auto& [folder, bare, pageSize, pages] = paint;
    return fmt::format("pages of {}{}", pageSize, bare ? ", bare" : "");
}

std::string describe(const Avoid& avoid) {
    const auto& [layer, radius, soft, invert, strength] = avoid;
    return layer + (avoid.isOfRoots() ? fmt::format(", radius {}, soft {}", radius, soft) : "") +
           describeEffect(invert, strength);
}

std::string describe(const RowPattern& rows) {
    const auto [spacing, bearing, coverage, soft, offset, invert, strength] = rows;
    return fmt::format("spacing {}, bearing {}, coverage {}, soft {}, offset {}", spacing, bearing, coverage, soft,
                       offset) +
           describeEffect(invert, strength);
}

/// Whoever mirrors or turns a heightmap has thought about its axes.
bool hasAssumedAxes(const Ground& ground) {
    return ground.heightmap && !ground.heightmap->from && !ground.heightmap->flipX && ground.placement.scale.x > 0 &&
           ground.placement.rotate == glm::dvec3(0);
}

} // namespace

bool assumesAxes(const Recipe& recipe) {
    return recipe.portion ? recipe.portion->assumesAxes : std::ranges::any_of(recipe.ground, hasAssumedAxes);
}

void checkSettings(const Recipe& recipe) {
    static_cast<void>(avoidOrder(recipe));
    for (const LayerRecipe& layer : recipe.layers)
        if (layer.slope && !layer.slope->invert && layer.slope->min > layer.slopeLimit())
            throw Error(
                "bad-setting",
                fmt::format("layer \"{}\": its slope range starts at {}°, and its max_slope leaves out all above {}°",
                            layer.name, layer.slope->min, layer.slopeLimit()),
                "Remove \"max_slope\" or --max-slope, and the range decides alone.");
    if (recipe.region && !glm::all(glm::lessThanEqual(recipe.region->min, recipe.region->max)))
        throw Error("bad-setting", fmt::format("the region {} ends before it starts", describe(*recipe.region)),
                    "Give it as X0 Z0 X1 Z1, the lower corner first.");
}

std::map<std::string, std::string> describeSettings(const Recipe& recipe, const LayerRecipe& layer, const Grid& grid) {
    std::map<std::string, std::string> settings{
        {"density", fmt::to_string(layer.density)},
        {"seed", fmt::to_string(layer.seed)},
        {"max_slope", fmt::to_string(layer.slopeLimit())},
        {"tile_side", fmt::to_string(std::ldexp(grid.step, grid.periodBits))},
    };
    const auto addIfSet = [&](const char* name, const auto& setting) {
        if (setting)
            settings[name] = describe(*setting);
    };
    addIfSet("region", recipe.region);
    addIfSet("size", layer.sizeMap);
    addIfSet("color", layer.colorMap);
    addIfSet("comb", layer.combMap);
    forEachRule(layer, [&](Rule /*rule*/, std::string_view key, const auto& rule) {
        std::string& words = settings[std::string(key)];
        const std::string own = describe(rule);
        if constexpr (requires { rule.shape; })
            if ((words == own || words.ends_with("; " + own)) && shapeRuleOf(rule).isIdleFarAway())
                return; // so that a new file of a pattern changes no setting
        words += (words.empty() ? "" : "; ") + own;
    });
    if (!layer.names.include.empty())
        settings["include"] = fmt::to_string(fmt::join(layer.names.include, ", "));
    if (!layer.names.exclude.empty())
        settings["exclude"] = fmt::to_string(fmt::join(layer.names.exclude, ", "));
    if (layer.names.include.empty() && assumesAxes(recipe))
        settings[std::string(kAssumedAxesSetting)] = "image";
    if (layer.colorFromGround && !layer.colorMap)
        settings["color"] = "ground";
    if (const glm::vec3 tip = layer.look.tipColor; hasColors(layer))
        settings.try_emplace("color", fmt::format("tip {} {} {}", tip.r, tip.g, tip.b));
    if (recipe.densityScale != 1)
        settings["density_scale"] = fmt::to_string(recipe.densityScale);
    if (layer.taper > 0)
        settings["taper"] = fmt::to_string(layer.taper);
    if (layer.taper > 0 || layer.sizeMap || layer.paint)
        settings["min_size"] = fmt::to_string(layer.minSize);
    if (layer.tuftBlades > 1)
        settings["tuft_blades"] = fmt::to_string(layer.tuftBlades);
    return settings;
}

} // namespace grassbake
