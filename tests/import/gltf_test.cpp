#include "base/paths.h"
#include "common/import_test.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

using nlohmann::json;

constexpr int kByte = 5120, kUnsignedByte = 5121, kShort = 5122, kUnsignedShort = 5123, kFloat = 5126;

/// Starts as a 2 m square that faces up. Accessor 0 holds its positions and accessor 1 its indices.
class Gltf : public ImportTest {
protected:
    Gltf() {
        primitive()["attributes"]["POSITION"] = addAccessor(corners, "VEC3", kFloat);
        primitive()["indices"] = addAccessor(indices, "SCALAR", kUnsignedShort);
    }

    size_t addView(const std::string& bytes) {
        root["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
        binary += bytes;
        root["buffers"][0]["byteLength"] = binary.size();
        return root["bufferViews"].size() - 1;
    }

    template <class Element>
    size_t addAccessor(const std::vector<Element>& elements, const char* type, int componentType,
                       bool normalized = false) {
        const size_t view = addView(bytesOf(elements));
        root["accessors"].push_back({{"bufferView", view},
                                     {"count", elements.size()},
                                     {"type", type},
                                     {"componentType", componentType},
                                     {"normalized", normalized}});
        return root["accessors"].size() - 1;
    }

    void addScaledTexture(double scale) {
        root["images"][0]["uri"] = "soil.png";
        root["textures"][0]["source"] = 0;
        json& texture = root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
        texture = {{"index", 0}};
        texture["extensions"]["KHR_texture_transform"]["scale"] = {scale, scale};
        primitive()["material"] = 0;
    }

    json& primitive() { return root["meshes"][0]["primitives"][0]; }
    [[nodiscard]] std::string glb() const { return glbContainer(root.dump(), binary); }
    [[nodiscard]] Scene load() const { return sceneOf("ground.glb", glb()); }
    [[nodiscard]] std::string refusal() const { return refusalOf("ground.glb", glb()); }

    const std::vector<glm::vec3> corners{{0, 0, 0}, {0, 0, 2}, {2, 0, 2}, {2, 0, 0}};
    const std::vector<uint16_t> indices{0, 1, 2, 0, 2, 3};
    json root = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]})");
    std::string binary;
};

TEST_F(Gltf, KeepsEveryAttributeOfAMeshLargerThanOneBlock) {
    Mesh grid = makeGrid({.size = {128, 128}, .cells = 128});
    grid.normals.assign(grid.positions.size(), {0.6f, 0.8f, 0});
    grid.colors.assign(grid.positions.size(), {0.1f, 0.2f, 0.3f, 0.4f});
    grid.uvSets.emplace_back(grid.positions.size(), glm::vec2(7, 8));
    const Scene scene = sceneOf("GROUND.GLB", glbOf({grid}));
    const Mesh& mesh = scene.meshes.at(0);
    EXPECT_TRUE(mesh.positions == grid.positions && mesh.triangles == grid.triangles);
    EXPECT_TRUE(mesh.normals == grid.normals && mesh.colors == grid.colors && mesh.uvSets == grid.uvSets);
    EXPECT_EQ(scene.nodes.at(0).name, "ground");
    EXPECT_EQ(scene.materials.at(mesh.material).name, "ground");
}

TEST_F(Gltf, PlacesOneMeshThroughTheDefaultScenesTree) {
    root["nodes"] = json::parse(R"([{"mesh": 0},
        {"translation": [100, 0, 0], "rotation": [0, 1, 0, 0], "children": [2, 3]},
        {"mesh": 0, "scale": [-3, 1, 1], "name": "mirrored"},
        {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,8,0,1]}])");
    root["scenes"][1]["nodes"] = {1};
    root["scene"] = 1;
    const Scene scene = load();
    EXPECT_EQ(scene.meshes.size(), 1u);
    EXPECT_EQ(scene.nodes.at(scene.instances.at(0).node).name, "mirrored");
    EXPECT_EQ(scene.nodes.at(scene.instances.at(1).node).parent, 0u);
    EXPECT_DOUBLE_EQ(surfaceOf(scene).areaFromAbove, 16);
    EXPECT_TRUE(isNear(surfaceOf(scene).centroid, {102, 2, -1}));
}

