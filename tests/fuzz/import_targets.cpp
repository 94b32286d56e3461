// The mesh and image parsers that are written here. What they accept must keep the promises of scene.h.

#include "codecs.h"
#include "mesh_readers.h"
#include "targets.h"

#include "common/fbx_files.h"

#include <tbb/task_arena.h>

namespace grassbake::fuzz {
namespace {

const char* const kNoFolder = "no folder for side files";

/// Whether a path follows `keyword` on some line. The fuzzer is to open no file of this machine's.
bool namesPath(std::string_view input, std::string_view keyword) {
    for (size_t at = input.find(keyword); at != input.npos; at = input.find(keyword, at + 1))
        if (input.find_first_of("/\\", at) < input.find('\n', at))
            return true;
    return false;
}

template <class Vectors>
bool allFinite(const Vectors& vectors) {
    return std::ranges::none_of(vectors, [](auto v) { return glm::any(glm::isnan(v) || glm::isinf(v)); });
}

void checkMesh(const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    promise(mesh.normals.size() == count && (mesh.colors.empty() || mesh.colors.size() == count),
            "there is a normal and a colour for each position");
    promise(allFinite(mesh.positions) && allFinite(mesh.normals) && allFinite(mesh.colors), "numbers are finite");
    for (const Array<glm::vec4>& colors : mesh.extraColors)
        promise((colors.empty() || colors.size() == count) && allFinite(colors),
                "further colours are whole and finite");
    for (const Array<glm::vec2>& uvs : mesh.uvSets)
        promise(uvs.size() == count && allFinite(uvs), "there is a finite UV for each position");
    for (const glm::uvec3 corners : mesh.triangles) {
        promise(std::max({corners.x, corners.y, corners.z}) < count, "corners are in range");
        promise(!mesh.isLines || corners.y == corners.z, "a line has two ends");
    }
}

template <class Read>
void checkScene(const Read& read) {
    static tbb::task_arena oneThread(1);
    const Scene scene = oneThread.execute(read);
    for (const Mesh& mesh : scene.meshes) {
        promise(mesh.material < scene.materials.size(), "a mesh has a material");
        checkMesh(mesh);
    }
    for (size_t node = 0; node < scene.nodes.size(); ++node)
        promise(scene.nodes[node].parent < node || scene.nodes[node].parent == Node::kNoParent, "parents come first");
    for (const Instance& instance : scene.instances) {
        promise(instance.mesh < scene.meshes.size() && instance.node < scene.nodes.size(), "instances are in range");
        const glm::dmat4& matrix = instance.toWorld;
        promise(allFinite(std::vector{matrix[0], matrix[1], matrix[2], matrix[3]}), "transforms are finite");
    }
}

/// A GLB as it is, or JSON, a zero and the binary chunk, which lets the JSON change its length.
void runGltf(std::string_view input) {
    if (namesPath(input, "uri"))
        return;
    const size_t end = input.find('\0');
    const auto file =
        fileOf(input.starts_with("glTF") || end == input.npos
                   ? std::string(input)
                   : test::glbContainer(std::string(input.substr(0, end)), std::string(input.substr(end + 1))));
    checkScene([&] { return importer::readGltf(file, kNoFolder); });
}

Seeds gltfSeeds() {
    const std::string binary = test::bytesOf<glm::vec3>({{0, 0, 0}, {0, 0, 2}, {2, 0, 2}, {2, 1, 0}}) +
                               test::bytesOf<uint16_t>({0, 1, 2, 0, 2, 3});
    const auto seed = [&](const std::string& accessor, const std::string& primitive, const std::string& rest) {
        return R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"buffers":[{"byteLength":60}],"bufferViews":[)"
               R"({"buffer":0,"byteLength":48,"byteStride":12},{"buffer":0,"byteOffset":48,"byteLength":12}],)"
               R"("accessors":[{"bufferView":0,"count":4,"type":"VEC3","componentType":5126},{)" +
               accessor + R"(}],"meshes":[{"primitives":[{"attributes":{"POSITION":)" + primitive + "}]}]," + rest +
               "}" + '\0' + binary;
    };
    const std::string oneNode = R"("nodes":[{"mesh":0}])";
    return {
        test::glbOf({test::makeGrid({.cells = 1})}),
        seed(R"("bufferView":1,"count":6,"type":"SCALAR","componentType":5123)",
             R"(0},"indices":1,"mode":1},{"attributes":{"POSITION":0},"mode":2)", oneNode),
        seed(R"("bufferView":1,"count":6,"type":"SCALAR","componentType":5123)", R"(0,"NORMAL":0},"indices":1)",
             R"("nodes":[{"children":[1],"scale":[1,-2,1e0],"rotation":[0,1,0,0]},)"
             R"({"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,8,0,1]}])"),
        seed(R"("count":4,"type":"VEC3","componentType":5126,"sparse":{"count":2,)"
             R"("indices":{"bufferView":1,"byteOffset":2,"componentType":5123},"values":{"bufferView":0}})",
             R"(1,"COLOR_0":0},"mode":5)", oneNode),
        seed(R"("bufferView":0,"byteOffset":4,"count":4,"type":"VEC2","componentType":5122,"normalized":true)",
             R"(0,"TEXCOORD_0":1},"mode":6,"material":0)",
             oneNode + R"(,"images":[{"bufferView":1}],"textures":[{"source":0}],"materials":[)"
                       R"({"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"texCoord":0,"extensions":)"
                       R"({"KHR_texture_transform":{"scale":[2,2],"offset":[0,1],"rotation":0}}}}}])"),
        seed(R"("bufferView":0,"count":4,"type":"VEC3","componentType":5126)",
             R"(0,"COLOR_0":0,"COLOR_1":1},"mode":5,"targets":[{"POSITION":1,"COLOR_0":1}])",
             R"("nodes":[{"mesh":0,"weights":[0.5],"extensions":{"KHR_node_visibility":{"visible":false},)"
             R"("MSFT_lod":{"ids":[1]}}}])"),
        R"({"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"buffers":[{"byteLength":36}],"bufferViews":[{"buffer":0,)"
        R"("byteLength":12,"extensions":{"KHR_meshopt_compression":{"buffer":0,"byteLength":36,"byteStride":4,)"
        R"("count":3,"mode":"ATTRIBUTES","filter":"COLOR"}}}],"accessors":[{"bufferView":0,"count":3,"type":"VEC3",)"
        R"("componentType":5121}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]})" +
            test::bytesOf<uint8_t>({0, 0xA1, 0xB4, 1, 2, 0, 9, 0, 0, 0, 1, 2, 3}) + std::string(24, '\0'),
        seed(R"("bufferView":0,"count":4,"type":"VEC4","componentType":5120,"normalized":true)", R"(0},"mode":5)",
             R"("nodes":[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":)"
             R"({"TRANSLATION":0,"SCALE":0,"ROTATION":1}}}}])")};
}

