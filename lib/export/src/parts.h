#pragma once

// Our blade, a plant or a mesh file, as the triangles that an export writes.

#include "space.h"

#include "export/part.h"

#include <map>

namespace grassbake::exporting {

/// As USD spells it.
[[nodiscard]] inline std::string_view wrapName(Wrap wrap) {
    return wrap == Wrap::Clamp ? "clamp" : wrap == Wrap::Mirror ? "mirror" : "repeat";
}

/// Our blade: a metre tall and a metre wide, along +Y, arching toward +Z by the look's mean.
[[nodiscard]] Part bladePart(const Look& look, const Space& space);

/// The colour that bladePart() has at its tip: the look's, kept above zero so that a tint can multiply it.
[[nodiscard]] inline glm::vec3 bladePartTipColor(const Look& look) {
    return glm::max(look.tipColor, 0.01F);
}

/// A part for each material of `instances`, with their transforms applied.
[[nodiscard]] std::vector<Part> meshParts(const Scene& scene, std::span<const Instance> instances, const Space& space);

/// Plants' textures as PNG files in memory. Plants with the same texture get the same TextureSource.
class PngTextures {
public:
    [[nodiscard]] const TextureSource& of(const PlantTexture& texture);

private:
    std::map<uint64_t, TextureSource> byDigest_;
};

/// A part for each material of a plant's finest LOD.
[[nodiscard]] std::vector<Part> plantParts(const Plant& plant, PngTextures& textures, const Space& space);

} // namespace grassbake::exporting
