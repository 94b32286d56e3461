#include "shape_parts.h"

#include "bake/names.h"

namespace grassbake {

ShapeParts::ShapeParts(std::shared_ptr<const Scene> scene, const NameFilter& names, const Placement& placement)
    : scene_(std::move(scene)), names_(names), placement_(placement.matrix()) {
    for (const Object& object : findObjects()) {
        const auto number = static_cast<uint32_t>(parts_.size());
        const Shells& shells = shellsOf(object);
        for (size_t part = 0; part < object.size(); ++part) {
            const Mesh& mesh = scene_->meshes[object[part]->mesh];
            const Shape& shape = shapes_.try_emplace(&mesh, mesh).first->second;
            parts_.push_back({&shape, object[part], number, shells.ofTriangles[part],
                              fromAbove(placedBounds(shape.bounds, glm::dmat4x3(toWorld(*object[part]))))});
        }
    }
}

bool ShapeParts::isOf(const NameFilter& names, const Placement& placement) const {
    return names == names_ && placement.matrix() == placement_;
}

std::vector<ShapeParts::Object> ShapeParts::findObjects() {
    const std::vector<bool> picked = pickInstances(*scene_, names_);
    std::vector<Object> objects;
    const Instance* last = nullptr;
    for (size_t index = 0; index < picked.size(); ++index) {
        if (!picked[index])
            continue;
        const Instance& instance = scene_->instances[index];
        if (scene_->meshes[instance.mesh].isLines) { // which enclose nothing
            objects.push_back({&instance});
            last = nullptr;
            continue;
        }
        if (last == nullptr || instance.node != last->node || instance.toWorld != last->toWorld)
            objects.emplace_back();
        objects.back().push_back(last = &instance);
    }

    // Walls and a roof may be objects of their own. If their faces disagree, they only enclose a space as one object.
    std::map<std::array<double, 12>, std::vector<Object*>> openByTransform;
    for (Object& object : objects)
        if (shellsOf(object).open)
            openByTransform[std::bit_cast<std::array<double, 12>>(glm::dmat4x3(toWorld(*object.front())))].push_back(
                &object);
    for (const auto& [transform, open] : openByTransform) {
        Object joined;
        for (const Object* object : open)
            joined.insert(joined.end(), object->begin(), object->end());
        if (shellsOf(joined).sound)
            continue;
        for (Object* object : open)
            object->clear();
        *open.front() = joined;
    }
    return objects;
}

const Shells& ShapeParts::shellsOf(const Object& object) {
    std::vector<const Mesh*> meshes(object.size());
    std::ranges::transform(object, meshes.begin(), [&](const Instance* part) { return &scene_->meshes[part->mesh]; });
    const auto [shells, isNew] = shells_.try_emplace(meshes);
    if (meshes.size() == 1 && meshes[0]->isLines)
        shells->second.ofTriangles.resize(1);
    else if (isNew)
        shells->second = findShells(meshes);
    return shells->second;
}

} // namespace grassbake