TEST_F(Gltf, KeepsTheOrderOfMoreNodesThanAreParsedAtOnce) {
    constexpr uint32_t kCount = 9000;
    root["nodes"] = json::array();
    for (uint32_t node = 0; node < kCount; ++node) {
        root["nodes"].push_back(
            {{"mesh", 0}, {"name", "a \"], [{ " + std::to_string(node)}, {"translation", {node, 0, 0}}});
        root["scenes"][0]["nodes"][node] = node;
    }
    const Scene scene = load();
    ASSERT_EQ(scene.instances.size(), kCount);
    for (const Instance& instance : scene.instances) {
        ASSERT_EQ(instance.toWorld[3].x, instance.node);
        ASSERT_EQ(scene.nodes[instance.node].name, "a \"], [{ " + std::to_string(instance.node));
    }
}

TEST_F(Gltf, ExpandsGpuInstancing) {
    root["nodes"][0]["scale"] = {2, 2, 2};
    root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
        {"TRANSLATION", addAccessor<glm::vec3>({{0, 1, 0}, {0, 3, 0}}, "VEC3", kFloat)},
        {"ROTATION", addAccessor<glm::i8vec4>({{0, 0, 0, 127}, {0, 127, 0, 0}}, "VEC4", kByte, true)}};
    EXPECT_DOUBLE_EQ(surfaceOf(load()).area, 32);
    EXPECT_TRUE(isNear(surfaceOf(load()).centroid, {0, 4, 0}));
}

TEST_F(Gltf, StripsAndFansKeepTheirWindingAndPointsAreNothing) {
    primitive()["indices"] = addAccessor<uint8_t>({0, 1, 3, 2}, "SCALAR", kUnsignedByte);
    primitive()["mode"] = 5;
    EXPECT_DOUBLE_EQ(surfaceOf(load()).areaFromAbove, 4);
    primitive().erase("indices");
    primitive()["mode"] = 6;
    EXPECT_DOUBLE_EQ(surfaceOf(load()).areaFromAbove, 4);
    primitive()["mode"] = 0;
    EXPECT_THAT(refusal(), StartsWith("mesh-empty"));
}

TEST_F(Gltf, ReadsLinesLoopsAndStrips) {
    primitive()["indices"] = addAccessor<uint8_t>({3, 1, 2}, "SCALAR", kUnsignedByte);
    primitive()["mode"] = 2;
    EXPECT_THAT(linesOf(load()), ElementsAre("2 0 > 0 2", "0 2 > 2 2", "2 2 > 2 0"));
    primitive()["mode"] = 3;
    EXPECT_THAT(linesOf(load()), ElementsAre("2 0 > 0 2", "0 2 > 2 2"));
    expectDamageContained("road.glb", glb());
    primitive()["indices"] = addAccessor<uint8_t>({3, 4}, "SCALAR", kUnsignedByte);
    EXPECT_THAT(refusal(), HasSubstr("vertex index 4"));

    primitive().erase("indices");
    primitive()["mode"] = 1;
    primitive()["attributes"]["POSITION"] =
        addAccessor<glm::i16vec3>({{2, 0, 4}, {6, 0, 8}, {-2, 0, 2}, {4, 9, 4}}, "VEC3", kShort);
    root["nodes"][0]["scale"] = {0.5, 0.5, 0.5};
    EXPECT_THAT(linesOf(load()), ElementsAre("1 2 > 3 4", "-1 1 > 2 2"));
}

TEST_F(Gltf, LinesKeepTheirNamesAndLooseEdgesAreLeftOut) {
    const json lines = {{"attributes", {{"POSITION", 0}}}, {"mode", 1}, {"material", 0}};
    root["materials"][0]["name"] = "tar";
    root["meshes"][0]["primitives"].push_back(lines);
    EXPECT_EQ(load().meshes.size(), 1U);

    root["meshes"][1] = {{"name", "curve"}, {"primitives", {lines}}};
    root["nodes"][1] = {{"name", "lane"}, {"mesh", 1}};
    root["scenes"][0]["nodes"].push_back(1);
    const Scene scene = load();
    EXPECT_THAT(linesOf(scene), ElementsAre("0 0 > 0 2", "2 2 > 2 0"));
    EXPECT_EQ(scene.nodes.at(scene.instances.at(1).node).name, "lane");
    EXPECT_EQ(scene.meshes.at(1).name, "curve");
    EXPECT_EQ(scene.materials.at(scene.meshes.at(1).material).name, "tar");
}

