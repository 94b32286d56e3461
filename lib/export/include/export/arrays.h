#pragma once

// What an export would hold, written into the caller's memory. The work runs on TBB's threads.

#include "export/export.h"
#include "export/part.h"

#include <glm/gtc/type_precision.hpp>

namespace grassbake {

/// A row of a PLY export, and an id.
struct BladePoint {
    glm::dvec3 base;
    glm::vec3 up;
    glm::vec3 facing;
    float height;
    float width;
    float forward;
    glm::u8vec3 color;
    uint8_t layer;
    int16_t plant;
    std::array<uint8_t, 6> unused;
    uint64_t id; ///< a hash of its layer's name and seed, its root's place, and its number in a tuft
};

/// `makeRoom` is called once, with the number of points.
void readPoints(const Reader& file, const ExportOptions& options, const std::function<BladePoint*(uint64_t)>& makeRoom);

/// All the instances of one layer's blade, or of one of its plants.
struct InstanceGroup {
    const Layer* layer;
    std::optional<uint8_t> plant;
    std::span<const Part> parts;
    glm::dvec3 origin; ///< the middle of the layer's chosen chunks
    uint64_t count;
};

/// Each is null, or has room for a group's count. An instance is its mesh scaled, then rotated, and then moved.
struct InstanceArrays {
    glm::vec3* positions = nullptr;   ///< from the group's origin
    glm::vec4* quaternions = nullptr; ///< X, Y, Z, W
    glm::vec3* eulers = nullptr;      ///< the same rotations, as radians about X, then Y, then Z
    glm::vec3* scales = nullptr;
    glm::vec4* tints = nullptr; ///< linear RGBA; each multiplies the mesh's colours
    float* ranks = nullptr;     ///< from 0 to 1; those below any number are an even thinning
};

/// `makeRoom` is called for each group that has instances, and its arrays are filled before the next call.
void readInstances(const Reader& file, const ExportOptions& options,
                   const std::function<InstanceArrays(const InstanceGroup&)>& makeRoom);

} // namespace grassbake
