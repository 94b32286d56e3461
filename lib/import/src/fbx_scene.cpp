// Assimp would round positions to floats and give each corner a vertex of its own, in several times the time and
// memory, and would inflate every array before anyone could check its size.

#include "fbx_material.h"
#include "fbx_mesh.h"
#include "mesh_checks.h"
#include "mesh_readers.h"
#include "node_graph.h"

#include <grassbake/exact_math.h>

#include <glm/gtc/matrix_transform.hpp>
#include <tbb/parallel_for.h>

namespace grassbake::importer {
namespace {

glm::dmat4 fbxToWorld(const FbxDocument& document) {
    const FbxProperties settings = document.propertiesOf(document.root()["GlobalSettings"]);
    const double centimetres = settings.number("UnitScaleFactor", 1);
    glm::dmat3 axes(0);
    for (const auto& [row, name] : {std::pair{0, "CoordAxis"}, {1, "UpAxis"}, {2, "FrontAxis"}})
        if (const double column = settings.number(name, row); column >= 0 && column < 3)
            axes[static_cast<int>(column)][row] = settings.number(name + std::string("Sign"), 1) < 0 ? -1 : 1;
    if (glm::determinant(axes) == 0 || !(centimetres > 0))
        throw malformed(document.file(), "its axes or its unit make no sense");
    return glm::dmat4(axes * (centimetres / 100));
}

/// `order` names the axes, the first turn's first.
glm::dmat4 eulerRotation(glm::dvec3 degrees, std::string_view order = "XYZ") {
    glm::dmat4 rotation(1);
    for (const char axis : order)
        rotation = rotationAbout(axis - 'X', degrees[axis - 'X']) * rotation;
    return rotation;
}

glm::dmat4 translation(glm::dvec3 offset) {
    return glm::translate(glm::dmat4(1), offset);
}

/// From a node's space to its parent's.
glm::dmat4 nodeTransform(const FbxProperties& node) {
    glm::dmat4 rotation = eulerRotation(node.vector("Lcl Rotation"));
    if (node.number("RotationActive", 0) != 0) {
        constexpr std::array kOrders{"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
        const auto order = static_cast<size_t>(node.find("RotationOrder").integer(FbxProperties::kFirstValue));
        rotation = eulerRotation(node.vector("PreRotation")) *
                   eulerRotation(node.vector("Lcl Rotation"), kOrders[order < kOrders.size() ? order : 0]) *
                   glm::transpose(eulerRotation(node.vector("PostRotation")));
    }
    const auto about = [](glm::dvec3 pivot, const glm::dmat4& change) {
        return translation(pivot) * change * translation(-pivot);
    };
    return translation(node.vector("Lcl Translation") + node.vector("RotationOffset")) *
           about(node.vector("RotationPivot"), rotation) * translation(node.vector("ScalingOffset")) *
           about(node.vector("ScalingPivot"), glm::scale(glm::dmat4(1), node.vector("Lcl Scaling", glm::dvec3(1))));
}

/// From a node's meshes to its space. Its children do not inherit this.
glm::dmat4 geometricTransform(const FbxProperties& node) {
    return glm::scale(translation(node.vector("GeometricTranslation")) *
                          eulerRotation(node.vector("GeometricRotation")),
                      node.vector("GeometricScaling", glm::dvec3(1)));
}

class FbxSceneReader {
public:
    FbxSceneReader(const ByteSource& file, const std::filesystem::path& folder)
        : document_(file), materials_(document_, folder) {}

    Scene read() && {
        requireSoundTree();
        const glm::dmat4 rootToWorld = fbxToWorld(document_);
        for (const FbxRecord* model : document_.linked(document_.root(), "Model"))
            visit(*model, Node::kNoParent, rootToWorld, 1);
        tbb::parallel_for(size_t{0}, shapes_.size(), [&](size_t index) {
            Shape& shape = shapes_[index];
            shape.meshes = readFbxMeshes(document_.file(), *shape.geometry, shape.name,
                                         static_cast<uint32_t>(shape.materials.size()));
        });

        std::vector<uint32_t> firstMesh{0};
        for (Shape& shape : shapes_) {
            for (Mesh& mesh : shape.meshes) {
                mesh.material = materialOf(shape, mesh.material);
                scene_.meshes.push_back(std::move(mesh));
            }
            firstMesh.push_back(static_cast<uint32_t>(scene_.meshes.size()));
        }
        for (const auto& [shape, node, toWorld] : placements_)
            for (uint32_t mesh = firstMesh[shape]; mesh < firstMesh[shape + 1]; ++mesh)
                addInstance(scene_, {mesh, node, toWorld}, document_.file());
        return std::move(scene_);
    }

private:
    using Records = std::vector<const FbxRecord*>;

    /// A geometry with the materials that some nodes give it.
    struct Shape {
        const FbxRecord* geometry = nullptr;
        Records materials;
        std::string name;
        std::vector<Mesh> meshes;
    };

    void requireSoundTree() const {
        NodeGraph<const FbxRecord*> graph(document_.file());
        const auto add = [&](const FbxRecord& node) {
            for (const FbxRecord* child : document_.linked(node, "Model"))
                graph.link(&node, child);
            graph.place(&node, document_.linked(node, "Geometry").size() *
                                   std::max<size_t>(document_.linked(node, "Material").size(), 1));
        };
        add(document_.root());
        for (const FbxRecord& object : document_.root()["Objects"].children)
            if (object.name == "Model")
                add(object);
        graph.requireSound();
    }

    void visit(const FbxRecord& model, uint32_t parent, const glm::dmat4& parentToWorld, uint32_t depth) {
        const FbxProperties properties = document_.propertiesOf(model);
        const uint32_t self = addNode(scene_, {FbxDocument::nameOf(model), parent}, depth, document_.file());
        const glm::dmat4 toWorld = parentToWorld * nodeTransform(properties);
        for (const FbxRecord* geometry : document_.linked(model, "Geometry"))
            if (geometry->text(2) == "Mesh")
                placements_.push_back({shapeOf(*geometry, model), self, toWorld * geometricTransform(properties)});
        for (const FbxRecord* child : document_.linked(model, "Model"))
            visit(*child, self, toWorld, depth + 1);
    }

    uint32_t shapeOf(const FbxRecord& geometry, const FbxRecord& model) {
        const Records materials = document_.linked(model, "Material");
        const auto [entry, added] =
            shapeIndices_.try_emplace({&geometry, materials}, static_cast<uint32_t>(shapes_.size()));
        if (added) {
            requireWithinLimit(document_.file(), decodedBytes_ += decodedBytesOf(geometry), kMaxDecodedBytes,
                               "decoded bytes");
            const std::string name = FbxDocument::nameOf(geometry);
            shapes_.push_back({&geometry, materials, name.empty() ? FbxDocument::nameOf(model) : name});
        }
        return entry->second;
    }

    uint32_t materialOf(const Shape& shape, uint32_t slot) {
        const FbxRecord* source = slot < shape.materials.size() ? shape.materials[slot] : nullptr;
        Material material = source != nullptr ? materials_.convert(*source, uvSetNames(*shape.geometry)) : Material();
        const auto [entry, added] =
            materialIndices_.try_emplace({source, material.uvSet}, static_cast<uint32_t>(scene_.materials.size()));
        if (added)
            scene_.materials.push_back(std::move(material));
        return entry->second;
    }

    FbxDocument document_;
    FbxMaterials materials_;
    std::vector<Shape> shapes_;
    std::vector<Instance> placements_; ///< of shapes
    std::map<std::pair<const FbxRecord*, Records>, uint32_t> shapeIndices_;
    std::map<std::pair<const FbxRecord*, uint32_t>, uint32_t> materialIndices_; ///< by material and UV set
    uint64_t decodedBytes_ = 0;
    Scene scene_;
};

} // namespace

Scene readFbx(const ByteSource& file, const std::filesystem::path& folder) {
    return FbxSceneReader(file, folder).read();
}

} // namespace grassbake::importer