TEST_F(Gltf, SparseValuesReplaceStoredOnesOrZeros) {
    const size_t where = addView(bytesOf<uint8_t>({1, 2, 3}));
    const size_t what = addView(bytesOf<glm::vec3>({{0, 0, 3}, {3, 0, 3}, {3, 0, 0}}));
    root["accessors"][0]["sparse"] = {{"count", 3},
                                      {"indices", {{"bufferView", where}, {"componentType", kUnsignedByte}}},
                                      {"values", {{"bufferView", what}}}};
    EXPECT_DOUBLE_EQ(surfaceOf(load()).area, 9);
    root["accessors"][0].erase("bufferView");
    EXPECT_DOUBLE_EQ(surfaceOf(load()).area, 9);
    root["accessors"][0]["count"] = 3;
    EXPECT_THAT(refusal(), HasSubstr("sparse"));
}

TEST_F(Gltf, ReadsQuantisedPositionsAtAStride) {
    primitive()["attributes"]["POSITION"] = addAccessor<glm::i16vec4>(
        {{-32768, 0, 0, 9}, {-32767, 0, 32767, 9}, {0, 0, 32767, 9}, {0, 0, 0, 9}}, "VEC3", kShort, true);
    root["bufferViews"].back()["byteStride"] = 8;
    EXPECT_TRUE(isNear(surfaceOf(load()).centroid, {-0.5, 0, 0.5}, 1e-12));
}

TEST_F(Gltf, TextureTransformReachesTheUvsOnlyWhereItUndoesQuantisation) {
    const auto expectScales = [&](size_t accessor, float uv, float material) {
        primitive()["attributes"]["TEXCOORD_0"] = accessor;
        const Scene scene = load();
        EXPECT_NEAR(scene.meshes.at(0).uvSets.at(0).at(2).x, uv, 1e-3);
        EXPECT_FLOAT_EQ(scene.materials.at(0).uvTransform[0][0], material);
    };
    addScaledTexture(16);
    expectScales(addAccessor(std::vector(4, glm::u16vec2(4095)), "VEC2", kUnsignedShort, true), 1, 1);
    expectScales(addAccessor(std::vector(4, glm::u16vec2(65535)), "VEC2", kUnsignedShort, true), 1, 16);
    expectScales(addAccessor(std::vector(4, glm::vec2(0.0625)), "VEC2", kFloat), 0.0625, 16);
    addScaledTexture(1 / 4095.0);
    expectScales(addAccessor(std::vector(4, glm::u16vec2(4095)), "VEC2", kUnsignedShort), 1, 1);
}

TEST_F(Gltf, PackedUvsAreRestoredOrMarkedAsUnfitForMaps) {
    root["asset"]["generator"] = "gltfpack 1.3";
    primitive()["attributes"]["TEXCOORD_0"] = primitive()["attributes"]["TEXCOORD_1"] =
        addAccessor(std::vector(4, glm::u16vec2(4095)), "VEC2", kUnsignedShort, true);
    EXPECT_TRUE(load().meshes.at(0).uvScaleUnknown) << "no texture holds the scale";
    addScaledTexture(8 * 16);
    EXPECT_TRUE(load().meshes.at(0).uvScaleUnknown) << "the only texture is tiled";

    json& plain = root["materials"][0]["occlusionTexture"] = {{"index", 0}};
    plain["extensions"]["KHR_texture_transform"]["scale"] = {16, 16};
    const Scene scene = load();
    EXPECT_FALSE(scene.meshes.at(0).uvScaleUnknown);
    for (const auto& uvs : scene.meshes[0].uvSets)
        EXPECT_TRUE(isNear(uvs.at(0), {1, 1}, 1e-3));
    EXPECT_TRUE(isNear(scene.materials.at(0).uvTransform * glm::vec3(1, 0.5, 1), {8, 4}));
}

