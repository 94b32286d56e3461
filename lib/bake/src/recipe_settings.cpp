#include "recipe_settings.h"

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

std::string describe(const MapLookup& map) {
    return fmt::format(
        "map {}{}{}{}", map.rect ? "over " + describe(*map.rect) : fmt::format("by UV set {}", map.uvSet),
        map.channel ? ", " + describe(*map.channel) : "", describe(map.remap), map.repeat ? ", repeated" : "");
}

template <class Quantity>
std::string describe(const SoftRange<Quantity>& range) {
    const auto [min, max, soft] = range;
    return fmt::format("{} to {}, soft {}", min, max, soft);
}

std::string describe(const VertexColorFactor& factor) {
    const auto& [channel, remap, set] = factor;
    return describe(channel) + (set > 0 ? fmt::format(" of set {}", set) : "") + describe(remap);
}

std::string describe(const Noise& noise) {
    const auto [size, coverage, soft] = noise;
    return fmt::format("size {}, coverage {}, soft {}", size, coverage, soft);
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
    for (const LayerRecipe& layer : recipe.layers)
        if (layer.slope && layer.slope->min > layer.slopeLimit())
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
    forEachRule(layer, [&](Rule /*rule*/, std::string_view key, const auto& rule) {
        std::string& words = settings[std::string(key)];
        words += (words.empty() ? "" : "; ") + describe(rule);
    });
    if (!layer.names.include.empty())
        settings["include"] = fmt::to_string(fmt::join(layer.names.include, ", "));
    if (!layer.names.exclude.empty())
        settings["exclude"] = fmt::to_string(fmt::join(layer.names.exclude, ", "));
    if (layer.names.include.empty() && assumesAxes(recipe))
        settings[std::string(kAssumedAxesSetting)] = "image";
    if (layer.colorFromGround && !layer.colorMap)
        settings["color"] = "ground";
    if (recipe.densityScale != 1)
        settings["density_scale"] = fmt::to_string(recipe.densityScale);
    if (layer.taper > 0)
        settings["taper"] = fmt::to_string(layer.taper);
    if (layer.taper > 0 || layer.sizeMap)
        settings["min_size"] = fmt::to_string(layer.minSize);
    if (layer.tuftBlades > 1)
        settings["tuft_blades"] = fmt::to_string(layer.tuftBlades);
    return settings;
}

} // namespace grassbake
