#pragma once

#include "geometry.h"

namespace grassbake {

/// A heightmap's triangle is known as (its cell's row << 15 | column) << 1 | half.
constexpr uint32_t kRowShift = 15;
static_assert(kMaxHeightmapSide - 1 <= 1U << kRowShift);

[[nodiscard]] inline uint32_t firstTriangleOf(glm::i64vec2 cell) {
    return static_cast<uint32_t>((cell.y << kRowShift | cell.x) << 1);
}

/// Where a heightmap's samples lie, from its settings, its file's georeferencing and its engine's convention.
/// Its own space is (column, metres, row).
struct HeightmapLayout {
    /// Throws if neither the settings nor the file say how large the ground is.
    explicit HeightmapLayout(const Ground& ground);

    /// Eight bits are widened to 16 wherever a sample is used, so that either depth gives the same blades.
    template <class Sample>
    [[nodiscard]] static float widened(Sample sample) {
        return static_cast<float>(sizeof(Sample) == 1 ? sample * 257 : sample);
    }
    [[nodiscard]] float sampleAt(glm::uvec2 at) const;
    [[nodiscard]] double metres(float sample) const { return offset + scale * (sample * sharePerUnit); }
    [[nodiscard]] glm::vec2 uvAt(glm::uvec2 at) const {
        return glm::vec2(glm::mix(at, last - at, flipsUv)) / glm::vec2(last);
    }
    /// The cells whose ground may lie in a box of the world.
    [[nodiscard]] Window cellsUnder(const WorldBox& box) const;

    Image heights;
    glm::uvec2 last{0}; ///< the last column and row
    glm::dmat4 toWorld{1};
    glm::dmat4x3 toLocal{1};
    double sharePerUnit = 1; ///< of white
    double scale = 1;
    double offset = 0;
    Diagonal diagonal = Diagonal::Falling;
    glm::bvec2 flipsUv{false};
    /// One step past the rim, where a neighbour has ground: [axis][0 before the first, 1 after the last][along].
    std::array<std::array<std::vector<std::optional<float>>, 2>, 2> beyond;
};

/// Columns and rows of the terrain that a loaded heightmap describes.
[[nodiscard]] glm::uvec2 samplesAcross(const Heightmap& heightmap);

/// To the world, from metres past the lowest corner of a heightmap of that size.
[[nodiscard]] glm::dmat4 placeTile(const Ground& ground, glm::dvec2 size);

/// Fills in `beyond` wherever two heightmaps meet, so that normals do not show the seam.
void joinRims(std::span<const std::unique_ptr<HeightmapLayout>> layouts);

} // namespace grassbake
