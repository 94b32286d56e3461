#include <grassbake/error.h>
#include <grassbake/format.h>

#include <fmt/format.h>

namespace grassbake {

bool sameLayerInfo(const LayerInfo& a, const LayerInfo& b) {
    const auto fields = [](const LayerInfo& info) {
        return std::tie(info.name, info.latticeExponent, info.chunkBits, info.salt, info.tuftBlades, info.hasColor,
                        info.pattern, info.settings);
    };
    return fields(a) == fields(b) && growAlike(a, b);
}

float LayerInfo::longest(const Look& ofLook) const {
    float most = plants.empty() ? glsl::longestBlade(ofLook) : 0;
    for (size_t index = 0; index < plants.size(); ++index)
        most = std::max(most, glsl::longestBlade(lookOfPlant(ofLook, plants, index)) * plants[index].plant->reach());
    return most;
}

uint64_t Layer::rootCount() const {
    uint64_t count = 0;
    for (const TreeNode& top : std::span(tree.nodes).first(tree.topCount))
        count += top.rootCount;
    return count;
}

WorldBox Layer::worldBounds() const {
    WorldBox box;
    for (const TreeNode& top : std::span(tree.nodes).first(tree.topCount))
        box.include(toWorld(top.bounds));
    return box;
}

uint64_t Directory::bladeCount() const {
    uint64_t count = 0;
    for (const Layer& layer : layers)
        count += layer.bladeCount();
    return count;
}

WorldBox Directory::worldBounds() const {
    WorldBox box;
    for (const Layer& layer : layers)
        box.include(layer.worldBounds());
    return box;
}

void Budget::check(uint64_t blades, uint64_t bytes) const {
    const auto require = [](uint64_t used, uint64_t limit, std::string_view unit) {
        if (used > limit)
            throw Error(std::string(kOverBudgetError),
                        fmt::format("the bake is over its budget of {} {}", fmt::group_digits(limit), unit),
                        "Lower the density or raise the budget; bake --dry-run tells what the whole bake needs.");
    };
    require(blades, maxBlades, "blades");
    require(bytes, maxBytes, "bytes");
}

bool columnPrecedes(glm::i64vec2 a, glm::i64vec2 b) {
    const auto differing = [](int64_t p, int64_t q) { return std::bit_width(static_cast<uint64_t>(p ^ q)); };
    return differing(a.x, b.x) > differing(a.y, b.y) ? a.x < b.x : a.y < b.y;
}

bool chunkPrecedes(glm::ivec3 a, glm::ivec3 b) {
    return a.x == b.x && a.z == b.z ? a.y < b.y : columnPrecedes({a.x, a.z}, {b.x, b.z});
}

} // namespace grassbake
