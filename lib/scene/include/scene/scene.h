#pragma once

#include "base/huge_pages.h"

#include <grassbake/box.h>
#include <grassbake/wrap.h>

#include <glm/mat3x2.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace grassbake {

template <class Value>
struct UnfilledAllocator : std::allocator<Value> {
    using std::allocator<Value>::allocator;

    [[nodiscard]] Value* allocate(size_t count) {
        Value* const values = std::allocator<Value>::allocate(count);
        preferHugePages(values, count * sizeof(Value));
        return values;
    }
    void construct(Value* place) { ::new (static_cast<void*>(place)) Value; }
};

/// A vector that leaves new numbers unset unless it is given a value for them, so that the threads which fill a large
/// one are the first to touch its memory.
template <class Value>
using Array = std::vector<Value, UnfilledAllocator<Value>>;

/// A texture that has not been decoded: a file, or bytes that were embedded in the mesh.
struct TextureSource {
    std::filesystem::path file;
    std::shared_ptr<const std::vector<std::byte>> embedded;

    [[nodiscard]] bool empty() const { return file.empty() && !embedded; }
    auto operator<=>(const TextureSource&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
};

struct Material {
    std::string name;
    glm::vec3 baseColor{1};                               ///< linear; multiplies the texture
    TextureSource baseColorTexture;                       ///< sRGB
    uint32_t uvSet = 0;                                   ///< the set that the texture uses
    glm::mat3x2 uvTransform{1};                           ///< from Mesh::uvSets to the texture's own coordinates
    std::array<Wrap, 2> wrap{Wrap::Repeat, Wrap::Repeat}; ///< along U and V
    TextureSource opacityTexture;                         ///< laid as the colour's is, and taken in place of its alpha
    float alphaCutoff = 0.5F;                             ///< a plant has no surface where the alpha is below this
};

/// Triangles of one material, in the mesh's own space. Every number is finite and every index in range.
struct Mesh {
    std::string name;
    Array<glm::dvec3> positions;
    Array<glm::vec3> normals;             ///< one a position: the file's, or else smoothed from the faces
    std::vector<Array<glm::vec2>> uvSets; ///< each one a position; v = 0 is an image's top row
    Array<glm::vec4> colors;              ///< linear RGBA, one a position, or empty; multiplies the material's colour
    std::vector<Array<glm::vec4>> extraColors; ///< the file's further colour sets, which are data and not drawn
    Array<glm::uvec3> triangles;               ///< counter-clockwise seen from the front
    uint32_t material = 0;                     ///< index into Scene::materials
    /// Packing lost the scale of the UVs, or mixed it with a texture's tiling. They fit that texture, but not a map.
    bool uvScaleUnknown = false;
    /// Each triangle is a straight line, with its last two corners the same. Only a rule's shape uses such a mesh.
    bool isLines = false;

    [[nodiscard]] bool hasUvs(size_t set) const { return set < uvSets.size() && !uvSets[set].empty(); }
    /// (0, 0) without that set.
    [[nodiscard]] glm::vec2 uv(size_t set, size_t vertex) const {
        return hasUvs(set) ? uvSets[set][vertex] : glm::vec2(0);
    }
    /// Set 0 is `colors`. Empty without that set.
    [[nodiscard]] std::span<const glm::vec4> colorSet(size_t set) const {
        if (set > extraColors.size())
            return {};
        return set == 0 ? colors : extraColors[set - 1];
    }
};

/// Why an engine would not draw something. Where several reasons hold, the last one counts.
enum class Undrawn : uint8_t { No, Hidden, LowerDetail, Collision, Hole };

struct Node {
    static constexpr uint32_t kNoParent = UINT32_MAX;

    std::string name;
    uint32_t parent = kNoParent;   ///< index into Scene::nodes, lower than the node's own
    Undrawn undrawn = Undrawn::No; ///< as the file says, with what the node inherits; names are not considered
    uint32_t lod = 0;              ///< its place in a list of LODs that the file makes, from the finest
};

/// One placement of a mesh. A transform with a negative determinant turns the winding over.
struct Instance {
    uint32_t mesh = 0;
    uint32_t node = 0;
    glm::dmat4 toWorld{1}; ///< affine and finite, to Y-up metres
};

/// The contents of one mesh file.
struct Scene {
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<Node> nodes;
    std::vector<Instance> instances;
    std::vector<std::filesystem::path> sideFiles;    ///< other files that were read: buffers, material libraries
    std::vector<std::filesystem::path> missingFiles; ///< those that would have been, if they were there
    bool knowsUpAxis = true; ///< false for a format that cannot say which way is up, such as OBJ
};

/// Tight around the positions, in the mesh's own space.
[[nodiscard]] WorldBox boundsOf(const Mesh& mesh);

/// `mesh` with `toWorld` applied to its positions and normals, and its winding kept counter-clockwise.
[[nodiscard]] Mesh inWorldSpace(Mesh mesh, const glm::dmat4& toWorld);

} // namespace grassbake
