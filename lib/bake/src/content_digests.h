#pragma once

#include "heightmap_layout.h"
#include "shape_rule.h"

#include "base/checksum.h"

namespace grassbake {

/// Digests of whole images and meshes. Those are large and often shared, so each is read once.
class ContentDigests {
public:
    [[nodiscard]] uint64_t of(const Image& image);
    [[nodiscard]] uint64_t of(const Mesh& mesh);

private:
    std::map<const void*, uint64_t> known_;
};

/// Of how a heightmap's samples become ground, and not of the samples.
[[nodiscard]] uint64_t digestOf(const HeightmapLayout& layout);
/// Of what a material does to the colour of grass, apart from its texture's pixels.
[[nodiscard]] uint64_t digestOf(const Material& material);
/// Of what a rule makes of its shape, and not of the shape.
[[nodiscard]] uint64_t digestOf(const ShapeRule& rule);

} // namespace grassbake
