#include "base/paths.h"
#include "common/fbx_files.h"
#include "common/import_test.h"
#include "scene/exact_math.h"

namespace grassbake::test {
namespace {

/// A mirrored 2 × 2 square on the XY plane, lifted by 3, in a Z-up file whose unit is 50 cm.
const std::string kFbxSquare = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
    FBXVersion: 7400
}
GlobalSettings: {
    Properties70: {
        P: "UpAxis", "int", "Integer", "",2
        P: "UpAxisSign", "int", "Integer", "",1
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "CoordAxis", "int", "Integer", "",0
        P: "CoordAxisSign", "int", "Integer", "",1
        P: "UnitScaleFactor", "double", "Number", "",50
    }
}
Objects: {
    Geometry: 10, "Geometry::Square", "Mesh" {
        Vertices: *12 {
            a: 0,0,0,2,0,0,2,2,0,0,2,0
        }
        PolygonVertexIndex: *4 {
            a: 0,1,2,-4
        }
    }
    Model: 20, "Model::Lawn", "Mesh" {
        Version: 232
        Properties70: {
            P: "Lcl Translation", "Lcl Translation", "", "A",0,0,3
            P: "Lcl Scaling", "Lcl Scaling", "", "A",-1,1,1
        }
    }
}
Connections: {
    C: "OO",20,0
    C: "OO",10,20
}
)";

using Fbx = ImportTest;

/// `kFbxSquare` with more in its geometry, among its objects and among its connections.
std::string squareWith(const std::string& layers, const std::string& objects = "",
                       const std::string& connections = "") {
    std::string file = replaced(kFbxSquare, "        PolygonVertexIndex", layers + " PolygonVertexIndex");
    file = replaced(file, "    Model: 20", objects + " Model: 20");
    return replaced(file, R"(C: "OO",10,20)", R"(C: "OO",10,20 )" + connections);
}

std::string layer(std::string_view kind, std::string_view mapping, const std::string& contents) {
    return fmt::format(R"(LayerElement{}: 0 {{ MappingInformationType: "{}" {} }})", kind, mapping, contents);
}

/// The square as two triangles.
std::string split(const std::string& file) {
    return replaced(file, "*4 {\n            a: 0,1,2,-4", "*6 { a: 0,1,-3,0,2,-4");
}

TEST_F(Fbx, UnitsAxesAndMirroringAreApplied) {
    for (const std::string& file : {kFbxSquare, "\xEF\xBB\xBF" + replaced(kFbxSquare, "\n", "\r\n")}) {
        const Scene scene = sceneOf("lawn.FBX", file);
        EXPECT_DOUBLE_EQ(surfaceOf(scene).areaFromAbove, 1);
        EXPECT_TRUE(isNear(surfaceOf(scene).centroid, {-0.5, 1.5, -0.5}));
        EXPECT_EQ(scene.nodes.at(scene.instances.at(0).node).name, "Lawn");
        EXPECT_EQ(scene.meshes.at(0).name, "Square");
    }
}

TEST_F(Fbx, MapCoordinatesKeepTheirPrecision) {
    const std::string far = replaced(kFbxSquare, "0,0,0,2,0,0,", "0,5400000.1,0,2,5400000.1,0,");
    EXPECT_EQ(sceneOf("utm.fbx", far).meshes.at(0).positions.at(0).y, 5400000.1);
}

TEST_F(Fbx, PivotsAndOrdersOfRotationApplyAndGeometricTransformsAreNotInherited) {
    const std::string parent = R"(Model: 30, "Model::Parent", "Null" { Properties70: {
        P: "RotationActive", "", "", "",1      P: "RotationOrder", "", "", "",5
        P: "PreRotation", "", "", "",0,0,90    P: "Lcl Rotation", "", "", "",90,0,90
        P: "PostRotation", "", "", "",0,90,0   P: "RotationPivot", "", "", "",1,0,0
        P: "RotationOffset", "", "", "",0,7,0  P: "GeometricScaling", "", "", "",9,9,9 } })";
    std::string file = replaced(squareWith("", parent, R"(C: "OO",30,0)"), R"("OO",20,0)", R"("OO",20,30)");
    file =
        replaced(file, R"(P: "Lcl Scaling")",
                 R"(P: "GeometricTranslation", "", "", "",1,0,0 P: "ScalingPivot", "", "", "",3,0,0 P: "Lcl Scaling")");
    const Scene scene = sceneOf("lawn.fbx", file);
    EXPECT_EQ(scene.nodes.at(scene.nodes.at(scene.instances.at(0).node).parent).name, "Parent");

    // The centre, moved to (2, 1, 0), mirrored about X = 3 and lifted, is (4, 1, 3): (3, 1, 3) from the pivot.
    const glm::dmat4 turn = rotationAbout(2, 90) * rotationAbout(0, 90) * rotationAbout(2, 90) * rotationAbout(1, -90);
    const glm::dvec3 inFile = glm::dvec3(turn * glm::dvec4(3, 1, 3, 1)) + glm::dvec3(1, 7, 0);
    EXPECT_TRUE(isNear(surfaceOf(scene).centroid, glm::dvec3(inFile.x, inFile.z, -inFile.y) / 2.0));
}

