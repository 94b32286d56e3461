#include "gltf_mesh.h"

#include "gltf_accessor.h"
#include "gltf_material.h"
#include "import_limits.h"

#include <glm/geometric.hpp>
#include <tbb/parallel_invoke.h>

#include <mutex>
#include <numeric>
#include <set>

namespace grassbake::importer {
namespace {

/// A straight piece of a line counts as one.
size_t trianglesOf(size_t corners, int mode) {
    switch (mode) {
    case TINYGLTF_MODE_LINE: return corners / 2;
    case TINYGLTF_MODE_LINE_LOOP: return corners < 2 ? 0 : corners;
    case TINYGLTF_MODE_LINE_STRIP: return corners < 2 ? 0 : corners - 1;
    case TINYGLTF_MODE_TRIANGLES: return corners / 3;
    default: return corners < 3 ? 0 : corners - 2;
    }
}

/// For any mode but a list of triangles.
glm::uvec3 triangleOf(std::span<const uint32_t> run, int mode, size_t at) {
    switch (mode) {
    case TINYGLTF_MODE_LINE: return {run[2 * at], run[2 * at + 1], run[2 * at + 1]};
    case TINYGLTF_MODE_TRIANGLE_FAN: return {run[at + 1], run[at + 2], run[0]};
    case TINYGLTF_MODE_TRIANGLE_STRIP: return {run[at], run[at + 1 + at % 2], run[at + 2 - at % 2]};
    default: return {run[at], run[(at + 1) % run.size()], run[(at + 1) % run.size()]};
    }
}

const tinygltf::Value& dracoOf(const tinygltf::Primitive& primitive) {
    return extensionIn(primitive.extensions, "KHR_draco_mesh_compression");
}

class PrimitiveReader {
public:
    PrimitiveReader(const GltfDocument& document, const tinygltf::Primitive& primitive, const std::string& name,
                    std::span<const double> weights)
        : document_(document), primitive_(primitive),
          weights_(weights.first(std::min(weights.size(), primitive.targets.size()))), mode_(primitive.mode) {
        result_.mesh.name = name;
        result_.mesh.isLines = mode_ < TINYGLTF_MODE_TRIANGLES;
        result_.material = primitive.material;
        if (const auto& draco = dracoOf(primitive); draco.IsObject()) {
            arrays_ = decodeDraco(document, primitive, draco);
            mode_ = TINYGLTF_MODE_TRIANGLES;
        } else if (primitive.indices >= 0) {
            arrays_.try_emplace("indices", document, primitive.indices);
        }
    }

    GltfPrimitive read() && {
        const GltfAccessor* positions = attribute("POSITION", 3, 3);
        if (positions == nullptr)
            return {};
        Mesh& mesh = result_.mesh;
        readTriangles();
        if (mesh.triangles.empty())
            return {};
        keepUsedRange();
        const bool mostlyUnused = vertexCount_ > 3 * mesh.triangles.size();

        tbb::parallel_invoke([&] { mesh.positions = readUsed<glm::dvec3>("POSITION", positions); },
                             [&] {
                                 if (mesh.isLines)
                                     return;
                                 if (!morphsOutdateNormals())
                                     mesh.normals = readUsed<glm::vec3>("NORMAL", attribute("NORMAL", 3, 3));
                                 readColorSets();
                                 readUvSets();
                             });
        if (mostlyUnused)
            dropUnusedVertices(mesh);
        return std::move(result_);
    }

private:
    /// Null if the primitive lacks it.
    const GltfAccessor* attribute(const std::string& name, size_t fewestComponents, size_t mostComponents) {
        const auto index = primitive_.attributes.find(name);
        if (index == primitive_.attributes.end())
            return nullptr;
        const GltfAccessor& accessor = arrays_.try_emplace(name, document_, index->second).first->second;
        if (name == "POSITION")
            storedVertices_ = accessor.count();
        requireShape(accessor, name, fewestComponents, mostComponents);
        return &accessor;
    }

    void requireShape(const GltfAccessor& accessor, const std::string& name, size_t fewestComponents,
                      size_t mostComponents) const {
        const size_t components = accessor.layout().components;
        if (components < fewestComponents || components > mostComponents || accessor.count() != storedVertices_)
            throw malformed(document_.file(), "mesh \"{}\" has a {} of the wrong type or length", result_.mesh.name,
                            name);
    }

