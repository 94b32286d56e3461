#pragma once

#include "geometry.h"

#include <grassbake/format.h>

#include <functional>
#include <utility>

namespace grassbake {

/// Triangles `first` to `first + count - 1` of one surface.
struct Run {
    uint32_t surface;
    uint32_t first;
    uint32_t count;
};

/// Calls `visit(surface, indices)` with the triangles of `runs`, up to `GroupSize` of one surface at a time.
template <size_t GroupSize, class Visit>
void forEachGroup(std::span<const Run> runs, const Visit& visit) {
    std::array<uint32_t, GroupSize> indices;
    size_t count = 0;
    for (const Run& run : runs) {
        const bool lastOfSurface = &run == &runs.back() || (&run)[1].surface != run.surface;
        for (uint32_t index = run.first; index < run.first + run.count; ++index) {
            indices[count++] = index;
            if (count == GroupSize)
                visit(run.surface, std::span<const uint32_t>(indices.data(), std::exchange(count, 0)));
        }
        if (lastOfSurface && count > 0)
            visit(run.surface, std::span<const uint32_t>(indices.data(), std::exchange(count, 0)));
    }
}

/// Triangles in the world: one instance of a mesh, or a heightmap. Its data stays in the recipe.
class Surface {
public:
    using RunVisitor = std::function<void(uint32_t first, uint32_t count)>;

    virtual ~Surface() = default;

    /// In metres. A hole has corners that are not finite.
    virtual void triangles(std::span<const uint32_t> indices, Triangle* out) const = 0;
    [[nodiscard]] virtual std::array<glm::vec2, 3> uvs(uint32_t index, uint32_t set) const = 0;
    [[nodiscard]] virtual std::array<glm::vec4, 3> colors(uint32_t index) const = 0;
    /// Visits runs that hold every triangle which reaches into `area`. A mesh has to offer all of its triangles.
    virtual void forEachRun(const Rect& area, const RunVisitor& visit) const = 0;

    /// Smooth unit normals. A corner whose normal is over 45° from the unit `face` normal is a crease, and takes that.
    [[nodiscard]] std::array<glm::vec3, 3> normals(uint32_t index, glm::vec3 face) const;

    /// How far sideways, in metres, displacement can move a root on this triangle.
    [[nodiscard]] double sidewaysReach(uint32_t index, const Triangle& corners) const {
        return displacement == 0 ? 0 : displacement * sidewaysShare(index, corners);
    }

    [[nodiscard]] Rect footprint() const { return {xz(bounds.min), xz(bounds.max)}; }

    const Mesh* mesh = nullptr;                  ///< null for a heightmap
    const std::filesystem::path* file = nullptr; ///< for messages
    uint32_t owner = 0;                          ///< index into Recipe::ground or Recipe::blockers
    uint32_t object = 0;     ///< of a blocker: the same for the parts of one node, and rising along a list
    WorldBox bounds;         ///< not tight
    double displacement = 0; ///< the furthest that it moves a root, in metres
    glm::dmat4x3 toWorld{1};

protected:
    /// Sets the transform and the bounds.
    void place(const glm::dmat4& transform, const WorldBox& localBounds);
    [[nodiscard]] virtual std::array<glm::vec3, 3> localNormals(uint32_t index) const = 0;

    [[nodiscard]] glm::vec3 worldNormal(glm::vec3 local) const { return glm::normalize(normalToWorld_ * local); }
    /// Undoes what a mirroring transform does to the winding.
    [[nodiscard]] glm::uvec3 wound(glm::uvec3 corners) const {
        return mirrored_ ? glm::uvec3(corners.x, corners.z, corners.y) : corners;
    }

private:
    [[nodiscard]] double sidewaysShare(uint32_t index, const Triangle& corners) const;

    glm::mat3 normalToWorld_{1};
    bool mirrored_ = false;
};

using Surfaces = std::vector<std::shared_ptr<const Surface>>;

/// Calls `visit(surface, index, corners)` with each triangle of `runs`.
template <class Visit>
void forEachTriangle(const Surfaces& surfaces, std::span<const Run> runs, const Visit& visit) {
    std::array<Triangle, 64> corners;
    forEachGroup<corners.size()>(runs, [&](uint32_t surface, std::span<const uint32_t> indices) {
        surfaces[surface]->triangles(indices, corners.data());
        for (size_t at = 0; at < indices.size(); ++at)
            visit(surface, indices[at], corners[at]);
    });
}

[[nodiscard]] std::shared_ptr<Surface> makeMeshSurface(const Mesh& mesh, const WorldBox& meshBounds,
                                                       const glm::dmat4& toWorld);
[[nodiscard]] std::shared_ptr<Surface> makeHeightmapSurface(const Ground& ground);

/// A heightmap in world space, from every nth sample so as to have at most `cellsAcross`.
[[nodiscard]] Mesh meshOfHeightmap(const Ground& ground, uint32_t cellsAcross);

} // namespace grassbake