TEST_F(Fbx, CornersShareAVertexWhereTheirAttributesAgree) {
    const std::string layers =
        layer("Normal", "ByPolygonVertex", "Normals: *18 { a: 0,0,1, 0,0,1, 0,0,1,\n0,0,1, 0,0,1, 0,3,4 }") +
        layer("UV", "ByPolygonVertex", "UV: *4 { a: 0,0.25, 1,1 } UVIndex: *6 { a: 0,0,0, 0,1,-1 }") +
        layer("Color", "ByVertice", "Colors: *16 { a: 1,1,1,1, 0.5,0,1,0.5, 1,1,1,1, 1,1,1,1 }");
    const Mesh mesh = sceneOf("lawn.fbx", split(squareWith(layers))).meshes.at(0);
    EXPECT_TRUE(mesh.triangles == Array<glm::uvec3>({{0, 1, 2}, {0, 3, 4}}));
    EXPECT_TRUE(mesh.uvSets.at(0) == Array<glm::vec2>({{0, 0.75}, {0, 0.75}, {0, 0.75}, {1, 0}, {0, 1}}));
    EXPECT_TRUE(isNear(mesh.normals.at(4), {0, 0.6, 0.8}));
    EXPECT_TRUE(isNear(mesh.colors.at(1), {0.214, 0, 1, 0.5}, 1e-3));
    expectDamageContained("lawn.fbx", split(squareWith(layers)));
}

TEST_F(Fbx, FacesAreSplitByMaterialAndInstancesShareThem) {
    const std::string objects = R"(Material: 40, "Material::Rock", "" { }
        Material: 41, "Material::Soil", "" { Properties70: { P: "DiffuseColor", "", "", "",1,0.5,0 } }
        Model: 21, "Model::Copy", "Mesh" { } Model: 22, "Model::Bare", "Mesh" { })";
    const std::string defaults = R"(Definitions: { ObjectType: "Material" { PropertyTemplate: "" {
        Properties70: { P: "DiffuseFactor", "", "", "",0.5 } } } })";
    const std::string links = R"(C: "OO",40,20 C: "OO",41,20 C: "OO",21,0 C: "OO",10,21 C: "OO",40,21 C: "OO",41,21
        C: "OO",22,0 C: "OO",10,22)";
    const Scene scene = sceneOf(
        "lawn.fbx",
        split(squareWith(layer("Material", "ByPolygon", "Materials: *2 { a: 1,0 }"), objects, links)) + defaults);
    ASSERT_EQ(scene.meshes.size(), 3u);
    EXPECT_EQ(scene.instances.size(), 5u);
    const Material& soil = scene.materials.at(scene.meshes[1].material);
    EXPECT_EQ(soil.name, "Soil");
    EXPECT_TRUE(isNear(soil.baseColor, {0.5, 0.25, 0}));
    EXPECT_TRUE(isNear(scene.meshes[1].positions.at(1), {2, 0, 0}));
    EXPECT_EQ(scene.meshes[2].triangles.size(), 2u);
}

