#include "gltf_accessor.h"
#include "gltf_material.h"
#include "gltf_mesh.h"
#include "import_limits.h"
#include "mesh_readers.h"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tbb/parallel_for.h>

#include <set>

namespace grassbake::importer {
namespace {

/// `rotation` is a quaternion in glTF's order, x y z w, of any length.
glm::dmat4 composeTransform(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
    const glm::dmat3 turn = glm::mat3_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
    return {glm::dvec4(turn[0] * scale.x, 0), glm::dvec4(turn[1] * scale.y, 0), glm::dvec4(turn[2] * scale.z, 0),
            glm::dvec4(translation, 1)};
}

class GltfSceneReader {
public:
    GltfSceneReader(const std::shared_ptr<const ByteSource>& file, const std::filesystem::path& folder, ListedLods lods)
        : document_(file, folder), model_(document_.model()), readsListedLods_(lods == ListedLods::Read),
          visited_(model_.nodes.size()) {}

    Scene read() && {
        findLowerLods();
        for (const int root : roots())
            visit(root, Node::kNoParent, glm::dmat4(1), 1);
        uint64_t total = 0;
        for (const auto& [source, shape, node, toWorld] : placements_) {
            total += std::max<uint64_t>(shapes_[shape].primitives.size(), 1) * copyCount(*source);
            requireWithinLimit(document_.file(), total, kMaxInstances, "instances");
        }
        const auto firstPart = readMeshes();
        for (const auto& [source, shape, node, toWorld] : placements_)
            for (const glm::dmat4& copy : copiesOf(*source))
                for (uint32_t part = firstPart[shape]; part < firstPart[shape + 1]; ++part)
                    addInstance(scene_, {part, node, toWorld * copy}, document_.file());
        scene_.sideFiles = document_.sideFiles();
        return std::move(scene_);
    }

private:
    /// A mesh with the morph weights that some nodes give it.
    struct Shape {
        const tinygltf::Mesh* mesh = nullptr;
        std::span<const double> weights;
        std::vector<const tinygltf::Primitive*> primitives; ///< those to read
    };

    /// A node with a mesh. It becomes an Instance for each of the mesh's primitives and each of the node's copies.
    struct Placement {
        const tinygltf::Node* source = nullptr;
        uint32_t shape = 0;
        uint32_t node = 0;
        glm::dmat4 toWorld{1};
    };

    static std::vector<int> listedLodsOf(const tinygltf::Node& node) {
        const tinygltf::Value& ids = memberOf(extensionIn(node.extensions, "MSFT_lod"), "ids");
        std::vector<int> lods(ids.ArrayLen());
        for (size_t lod = 0; lod < lods.size(); ++lod)
            lods[lod] = integerOr(ids.Get(static_cast<int>(lod)), -1);
        return lods;
    }

    /// Lower LODs are seldom in a scene, but a file without scenes places every node.
    void findLowerLods() {
        for (const tinygltf::Node& node : model_.nodes)
            std::ranges::copy(listedLodsOf(node), std::inserter(lowerLods_, lowerLods_.end()));
    }

    [[nodiscard]] Undrawn ownUndrawn(int index) const {
        const auto& extensions = model_.nodes[indexOf(index)].extensions;
        const tinygltf::Value& visible = memberOf(extensionIn(extensions, "KHR_node_visibility"), "visible");
        return lowerLods_.contains(index)                 ? Undrawn::LowerDetail
               : visible.IsBool() && !visible.Get<bool>() ? Undrawn::Hidden
                                                          : Undrawn::No;
    }

