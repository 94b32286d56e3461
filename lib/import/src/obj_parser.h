#pragma once

#include "scene/scene.h"

#include <grassbake/byte_source.h>

namespace grassbake::importer {

/// What an OBJ file states.
struct ObjContents {
    /// Indices of a position, a UV and a normal. They count from 1, with 0 for none, and may be out of range.
    using Corner = glm::uvec3;

    /// A statement that holds for the faces and lines after it.
    struct Label {
        enum class Kind { Object, Group, Material, Library };
        Kind kind = Kind::Object;
        std::string name;
        size_t facesBefore = 0;
        size_t lineEndsBefore = 0;
    };

    /// Faces stay in the sections in which they were parsed, so that they are never copied.
    struct Faces {
        std::vector<Corner> corners;
        std::vector<uint32_t> cornerCounts;
        std::vector<uint32_t> lineEnds; ///< two positions for each straight piece of a line, counted as in a Corner
        std::vector<Label> labels;
    };

    std::vector<glm::dvec3> positions;
    std::vector<glm::vec4> colors; ///< of the first positions; the rest are white
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;
    std::vector<Faces> faces;
    bool hasFreeForms = false; ///< curves or surfaces, which are not read
};

/// Parses sections of the file on all threads.
[[nodiscard]] ObjContents parseObj(const ByteSource& file);

} // namespace grassbake::importer