TEST_F(Fbx, TexturesAreFoundBesideTheFileOrInIt) {
    const std::string layers = layer("UV", "AllSame", R"(Name: "light" UV: *2 { a: 0,0 })") +
                               layer("UV", "AllSame", R"(Name: "paint" UV: *2 { a: 1,1 })");
    const std::string objects = R"(Material: 40, "Material::Soil", "" { }
        Texture: 50, "Texture::", "" { RelativeFilename: "..\Art\SOIL.png" Properties70: { P: "UVSet", "", "", "", "paint"
            P: "Scaling", "", "", "",4,2,1 P: "Translation", "", "", "",0.5,0,0 P: "WrapModeU", "", "", "",1 } })";
    const auto materialWith = [&](const std::string& more, const std::string& links) {
        return sceneOf("lawn.fbx", squareWith(layers, objects + more, R"(C: "OO",40,20 )" + links)).materials.at(0);
    };
    const auto beside = folder.write("soil.png", "");
    const Material material = materialWith("", R"(C: "OP",50,40, "DiffuseColor")");
    EXPECT_TRUE(isSameFile(material.baseColorTexture.file, beside));
    EXPECT_EQ(material.uvSet, 1u);
    EXPECT_TRUE(isNear(material.uvTransform * glm::vec3(1, 0, 1), {4.5, -1}));
    EXPECT_THAT(material.wrap, ElementsAre(Wrap::Clamp, Wrap::Repeat));
    EXPECT_TRUE(materialWith("", R"(C: "OP",50,40, "NormalMap")").baseColorTexture.empty());

    const Material layered = materialWith(R"(LayeredTexture: 51, "", "" { }
        Video: 60, "Video::", "Clip" { RelativeFilename: "..\Art\SOIL.png" Content: ,
            "c29p", "bA==" })",
                                          R"(C: "OP",51,40, "Maya|baseColor" C: "OO",50,51)");
    ASSERT_TRUE(layered.baseColorTexture.embedded);
    EXPECT_EQ(bytesOf(*layered.baseColorTexture.embedded), "soil");
}

TEST_F(Fbx, BinaryFilesOfBothWidthsGiveTheirMeshAndTexture) {
    const Mesh hill = makeGrid({.cells = 150, .height = [](double x, double z) { return x * z / 20; }});
    const std::string png = pngOf(makeImage(3, 2, 3, SampleType::U8, [](auto...) { return 1; }));
    for (const bool modern : {false, true}) {
        const Scene scene = sceneOf("hill.fbx", binaryFbx(fbxSectionsOf(hill, modern, png), modern ? 7500 : 7400));
        const Mesh& mesh = scene.meshes.at(0);
        EXPECT_EQ(mesh.name, "ground");
        ASSERT_EQ(mesh.triangles.size(), hill.triangles.size());
        EXPECT_EQ(mesh.positions.size(), hill.positions.size());
        for (size_t triangle = 0; triangle < hill.triangles.size(); triangle += 7) {
            ASSERT_TRUE(mesh.positions[mesh.triangles[triangle].z] == hill.positions[hill.triangles[triangle].z]);
            ASSERT_TRUE(
                isNear(mesh.uvSets.at(0)[mesh.triangles[triangle].z], hill.uvSets[0][hill.triangles[triangle].z]));
        }
        EXPECT_EQ(importTexture(scene.materials.at(mesh.material).baseColorTexture, "hill.fbx").width, 3u);

        const std::string small = binaryFbx(fbxSectionsOf(makeGrid(), modern, png), modern ? 7500 : 7400);
        expectCutsRefused("small.fbx", small, 25);
        expectDamageContained("small.fbx", small);
    }
}

TEST_F(Fbx, BigEndianFilesGiveTheSameMesh) {
    const auto sections = fbxSectionsOf(makeGrid({.height = [](double x, double z) { return x * z; }}), false, "image");
    const Mesh little = sceneOf("little.fbx", binaryFbx(sections)).meshes.at(0);
    for (const uint32_t version : {7400u, 7500u}) {
        const Scene scene = sceneOf("big.fbx", binaryFbx(sections, version, true));
        const Mesh& big = scene.meshes.at(0);
        EXPECT_TRUE(big.positions == little.positions && big.triangles == little.triangles &&
                    big.uvSets == little.uvSets);
        EXPECT_DOUBLE_EQ(surfaceOf(scene).areaFromAbove, 100);
    }
}

