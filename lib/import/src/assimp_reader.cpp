#include "collada.h"
#include "conventions.h"
#include "import_limits.h"
#include "mesh_readers.h"
#include "scene_building.h"
#include "side_files.h"

#include "base/parsing.h"
#include "base/paths.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <glm/geometric.hpp>

#include <set>

namespace grassbake::importer {
namespace {

/// Notes the files that Assimp opens.
class RecordingFiles final : public Assimp::DefaultIOSystem {
public:
    std::set<std::filesystem::path> opened;

    bool Exists(const char* name) const override { return isThere(pathFromUtf8(name)); }

    Assimp::IOStream* Open(const char* name, const char* mode) override {
        Assimp::IOStream* stream = DefaultIOSystem::Open(toUtf8(systemPath(pathFromUtf8(name))).c_str(), mode);
        if (stream != nullptr)
            opened.insert(pathFromUtf8(name));
        return stream;
    }
};

glm::dmat4 matrixOf(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

Wrap wrapOfMode(int mode) {
    return mode == aiTextureMapMode_Wrap ? Wrap::Repeat : mode == aiTextureMapMode_Mirror ? Wrap::Mirror : Wrap::Clamp;
}

class AssimpSceneReader {
public:
    AssimpSceneReader(const aiScene& source, const ByteSource& file, const std::filesystem::path& path,
                      ColladaExtras extras)
        : source_(source), file_(file), folder_(path.parent_path()), extension_(extensionOf(path)),
          extras_(std::move(extras)) {}

    Scene read() && {
        for (const aiMaterial* material : std::span(source_.mMaterials, source_.mNumMaterials))
            scene_.materials.push_back(convertMaterial(*material));
        visit(*source_.mRootNode, Node::kNoParent, matrixOf(source_.mRootNode->mTransformation), 1);
        for (const Mesh& mesh : scene_.meshes) // Assimp guesses an unbound set from its name, such as CHANNEL1
            if (mesh.uvSets.size() == 1)
                scene_.materials[mesh.material].uvSet = 0;
        scene_.knowsUpAxis = extension_ == ".dae" || extension_ == ".zae";
        return std::move(scene_);
    }

private:
    void visit(const aiNode& node, uint32_t parent, const glm::dmat4& toWorld, uint32_t depth) {
        requireWithinLimit(file_, depth, kMaxNesting, "levels of nodes");
        const uint32_t self =
            addNode(scene_, {node.mName.C_Str(), parent, isHidden(node) ? Undrawn::Hidden : undrawnAt(scene_, parent)});

        const size_t firstNew = scene_.meshes.size();
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
            const aiMesh& mesh = *source_.mMeshes[index];
            if (std::none_of(mesh.mFaces, mesh.mFaces + mesh.mNumFaces,
                             [](const aiFace& face) { return face.mNumIndices >= 3; }))
                continue;
            const uint32_t converted = findOrAdd(meshes_, index, scene_.meshes, [&] { return convertMesh(mesh); });
            addInstance(scene_, {converted, self, toWorld}, file_);
        }
        finishMeshes(std::span(scene_.meshes).subspan(firstNew), file_);
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
            visit(*child, self, toWorld * matrixOf(child->mTransformation), depth + 1);
    }

    [[nodiscard]] bool isHidden(const aiNode& node) const {
        aiString id;
        return node.mMetaData != nullptr && node.mMetaData->Get("Collada_id", id) &&
               extras_.hiddenNodes.contains(id.C_Str());
    }

    Mesh convertMesh(const aiMesh& source) {
        const std::span faces(source.mFaces, source.mNumFaces);
        uint64_t triangleCount = 0;
        for (const aiFace& face : faces)
            triangleCount += std::max(face.mNumIndices, 2u) - 2;

        const auto convert = [&](const auto* values, const auto& convertOne) {
            if (values == nullptr)
                return Array<decltype(convertOne(*values))>();
            return tabulate(source.mNumVertices, [&](size_t vertex) { return convertOne(values[vertex]); });
        };
        Mesh mesh{.name = source.mName.C_Str(), .material = source.mMaterialIndex};
        mesh.positions = convert(source.mVertices, [](const aiVector3D& p) { return glm::dvec3(p.x, p.y, p.z); });
        if (extension_ != ".stl") // an STL has only face normals
            mesh.normals = convert(source.mNormals, [](const aiVector3D& n) { return glm::vec3(n.x, n.y, n.z); });
        for (unsigned set = 0; set < kMaxColorSets && source.HasVertexColors(set); ++set)
            addColorSet(mesh, convert(source.mColors[set], [](const aiColor4D& c) {
                            return colorFromSrgb({c.r, c.g, c.b, c.a});
                        }));
        for (const aiVector3D* uvs : source.mTextureCoords) // Assimp 5.4 leaves gaps where a file's numbers do
            if (uvs != nullptr && mesh.uvSets.size() < kMaxUvSets)
                mesh.uvSets.push_back(convert(uvs, [](const aiVector3D& uv) { return uvFromBottomUp(uv.x, uv.y); }));
        mesh.triangles.reserve(triangleCount);
        for (const aiFace& face : faces)
            addPolygon(mesh, {face.mIndices, face.mNumIndices}, file_);
        return mesh;
    }

    Material convertMaterial(const aiMaterial& source) {
        Material material;
        if (aiString name;
            source.Get(AI_MATKEY_NAME, name) == AI_SUCCESS && name != aiString(AI_DEFAULT_MATERIAL_NAME)) {
            material.name = name.C_Str();
            if (aiColor3D color; source.Get(AI_MATKEY_COLOR_DIFFUSE, color) == AI_SUCCESS)
                material.baseColor = clampedColor({color.r, color.g, color.b});
        }
        if (aiString name; source.Get(AI_MATKEY_TEXTURE(aiTextureType_OPACITY, 0), name) == AI_SUCCESS)
            material.opacityTexture = textureCalled(name.C_Str());
        for (const aiTextureType type : {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}) {
            aiString name;
            if (source.Get(AI_MATKEY_TEXTURE(type, 0), name) != AI_SUCCESS)
                continue;
            aiUVTransform transform;
            int uvSet = 0;
            std::array<int, 2> modes{aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
            source.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
            source.Get(AI_MATKEY_UVWSRC(type, 0), uvSet);
            source.Get(AI_MATKEY_MAPPINGMODE_U(type, 0), modes[0]);
            source.Get(AI_MATKEY_MAPPINGMODE_V(type, 0), modes[1]);
            setTexture(material, textureCalled(name.C_Str()), {transform.mScaling.x, transform.mScaling.y},
                       {transform.mTranslation.x, transform.mTranslation.y});
            material.uvSet = static_cast<uint32_t>(std::max<int64_t>(int64_t{uvSet} - extras_.firstUvSet, 0));
            material.wrap = {wrapOfMode(modes[0]), wrapOfMode(modes[1])};
            if (const auto stated = extras_.wraps.find(material.name);
                stated != extras_.wraps.end() && material.wrap == Material().wrap)
                material.wrap = stated->second;
            break;
        }
        return material;
    }

    const TextureSource& textureCalled(const std::string& name) {
        TextureSource& texture = textures_[name];
        if (!texture.empty())
            return texture;
        // A height of 0 marks an image file, whose size in bytes is then the width.
        if (const aiTexture* inside = source_.GetEmbeddedTexture(name.c_str());
            inside != nullptr && inside->mHeight == 0) {
            const auto* bytes = reinterpret_cast<const std::byte*>(inside->pcData);
            texture.embedded = std::make_shared<std::vector<std::byte>>(bytes, bytes + inside->mWidth);
        } else {
            texture.file = findSideFile(folder_, name);
        }
        return texture;
    }

    const aiScene& source_;
    const ByteSource& file_;
    std::filesystem::path folder_;
    std::string extension_;
    ColladaExtras extras_;
    std::map<unsigned, uint32_t> meshes_;
    std::map<std::string, TextureSource> textures_;
    Scene scene_;
};

bool isBinaryStl(const ByteSource& file) {
    return file.size() >= 84 && file.size() == 84 + uint64_t{50} * loadNumber<uint32_t>(readBytes(file, 80, 4).data());
}

/// Assimp takes a cut-off STL for a whole one.
void requireWholeTextStl(const ByteSource& file) {
    const uint64_t size = std::min<uint64_t>(file.size(), 1024);
    const std::string tail = lowerCase(asText(readBytes(file, file.size() - size, size)));
    if (tail.find("endsolid") == std::string::npos)
        throw malformed(file, "it is cut off, or its length does not match its count of triangles");
}

/// Assimp rounds every number to a float. That is harmless unless a small scene lies far from its origin.
void requireFloatsSuffice(const Scene& scene, const ByteSource& file) {
    constexpr double kFar = 1 << 17; // from here on floats are 16 mm apart
    std::vector<WorldBox> boxes(scene.meshes.size());
    std::ranges::transform(scene.meshes, boxes.begin(), boundsOf);
    WorldBox world;
    for (const Instance& instance : scene.instances)
        for (const glm::dvec3& corner : boxes[instance.mesh].corners())
            world.include(glm::dvec3(instance.toWorld * glm::dvec4(corner, 1)));

    const double distance = glm::length(world.min + world.max) / 2;
    if (!scene.instances.empty() && distance > kFar && distance > 8 * glm::distance(world.min, world.max))
        throw Error("mesh-imprecise",
                    fmt::format("{}: the mesh lies {:.0f} km from its origin, and this format is read in single "
                                "precision, which would move its vertices by centimetres or more",
                                file.name(), distance / 1000),
                    "Export it as OBJ, PLY, FBX or glTF, or export it near the origin and place it with a recipe.");
}

} // namespace

Scene readWithAssimp(const ByteSource& file, const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    Assimp::Importer assimp;
    // Assimp reads only old .blend files, and those without their modifiers.
    if (extension.size() < 2 || extension == ".blend" || !assimp.IsExtensionSupported(extension))
        throw unsupported(file, fmt::format("a mesh with the extension \"{}\"", extension),
                          "Export it as glTF, GLB, OBJ, FBX, DAE, PLY or STL.");
    const bool binaryStl = extension == ".stl" && isBinaryStl(file);
    if (binaryStl) {
        const uint64_t triangles = (file.size() - 84) / 50;
        MeshBudget(file).spend({3 * triangles, triangles});
    } else {
        requireWithinLimit(file, file.size(), kMaxAssimpBytes, "bytes in this format");
        if (extension == ".stl")
            requireWholeTextStl(file);
    }
    ColladaExtras extras = extension == ".dae" ? inspectCollada(file) : ColladaExtras();

    auto* files = new RecordingFiles;
    assimp.SetIOHandler(files); // takes ownership
    assimp.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    assimp.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const aiScene* source = assimp.ReadFile(toUtf8(path), aiProcess_ValidateDataStructure);
    if (source == nullptr)
        throw malformed(file, "it cannot be read as {}: {:.200}", extension, assimp.GetErrorString());

    Scene scene = AssimpSceneReader(*source, file, path, std::move(extras)).read();
    if (!binaryStl) // a binary STL stores floats, so Assimp has rounded nothing
        requireFloatsSuffice(scene, file);
    files->opened.erase(path);
    scene.sideFiles.assign(files->opened.begin(), files->opened.end());
    return scene;
}

} // namespace grassbake::importer