TEST_F(Gltf, SpecularGlossinessComesBeforeItsFallbackAndEachAxisWraps) {
    addScaledTexture(1);
    root["images"][1]["uri"] = "moss.png";
    root["textures"][1] = {{"source", 1}, {"sampler", 0}};
    root["samplers"][0] = {{"wrapS", 33648}, {"wrapT", 33071}};
    root["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"] = json::parse(R"({
        "diffuseFactor": [1, 0.5, 0, 1],
        "diffuseTexture": {"index": 1, "texCoord": 1, "extensions": {"KHR_texture_transform": {"offset": [3, 0]}}}})");
    const Material material = load().materials.at(0);
    EXPECT_TRUE(isNear(material.baseColor, {1, 0.5, 0}));
    EXPECT_EQ(material.baseColorTexture.file.filename(), "moss.png");
    EXPECT_EQ(material.uvSet, 1u);
    EXPECT_TRUE(isNear(material.uvTransform * glm::vec3(1), {4, 1}));
    EXPECT_THAT(material.wrap, ElementsAre(Wrap::Mirror, Wrap::Clamp));
}

TEST_F(Gltf, HiddenNodesAndLowerLevelsAreMarkedWithAllBelowThem) {
    using enum Undrawn;
    root.erase("scenes");
    root["extensionsRequired"] = {"KHR_node_visibility", "MSFT_lod"};
    root["nodes"] = json::parse(R"([
        {"mesh": 0, "children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}},
        {"mesh": 0, "extensions": {"MSFT_lod": {"ids": [3]}}}, {"children": [4]}, {"mesh": 0}])");
    EXPECT_THAT(undrawnOf(load()), ElementsAre(Hidden, Hidden, No, LowerDetail));
}

TEST_F(Gltf, MorphTargetsApplyAtTheNodesWeightsOrElseTheMeshs) {
    primitive()["attributes"]["NORMAL"] = addAccessor(std::vector(4, glm::vec3(0, 1, 0)), "VEC3", kFloat);
    const size_t lift = addAccessor(std::vector(4, glm::vec3(0, 4, 0)), "VEC3", kFloat);
    const size_t turn = addAccessor(std::vector(4, glm::vec3(2, 0, 0)), "VEC3", kFloat);
    const size_t where = addView(bytesOf<uint8_t>({2, 3}));
    const size_t what = addView(bytesOf(std::vector(2, glm::vec3(0, 2, 0))));
    root["accessors"].push_back({{"count", 4}, {"type", "VEC3"}, {"componentType", kFloat}});
    root["accessors"].back()["sparse"] = {{"count", 2},
                                          {"indices", {{"bufferView", where}, {"componentType", kUnsignedByte}}},
                                          {"values", {{"bufferView", what}}}};
    primitive()["targets"][0] = {{"POSITION", lift}, {"NORMAL", turn}};
    primitive()["targets"][1]["POSITION"] = root["accessors"].size() - 1;
    root["meshes"][0]["weights"] = {0.5, 0};
    root["nodes"] = json::parse(R"([{"mesh": 0}, {"mesh": 0, "weights": [0, 1]}, {"mesh": 0}])");
    root["scenes"][0]["nodes"] = {0, 1, 2};

    const Scene scene = load();
    ASSERT_EQ(scene.meshes.size(), 2u);
    const Mesh& lifted = scene.meshes[scene.instances.at(2).mesh];
    EXPECT_TRUE(isNear(lifted.positions.at(2), {2, 2, 2}));
    EXPECT_TRUE(isNear(lifted.normals.at(0), glm::normalize(glm::vec3(1, 1, 0))));
    const Mesh& tilted = scene.meshes[scene.instances.at(1).mesh];
    EXPECT_TRUE(isNear(tilted.positions.at(1), {0, 0, 2}));
    EXPECT_TRUE(isNear(tilted.normals.at(0), glm::normalize(glm::vec3(-1, 1, 0)))) << "from the faces";
    expectDamageContained("ground.glb", glb());
    root["accessors"][lift]["count"] = 3;
    EXPECT_THAT(refusal(), HasSubstr("POSITION morph target"));
}