/// A file in metres, with Y up. Each of `models` is its parent's number (from 1, or 0 for none), its kind and its
/// properties. Those of the kind Mesh hold a triangle with a corner at (1, 0, 0).
std::string fbxTree(const std::vector<std::tuple<int, const char*, std::string>>& models) {
    std::string objects;
    std::string links;
    for (int id = 1; const auto& [parent, kind, properties] : models) {
        objects += fmt::format(R"(Model: {}, "Model::m", "{}" {{ Properties70: {{ {} }} }} )", id, kind, properties);
        links += fmt::format(R"(C: "OO",{},{} )", id, parent);
        links += std::string_view(kind) == "Mesh" ? fmt::format(R"(C: "OO",99,{} )", id) : "";
        ++id;
    }
    return R"(GlobalSettings: { Properties70: { P: "UnitScaleFactor","","","",100 } } Objects: {
        Geometry: 99, "", "Mesh" { Vertices: *9 { a: 0,0,0,0,0,1,1,0,0 } PolygonVertexIndex: *3 { a: 0,1,-3 } } )" +
           objects + "} Connections: { " + links + "}";
}

std::string property(std::string_view name, std::string_view values) {
    return fmt::format(R"(P: "{}","","","",{} )", name, values);
}

TEST_F(Fbx, InheritTypeDecidesHowAParentsScaleReachesItsChild) {
    // The child's X axis lies along its parent's -Z. Its origin is at X = 1, which both scales move to 10 × 2.
    const auto cornerWith = [&](const char* parentType, const char* childType) {
        const Scene scene = sceneOf(
            "tree.fbx", fbxTree({{0, "Null", property("Lcl Scaling", "10,10,10")},
                                 {1, "Null", property("Lcl Scaling", "2,1,3") + property("InheritType", parentType)},
                                 {2, "Mesh",
                                  property("Lcl Translation", "1,0,0") + property("Lcl Rotation", "0,90,0") +
                                      property("Lcl Scaling", "5,5,5") + property("InheritType", childType)}}));
        return glm::dvec3(scene.instances.at(0).toWorld * glm::dvec4(1, 0, 0, 1));
    };
    for (const char* parentType : {"0", "1"}) {
        EXPECT_TRUE(isNear(cornerWith(parentType, "0"), {20, 0, -10 * 2 * 5}));
        EXPECT_TRUE(isNear(cornerWith(parentType, "1"), {20, 0, -10 * 3 * 5}));
        EXPECT_TRUE(isNear(cornerWith(parentType, "2"), {20, 0, -10 * 5}));
    }
    EXPECT_TRUE(isNear(cornerWith("2", "2"), {2, 0, -5}));
}

TEST_F(Fbx, VisibilityIsInheritedAndShowIsNot) {
    using enum Undrawn;
    const Scene scene = sceneOf("tree.fbx", fbxTree({{0, "Mesh", property("Visibility", "0")},
                                                     {1, "Mesh", ""},
                                                     {1, "Mesh", property("Visibility Inheritance", "0")},
                                                     {0, "Mesh", property("Show", "0")},
                                                     {4, "Mesh", property("Visibility", "0.5")}}));
    EXPECT_THAT(undrawnOf(scene), ElementsAre(Hidden, Hidden, No, Hidden, No));
}

TEST_F(Fbx, AnLodGroupDrawsItsFirstChildWhicheverWasOnShow) {
    using enum Undrawn;
    const Scene scene = sceneOf("tree.fbx", fbxTree({{0, "LodGroup", ""},
                                                     {1, "Null", property("Visibility", "0")},
                                                     {2, "Mesh", ""},
                                                     {2, "Mesh", ""},
                                                     {1, "Null", ""},
                                                     {5, "Mesh", ""},
                                                     {1, "Mesh", ""}}));
    EXPECT_THAT(undrawnOf(scene), ElementsAre(No, No, LowerDetail, LowerDetail));
}

TEST_F(Fbx, HoleFacesGetANodeOfTheirOwn) {
    const Scene scene = sceneOf("lawn.fbx", split(squareWith(layer("Hole", "ByPolygon", "Hole: *2 { a: 1,0 }"))));
    ASSERT_THAT(undrawnOf(scene), ElementsAre(Undrawn::No, Undrawn::Hole));
    EXPECT_EQ(scene.nodes.at(scene.instances[1].node).name, "Lawn_holes");
    EXPECT_TRUE(isNear(scene.meshes.at(scene.instances[1].mesh).positions.at(1), {2, 0, 0}));

    auto sections = fbxSectionsOf(makeGrid({.cells = 1}), false, "");
    sections[1].children[0].children.push_back(
        {"LayerElementHole",
         "",
         {{"MappingInformationType", 'S' + bytesOf<uint32_t>({9}) + "ByPolygon"},
          {"Hole", 'b' + bytesOf<uint32_t>({2, 0, 2}) + bytesOf<uint8_t>({0, 1})}}});
    EXPECT_THAT(undrawnOf(sceneOf("binary.fbx", binaryFbx(sections))), ElementsAre(Undrawn::No, Undrawn::Hole));
}

