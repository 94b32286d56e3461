#pragma once

#include "bake/footprint.h"
#include "bake/level_scene.h"
#include "bake/map_projection.h"

#include <array>
#include <functional>

namespace grassbake::edit {

struct Ray {
    glm::dvec3 origin;
    glm::dvec3 direction; ///< of unit length

    [[nodiscard]] glm::dvec3 at(double distance) const { return origin + distance * direction; }
    /// How far along it enters `box`; infinite if it never does.
    [[nodiscard]] double entry(const WorldBox& box) const;
};

/// A triangle in the world, and where it lies on a map.
struct Facet {
    std::array<glm::dvec3, 3> corners;
    std::array<glm::dvec2, 3> uvs;

    /// Toward the front, and twice the area long.
    [[nodiscard]] glm::dvec3 normal() const { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]); }
    /// The change of U, and of V, for a metre along each axis. The facet has an area.
    [[nodiscard]] glm::dmat3x2 worldToUv() const;
    /// The inverse, within the facet's plane, unless its UVs have no area.
    [[nodiscard]] std::optional<glm::dmat2x3> uvToWorld() const;
    [[nodiscard]] Rect uvBounds() const;
    [[nodiscard]] WorldBox bounds() const;
};

/// Bounds on some facets.
struct Patch {
    WorldBox box;
    Rect uvs;
    double uvRate = 0; ///< no U or V changes by more over a metre
};

/// The level's triangles, indexed by place and by UVs, for picking and painting.
class Terrain {
public:
    /// One instance of the level's scene.
    struct Part {
        std::string name;
        std::optional<LevelPart> source; ///< none for a blocker from a file of its own
        size_t object = 0;               ///< the first part of its node; a node has one for each material
        double slack = 0;                ///< metres by which a root may be off these triangles
        WorldBox bounds;
    };

    struct Hit {
        glm::dvec3 point;
        glm::dvec3 normal;
        size_t part;
    };

    /// `scene` is the levelScene() of `recipe`.
    Terrain(const Recipe& recipe, std::shared_ptr<const Scene> scene);

    [[nodiscard]] const Scene& scene() const { return *scene_; }
    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    /// The parts that a layer's names let it grow on, with the ground that each belongs to.
    [[nodiscard]] std::vector<std::pair<size_t, size_t>> partsOf(const Recipe& recipe, size_t layer) const;

    /// Around a part's triangles as seen from above, in pieces of a few hundred metres.
    [[nodiscard]] std::vector<Area> footprintsOf(size_t part) const;

    /// The first triangle along a ray, from either side.
    [[nodiscard]] std::optional<Hit> pick(const Ray& ray) const;

    /// Visits a part's triangles that have an area, as `map` lies on them, but for those in a patch that is refused.
    void forEachFacet(size_t part, const MapProjection& map, const std::function<bool(const Patch&)>& accepts,
                      const std::function<void(const Facet&)>& visit) const;

private:
    /// A complete binary tree, numbered from 1, over runs of a mesh's triangles in Z-order.
    struct MeshIndex {
        struct UvBounds {
            glm::vec2 min{HUGE_VALF};
            glm::vec2 max{-HUGE_VALF};
            float rate = 0;
        };

        std::vector<uint32_t> order;
        std::vector<WorldBox> boxes;            ///< of each node, in the mesh's space
        std::vector<std::vector<UvBounds>> uvs; ///< for each UV set, of each node
    };

    static MeshIndex indexMesh(const Mesh& mesh);

    std::shared_ptr<const Scene> scene_;
    std::vector<MeshIndex> meshes_;
    std::vector<Part> parts_;
};

[[nodiscard]] inline glm::dvec2 fromAbove(glm::dvec3 point) {
    return {point.x, point.z};
}

} // namespace grassbake::edit