TEST_F(Gltf, FurtherColourSetsFollowTheirVertices) {
    primitive()["attributes"]["COLOR_0"] = addAccessor(std::vector(4, glm::vec3(1)), "VEC3", kFloat);
    primitive()["attributes"]["COLOR_1"] = 0; // the positions
    for (const std::vector<uint8_t>& faces :
         {std::vector<uint8_t>{3, 0, 2}, {0, 1, 2, 2, 1, 0}}) { // dropped, and split
        primitive()["indices"] = addAccessor(faces, "SCALAR", kUnsignedByte);
        const Mesh mesh = load().meshes.at(0);
        ASSERT_EQ(mesh.colorSet(1).size(), faces.size());
        for (size_t vertex = 0; vertex < faces.size(); ++vertex)
            EXPECT_TRUE(isNear(mesh.colorSet(1)[vertex], glm::vec4(mesh.positions.at(vertex), 1)));
    }
}

TEST_F(Gltf, DecodesMeshoptsNewerAttributesAndColours) {
    const auto compress = [&](size_t accessor, size_t stride, const char* filter, const std::string& stream) {
        json extension = root["bufferViews"][addView(stream)];
        extension.update({{"mode", "ATTRIBUTES"}, {"filter", filter}, {"count", 4}, {"byteStride", stride}});
        root["bufferViews"][root["accessors"][accessor]["bufferView"].get<size_t>()]["extensions"]
            ["KHR_meshopt_compression"] = extension;
    };
    root["extensionsRequired"] = {"KHR_meshopt_compression"};
    // X, Y and Z each have a channel mode of their own. 2.0f is 0x40000000.
    const std::string controls = bytesOf<uint8_t>({0xA1, 0x2A, 0xBA, 0xA9});   // one byte of each float changes
    const std::string x = bytesOf<uint8_t>({1, 0x04, 0, 0x80});                // a bit each, and +0x40 for vertex 2
    const std::string y = bytesOf<uint8_t>({0, 0, 0, 1});                      // plain bytes, and -1 for vertex 3
    const std::string z = bytesOf<uint8_t>({2, 0x04, 0x04, 0, 0, 0, 0, 0, 0}); // four bits each, rotated by 4
    const std::string tail = std::string(9, '\0') + bytesOf<glm::vec3>({{0, 2, 0}}) + bytesOf<uint8_t>({0, 1, 0x42});
    compress(0, 12, "NONE", controls + x + y + z + tail);
    // No deltas from one colour of four bits: luma 7, orange 5, green -2, and alpha 7 of 7.
    const size_t colors = addAccessor(std::vector(4, glm::u8vec4(0)), "VEC4", kUnsignedByte, true);
    primitive()["attributes"]["COLOR_0"] = colors;
    compress(colors, 4, "COLOR", "\xA1\xAA" + std::string(19, '\0') + bytesOf<uint8_t>({7, 5, 0xFE, 0x0F, 0}));

    const Mesh mesh = load().meshes.at(0);
    EXPECT_TRUE(mesh.positions == Array<glm::dvec3>({{0, 2, 0}, {0, 2, 2}, {2, 2, 2}, {2, 2 - 1.0 / 128, 0}}));
    EXPECT_TRUE(isNear(mesh.colors.at(3), glm::vec4(14, 5, 4, 15) / 15.0f));
    expectDamageContained("ground.glb", glb());
    compress(0, 12, "NONE", controls + x + y + tail);
    EXPECT_THAT(refusal(), HasSubstr("cannot be decoded"));
}

TEST_F(Gltf, TexturesAreDecodedOnlyOnRequest) {
    addScaledTexture(1);
    EXPECT_THAT(errorOf([&] { return importTexture(load().materials[0].baseColorTexture, "ground.glb"); }),
                AllOf(HasSubstr("ground.glb"), HasSubstr("soil.png")));
    root["images"][0] = {{"bufferView", addView(pngOf(makeImage(3, 2, 3, SampleType::U8, [](auto...) { return 1; })))}};
    EXPECT_EQ(importTexture(load().materials.at(0).baseColorTexture, "ground.glb").width, 3u);
}

