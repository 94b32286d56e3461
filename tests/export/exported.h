#pragma once

#include "common/ply_vertices.h"
// A file to export, and readers for what comes out.

#include "common/files.h"
#include "common/grass_files.h"
#include "export/export.h"

#include <grassbake/blade.h>

#include <nlohmann/json.hpp>

#include <cstring>

namespace grassbake::test {

/// Two layers far from the origin: plain blades, and coloured tufts whose ground faces every way.
[[nodiscard]] std::vector<TestLayer> hillside();

struct ExpectedBlade : Blade {
    glm::vec3 color;
    size_t layer;
};

/// From BladeDecoder, in the file's order.
[[nodiscard]] std::vector<ExpectedBlade> expectedBlades(const Reader& file);

[[nodiscard]] std::vector<PlyVertex> exportToPly(const Reader& file, const ExportOptions& options = {});

/// Where each preset's program puts the glTF point `point`.
[[nodiscard]] inline glm::dvec3 inProgram(ExportPreset preset, glm::dvec3 point) {
    const std::array places{point, glm::dvec3(-point.x, point.y, point.z),
                            glm::dvec3(point.x, point.z, point.y) * 100.0, glm::dvec3(point.x, -point.z, point.y)};
    return places.at(static_cast<size_t>(preset));
}

constexpr std::array kPresets{ExportPreset::Gltf, ExportPreset::Unity, ExportPreset::Unreal, ExportPreset::Blender};

[[nodiscard]] inline glm::dvec3 vectorOf(const nlohmann::json& numbers, size_t first = 0) {
    return {numbers.at(first).get<double>(), numbers.at(first + 1).get<double>(), numbers.at(first + 2).get<double>()};
}

template <class Value>
[[nodiscard]] Value valueAt(std::string_view bytes, size_t offset) {
    if (offset + sizeof(Value) > bytes.size())
        throw std::out_of_range("the export ends too soon");
    Value value;
    std::memcpy(static_cast<void*>(&value), bytes.data() + offset, sizeof(value));
    return value;
}

} // namespace grassbake::test