    /// Of the default scene, or else the first, or else every node without a parent.
    [[nodiscard]] std::vector<int> roots() const {
        if (model_.defaultScene >= 0 || !model_.scenes.empty())
            return document_.at(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes;
        std::vector<bool> isChild(model_.nodes.size());
        for (const tinygltf::Node& node : model_.nodes)
            for (const int child : node.children)
                isChild[indexOf(child)] = true;
        std::vector<int> roots;
        for (size_t node = 0; node < isChild.size(); ++node)
            if (!isChild[node])
                roots.push_back(static_cast<int>(node));
        return roots;
    }

    [[nodiscard]] size_t indexOf(int node) const {
        return static_cast<size_t>(&document_.at(model_.nodes, node, "node") - model_.nodes.data());
    }

    void visit(int index, uint32_t parent, const glm::dmat4& parentToWorld, uint32_t depth, uint32_t lod = 0) {
        const tinygltf::Node& node = model_.nodes[indexOf(index)];
        if (readsListedLods_ && lowerLods_.contains(index) && (lod == 0 || visited_[indexOf(index)]))
            return; // it is placed once, beside the node that lists it
        if (visited_[indexOf(index)])
            throw malformed(document_.file(), "node {} (\"{}\") is part of a cycle, or has two parents", index,
                            node.name);
        visited_[indexOf(index)] = true;

        requireWithinLimit(document_.file(), depth, kMaxNesting, "levels of nodes");
        const uint32_t self =
            addNode(scene_, {node.name, parent, std::max(ownUndrawn(index), undrawnAt(scene_, parent)), lod});
        const glm::dmat4 toWorld = parentToWorld * localTransform(node);
        if (node.mesh != -1)
            placements_.push_back({&node, shapeOf(node), self, toWorld});
        for (const int child : node.children)
            visit(child, self, toWorld, depth + 1);
        if (readsListedLods_)
            for (const int lower : listedLodsOf(node))
                visit(lower, parent, parentToWorld, depth + 1, ++lod);
    }

    uint32_t shapeOf(const tinygltf::Node& node) {
        const tinygltf::Mesh& mesh = document_.at(model_.meshes, node.mesh, "mesh");
        return findOrAdd(shapeIndices_, {node.mesh, node.weights}, shapes_, [&] {
            return Shape{&mesh, node.weights.empty() ? mesh.weights : node.weights, primitivesToRead(document_, mesh)};
        });
    }

    [[nodiscard]] glm::dmat4 localTransform(const tinygltf::Node& node) const {
        const auto valueOr = [&]<class Value>(const std::vector<double>& numbers, Value value) {
            if (!numbers.empty() && numbers.size() != sizeof(Value) / sizeof(double))
                throw malformed(document_.file(), "node \"{}\" has a transform of the wrong length", node.name);
            std::copy(numbers.begin(), numbers.end(), glm::value_ptr(value));
            return value;
        };
        return valueOr(node.matrix, composeTransform(valueOr(node.translation, glm::dvec3(0)),
                                                     valueOr(node.rotation, glm::dvec4(0, 0, 0, 1)),
                                                     valueOr(node.scale, glm::dvec3(1))));
    }

    static const tinygltf::Value& copyAttributes(const tinygltf::Node& node) {
        return memberOf(extensionIn(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
    }

    [[nodiscard]] uint64_t copyCount(const tinygltf::Node& node) const {
        const auto& attributes = copyAttributes(node);
        if (!attributes.IsObject() || attributes.Size() == 0)
            return 1;
        return GltfAccessor(document_, integerOr(attributes.Get(attributes.Keys().front()), -1)).count();
    }

    /// The transforms of EXT_mesh_gpu_instancing, or the identity alone.
    [[nodiscard]] std::vector<glm::dmat4> copiesOf(const tinygltf::Node& node) const {
        const auto& attributes = copyAttributes(node);
        const size_t count = copyCount(node);
        const auto valuesOr = [&]<class Vector>(const char* name, Vector fallback) {
            if (!attributes.Has(name))
                return Array<Vector>(count, fallback);
            const GltfAccessor accessor(document_, integerOr(attributes.Get(name), -1));
            if (accessor.count() != count || accessor.layout().components != size_t{Vector::length()})
                throw malformed(document_.file(), "node \"{}\" has a {} of the wrong type or length", node.name, name);
            return accessor.readVectors<Vector>(0, count);
        };
        const auto translations = valuesOr("TRANSLATION", glm::dvec3(0));
        const auto rotations = valuesOr("ROTATION", glm::dvec4(0, 0, 0, 1));
        const auto scales = valuesOr("SCALE", glm::dvec3(1));
        std::vector<glm::dmat4> copies(count);
        for (size_t copy = 0; copy < count; ++copy)
            copies[copy] = composeTransform(translations[copy], rotations[copy], scales[copy]);
        return copies;
    }

    /// Shape i becomes Scene::meshes from result[i] up to result[i + 1].
    std::vector<uint32_t> readMeshes() {
        std::vector<const tinygltf::Primitive*> placed;
        for (const Shape& shape : shapes_)
            placed.insert(placed.end(), shape.primitives.begin(), shape.primitives.end());
        requireDeclaredSizesWithinLimits(document_, placed);

        std::vector<std::vector<GltfPrimitive>> primitives(shapes_.size());
        tbb::parallel_for(size_t{0}, primitives.size(), [&](size_t index) {
            const Shape& shape = shapes_[index];
            primitives[index].resize(shape.primitives.size());
            tbb::parallel_for(size_t{0}, primitives[index].size(), [&](size_t part) {
                primitives[index][part] =
                    readPrimitive(document_, *shape.primitives[part], shape.mesh->name, shape.weights);
            });
        });

        std::vector<uint32_t> firstPart{0};
        for (std::vector<GltfPrimitive>& parts : primitives) {
            for (GltfPrimitive& part : parts)
                if (!part.mesh.triangles.empty())
                    scene_.meshes.emplace_back(std::move(part.mesh)).material = materialOf(part);
            firstPart.push_back(static_cast<uint32_t>(scene_.meshes.size()));
        }
        shareUnknownUvScales();
        tbb::parallel_for(size_t{0}, primitives.size(), [&](size_t index) {
            finishMeshes(std::span(scene_.meshes).subspan(firstPart[index], firstPart[index + 1] - firstPart[index]),
                         document_.file());
        });
        return firstPart;
    }

    /// A material's meshes are quantised alike, though the UVs of only some may show that its texture repeats.
    void shareUnknownUvScales() {
        std::vector<bool> unknown(scene_.materials.size());
        for (const Mesh& mesh : scene_.meshes)
            unknown[mesh.material] = unknown[mesh.material] || mesh.uvScaleUnknown;
        for (Mesh& mesh : scene_.meshes)
            mesh.uvScaleUnknown = unknown[mesh.material];
    }

    uint32_t materialOf(const GltfPrimitive& part) {
        return findOrAdd(materials_, {part.material, part.uvsRestoredBy.has_value()}, scene_.materials,
                         [&] { return readMaterial(document_, part.material, part.uvsRestoredBy); });
    }

    GltfDocument document_;
    const tinygltf::Model& model_;
    const bool readsListedLods_;
    std::vector<bool> visited_;
    std::set<int> lowerLods_; ///< nodes that MSFT_lod lists
    std::vector<Shape> shapes_;
    std::map<std::pair<int, std::vector<double>>, uint32_t> shapeIndices_; ///< by mesh and the node's weights
    std::vector<Placement> placements_;
    std::map<std::pair<int, bool>, uint32_t> materials_;
    Scene scene_;
};

} // namespace

Scene readGltf(const std::shared_ptr<const ByteSource>& file, const std::filesystem::path& folder, ListedLods lods) {
    return GltfSceneReader(file, folder, lods).read();
}

} // namespace grassbake::importer