TEST_F(Gltf, FindsBuffersHoweverTheirNamesAreWritten) {
    const auto side = folder.write("data/a+b c.bin", binary + "padding");
    for (const char* uri : {"data/a+b c.bin", "data/a%2Bb%20c.bin", "DATA\\A+B C.BIN"}) {
        root["buffers"][0]["uri"] = uri;
        const auto files = sceneOf("ground.gltf", "\xEF\xBB\xBF" + root.dump()).sideFiles;
        EXPECT_TRUE(files.size() == 1 && isSameFile(*files.begin(), side)) << uri;
    }
    root["buffers"][0]["uri"] = "data/a+b c.bin";
    folder.write("data/a+b c.bin", binary.substr(1));
    EXPECT_THAT(errorOf([&] { return load(); }), HasSubstr("c.bin: the file is cut off"));
    root["buffers"][0]["uri"] = "gone.bin";
    EXPECT_THAT(refusal(), HasSubstr("gone.bin"));
}

TEST_F(Gltf, ReadsDataUris) {
    root["buffers"][1] = {{"byteLength", 6}, {"uri", "data:application/gltf-buffer;base64,AAABAAIA"}}; // 0, 1, 2
    root["bufferViews"][1] = {{"buffer", 1}, {"byteLength", 6}};
    root["accessors"][1]["count"] = 3;
    EXPECT_DOUBLE_EQ(surfaceOf(load()).areaFromAbove, 2);
}

TEST_F(Gltf, DecodesMeshopt) {
    const auto compress = [&](size_t view, const char* mode, size_t count, size_t stride, const auto& encode) {
        std::vector<unsigned char> packed(1024);
        packed.resize(encode(packed.data(), packed.size()));
        json extension = root["bufferViews"][addView(bytesOf(packed))];
        extension.update({{"mode", mode}, {"count", count}, {"byteStride", stride}});
        root["bufferViews"][view]["buffer"] = 1;
        root["bufferViews"][view]["extensions"]["EXT_meshopt_compression"] = extension;
    };
    root["buffers"][1]["byteLength"] = 60;
    root["extensionsRequired"] = {"EXT_meshopt_compression"};
    compress(0, "ATTRIBUTES", 4, 12,
             [&](auto* out, size_t size) { return meshopt_encodeVertexBuffer(out, size, corners.data(), 4, 12); });
    compress(1, "TRIANGLES", 6, 2,
             [&](auto* out, size_t size) { return meshopt_encodeIndexBuffer(out, size, indices.data(), 6); });
    EXPECT_DOUBLE_EQ(surfaceOf(load()).areaFromAbove, 4);
    expectDamageContained("ground.glb", glb());
    compress(1, "INDICES", 6, 2,
             [&](auto* out, size_t size) { return meshopt_encodeIndexSequence(out, size, indices.data(), 6); });
    primitive()["mode"] = 1;
    EXPECT_THAT(linesOf(load()), ElementsAre("0 0 > 0 2", "2 2 > 0 0", "2 2 > 2 0"));
    root["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 100'000'000;
    EXPECT_THAT(refusal(), HasSubstr("meshopt"));
}

TEST_F(Gltf, DecodesDraco) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(2);
    const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    for (uint32_t face = 0; face < 2; ++face)
        builder.SetAttributeValuesForFace(positions, draco::FaceIndex(face), &corners[0], &corners[face + 1],
                                          &corners[face + 2]);
    draco::EncoderBuffer packed;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", addView({packed.data(), packed.size()})},
                                                               {"attributes", {{"POSITION", 0}}}};
    for (json& accessor : root["accessors"])
        accessor.erase("bufferView");
    EXPECT_DOUBLE_EQ(surfaceOf(load()).areaFromAbove, 4);
    root["bufferViews"].back()["byteLength"] = packed.size() / 2;
    EXPECT_THAT(refusal(), HasSubstr("Draco"));
}

