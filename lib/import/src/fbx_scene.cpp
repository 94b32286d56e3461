#include "fbx_material.h"
#include "fbx_mesh.h"
#include "fbx_transform.h"
#include "mesh_readers.h"
#include "node_graph.h"
#include "scene_building.h"

#include <tbb/parallel_for.h>

namespace grassbake::importer {
namespace {

class FbxSceneReader {
public:
    FbxSceneReader(const ByteSource& file, const std::filesystem::path& folder)
        : document_(file), materials_(document_, folder) {}

    Scene read() && {
        requireSoundTree();
        const Parent root{.frame = FbxFrame::ofRoot(document_)};
        for (const FbxRecord* model : document_.linked(document_.root(), "Model"))
            visit(*model, root);
        tbb::parallel_for(size_t{0}, shapes_.size(), [&](size_t index) {
            Shape& shape = shapes_[index];
            shape.parts =
                readFbxMeshes(document_, *shape.geometry, shape.name, static_cast<uint32_t>(shape.materials.size()));
        });

        for (Shape& shape : shapes_) {
            shape.firstMesh = static_cast<uint32_t>(scene_.meshes.size());
            for (Mesh& mesh : shape.parts.meshes) {
                mesh.material = materialOf(shape, mesh.material);
                scene_.meshes.push_back(std::move(mesh));
            }
        }
        for (const Instance& placement : placements_)
            place(shapes_[placement.mesh], placement.node, placement.toWorld);
        return std::move(scene_);
    }

private:
    using Records = std::vector<const FbxRecord*>;

    /// A geometry with the materials that some nodes give it.
    struct Shape {
        const FbxRecord* geometry = nullptr;
        Records materials;
        std::string name;
        FbxParts parts;
        uint32_t firstMesh = 0; ///< into Scene::meshes
    };

    /// What a node passes on to a child.
    struct Parent {
        uint32_t node = Node::kNoParent;
        FbxFrame frame;
        bool visible = true;
        bool isLodGroup = false;
        uint32_t lod = 0; ///< above 0 in all but the first child of an LOD group
    };

    void requireSoundTree() const {
        NodeGraph graph(document_.file());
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

    void visit(const FbxRecord& model, const Parent& parent) {
        const FbxProperties properties = document_.propertiesOf(model);
        const auto isOn = [&](std::string_view flag) { return properties.number(flag, 1) != 0; };
        // An LOD group sets its children's Visibility by where the camera was. Show holds for one node alone.
        const bool visible =
            (parent.isLodGroup || isOn("Visibility")) && (parent.visible || !isOn("Visibility Inheritance"));
        const Undrawn undrawn = parent.lod > 0            ? Undrawn::LowerDetail
                                : visible && isOn("Show") ? Undrawn::No
                                                          : Undrawn::Hidden;
        Parent self{.node = addNode(scene_, {FbxDocument::nameOf(model), parent.node, undrawn, parent.lod}),
                    .frame = parent.frame.ofChild(properties),
                    .visible = visible,
                    .isLodGroup = model.text(2) == "LodGroup",
                    .lod = parent.lod};
        for (const FbxRecord* attribute : document_.linked(model, "NodeAttribute"))
            self.isLodGroup |= attribute->text(2) == "LodGroup";
        for (const FbxRecord* geometry : document_.linked(model, "Geometry"))
            if (geometry->text(2) == "Mesh")
                placements_.push_back(
                    {shapeOf(*geometry, model), self.node, self.frame.toWorld * geometricTransform(properties)});
        for (const FbxRecord* child : document_.linked(model, "Model")) {
            visit(*child, self);
            self.lod += self.isLodGroup ? 1 : 0;
        }
    }

    /// Hole faces, which come last, get a node of their own below the shape's, so that a name can pick them.
    void place(const Shape& shape, uint32_t node, const glm::dmat4& toWorld) {
        for (uint32_t part = 0; part < shape.parts.meshes.size(); ++part) {
            if (part == shape.parts.firstHole)
                node = addNode(scene_, {scene_.nodes[node].name + "_holes", node, Undrawn::Hole});
            addInstance(scene_, {shape.firstMesh + part, node, toWorld}, document_.file());
        }
    }

    uint32_t shapeOf(const FbxRecord& geometry, const FbxRecord& model) {
        const Records materials = document_.linked(model, "Material");
        return findOrAdd(shapeIndices_, {&geometry, materials}, shapes_, [&] {
            decodedBytes_ += decodedBytesOf(document_, geometry);
            requireWithinLimit(document_.file(), decodedBytes_, kMaxDecodedBytes, "decoded bytes");
            const std::string name = FbxDocument::nameOf(geometry);
            return Shape{&geometry, materials, name.empty() ? FbxDocument::nameOf(model) : name};
        });
    }

    uint32_t materialOf(const Shape& shape, uint32_t slot) {
        const FbxRecord* source = slot < shape.materials.size() ? shape.materials[slot] : nullptr;
        Material material = source != nullptr ? materials_.convert(*source, uvSetNames(*shape.geometry)) : Material();
        return findOrAdd(materialIndices_, {source, material.uvSet}, scene_.materials, [&] { return material; });
    }

    FbxDocument document_;
    FbxMaterials materials_;
    std::vector<Shape> shapes_;
    std::vector<Instance> placements_; ///< Instance::mesh is an index into shapes_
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
