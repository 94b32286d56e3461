#pragma once

#include <grassbake/export.h>

namespace grassbake::exporting {

/// Another program's axes and unit: our axes reordered, some of them reversed.
struct Space {
    const char* name;
    glm::ivec3 axis; ///< which of our axes each of its own runs along
    glm::vec3 sign;
    double unitsPerMetre;

    /// Turns a vector and keeps its length.
    template <class Number>
    [[nodiscard]] glm::vec<3, Number> turn(glm::vec<3, Number> ours) const {
        return reorder(ours) * glm::vec<3, Number>(sign);
    }
    template <class Number>
    [[nodiscard]] glm::vec<3, Number> reorder(glm::vec<3, Number> ours) const {
        return {ours[axis.x], ours[axis.y], ours[axis.z]};
    }
    [[nodiscard]] glm::dvec3 point(glm::dvec3 metres) const { return turn(metres) * unitsPerMetre; }
    [[nodiscard]] float length(float metres) const { return metres * static_cast<float>(unitsPerMetre); }

    [[nodiscard]] bool isZUp() const { return axis.z == 1; }
    [[nodiscard]] bool isLeftHanded() const { return (sign.x * sign.y * sign.z < 0) != isZUp(); }
};

/// Where a point of a glTF file ends up when the preset's program imports it.
[[nodiscard]] inline Space spaceOf(ExportPreset preset) {
    switch (preset) {
    case ExportPreset::Unity: return {"unity", {0, 1, 2}, {-1, 1, 1}, 1};
    case ExportPreset::Unreal: return {"unreal", {0, 2, 1}, {1, 1, 1}, 100};
    case ExportPreset::Blender: return {"blender", {0, 2, 1}, {1, -1, 1}, 1};
    case ExportPreset::Gltf: break;
    }
    return {"gltf", {0, 1, 2}, {1, 1, 1}, 1};
}

} // namespace grassbake::exporting