void runPly(std::string_view input) {
    if (!namesPath(input, "TextureFile"))
        checkScene([&] { return importer::readPly(*fileOf(input), kNoFolder); });
}

Seeds plySeeds() {
    const std::string vertices = " 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
    const std::string faces = "element face 1\nproperty list uchar int vertex_indices\n";
    return {"ply\nformat ascii" + vertices + "property uchar red\nproperty uchar green\nproperty uchar blue\n" + faces +
                "property list uchar float texcoord\nend_header\n0 0 0 1 2 3\n0 0 2 1 2 3\n2 0 2 1 2 3\n2 1e0 0 1 2 3\n"
                "4 0 1 2 3 8 0 0 0 1 1 1 1 0\n",
            "ply\nformat binary_little_endian" + vertices + faces + "end_header\n" +
                test::bytesOf<glm::vec3>({{0, 0, 0}, {0, 0, 2}, {2, 0, 2}, {2, 1, 0}}) + '\4' +
                test::bytesOf<int32_t>({0, 1, 2, 3})};
}

void runObj(std::string_view input) {
    if (!namesPath(input, "mtllib"))
        checkScene([&] { return importer::readObj(*fileOf(input), kNoFolder); });
}

Seeds objSeeds() {
    return {
        "v 0 0 0\nv 0 0 2\nv 2 0 2\nf 1 2 3\nf 3 2 1\n",
        "v 0 0 0\nv 0 0 2\nv 2 0 2\no hill\nf 1 2 3\nl 1 2\ng road\nl 1/1 -1 \\\n2\ncurv 0 1 1 2\n",
        "# a hill\r\nmtllib a.mtl\r\no hill\r\nv 0 0 0 1 0 0\r\nv 0 0 2 1 1 0\r\nv 1 0 1 0 1 0\r\nv 2 1e0 2 0 0 1\r\n"
        "v 2 0 0 1 1 1\r\nvt 0 1\r\nvn 0 1 0\r\ng top\r\nusemtl soil\r\nf 1/1/1 2/1/1 3/1/1 4/1/1 5/1/1\r\n"
        "f -1//1 -2//1 \\\r\n-3//1\r\n"};
}