TEST_F(Gltf, PrimitivesKeepOnlyTheirPartOfASharedArray) {
    const Mesh grid = makeGrid({.cells = 10});
    primitive()["attributes"]["POSITION"] =
        addAccessor(std::vector<glm::vec3>(grid.positions.begin(), grid.positions.end()), "VEC3", kFloat);
    primitive()["indices"] = addAccessor<uint8_t>({10, 110, 120}, "SCALAR", kUnsignedByte);
    EXPECT_EQ(load().meshes.at(0).positions.size(), 3u);
    EXPECT_DOUBLE_EQ(surfaceOf(load()).areaFromAbove, 50);
}

TEST_F(Gltf, BrokenNormalsAreReplacedAndOthersKept) {
    primitive()["attributes"]["NORMAL"] =
        addAccessor<glm::vec3>({{3, 4, 0}, {0, 0, 0}, {NAN, 0, 0}, {1, 0, 0}}, "VEC3", kFloat);
    EXPECT_TRUE(load().meshes.at(0).normals == Array<glm::vec3>({{0.6f, 0.8f, 0}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}}));
}

TEST_F(Gltf, NamesEachFault) {
    struct Fault {
        const char* place;
        json value;
        const char* message;
    };
    const std::vector<Fault> faults{
        {"/accessors/0/count", 5, "runs past its buffer view"},
        {"/accessors/0/count", 3, "vertex index 3"},
        {"/accessors/0/count", uint64_t{1} << 62, "over the limit"},
        {"/accessors/0/bufferView", 2, "buffer view 2"},
        {"/accessors/0/type", "VEC2", "POSITION of the wrong type"},
        {"/accessors/1/count", 5, "no whole number of triangles"},
        {"/accessors/1/componentType", kShort, "not unsigned"},
        {"/bufferViews/1/byteOffset", 50, "outside its buffer"},
        {"/buffers/0/byteLength", 6e110, "out of range"},
        {"/images/0/bufferView", 1e30, "out of range"},
        {"/bufferViews/0/byteStride", 4, "stride"},
        {"/bufferViews/0/buffer", 1, "buffer 1"},
        {"/meshes/0/primitives/0/attributes/POSITION", 99, "accessor 99"},
        {"/meshes/0/primitives/0/material", 0, "material 0"},
        {"/nodes/0/mesh", 1, "mesh 1"},
        {"/nodes/0/children/0", 0, "cycle"},
        {"/nodes/0/children/0", 4, "node 4"},
        {"/nodes/0/translation/0", 1, "wrong length"},
        {"/nodes/0/matrix", std::vector(16, 1), "not affine"},
        {"/scenes/0/nodes/1", 0, "two parents"},
        {"/scene", 1, "scene 1"},
        {"/asset/version", "1.0", "version 1.0"},
        {"/extensionsRequired/0", "ACME_displacement", "ACME_displacement"},
        {"/extras", json::parse(std::string(300, '[') + std::string(300, ']')), "levels of JSON"},
    };
    const json sound = root;
    for (const auto& [place, value, message] : faults) {
        root = sound;
        root[json::json_pointer(place)] = value;
        EXPECT_THAT(refusal(), HasSubstr(message)) << place;
    }
}

TEST_F(Gltf, RefusesDeepTrees) {
    for (size_t node = 0; node < 5000; ++node)
        root["nodes"][node]["children"] = {node + 1};
    EXPECT_THAT(refusal(), HasSubstr("levels of nodes"));
}

TEST_F(Gltf, RefusesPositionsThatAreNotFinite) {
    for (const double broken : {std::nan(""), HUGE_VAL}) {
        Mesh grid = makeGrid();
        grid.positions.back().z = broken;
        EXPECT_THAT(refusalOf("ground.glb", glbOf({grid})), StartsWith("mesh-not-finite"));
    }
}

TEST_F(Gltf, SurvivesCutsAndDamage) {
    expectCutsRefused("ground.glb", glb());
    expectDamageContained("ground.glb", glb());
}

} // namespace
} // namespace grassbake::test
