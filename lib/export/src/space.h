#pragma once

#include "export/export.h"

namespace grassbake::exporting {

/// Another program's axes and unit: ours, perhaps with Y and Z swapped, and then some reversed.
struct Space {
    const char* name;
    bool zUp;
    glm::vec3 sign;
    double unitsPerMetre;

    /// Turns a vector and keeps its length.
    template <class Number>
    [[nodiscard]] glm::vec<3, Number> turn(glm::vec<3, Number> ours) const {
        return reorder(ours) * glm::vec<3, Number>(sign);
    }
    template <class Number>
    [[nodiscard]] glm::vec<3, Number> reorder(glm::vec<3, Number> ours) const {
        return zUp ? glm::vec<3, Number>(ours.x, ours.z, ours.y) : ours;
    }
    [[nodiscard]] glm::dvec3 point(glm::dvec3 metres) const { return turn(metres) * unitsPerMetre; }
    [[nodiscard]] float length(float metres) const { return metres * static_cast<float>(unitsPerMetre); }

    [[nodiscard]] bool isLeftHanded() const { return (sign.x * sign.y * sign.z < 0) != zUp; }
};

/// Where a point of a glTF file ends up when the preset's program imports it.
[[nodiscard]] inline Space spaceOf(ExportPreset preset) {
    switch (preset) {
    case ExportPreset::Unity: return {"unity", false, {-1, 1, 1}, 1};
    case ExportPreset::Unreal: return {"unreal", true, {1, 1, 1}, 100};
    case ExportPreset::Blender: return {"blender", true, {1, -1, 1}, 1};
    case ExportPreset::Godot: return {"godot", false, {1, 1, 1}, 1};
    case ExportPreset::Gltf: break;
    }
    return {"gltf", false, {1, 1, 1}, 1};
}

} // namespace grassbake::exporting