/// No texture's file is opened until it is decoded.
void runFbx(std::string_view input) {
    checkScene([&] { return importer::readFbx(*fileOf(input), kNoFolder); });
}

Seeds fbxSeeds() {
    const Mesh square = test::makeGrid({.cells = 1});
    return {test::binaryFbx(test::fbxSectionsOf(square, false, "image")),
            test::binaryFbx(test::fbxSectionsOf(square, true, "image"), 7500),
            test::binaryFbx(test::fbxSectionsOf(square, false, "image"), 7500, true),
            R"(; a comment
Objects: { Geometry: 1, "Geometry::a", "Mesh" { Vertices: *12 { a: 0,0,0,0,0,2,2,0,2,2,1e0,0 }
PolygonVertexIndex: *7 { a: 0,1,2,-4,0,1,-3 }
LayerElementNormal: 0 { MappingInformationType: "AllSame" Normals: *3 { a: 0,1,0 } }
LayerElementColor: 0 { MappingInformationType: "ByVertice" Colors: *4 { a: 1,1,1,1 } ColorIndex: *4 { a: 0,0,-1,0 } }
LayerElementHole: 0 { MappingInformationType: "ByPolygon" Hole: *2 { a: 0,1 } }
LayerElementMaterial: 0 { MappingInformationType: "ByPolygon" Materials: *2 { a: 0,1 } } }
Model: 2, "Model::b" { Properties70: { P: "RotationActive","","","",1 P: "Lcl Rotation","","","",9,0,0 } }
Deformer: 6, "", "BlendShape" { } Deformer: 7 { DeformPercent: 50 }
Geometry: 8 { Indexes: *1 { a: 2 } Vertices: *3 { a: 0,1,0 } }
Material: 3 { } Texture: 4 { FileName: "a" } Video: 5 { Filename: "a" Content: , "c29p" } }
Connections: { C: "OO",2,0 C: "OO",1,2 C: "OO",3,2 C: "OO",6,1 C: "OO",7,6 C: "OO",8,7
C: "OP",4,3,"DiffuseColor" })"};
}

/// A PNG as it is, or the 13 bytes of a header and then the filtered rows, which get their checksums here.
void runPng(std::string_view input) {
    constexpr size_t kHeaderBytes = 13;
    std::string png(input);
    if (!input.starts_with("\x89PNG") && input.size() > kHeaderBytes) {
        png = "\x89PNG\r\n\x1A\n" + test::pngChunk("IHDR", input.substr(0, kHeaderBytes)) +
              test::pngChunk("IDAT", test::deflated(input.substr(kHeaderBytes))) + test::pngChunk("IEND", "");
    }
    const Image map = extractMap(importer::readImage(*fileOf(png)), Channel::Red, "map.png");
    promise(map.channels == 1 && map.value(map.pixelCount() - 1) <= 1, "a map has all of its pixels");
}

Seeds pngSeeds() {
    Seeds seeds;
    for (const SampleType type : {SampleType::U8, SampleType::U16}) {
        for (uint32_t channels = 1; channels <= 4; ++channels) {
            const Image image = test::makeImage(19, 18, channels, type, [](uint32_t, uint32_t, uint32_t) { return 1; });
            seeds.push_back(test::pngOf(image, {0, 1, 2, 3, 4}));
            seeds.push_back(seeds.back().substr(16, 13) + std::string(image.byteSize() + image.height, '\4'));
        }
    }
    return seeds;
}

} // namespace

const Target kGltfTarget{"gltf", gltfSeeds, runGltf};
const Target kFbxTarget{"fbx", fbxSeeds, runFbx};
const Target kPlyTarget{"ply", plySeeds, runPly};
const Target kObjTarget{"obj", objSeeds, runObj};
const Target kPngTarget{"png", pngSeeds, runPng};

} // namespace grassbake::fuzz
