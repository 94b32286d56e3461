#pragma once

#include "box_tree.h"
#include "shells.h"

namespace grassbake {

/// The instances that a rule picks from one scene, grouped into objects that may each enclose a space. It is slow to
/// work out for a large file, so the portions of a level share it.
class ShapeParts {
public:
    /// What the instances of a mesh share.
    struct Shape {
        explicit Shape(const Mesh& source) : mesh(source), bounds(boundsOrOrigin(source)), tree(source) {}

        const Mesh& mesh;
        WorldBox bounds;
        TriangleTree tree;
    };

    struct Part {
        const Shape* shape;
        const Instance* instance;
        uint32_t object; ///< counts up; an object's parts have one transform
        std::span<const Shell> shells;
        Box<2, double> footprint;
    };

    ShapeParts(std::shared_ptr<const Scene> scene, const NameFilter& names, const Placement& placement);
    ShapeParts(const ShapeParts&) = delete;
    ShapeParts& operator=(const ShapeParts&) = delete;

    [[nodiscard]] bool isOf(const NameFilter& names, const Placement& placement) const;
    [[nodiscard]] std::span<const Part> parts() const { return parts_; }
    [[nodiscard]] glm::dmat4 toWorld(const Instance& instance) const { return placement_ * instance.toWorld; }

private:
    using Object = std::vector<const Instance*>;

    [[nodiscard]] std::vector<Object> findObjects();
    const Shells& shellsOf(const Object& object);

    std::shared_ptr<const Scene> scene_;
    NameFilter names_;
    glm::dmat4 placement_;
    std::map<const Mesh*, Shape> shapes_;
    std::map<std::vector<const Mesh*>, Shells> shells_; ///< by the parts of an object
    std::vector<Part> parts_;
};

} // namespace grassbake
