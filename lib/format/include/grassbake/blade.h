#pragma once

#include <grassbake/format.h>

namespace grassbake {

/// A blade at rest, as the runtime draws it with no wind.
struct Blade : glsl::RestBlade {
    glm::dvec3 base; ///< where it leaves the ground, in world metres
};

/// Grows the blades of one chunk, one at a time. In a layer of plants, a blade is that of the tallest plant.
class BladeDecoder {
public:
    BladeDecoder(const LayerInfo& layer, const Chunk& chunk)
        : look_(layer.look), salt_(layer.salt), tuftBlades_(layer.tuftBlades), origin_(layer.origin(chunk)),
          step_(layer.latticeStep()) {}

    [[nodiscard]] glm::i64vec3 latticePoint(PackedRoot root) const {
        return origin_ + glm::i64vec3(glsl::rootPosition(root));
    }

    /// In world metres.
    [[nodiscard]] glm::dvec3 position(PackedRoot root) const { return glm::dvec3(latticePoint(root)) * step_; }

    /// `member` is below the layer's tuftBlades. `bearing` is bearingOf() the root's colour, if it has one.
    [[nodiscard]] glsl::RestBlade shape(PackedRoot root, uint32_t member,
                                        uint32_t bearing = glsl::kLooksBearing) const {
        return glsl::growBlade(look_, root, place(root), static_cast<float>(step_), salt_, member, tuftBlades_,
                               bearing);
    }

    [[nodiscard]] glsl::RestBlade uncombedShape(PackedRoot root, uint32_t member) const {
        return glsl::uncombedBlade(look_, root, place(root), static_cast<float>(step_), salt_, member, tuftBlades_);
    }

    /// The index of the one among the layer's `plants` that grows in place of a blade.
    [[nodiscard]] size_t plant(std::span<const LayerPlant> plants, PackedRoot root, uint32_t member) const {
        const uint32_t pick = glsl::plantPick(place(root), salt_, member);
        return static_cast<size_t>(
            std::ranges::find_if(plants, [&](const LayerPlant& each) { return pick < each.picks.y; }) - plants.begin());
    }

    [[nodiscard]] Blade operator()(PackedRoot root, uint32_t member = 0, uint32_t bearing = glsl::kLooksBearing) const {
        const glsl::RestBlade rest = shape(root, member, bearing);
        return {rest, position(root) + glm::dvec3(rest.offset)};
    }

private:
    [[nodiscard]] glm::uvec2 place(PackedRoot root) const {
        const glm::uvec3 point = glm::uvec3(origin_) + glsl::rootPosition(root);
        return {point.x, point.z};
    }

    Look look_;
    uint32_t salt_;
    uint32_t tuftBlades_;
    glm::i64vec3 origin_;
    double step_;
};

/// All that another renderer needs of a Blade.
struct ColoredBlade {
    glm::dvec3 base;
    glm::vec3 up;
    glm::vec3 facing;
    glm::vec3 color; ///< of the tip, linear
    float height;
    float width;
    float forward;
};

/// Bit-identical to BladeDecoder, and several times faster. `out` has room for the layer's tuftBlades for each root,
/// and a tuft's blades end up side by side. `colors` has one a root, or none if the layer has no colour.
///
/// In a layer of plants each blade tells where a plant stands. It has that plant's own height and diameter and no
/// arch, and its colour is a tint. `plants` is empty, or has room for each blade's index into LayerInfo::plants.
void decodeBlades(const LayerInfo& layer, const Chunk& chunk, std::span<const PackedRoot> roots,
                  std::span<const PackedColor> colors, std::span<ColoredBlade> out, std::span<uint8_t> plants = {});

} // namespace grassbake