    void readTriangles() {
        const auto indices = arrays_.find("indices");
        const bool indexed = indices != arrays_.end();
        if (indexed && !indices->second.holdsIndices())
            throw malformed(document_.file(), "mesh \"{}\" has indices that are not unsigned integers",
                            result_.mesh.name);
        const auto readIndices = [&](std::span<uint32_t> out) {
            if (indexed)
                indices->second.read(0, out, 1);
            else
                std::iota(out.begin(), out.end(), 0u);
        };
        const size_t indexCount = indexed ? indices->second.count() : storedVertices_;
        const bool list = mode_ == TINYGLTF_MODE_TRIANGLES;
        if (list && indexCount % 3 != 0)
            throw malformed(document_.file(), "mesh \"{}\" has {} corners, which is no whole number of triangles",
                            result_.mesh.name, indexCount);
        const size_t triangleCount = trianglesOf(indexCount, mode_);
        if (triangleCount == 0)
            return;

        Array<glm::uvec3>& triangles = result_.mesh.triangles;
        triangles.resize(triangleCount);
        if (list)
            return readIndices({&triangles[0].x, indexCount});
        Array<uint32_t> run(indexCount);
        readIndices(run);
        for (size_t at = 0; at < triangleCount; ++at)
            triangles[at] = triangleOf(run, mode_, at);
    }

    /// Primitives often share one large vertex array, so each reads only the part that its indices reach.
    void keepUsedRange() {
        const std::span indices(&result_.mesh.triangles[0].x, 3 * result_.mesh.triangles.size());
        uint32_t lowest = UINT32_MAX;
        uint32_t highest = 0;
        std::mutex merging;
        forEachRange(indices.size(), [&](size_t begin, size_t end) {
            uint32_t low = UINT32_MAX;
            uint32_t high = 0;
            for (const uint32_t index : indices.subspan(begin, end - begin)) {
                low = std::min(low, index);
                high = std::max(high, index);
            }
            const std::lock_guard lock(merging);
            lowest = std::min(lowest, low);
            highest = std::max(highest, high);
        });
        if (highest >= storedVertices_)
            throw malformed(document_.file(), "mesh \"{}\" uses vertex index {}, but has {} vertices",
                            result_.mesh.name, highest, storedVertices_);
        firstVertex_ = lowest;
        vertexCount_ = size_t{highest} - lowest + 1;
        if (lowest > 0)
            for (uint32_t& index : indices)
                index -= lowest;
    }

    /// The attribute `name`, with its morph targets added. Empty without an accessor.
    template <class Vector>
    Array<Vector> readUsed(const std::string& name, const GltfAccessor* accessor) const {
        if (accessor == nullptr)
            return {};
        Array<Vector> values = accessor->readVectors<Vector>(firstVertex_, vertexCount_);
        for (size_t target = 0; target < weights_.size(); ++target) {
            const auto index = primitive_.targets[target].find(name);
            if (weights_[target] == 0 || index == primitive_.targets[target].end())
                continue;
            const GltfAccessor stored(document_, index->second);
            requireShape(stored, name + " morph target", 1, Vector::length());
            Vector weight(0); // a colour's target may lack alpha
            std::fill_n(&weight[0], stored.layout().components,
                        static_cast<typename Vector::value_type>(weights_[target]));
            const Array<Vector> offsets = stored.readVectors<Vector>(firstVertex_, vertexCount_);
            for (size_t vertex = 0; vertex < values.size(); ++vertex)
                values[vertex] += weight * offsets[vertex];
        }
        return values;
    }

    [[nodiscard]] bool morphsOutdateNormals() const {
        for (size_t target = 0; target < weights_.size(); ++target)
            if (const auto& moved = primitive_.targets[target];
                weights_[target] != 0 && moved.contains("POSITION") && !moved.contains("NORMAL"))
                return true;
        return false;
    }

    void readColorSets() {
        for (uint64_t set = 0; set < kMaxColorSets; ++set) {
            const std::string name = fmt::format("COLOR_{}", set);
            const GltfAccessor* accessor = attribute(name, 3, 4);
            if (accessor == nullptr)
                return;
            addColorSet(result_.mesh, readUsed<glm::vec4>(name, accessor));
        }
    }

