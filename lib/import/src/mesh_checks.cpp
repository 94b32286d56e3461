#include "mesh_checks.h"

#include "import_limits.h"
#include "input_file.h"
#include "normals.h"

#include <tbb/parallel_invoke.h>

#include <cmath>

namespace grassbake::importer {
namespace {

/// The components of some vectors as one run of numbers.
template <class Vector>
std::span<const typename Vector::value_type> componentsOf(const std::vector<Vector>& vectors) {
    return {reinterpret_cast<const typename Vector::value_type*>(vectors.data()), vectors.size() * Vector::length()};
}

/// Works on the bits and has no early exit, so that the loop vectorises.
template <class Real>
bool areFinite(std::span<const Real> numbers) {
    using Bits = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;
    constexpr auto kExponent = std::bit_cast<Bits>(std::numeric_limits<Real>::infinity());
    constexpr auto kExponentOne = std::bit_cast<Bits>(std::numeric_limits<Real>::min());
    Bits carries = 0;
    for (const Real number : numbers)
        carries |= (std::bit_cast<Bits>(number) & kExponent) + kExponentOne;
    return carries >> (8 * sizeof(Bits) - 1) == 0;
}

template <class Vector>
void requireFinite(const std::vector<Vector>& vectors, std::string_view what, const Mesh& mesh,
                   const ByteSource& file) {
    if (!areFinite(componentsOf(vectors)))
        throw Error("mesh-not-finite",
                    fmt::format("{}: mesh \"{}\" has a {} that is NaN or infinite", file.name(), mesh.name, what),
                    "Delete or repair the broken vertices, and export the mesh again.");
}

void requireIndicesInRange(const Mesh& mesh, const ByteSource& file) {
    uint32_t highest = 0;
    for (const uint32_t index : componentsOf(mesh.triangles))
        highest = std::max(highest, index);
    if (!mesh.triangles.empty() && highest >= mesh.positions.size())
        throw malformed(file, "mesh \"{}\" uses vertex index {}, but has {} vertices", mesh.name, highest,
                        mesh.positions.size());
}

template <class Attribute>
void keepOnly(std::vector<Attribute>& values, const std::vector<uint32_t>& kept) {
    if (values.empty())
        return;
    std::vector<Attribute> result(kept.size());
    std::transform(kept.begin(), kept.end(), result.begin(), [&](uint32_t index) { return values[index]; });
    values = std::move(result);
}

} // namespace

void MeshBudget::spend(uint64_t vertices, uint64_t triangles) {
    requireWithinLimit(file_, std::max(vertices, vertices_ += vertices), kMaxVertices, "vertices");
    requireWithinLimit(file_, std::max(triangles, triangles_ += triangles), kMaxTriangles, "triangles");
}

uint32_t addNode(Scene& scene, Node node, uint32_t depth, const ByteSource& file) {
    requireWithinLimit(file, depth, kMaxNesting, "levels of nodes");
    requireWithinLimit(file, scene.nodes.size() + 1, kMaxNodes, "nodes");
    scene.nodes.push_back(std::move(node));
    return static_cast<uint32_t>(scene.nodes.size() - 1);
}

void addInstance(Scene& scene, Instance instance, const ByteSource& file) {
    requireWithinLimit(file, scene.instances.size() + 1, kMaxInstances, "instances");
    const std::string& name = scene.nodes[instance.node].name;
    if (!areFinite(std::span<const double>(&instance.toWorld[0][0], 16)))
        throw malformed(file, "node \"{}\" has a transform that is NaN or infinite", name);
    for (int column = 0; column < 4; ++column) {
        const double affine = column == 3 ? 1 : 0;
        if (std::abs(instance.toWorld[column][3] - affine) > 1e-4)
            throw malformed(file, "node \"{}\" has a matrix that is not affine", name);
        instance.toWorld[column][3] = affine; // exporters leave rounding errors here
    }
    scene.instances.push_back(instance);
}

bool allFinite(std::span<const float> numbers) {
    return areFinite(numbers);
}

void finishMeshes(std::span<Mesh> parts, const ByteSource& file) {
    bool normalsComplete = true;
    for (Mesh& mesh : parts)
        tbb::parallel_invoke([&] { requireIndicesInRange(mesh, file); },
                             [&] { normalsComplete &= normaliseNormals(mesh); },
                             [&] {
                                 requireFinite(mesh.positions, "position", mesh, file);
                                 requireFinite(mesh.colors, "vertex colour", mesh, file);
                                 for (const auto& uvs : mesh.uvSets)
                                     requireFinite(uvs, "UV", mesh, file);
                             });
    if (!normalsComplete)
        smoothMissingNormals(parts);
}

void dropUnusedVertices(Mesh& mesh) {
    constexpr uint32_t kUnused = UINT32_MAX;
    std::vector<uint32_t> newIndex(mesh.positions.size(), kUnused);
    std::vector<uint32_t> kept;
    for (glm::uvec3& triangle : mesh.triangles)
        for (int corner = 0; corner < 3; ++corner) {
            uint32_t& index = newIndex[triangle[corner]];
            if (index == kUnused) {
                index = static_cast<uint32_t>(kept.size());
                kept.push_back(triangle[corner]);
            }
            triangle[corner] = index;
        }
    keepOnly(mesh.positions, kept);
    keepOnly(mesh.normals, kept);
    keepOnly(mesh.colors, kept);
    for (auto& uvs : mesh.uvSets)
        keepOnly(uvs, kept);
}

} // namespace grassbake::importer