TEST_F(Fbx, FurtherColourSetsSplitVerticesToo) {
    const std::string layers = layer("Color", "AllSame", "Colors: *4 { a: 1,1,1,1 }") +
                               layer("Color", "ByPolygon", "Colors: *8 { a: 1,0,0,1, 0,1,0,1 }");
    const Mesh mesh = sceneOf("lawn.fbx", split(squareWith(layers))).meshes.at(0);
    ASSERT_EQ(mesh.colorSet(1).size(), 6u);
    EXPECT_TRUE(isNear(mesh.colorSet(1)[mesh.triangles[1].x], {0, 1, 0, 1}));
    EXPECT_TRUE(isNear(mesh.colors.at(0), glm::vec4(1)));
}

TEST_F(Fbx, BlendShapesThatAreOnMoveTheMesh) {
    const std::string objects = R"(Deformer: 70, "", "BlendShape" { }
        Deformer: 71, "", "BlendShapeChannel" { DeformPercent: 75 FullWeights: *2 { a: 50,100 } }
        Geometry: 72, "", "Shape" { Indexes: *1 { a: 2 } Vertices: *3 { a: 0,0,4 } }
        Geometry: 73, "", "Shape" { Indexes: *1 { a: 2 } Vertices: *3 { a: 0,0,6 } })";
    const std::string links = R"(C: "OO",70,10 C: "OO",71,70 C: "OO",72,71 )";
    const auto cornerWith = [&](const std::string& more) {
        return sceneOf("lawn.fbx", squareWith("", objects, links + more)).meshes.at(0).positions.at(2);
    };
    EXPECT_TRUE(isNear(cornerWith(""), {2, 2, 3}));
    EXPECT_TRUE(isNear(cornerWith(R"(C: "OO",73,71)"), {2, 2, 5}));
    EXPECT_THAT(refusalOf("lawn.fbx", squareWith("", replaced(objects, "a: 2 ", "a: 4 "), links)),
                HasSubstr("blend shape"));
}

TEST_F(Fbx, EmbeddedTexturesOfOneNameStayApart) {
    const std::string objects = R"(Material: 40, "", "" { } Material: 41, "", "" { }
        Texture: 50, "", "" { FileName: "a.png" } Video: 60, "", "" { Filename: "a.png" Content: , "c29pbA==" }
        Texture: 51, "", "" { FileName: "a.png" } Video: 61, "", "" { Filename: "a.png" Content: , "bW9zcw==" })";
    const std::string links = R"(C: "OO",40,20 C: "OO",41,20 C: "OO",60,50 C: "OO",61,51
        C: "OP",50,40,"DiffuseColor" C: "OP",51,41,"DiffuseColor")";
    const Scene scene = sceneOf(
        "lawn.fbx", split(squareWith(layer("Material", "ByPolygon", "Materials: *2 { a: 0,1 }"), objects, links)));
    EXPECT_EQ(bytesOf(*scene.materials.at(0).baseColorTexture.embedded), "soil");
    EXPECT_EQ(bytesOf(*scene.materials.at(1).baseColorTexture.embedded), "moss");
}

TEST_F(Fbx, NamesEachFault) {
    for (const auto& [from, to, message] :
         std::initializer_list<std::array<const char*, 3>>{{"10,20", "20, 20", "cycle"},
                                                           {"7400", "6100", "version 6100"},
                                                           {"2,-4", "2,-5", "vertex index 4"},
                                                           {"2,-4", "2,3", "has no end"},
                                                           {"*12", "*15", "not 15 sound numbers"},
                                                           {"*12", "*9", "not 9 sound numbers"},
                                                           {"a: 0,0,0,", "a: 0,nan,0,", "NaN"},
                                                           {"\"\",50", "\"\",0", "its unit"},
                                                           {"Objects:", "} Objects:", "expected an FBX record"}})
        EXPECT_THAT(refusalOf("lawn.fbx", replaced(kFbxSquare, from, to)), HasSubstr(message));
    EXPECT_THAT(refusalOf("lawn.fbx", squareWith(layer("UV", "ByVertice", "UV: *2 { a: 0,0 }"))), HasSubstr("too few"));
}

} // namespace
} // namespace grassbake::test
