#pragma once

#include "relief.h"
#include "shells.h"
#include "triangle_group.h"

#include <grassbake/format.h>

#include <functional>
#include <utility>

namespace grassbake {

class TriangleTree;

constexpr uint32_t kClusterTriangles = 16;

/// Triangles `first` to `first + count - 1` of one surface.
struct Run {
    uint32_t surface;
    uint32_t first;
    uint32_t count;
};

[[nodiscard]] inline uint64_t triangleCount(std::span<const Run> runs) {
    uint64_t count = 0;
    for (const Run& run : runs)
        count += run.count;
    return count;
}

/// Triangles in the world: one instance of a mesh, or a heightmap. Its data stays in the recipe.
class Surface {
public:
    using RunVisitor = std::function<void(uint32_t first, uint32_t count)>;

    virtual ~Surface() = default;

    /// Throws Error if the surface lies too far from the origin.
    void setOwner(const std::filesystem::path& source, uint32_t index);
    /// Of a mesh.
    void findClusters();
    /// Fills the rest of `group` from its indices.
    void fetch(TriangleGroup& group) const;
    /// Smooth unit normals for the `wanted` triangles. One that is over 45° from its face is a crease, and takes the
    /// face's.
    void normals(const TriangleGroup& group, Subset wanted, CornerVectors<float>& out) const;
    /// Zero without that set.
    [[nodiscard]] virtual std::array<glm::vec2, 3> uvs(uint32_t index, uint32_t set) const = 0;
    /// The same for the `wanted` triangles: U at their three corners, and then V.
    virtual void uvs(const TriangleGroup& group, Subset wanted, uint32_t set, Triples<float>& u,
                     Triples<float>& v) const = 0;
    /// White without that set.
    [[nodiscard]] std::array<glm::vec4, 3> colors(uint32_t index, uint32_t set) const;
    /// Visits runs that hold every triangle which reaches into `area`. A mesh has to offer all of its triangles.
    virtual void forEachRun(const Rect& area, const RunVisitor& visit) const = 0;

    [[nodiscard]] Rect footprint() const { return {xz(bounds.min), xz(bounds.max)}; }
    /// The space over `area`, as high as the surface is.
    [[nodiscard]] WorldBox boxOver(const Rect& area) const {
        return {{area.min.x, bounds.min.y, area.min.y}, {area.max.x, bounds.max.y, area.max.y}};
    }

    const Mesh* mesh = nullptr;                  ///< null for a heightmap
    const HeightmapLayout* heightmap = nullptr;  ///< null for a mesh
    const ReliefMap* relief = nullptr;           ///< likewise
    const std::filesystem::path* file = nullptr; ///< for messages
    uint32_t owner = 0;                          ///< index into Recipe::ground or World::rules()
    uint32_t number = 0;                         ///< of ground: its index in World::ground()
    uint32_t object = 0;                         ///< of a shape: the same for the parts of one object, and rising
    std::span<const Shell> shells;               ///< of a shape: see findShells()
    const TriangleTree* triangleTree = nullptr;  ///< of a shape
    WorldBox bounds;                             ///< not tight
    double longestSide = 0;                      ///< no triangle spans more than this along any axis, in metres
    double displacement = 0;                     ///< the furthest that it moves a root, in metres
    glm::dmat4x3 toWorld{1};
    /// Empty, or the footprint of each kClusterTriangles of a mesh, which spare each layer from reading them to index
    /// them.
    std::vector<Box<2, double>> clusters;

protected:
    /// For the group form of uvs(), where `Self` is the final class, so that the single form is inlined.
    template <class Self>
    static void gatherUvs(const Self& self, const TriangleGroup& group, Subset wanted, uint32_t set, Triples<float>& u,
                          Triples<float>& v) {
        for (const size_t at : wanted) {
            const auto [a, b, c] = self.uvs(group.indices[at], set);
            u.set(at, {a.x, b.x, c.x});
            v.set(at, {a.y, b.y, c.y});
        }
    }

    /// Sets the transform and the bounds. No triangle's box is larger than `triangleSize`, in the surface's own space.
    void place(const glm::dmat4& transform, const WorldBox& localBounds, glm::dvec3 triangleSize);
    /// A triangle on a heightmap's void gets a corner that is not finite.
    virtual void setLocalCorners(TriangleGroup& group) const = 0;
    virtual void localNormals(const TriangleGroup& group, Subset wanted, CornerVectors<float>& out) const = 0;

    [[nodiscard]] glm::vec3 worldNormal(glm::vec3 local) const { return glm::normalize(normalToWorld_ * local); }
    /// Undoes what a mirroring transform does to the winding.
    [[nodiscard]] glm::uvec3 wound(glm::uvec3 corners) const {
        return mirrored_ ? glm::uvec3(corners.x, corners.z, corners.y) : corners;
    }

private:
    void findReach(TriangleGroup& group) const;

    glm::mat3 normalToWorld_{1};
    bool mirrored_ = false;
};

using Surfaces = std::vector<std::shared_ptr<const Surface>>;

/// Fills `group` with the triangles of `runs`, as many at a time as it holds, and calls `visit(surface)` each time.
template <class Visit>
void forEachGroup(const Surfaces& surfaces, std::span<const Run> runs, TriangleGroup& group, const Visit& visit) {
    size_t count = 0;
    for (const Run& run : runs) {
        const bool lastOfSurface = &run == &runs.back() || (&run)[1].surface != run.surface;
        for (uint32_t index = run.first, end = run.first + run.count; index < end; ++index) {
            group.indices[count++] = index;
            if (count == kGroupSize || (lastOfSurface && index + 1 == end)) {
                group.count = std::exchange(count, 0);
                surfaces[run.surface]->fetch(group);
                visit(*surfaces[run.surface]);
            }
        }
    }
}

/// Fills `group` with the triangles of surface `index` that may reach into `area`, until `test()` holds for a group.
template <class Test>
bool anyGroup(const Surfaces& surfaces, uint32_t index, const Rect& area, TriangleGroup& group, const Test& test) {
    bool found = false;
    surfaces[index]->forEachRun(area, [&](uint32_t first, uint32_t count) {
        for (uint32_t done = 0; done < count && !found; done += kGroupSize) {
            const Run part{index, first + done, std::min<uint32_t>(count - done, kGroupSize)};
            forEachGroup(surfaces, {&part, 1}, group, [&](const Surface& /*surface*/) { found = test(); });
        }
    });
    return found;
}

[[nodiscard]] std::shared_ptr<Surface> makeMeshSurface(const Mesh& mesh, const WorldBox& meshBounds,
                                                       const glm::dmat4& toWorld);
[[nodiscard]] std::shared_ptr<Surface> makeHeightmapSurface(const HeightmapLayout& layout);

/// A heightmap in world space, from every nth sample so as to have at most `cellsAcross`. Only voids are left out.
[[nodiscard]] Mesh meshOfHeightmap(const HeightmapLayout& layout, uint32_t cellsAcross);

} // namespace grassbake
