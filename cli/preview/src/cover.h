#pragma once

// Maps of the grass as seen from above, from which the ground takes its tint.

#include <grassbake/streamer.h>

#include <future>

namespace grassbake {

using TileList = std::vector<std::shared_ptr<const Tile>>;

struct CoverMap {
    glm::dvec3 origin{0}; ///< the lowest corner of the first texel
    double texelSize = 0; ///< 0 for a map of no grass
    glm::uvec2 size{1};
    float bladeHeight = 0; ///< the mean of their glsl::mergingHeight()
    /// The square roots of the blades' mean tip colour, and of a quarter of their area over the ground's.
    std::vector<glm::u8vec4> colors{glm::u8vec4(0)};
    /// The lowest and highest root about each texel, above `origin`, and the least Y of their normals. Ground that is
    /// over or under the grass, or steeper than it grows, stays bare.
    std::vector<glm::vec4> extents{glm::vec4(0)};
    bool whole = true; ///< false if a chunk failed to read
};

/// Keeps a cover map up to date on another thread.
class CoverMapper {
public:
    /// A new map, if one has been finished since the last call. With `waits`, the map is then that of the arguments.
    /// It covers all the tiles, or if there is a `centre`, the ground around that.
    [[nodiscard]] std::optional<CoverMap> poll(std::span<const std::shared_ptr<const Tile>> tiles,
                                               std::optional<glm::dvec3> centre, bool waits);

private:
    CoverMap takeJob();

    TileList tiles_;
    glm::dvec3 centre_{0};
    std::future<CoverMap> job_;
    std::optional<uint32_t> pollsToRetry_; ///< while the last map is not whole
};

} // namespace grassbake
