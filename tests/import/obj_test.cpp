#include "base/paths.h"
#include "common/import_test.h"

namespace grassbake::test {
namespace {

using Obj = ImportTest;

const std::string kObjSquare = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nvt 0 0\nvt 0 1\nvt 1 1\nvt 1 0.25\nvn 0 2 0\n"
                               "f 1/1/1 2/2/1 3/3/1 4/4/1\n";

TEST_F(Obj, KeepsMapCoordinatesExactly) {
    const Scene scene =
        sceneOf("utm.obj", "v 500000.123 1200.5 -5400000.987\nv 500000 0 -5399990\nv 500010 0 -5400000\nf 1 2 3");
    EXPECT_TRUE(scene.meshes.at(0).positions.at(0) == glm::dvec3(500000.123, 1200.5, -5400000.987));
    EXPECT_TRUE(scene.meshes.at(0).uvSets.empty());
}

TEST_F(Obj, EveryWayOfSavingGivesTheSameMesh) {
    const Mesh clean = sceneOf("clean.obj", kObjSquare).meshes.at(0);
    EXPECT_TRUE(isNear(clean.uvSets.at(0).at(3), {1, 0.75}));
    EXPECT_TRUE(isNear(clean.normals.at(0), {0, 1, 0}));
    for (const std::string& text :
         {"\xEF\xBB\xBF" + kObjSquare, replaced(kObjSquare, "\n", "\r\n"), replaced(kObjSquare, "\n", "\r"),
          replaced(kObjSquare, " ", " \t"), replaced(kObjSquare, "\n", " # note\n\n  "),
          replaced(kObjSquare, "v 2", "v +20E-1"), replaced(kObjSquare, " 3/", " \\\r\n3/"),
          replaced(kObjSquare, " 2", "\\\n2"), replaced(kObjSquare, " 2", " \\ \t\n 2"),
          "# from C:\\art\\\n" + kObjSquare, replaced(kObjSquare, "4/4/1", "-1/-1/-1"),
          "mtllib gone.mtl\nusemtl soil\ns 1\n" + kObjSquare}) {
        const Mesh mesh = sceneOf("SAVED.OBJ", text).meshes.at(0);
        EXPECT_TRUE(mesh.positions == clean.positions && mesh.triangles == clean.triangles &&
                    mesh.uvSets == clean.uvSets)
            << text;
    }
}

TEST_F(Obj, EveryWayOfWritingALineGivesTheSamePieces) {
    for (const char* lines : {"l 1 2 3", "l 1 2\r\nl 2 3\r\n", "l -3 -2 -1 # a road", "vt 0 0\nl 1/1 2/1 3/-1",
                              "l 1 \\\n2\\\n3\n", "l 1\nl\nl\t1 2 +3"})
        EXPECT_THAT(linesOf(sceneOf("road.obj", std::string("v 0 0 0\nv 1 5 2\nv 4 0 2\n") + lines)),
                    ElementsAre("0 0 > 1 2", "1 2 > 4 2"))
            << lines;
}

TEST_F(Obj, ALineReachesBackAcrossTheSectionsOfALargeFile) {
    std::string text = "o Road\nv 7 0 8\n";
    for (int vertex = 0; vertex < 200'000; ++vertex)
        text += "v 1 0 2\n";
    const Scene scene = sceneOf("long.obj", text + "l -200001 -1\no Ditch\nl 2 1\n");
    EXPECT_THAT(linesOf(scene), ElementsAre("1 2 > 7 8", "7 8 > 1 2"));
    EXPECT_EQ(scene.meshes.at(1).name, "Road");
}

TEST_F(Obj, LinesKeepTheirNamesAndLooseEdgesAreLeftOut) {
    const Scene scene = sceneOf("level.obj", "o Hill\nl 1 2\ng top\n" + kObjSquare +
                                                 "usemtl wire\nl 2 99 what\ng lane\nusemtl tar\nl 1 3\n");
    EXPECT_THAT(linesOf(scene), ElementsAre("0 0 > 2 2"));
    EXPECT_DOUBLE_EQ(surfaceOf(scene).area, 4);
    const Instance& lane = scene.instances.at(1);
    EXPECT_EQ(scene.nodes.at(lane.node).name, "lane");
    EXPECT_EQ(scene.nodes.at(scene.nodes.at(lane.node).parent).name, "Hill");
    EXPECT_EQ(scene.materials.at(scene.meshes.at(lane.mesh).material).name, "tar");
    EXPECT_EQ(scene.materials.size(), 2U);
    EXPECT_EQ(importFaces(folder / "level.obj").instances.size(), 1U);
}

TEST_F(Obj, ALineThatCannotBeReadSaysWhy) {
    const std::string points = "o Road\nv 0 0 0\nv 1 0 0\n";
    for (const char* line : {"l 1 3", "l 0 1", "l 1 -3", "l 1 2.5", "l 1 -2147483648"})
        EXPECT_THAT(refusalOf("bad.obj", points + line), HasSubstr("a line of \"Road\"")) << line;
    EXPECT_THAT(refusalOf("bad.obj", points + "v nan 0 0\nl 1 3"), HasSubstr("NaN"));
    EXPECT_THAT(refusalOf("nurbs.obj", points + "cstype bspline\ndeg 1\ncurv 0 1 1 2\nparm u 0 0 1 1\nend\n"),
                HasSubstr("free-form"));
    expectDamageContained("bad.obj", points + "l 1 2 -2\n");
    const auto file = folder.write("road.obj", points + "l 1 2");
    EXPECT_THAT(errorOf([&] { return importFaces(file); }), StartsWith("mesh-only-lines"));
}

TEST_F(Obj, ConcaveFacesAreCoveredOnceFromAnyFirstCorner) {
    const std::vector<std::pair<std::vector<glm::ivec2>, double>> shapes{
        {{{0, 0}, {1, 1}, {0, 2}, {3, 1}}, 2},
        {{{0, 0}, {0, 1}, {0, 2}, {1, 2}, {1, 1}, {2, 1}, {2, 0}, {1, 0}}, 3},
        {{{0, 0}, {0, 3}, {1, 3}, {1, 1}, {2, 1}, {2, 3}, {3, 3}, {3, 1}, {4, 1}, {4, 3}, {5, 3}, {5, 0}}, 11},
        {{{0, 0}, {0, 3}, {3, 3}, {3, 0}, {0, 0}, {1, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 1}}, 8}}; // with a hole
    for (const auto& [outline, area] : shapes)
        for (size_t first = 0; first < outline.size(); ++first) {
            std::string text;
            std::string face = "f";
            for (size_t corner = 0; corner < outline.size(); ++corner) {
                text += fmt::format("v {} 0 {}\n", outline[corner].x, outline[corner].y);
                face += fmt::format(" {}", (first + corner) % outline.size() + 1);
            }
            const Surface surface = surfaceOf(sceneOf("concave.obj", text + face));
            EXPECT_DOUBLE_EQ(surface.area, area) << face;
            EXPECT_DOUBLE_EQ(surface.areaFromAbove, area) << face;
        }
}

TEST_F(Obj, ObjectsGroupsAndMaterialsKeepTheirNames) {
    const auto library = folder.write(
        "my level.mtl", "\xEF\xBB\xBFnewmtl tar\r\nKd 0.25 0.5 1\r\nnewmtl soil\r\nmap_Kd -s 4 4 1 maps\\Soil.png\r\n");
    const auto texture = folder.write("maps/soil.png", "");
    const Scene scene = sceneOf("level.obj", "mtllib my level.mtl\no Hill side\nusemtl soil\n" + kObjSquare +
                                                 "g Road\nusemtl tar\nf 1 2 3\n");
    ASSERT_EQ(scene.instances.size(), 2u);
    const Node& road = scene.nodes.at(scene.instances[1].node);
    EXPECT_EQ(road.name, "Road");
    EXPECT_EQ(scene.nodes.at(road.parent).name, "Hill side");
    const Material& soil = scene.materials.at(scene.meshes[0].material);
    EXPECT_TRUE(isSameFile(soil.baseColorTexture.file, texture));
    EXPECT_TRUE(isNear(soil.uvTransform * glm::vec3(1, 1, 1), {4, 1})); // the bottom edge stays in place
    EXPECT_EQ(scene.materials.at(scene.meshes[1].material).name, "tar");
    EXPECT_TRUE(isNear(scene.materials.at(scene.meshes[1].material).baseColor, {0.25, 0.5, 1}));
    EXPECT_THAT(scene.sideFiles, ElementsAre(library));
}

TEST_F(Obj, VertexColoursBecomeLinear) {
    const Scene scene = sceneOf("painted.obj", "v 0 0 0\nv 0 0 1 1 0.5 0\nv 1 0 0\nf 1 2 3\n");
    EXPECT_TRUE(isNear(scene.meshes.at(0).colors.at(1), {1, 0.214, 0, 1}, 1e-3));
    EXPECT_TRUE(isNear(scene.meshes.at(0).colors.at(2), glm::vec4(1)));
}

TEST_F(Obj, VertexColoursThatRunTo255AreScaled) {
    const auto colorsWith = [&](const std::string& brightest) {
        return sceneOf("bytes.obj", "v 0 0 0 1 1 0\nv 0 0 1 " + brightest + "\nv 1 0 0\nf 1 2 3\n").meshes.at(0).colors;
    };
    const auto bytes = colorsWith("200 100 0");
    EXPECT_TRUE(isNear(bytes.at(0), {0.0003, 0.0003, 0, 1}, 1e-4));
    EXPECT_TRUE(isNear(bytes.at(1), {0.578, 0.127, 0, 1}, 1e-3));
    EXPECT_TRUE(isNear(bytes.at(2), glm::vec4(1)));
    EXPECT_TRUE(isNear(colorsWith("255 0 0 51").at(1), {1, 0, 0, 0.2}));
    EXPECT_TRUE(isNear(colorsWith("1.5 0.5 0").at(1), {1, 0.214, 0, 1}, 1e-3)) << "overexposed, and not bytes";
}

TEST_F(Obj, ZBrushPolypaintColoursTheVertices) {
    const std::string paint = "#MRGB ffff0000000080FF\r\n#MRGB ff000000\n";
    const std::string vertices = "v 0 0 0\nv 0 0 1\nv 1 0 0\n";
    for (const std::string& text : {vertices + paint, paint + vertices}) {
        const Mesh mesh = sceneOf("sculpt.obj", text + "f 1 2 3\n").meshes.at(0);
        EXPECT_TRUE(isNear(mesh.colors.at(0), {1, 0, 0, 1}));
        EXPECT_TRUE(isNear(mesh.colors.at(1), {0, 0.216, 1, 1}, 1e-3));
        EXPECT_TRUE(isNear(mesh.colors.at(2), {0, 0, 0, 1}));
    }
    EXPECT_TRUE(sceneOf("edited.obj", "v 9 9 9\n" + vertices + paint + "f 2 3 4\n").meshes.at(0).colors.empty())
        << "the colours no longer match the vertices";
}

TEST_F(Obj, AMeshWithABrokenUvHasNoUvs) {
    for (const std::string uv : {"vt -1.#IND -1.#IND\n", "vt 0 1.#INF00\n", "vt nan 0\n"}) {
        const Scene scene = sceneOf("broken.obj", kObjSquare + uv + "o broken\nf 1/1 2/2 3/5\n");
        EXPECT_TRUE(scene.meshes.at(0).hasUvs(0)) << uv;
        EXPECT_FALSE(scene.meshes.at(1).hasUvs(0)) << uv;
    }
    EXPECT_THAT(refusalOf("commas.obj", kObjSquare + "vt 0,5 0,5\n"), HasSubstr("decimal point"));
}

TEST_F(Obj, MissingNormalsAreWeightedByAreaAcrossSeams) {
    // A floor of 1.5 m² and a wall of 2 m² meet along Z, with their own vertices and materials.
    const Scene scene =
        sceneOf("fold.obj", "v 0 0 0\nv 0 0 1\nv 3 0 0\nf 1 2 3\nusemtl wall\nv -0 0 0\nv 0 4 0\nv 0 0 1\nf 4 5 6\n");
    ASSERT_EQ(scene.meshes.size(), 2u);
    for (const Mesh& mesh : scene.meshes)
        EXPECT_TRUE(isNear(mesh.normals.at(0), {0.8, 0.6, 0}));
    EXPECT_TRUE(isNear(scene.meshes[0].normals.at(2), {0, 1, 0}));
}

TEST_F(Obj, NormalsAndUvsThatAreNamedButUnusableCountAsNotGiven) {
    for (const char* normals :
         {"", "vn -1.#IND00 -1.#IND00 -1.#IND00\n", "vn 1.#QNAN 0 1.#INF\n", "vn nan -nan(ind) 1e999\n"})
        for (const char* face : {"f 1/1/1 2/2/2 3/3/3\n", "f -3/-3/-3 -2/-2/-2 -1/-1/-1\n"}) {
            const Scene scene = sceneOf("sloppy.obj", std::string("v 0 0 0\nv 0 0 1\nv 4 3 0\n") + normals + face);
            EXPECT_THAT(scene.meshes.at(0).normals, testing::Each(glm::vec3(-0.6, 0.8, 0))) << normals << face;
            EXPECT_FALSE(scene.meshes[0].hasUvs(0));
            EXPECT_FALSE(scene.knowsUpAxis);
        }
}

TEST_F(Obj, EachSideOfTwoSidedGroundGetsItsOwnNormals) {
    const Mesh hill = makeGrid({.height = [](double x, double z) { return 3 * std::sin(x) + z * z / 9; }});
    std::string vertices;
    for (const glm::dvec3& position : hill.positions)
        vertices += fmt::format("v {} {} {}\n", position.x, position.y, position.z);
    std::string front;
    std::string back;
    for (const glm::uvec3& triangle : hill.triangles) {
        front += fmt::format("f {} {} {}\n", triangle.x + 1, triangle.y + 1, triangle.z + 1);
        back += fmt::format("f {} {} {}\n", triangle.z + 1, triangle.y + 1, triangle.x + 1);
    }
    const Mesh one = sceneOf("one.obj", vertices + front).meshes.at(0);
    const Mesh two = sceneOf("two.obj", vertices + back + front).meshes.at(0);
    const size_t count = one.triangles.size();
    for (size_t triangle = 0; triangle < count; ++triangle)
        for (int corner = 0; corner < 3; ++corner) {
            const glm::vec3 wanted = one.normals[one.triangles[triangle][corner]];
            ASSERT_TRUE(isNear(two.normals.at(two.triangles.at(count + triangle)[corner]), wanted));
            ASSERT_TRUE(isNear(two.normals.at(two.triangles[triangle][2 - corner]), -wanted));
        }

    // The sides of a bent quad get different diagonals.
    const Mesh quad = sceneOf("quad.obj", "v 0 0 0\nv 0 0 9\nv 9 1 9\nv 9 0 0\nf 4 3 2 1\nf 1 2 3 4\n").meshes.at(0);
    for (size_t triangle = 0; triangle < 4; ++triangle)
        for (int corner = 0; corner < 3; ++corner)
            EXPECT_NEAR(quad.normals.at(quad.triangles.at(triangle)[corner]).y, triangle < 2 ? -1 : 1, 0.02);
}

TEST_F(Obj, MaterialsMayLeaveOutWhatTheFormatAllows) {
    const auto materialOf = [&](const std::string& statements) {
        folder.write("a.mtl", "newmtl wet \\\n soil\n" + statements);
        return sceneOf("a.obj", "mtllib a.mtl\nusemtl wet soil\n" + kObjSquare).materials.at(0);
    };
    EXPECT_TRUE(isNear(materialOf("Kd 0.5").baseColor, glm::vec3(0.5)));
    EXPECT_TRUE(isNear(materialOf("Ks 0 0 0").baseColor, glm::vec3(1)));
    const Material textured = materialOf("map_Kd -bm 1 -s 4 2 -clamp on -o 0.5 my soil.png\nKd 0 0 0\nmap_Ks b.png");
    EXPECT_EQ(textured.baseColorTexture.file.filename(), "my soil.png");
    EXPECT_TRUE(isNear(textured.uvTransform * glm::vec3(1, 0, 1), {4.5, -1}));
    EXPECT_TRUE(isNear(textured.baseColor, glm::vec3(1)));
    EXPECT_THAT(textured.wrap, testing::Each(Wrap::Clamp));

    folder.write("albedo.png", "");
    const auto own = folder.write("moss/albedo.png", "");
    EXPECT_TRUE(isSameFile(materialOf("map_Kd D:\\Art\\Moss\\albedo.png").baseColorTexture.file, own));
}

TEST_F(Obj, IndicesAndLineNumbersCarryAcrossSections) {
    std::string text;
    constexpr int kTriangles = 40'000;
    for (int x = 0; x < kTriangles; ++x)
        text += fmt::format("v {0} 0 0\r\nv {0} 0 2\r\nv {1} \\\r\n 0 0\r\nf -3 -2 -1\r\n", x, x + 1);
    ASSERT_GT(text.size(), 2u << 20);
    const Surface surface = surfaceOf(sceneOf("long.obj", text + "f 1 2 3\n"));
    EXPECT_DOUBLE_EQ(surface.areaFromAbove, kTriangles + 1);
    EXPECT_THAT(refusalOf("long.obj", text + "v 1 2\n"), HasSubstr(fmt::format("line {}:", 5 * kTriangles + 1)));
}

TEST_F(Obj, NamesEachFault) {
    for (const auto& [line, message] : {std::pair{"f 1 2 5", "vertex index 5"},
                                        {"v\u00A01 0 0", "plain space"},
                                        {"f 1 2 0", "counts from 1"},
                                        {"f 1 2 -5", "negative index"},
                                        {"f 1/1 2/2 3/9", "UV index 9"},
                                        {"f 1/1 2/2 3", "only some"},
                                        {"f 1 2 3.5", "line 11"},
                                        {"v 1,5 0 0", "decimal point, found \"1,5 0 0\""},
                                        {"v nan 0 0\nf 1 2 5", "NaN"}})
        EXPECT_THAT(refusalOf("bad.obj", kObjSquare + line), HasSubstr(message)) << line;
    EXPECT_THAT(refusalOf("wide.obj", std::string("\xFF\xFEv\0 \0", 6)), HasSubstr("UTF-16"));
    EXPECT_THAT(refusalOf("points.obj", "v 0 0 0\n"), StartsWith("mesh-empty"));
    expectDamageContained("bad.obj", kObjSquare);
}

} // namespace
} // namespace grassbake::test
