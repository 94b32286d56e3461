#pragma once

// Small pictures of a plant, drawn on the CPU. They tell what its splats should be, and how much each LOD shows.

#include <grassbake/plant.h>

namespace grassbake::plants {

/// A plant from several sides, unlit and without perspective.
struct Portrait {
    static constexpr size_t kSide = 256;
    /// The first views are level. One from straight above follows, and then one from half way up.
    static constexpr size_t kLevelViews = 4;
    static constexpr size_t kViews = kLevelViews + 2;

    struct Pixel {
        uint32_t place; ///< (view × kSide + row) × kSide + column
        glm::vec3 position;
        glm::vec3 color; ///< linear

        [[nodiscard]] size_t view() const { return place / (kSide * kSide); }
    };

    std::vector<Pixel> pixels; ///< those that the plant covers
    float pixelSize = 0;       ///< in the plant's metres
};

/// The area of a mesh's faces, over that of the square that a portrait shows. Drawing it takes time in proportion.
[[nodiscard]] double overdrawOf(const PlantMesh& mesh, const glsl::PlantBounds& bounds);
constexpr double kMaxOverdraw = 100;

/// Draws the forms of one plant, all at one scale. Several threads may use it at once.
class Studio {
public:
    /// Of `plant`, which outlives the studio, it uses the bounds, materials and textures.
    explicit Studio(const Plant& plant);

    [[nodiscard]] Portrait draw(const PlantMesh& mesh) const;
    [[nodiscard]] Portrait draw(std::span<const glsl::Splat> splats) const;

private:
    class Canvas;

    /// Its linear colour, and 0 or 1 for whether it is there.
    [[nodiscard]] glm::vec4 surfaceAt(const PlantMaterial& material, glm::vec2 uv) const;

    const Plant& plant_;
    std::vector<std::vector<glm::u8vec4>> texels_; ///< for each texture
    glm::vec3 centre_;
    float pixelSize_;
};

/// Whether they have about as many pixels, and as much of each colour. A field of the plant then looks the same.
[[nodiscard]] bool haveSameTotals(const Portrait& original, const Portrait& copy);

/// The side of the squares, in the plant's metres, over which two portraits must be averaged before they look alike.
[[nodiscard]] float differenceOf(const Portrait& original, const Portrait& copy);

} // namespace grassbake::plants