    void readUvSets() {
        for (int set = 0; set < static_cast<int>(kMaxUvSets); ++set) {
            const std::string name = fmt::format("TEXCOORD_{}", set);
            const GltfAccessor* accessor = attribute(name, 2, 2);
            if (accessor == nullptr)
                return;
            auto& uvs = result_.mesh.uvSets.emplace_back(readUsed<glm::vec2>(name, accessor));
            if (accessor->holdsIntegers())
                restoreUvs(set, accessor->layout().normalized, uvs);
        }
    }

    /// Normalised UVs that use their whole range need no scaling up: there a transform repeats the texture.
    void restoreUvs(int set, bool normalized, std::span<glm::vec2> uvs) {
        constexpr float kOverhang = 0.05f; // of UVs that do not repeat
        float highest = 0;
        for (const glm::vec2& uv : uvs)
            highest = std::max({highest, uv.x, uv.y});
        const bool fillsRange = normalized && highest > 0.25f;
        const std::optional<glm::mat3x2> transform = leastTextureTransform(document_, primitive_.material, set);
        if (!transform) {
            result_.mesh.uvScaleUnknown |= isFromGltfpack(document_) && !fillsRange;
            return;
        }
        if (fillsRange && highest * std::max(glm::length((*transform)[0]), glm::length((*transform)[1])) > 1.001f)
            return;
        for (glm::vec2& uv : uvs) {
            uv = *transform * glm::vec3(uv, 1);
            result_.mesh.uvScaleUnknown |= std::min(uv.x, uv.y) < -kOverhang || std::max(uv.x, uv.y) > 1 + kOverhang;
        }
        if (set == colorUvSet(document_, primitive_.material))
            result_.uvsRestoredBy = transform;
    }

    const GltfDocument& document_;
    const tinygltf::Primitive& primitive_;
    std::span<const double> weights_; ///< no more than it has morph targets
    int mode_;
    PrimitiveArrays arrays_;
    size_t storedVertices_ = 0;
    size_t firstVertex_ = 0;
    size_t vertexCount_ = 0;
    GltfPrimitive result_;
};

} // namespace

std::vector<const tinygltf::Primitive*> primitivesToRead(const GltfDocument& document, const tinygltf::Mesh& mesh) {
    std::vector<const tinygltf::Primitive*> faces;
    std::vector<const tinygltf::Primitive*> lines;
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
        if (primitive.mode < TINYGLTF_MODE_POINTS || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
            throw malformed(document.file(), "mesh \"{}\" has the unknown mode {}", mesh.name, primitive.mode);
        if (primitive.mode >= TINYGLTF_MODE_TRIANGLES)
            faces.push_back(&primitive);
        else if (primitive.mode != TINYGLTF_MODE_POINTS && !dracoOf(primitive).IsObject()) // Draco has no lines
            lines.push_back(&primitive);
    }
    return faces.empty() ? lines : faces;
}

void requireDeclaredSizesWithinLimits(const GltfDocument& document,
                                      std::span<const tinygltf::Primitive* const> primitives) {
    const auto countOf = [&](int accessor) {
        return document.at(document.model().accessors, accessor, "accessor").count;
    };
    MeshBudget budget(document.file());
    std::set<int> indexedPositions;
    for (const tinygltf::Primitive* primitive : primitives) {
        const auto positions = primitive->attributes.find("POSITION");
        if (const tinygltf::Value& draco = dracoOf(*primitive); draco.IsObject())
            budget.spend(declaredDracoSize(document, draco));
        else if (positions == primitive->attributes.end())
            continue;
        else if (primitive->indices < 0)
            budget.spend({countOf(positions->second), trianglesOf(countOf(positions->second), primitive->mode)});
        else
            budget.spend({indexedPositions.insert(positions->second).second ? countOf(positions->second) : 0,
                          trianglesOf(countOf(primitive->indices), primitive->mode)});
    }
}

GltfPrimitive readPrimitive(const GltfDocument& document, const tinygltf::Primitive& primitive, const std::string& name,
                            std::span<const double> weights) {
    return PrimitiveReader(document, primitive, name, weights).read();
}

} // namespace grassbake::importer
