#pragma once

#include "exported.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace grassbake::test {

/// Reads an exported .glb file.
struct Glb {
    using json = nlohmann::json;

    explicit Glb(const std::filesystem::path& path) {
        const std::string file = readText(path);
        EXPECT_EQ(valueAt<uint32_t>(file, 8), file.size());
        const auto jsonBytes = valueAt<uint32_t>(file, 12);
        document = json::parse(file.substr(20, jsonBytes));
        buffer = file.substr(std::min<size_t>(file.size(), 28 + jsonBytes));
    }

    template <class Value>
    [[nodiscard]] Value element(size_t accessor, size_t index) const {
        const json& entry = document["accessors"][accessor];
        const size_t start = document["bufferViews"][entry["bufferView"].get<size_t>()]["byteOffset"];
        return valueAt<Value>(buffer, start + entry.value("byteOffset", size_t{0}) + index * sizeof(Value));
    }

    /// Calls `visit(transform, instance attributes, index, accessor of the mesh's positions)`.
    template <class Visit>
    void forEachInstance(const Visit& visit) const {
        for (const size_t layer : document["scenes"][0]["nodes"]) {
            for (const size_t child : document["nodes"][layer]["children"]) {
                const json& node = document["nodes"][child];
                const json& attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
                const size_t positions =
                    document["meshes"][node["mesh"].get<size_t>()]["primitives"][0]["attributes"]["POSITION"];
                const size_t count = document["accessors"][attributes["SCALE"].get<size_t>()]["count"];
                for (size_t index = 0; index < count; ++index) {
                    const glm::dvec3 place = vectorOf(node["translation"]) +
                                             glm::dvec3(element<glm::vec3>(attributes["TRANSLATION"], index));
                    const auto turn = element<glm::vec4>(attributes["ROTATION"], index);
                    visit(glm::scale(glm::translate(glm::dmat4(1), place) *
                                         glm::mat4_cast(glm::dquat(turn.w, turn.x, turn.y, turn.z)),
                                     glm::dvec3(element<glm::vec3>(attributes["SCALE"], index))),
                          attributes, index, positions);
                }
            }
        }
    }

    json document;
    std::string buffer;
};

} // namespace grassbake::test
