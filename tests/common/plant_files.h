#pragma once

// Plants for tests: one that is ready to store, and the files of others.

#include "grass_files.h"
#include "mesh_files.h"

#include <fmt/core.h>

namespace grassbake::test {

/// Two triangles, of which one is cut out of a texture, and a LOD of the other alone.
inline std::shared_ptr<const Plant> tinyPlant(uint64_t digest = 7, float height = 0.5F) {
    Plant plant{
        .digest = digest,
        .bounds = {.uvBox = {0, 0, 1, 1}, .height = height, .radius = 0.1F},
        .textures = {{4, 4, {{255, 0, 9, 8, 7, 6, 5, 4, 255, 255, 0, 0, 1, 2, 3, 4}}}},
        .materials = {{.name = "stem", .color = {0, 1, 0}}, {.name = "leaf", .texture = 0, .alphaCutoff = 0.5F}},
        .lods = {{.triangles = {{0, 1, 2}, {3, 4, 5}}}, {.triangles = {{0, 1, 2}}, .error = 0.05F}},
        .splatError = 0.2F};
    plant.splats[0] = {.centre = {0, height / 2, 0}, .halfWidth = 0.1F, .color = {0, 1, 0}, .height = height};
    for (PlantMesh& lod : plant.lods)
        for (uint32_t material = 0; material < lod.triangles.size(); ++material)
            for (const glm::vec3 corner : {glm::vec3(-0.1F, 0, 0), glm::vec3(0.1F, 0, 0), glm::vec3(0, height, 0)})
                lod.vertices.push_back(
                    packPlantVertex({corner, {0, 0, 1}, glm::abs(corner), glm::vec3(1), material}, plant.bounds));
    return std::make_shared<Plant>(plant);
}

/// A quarter of it grows one tinyPlant(), and the rest a taller one.
inline TestLayer layerOfTinyPlants(size_t roots) {
    constexpr uint32_t kQuarter = glsl::kPlantPicks / 4;
    return {.info = {.name = "flowers",
                     .plants = {{7, {0, kQuarter}, tinyPlant(7)}, {8, {kQuarter, 4 * kQuarter}, tinyPlant(8, 1)}}},
            .roots = randomRoots(roots, {0, 0, 0}, 8)};
}

/// An upright card, a quarter as wide as it is tall, on `foot`. Its UVs run from 0 at the top left to 1.
inline Mesh cardMesh(std::string name, double height = 0.5, glm::dvec3 foot = {0, 0, 0}, uint32_t cells = 1) {
    Mesh mesh = makeGrid({.origin = {-height / 8, -height}, .size = {height / 4, height}, .cells = cells});
    for (glm::dvec3& position : mesh.positions)
        position = foot + glm::dvec3(position.x, -position.z, 0);
    mesh.normals.assign(mesh.positions.size(), {0, 0, 1});
    mesh.name = std::move(name);
    return mesh;
}

/// The positions, UVs and faces of `mesh` as an OBJ, which may follow others in one file.
inline std::string objOf(const Mesh& mesh) {
    std::string text;
    for (size_t index = 0; index < mesh.positions.size(); ++index) {
        const glm::dvec3 at = mesh.positions[index];
        text += fmt::format("v {} {} {}\nvt {} {}\n", at.x, at.y, at.z, mesh.uv(0, index).x, 1 - mesh.uv(0, index).y);
    }
    for (const glm::uvec3 corners : mesh.triangles) {
        const glm::ivec3 back = glm::ivec3(corners) - static_cast<int>(mesh.positions.size());
        text += fmt::format("f {0}/{0} {1}/{1} {2}/{2}\n", back.x, back.y, back.z);
    }
    return text;
}

/// A PNG of one colour whose right half is clear.
inline std::string halfClearPng(glm::dvec3 color = {0, 1, 0}) {
    return pngOf(makeImage(8, 8, 4, SampleType::U8, [&](uint32_t x, uint32_t, uint32_t channel) {
        return channel < 3 ? color[static_cast<int>(channel)] : x < 4 ? 1.0 : 0.0;
    }));
}

} // namespace grassbake::test
