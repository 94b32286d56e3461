#pragma once

#include <grassbake/format.h>

namespace grassbake {

/// A blade at rest, as the runtime draws it with no wind.
struct Blade : glsl::RestBlade {
    glm::dvec3 base; ///< where it leaves the ground, in world metres
};

/// Grows the blades of one chunk.
class BladeDecoder {
public:
    BladeDecoder(const LayerInfo& layer, const Chunk& chunk)
        : layer_(layer), origin_(layer.origin(chunk)), step_(layer.latticeStep()) {}

    [[nodiscard]] glm::i64vec3 latticePoint(PackedRoot root) const {
        return origin_ + glm::i64vec3(glsl::rootPosition(root));
    }

    /// `member` is below the layer's tuftBlades.
    [[nodiscard]] Blade operator()(PackedRoot root, uint32_t member = 0) const {
        const glm::i64vec3 point = latticePoint(root);
        const glsl::RestBlade rest = glsl::growBlade(layer_.look, root, glm::uvec2(point.x, point.z),
                                                     static_cast<float>(step_), layer_.salt, member, layer_.tuftBlades);
        return {rest, glm::dvec3(point) * step_ + glm::dvec3(rest.offset)};
    }

private:
    const LayerInfo& layer_;
    glm::i64vec3 origin_;
    double step_;
};

} // namespace grassbake
