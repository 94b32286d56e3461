#pragma once

// The meshes that a layer grows in place of blades, as a .grass file carries them.

#include <grassbake/glsl/plant.h>
#include <grassbake/look.h>
#include <grassbake/wrap.h>

#include <glm/gtc/type_precision.hpp>

#include <memory>
#include <string>

namespace grassbake {

constexpr uint32_t kMaxPlants = 256; ///< different ones, in a file
constexpr uint32_t kMaxLayerPlants = 16;
constexpr uint32_t kMaxPlantVertices = 1U << 16;  ///< in one LOD
constexpr uint32_t kMaxPlantTriangles = 1U << 17; ///< in one LOD
using glsl::kMaxPlantMaterials;
constexpr uint32_t kMaxPlantTextureSide = 1024;
/// No part of a plant is further from its origin than this many times its height.
constexpr float kMaxPlantSpread = 1000;

/// sRGB colour and linear alpha, in BC3 blocks. Each side is a power of two, from 4 to kMaxPlantTextureSide.
struct PlantTexture {
    using Block = std::array<uint8_t, 16>;

    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<Block> blocks; ///< row by row from the top, where v is 0

    /// Row by row from the top.
    [[nodiscard]] std::vector<glm::u8vec4> texels() const;
};

struct PlantMaterial {
    static constexpr uint32_t kNoTexture = UINT32_MAX;

    std::string name;
    glm::vec3 color{1};            ///< linear; multiplies the vertices' colours and the texture
    uint32_t texture = kNoTexture; ///< into Plant::textures
    std::array<Wrap, 2> wrap{Wrap::Repeat, Wrap::Repeat};
    float alphaCutoff = 0; ///< there is no surface where the texture's alpha is below this
};

/// glsl::unpackPlantVertex() reads it.
using PackedPlantVertex = glm::uvec4;

[[nodiscard]] inline uint32_t materialOf(PackedPlantVertex vertex) {
    return vertex.w >> 24;
}

/// `vertex` lies within `bounds`, and its colour within 0..1.
[[nodiscard]] PackedPlantVertex packPlantVertex(const glsl::PlantVertex& vertex, const glsl::PlantBounds& bounds);

/// One LOD of a plant. It is two-sided.
struct PlantMesh {
    std::vector<PackedPlantVertex> vertices;
    std::vector<glm::u16vec3> triangles; ///< in order of material; a triangle's corners all have the same one
    float error = 0; ///< how far the picture must be blurred to hide that this is not the first LOD, in plant metres
};

struct Plant {
    /// Of all that was modelled. Plants with the same digest are the same plant, though the LODs that were made for
    /// them may differ.
    uint64_t digest = 0;
    glsl::PlantBounds bounds{};
    std::vector<PlantTexture> textures;
    std::vector<PlantMaterial> materials;
    std::vector<PlantMesh> lods; ///< 1 to glsl::kPlantMeshLods, finest first
    std::array<glsl::Splat, glsl::kPlantSplats> splats{};
    float splatError = 0; ///< as PlantMesh::error

    /// No part of it is further than this from its origin, at rest or bent, as a share of its height.
    [[nodiscard]] float reach() const;
};

/// One of the plants of a layer.
struct LayerPlant {
    uint64_t digest = 0;
    /// It grows where glsl::plantPick() is at least X and below Y. Each plant's X is the Y of the one before.
    glm::uvec2 picks{0, glsl::kPlantPicks};
    std::shared_ptr<const Plant> plant;

    /// Of the layer's blades.
    [[nodiscard]] float share() const { return static_cast<float>(picks.y - picks.x) / glsl::kPlantPicks; }
    bool operator==(const LayerPlant& other) const { return digest == other.digest && picks == other.picks; }
};

/// Of the tallest of `plants`, which is the one that a look's height is about.
[[nodiscard]] float tallestHeight(std::span<const LayerPlant> plants);

/// `look` for one of its layer's `plants`: with that plant's own height, the width of its widest splat, and no arch.
/// A blade that is grown with it tells where the plant stands, how it leans, and how tall it is.
[[nodiscard]] Look lookOfPlant(Look look, std::span<const LayerPlant> plants, size_t index);

} // namespace grassbake
