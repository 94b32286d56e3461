#include "exported.h"
#include "flowerbed.h"
#include "glb_file.h"

#include "common/matchers.h"
#include "image/read.h"

#include <grassbake/color.h>

#include <sstream>

namespace grassbake::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// As the formats with one mesh for each run of instances have them.
std::vector<GrownPlant> eachPlantApart(std::vector<GrownPlant> grown) {
    std::ranges::stable_sort(grown, {},
                             [](const GrownPlant& each) { return std::tuple(each.layer, each.chunk, each.plant); });
    return grown;
}

void expectPoppyTexture(const std::filesystem::path& png) {
    const Image image = importImage(png);
    ASSERT_EQ(std::tuple(image.width, image.height, image.channels), std::tuple(4U, 4U, 4U));
    EXPECT_EQ(image.samples<glm::u8vec4>()[3], glm::u8vec4(255, 0, 0, 0));
    EXPECT_EQ(image.samples<glm::u8vec4>()[4], glm::u8vec4(255, 0, 0, 255));
}

size_t timesIn(std::string_view text, std::string_view part) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
        ++count;
    return count;
}

class ExportPlants : public testing::Test {
protected:
    /// `corner` is where an export puts the plant's second vertex, which is on +X, and `top` its third.
    static void expectPlacedAs(const GrownPlant& grown, glm::dvec3 corner, glm::dvec3 top, ExportPreset preset) {
        const float modelledHeight = grown.layer == 1 && grown.plant == 0 ? 0.8F : 0.3F;
        const glm::dvec3 side = glm::cross(grown.up, grown.facing) * (0.2F * grown.height / modelledHeight);
        const double within = 1e-4 * glm::length(inProgram(preset, {1, 0, 0}));
        ASSERT_LT(glm::distance(corner, inProgram(preset, grown.base + side)), within);
        ASSERT_LT(glm::distance(top, inProgram(preset, grown.base + glm::dvec3(grown.up * grown.height))), within);
    }

    /// The plant's number in a PLY or CSV file.
    static int numberOf(const GrownPlant& each) { return each.layer == 0 ? -1 : each.layer == 2 ? 1 : each.plant; }

    TempFolder folder;
    Reader file{writeGrass(flowerbed())};
    std::vector<GrownPlant> grown = grownPlants(file);
};

TEST_F(ExportPlants, GlbPlacesAndTintsEachPlant) {
    exportGrass(file, folder / "out.glb");
    const Glb glb(folder / "out.glb");
    const std::vector<GrownPlant> expected = eachPlantApart(grown);
    size_t seen = 0;
    glb.forEachInstance([&](const glm::dmat4& transform, const json& attributes, size_t index, size_t positions) {
        const GrownPlant& each = expected.at(seen++);
        if (each.layer == 0)
            return;
        const auto placed = [&](size_t at) { return transform * glm::dvec4(glb.element<glm::vec3>(positions, at), 1); };
        expectPlacedAs(each, placed(1), placed(2), ExportPreset::Gltf);
        EXPECT_EQ(glb.element<glm::vec3>(attributes["_COLOR_0"], index), each.color);
    });
    EXPECT_EQ(seen, grown.size());
}

TEST_F(ExportPlants, GlbHoldsEachPlantOnceWithItsMaterials) {
    exportGrass(file, folder / "out.glb");
    const Glb glb(folder / "out.glb");
    ASSERT_EQ(glb.document["meshes"].size(), 3U) << "a blade, the poppy, and the fern of two layers";
    const json& parts = glb.document["meshes"][1]["primitives"];
    ASSERT_EQ(parts.size(), 3U);
    const auto material = [&](size_t part) { return glb.document["materials"][parts[part]["material"].get<size_t>()]; };
    EXPECT_EQ(material(0)["pbrMetallicRoughness"]["baseColorFactor"], json({0.25, 0.5, 0, 1}));
    EXPECT_EQ(material(1)["name"], kAwkwardMaterialName);
    EXPECT_EQ(material(1)["alphaMode"], "MASK");
    EXPECT_EQ(material(1)["alphaCutoff"], 0.25);
    EXPECT_FALSE(material(2).contains("alphaMode"));
    EXPECT_EQ(glb.element<glm::vec3>(parts[1]["attributes"]["COLOR_0"], 1), glm::vec3(0, 1, 0));
    EXPECT_EQ(glb.element<glm::vec2>(parts[1]["attributes"]["TEXCOORD_0"], 1), glm::vec2(2, 1));
    EXPECT_EQ(glb.element<glm::uvec3>(parts[2]["indices"], 0), glm::uvec3(0, 1, 2));

    const json& texture =
        glb.document["textures"][material(1)["pbrMetallicRoughness"]["baseColorTexture"]["index"].get<size_t>()];
    EXPECT_EQ(glb.document["samplers"][texture["sampler"].get<size_t>()], json({{"wrapS", 33648}, {"wrapT", 33071}}));
    ASSERT_EQ(glb.document["images"].size(), 1U);
    const json& view = glb.document["bufferViews"][glb.document["images"][0]["bufferView"].get<size_t>()];
    expectPoppyTexture(folder.write("found.png", glb.buffer.substr(view["byteOffset"], view["byteLength"])));
}

TEST_F(ExportPlants, AScriptThatKnowsOnlyBladesPlacesEachPlantFromMatrices) {
    const std::vector<GrownPlant> expected = eachPlantApart(grown);
    for (const ExportPreset preset : kPresets) {
        exportGrass(file, folder / "out.json", {.preset = preset});
        const json manifest = json::parse(readText(folder / "out.json"));
        const std::string buffer = readText(folder / manifest["buffer"].get<std::string>());
        size_t seen = 0;
        for (const json& chunk : manifest["chunks"]) {
            const json& layer = manifest["layers"][chunk["layer"].get<size_t>()];
            for (size_t index = 0; index < chunk["count"].get<size_t>(); ++index) {
                const GrownPlant& each = expected.at(seen++);
                ASSERT_EQ(layer["name"], file.layers()[each.layer].name);
                ASSERT_EQ(layer.value("plant", -1), each.layer == 0 ? -1 : each.plant);
                const auto color = valueAt<PackedColor>(buffer, chunk["color_offset"].get<size_t>() + 4 * index);
                ASSERT_LT(glm::distance(unpackColor(color), glm::min(each.color, 1.0F)), 0.02);
                const glm::dmat3x4 rows = valueAt<glm::mat3x4>(buffer, chunk["offset"].get<size_t>() + 48 * index);
                const auto placed = [&](size_t at) {
                    return vectorOf(chunk["origin"]) +
                           glm::dvec4(vectorOf(layer["mesh"]["positions"], 3 * at), 1) * rows;
                };
                if (each.layer != 0) {
                    ASSERT_NO_FATAL_FAILURE(expectPlacedAs(each, placed(1), placed(2), preset));
                }
            }
        }
        EXPECT_EQ(seen, grown.size());
    }
}

TEST_F(ExportPlants, AManifestGivesEachMaterialItsTrianglesAndTexture) {
    exportGrass(file, folder / "out.json");
    const json mesh = json::parse(readText(folder / "out.json"))["layers"][1]["mesh"];
    EXPECT_EQ(mesh["indices"], json({0, 1, 2, 3, 4, 5, 6, 7, 8}));
    EXPECT_EQ(vectorOf(mesh["colors"], 12), glm::dvec3(0, 1, 0));
    EXPECT_EQ(mesh["materials"][0]["texture"], nullptr);
    const json& petal = mesh["materials"][1];
    EXPECT_EQ(petal, json({{"name", kAwkwardMaterialName},
                           {"color", {1, 1, 1}},
                           {"texture", petal["texture"]},
                           {"wrap", json::array({"mirror", "clamp"})},
                           {"alpha_cutoff", 0.25},
                           {"first_index", 3},
                           {"index_count", 3}}));
    expectPoppyTexture(folder / petal["texture"].get<std::string>());
}

TEST_F(ExportPlants, OtherSharesOfThePlantsGiveTheBufferAnotherName) {
    std::vector<TestLayer> layers = flowerbed();
    layers[1].info.plants[0].picks.y = layers[1].info.plants[1].picks.x += 100;
    EXPECT_NE(exportGrass(Reader(writeGrass(layers)), folder / "out.json").files.at(1),
              exportGrass(file, folder / "out.json").files.at(1));
}

TEST_F(ExportPlants, EveryFormatTakesTheSamePlantsOfAThinnedRegionOfAHugeChunk) {
    std::vector<TestLayer> layers{flowerbed()[1]};
    layers[0].roots = randomRoots(30'000, {0, 0, 0}, 7);
    const Reader crowded(writeGrass(layers));
    const ExportOptions options{.region = {{1, -1, 0}, {9, 1, 9}}, .fraction = 0.9};
    exportGrass(crowded, folder / "out.ply", options);
    const std::string points = readText(folder / "out.ply");
    std::array<std::vector<glm::dvec3>, 2> bases;
    for (size_t at = plyHeaderSize(points); at < points.size(); at += sizeof(PlyVertex) + 2)
        bases.at(valueAt<uint16_t>(points, at + sizeof(PlyVertex))).push_back(valueAt<glm::dvec3>(points, at));
    ASSERT_GT(bases[1].size(), 1U << 15) << "too few to be written in several slices";
    bases[0].insert(bases[0].end(), bases[1].begin(), bases[1].end());

    exportGrass(crowded, folder / "out.glb", options);
    size_t seen = 0;
    Glb(folder / "out.glb").forEachInstance([&](const glm::dmat4& transform, const json&, size_t, size_t) {
        ASSERT_LT(glm::distance(glm::dvec3(transform[3]), bases[0].at(seen++)), 1e-5);
    });
    EXPECT_EQ(seen, bases[0].size());
}

// tests/consumers checks the instances and the shaders, through OpenUSD itself.
TEST_F(ExportPlants, UsdHoldsEachPlantOnceAndNamesItsTexture) {
    const ExportReport report = exportGrass(file, folder / "out.usda");
    ASSERT_EQ(report.files.size(), 2U);
    expectPoppyTexture(report.files[1]);
    const std::string text = readText(folder / "out.usda");
    EXPECT_EQ(timesIn(text, "def Xform \"Plant"), 2U);
    EXPECT_EQ(timesIn(text, "@./" + toUtf8(report.files[1].filename()) + "@"), 2U);
    EXPECT_EQ(timesIn(text, "opacityThreshold"), 1U);
    EXPECT_THAT(text, HasSubstr(R"("petal \042\100\175\134\012")"));
    EXPECT_EQ(std::ranges::count(text, '{'), std::ranges::count(text, '}'));
}

TEST_F(ExportPlants, UsdNamesAPlantOnceThoughALayerListsItTwice) {
    std::vector<TestLayer> layers{flowerbed()[1]};
    std::vector<LayerPlant>& plants = layers[0].info.plants;
    plants[0] = {plants[1].digest, plants[0].picks, plants[1].plant};
    exportGrass(Reader(writeGrass(layers)), folder / "out.usda");
    const std::string text = readText(folder / "out.usda");
    EXPECT_THAT(text, HasSubstr("rel prototypes = </Grass/Prototypes/Plant0_flowers_0>\n"));
    EXPECT_THAT(text, testing::Not(HasMatch("protoIndices = \\[[0,]*1")));
}

TEST_F(ExportPlants, APointNumbersItsPlantInTheGlbBesideIt) {
    exportGrass(file, folder / "out.ply");
    exportGrass(file, folder / "out.csv");
    const std::string points = readText(folder / "out.ply");
    EXPECT_THAT(points.substr(0, plyHeaderSize(points)), testing::EndsWith("property short plant\nend_header\n"));
    std::istringstream rows(readText(folder / "out.csv"));
    std::string row;
    std::getline(rows, row);
    EXPECT_THAT(row, testing::EndsWith(",layer,plant"));
    for (size_t at = plyHeaderSize(points); const GrownPlant& each : grown) {
        ASSERT_EQ(valueAt<PlyVertex>(points, at).height, each.height);
        ASSERT_EQ(valueAt<int16_t>(points, at + sizeof(PlyVertex)), numberOf(each));
        at += sizeof(PlyVertex) + 2;
        std::getline(rows, row);
        ASSERT_THAT(row, testing::EndsWith("\"," + std::to_string(numberOf(each))));
    }

    const Glb plants(folder / "out.csv.plants.glb");
    EXPECT_EQ(plants.document["nodes"][1], json({{"name", "plant 1"}, {"mesh", 1}}));
    const json& fern = plants.document["meshes"][1]["primitives"][0];
    EXPECT_EQ(plants.document["materials"][fern["material"].get<size_t>()]["name"], "frond");
    EXPECT_EQ(plants.element<glm::vec3>(fern["attributes"]["POSITION"], 2), glm::vec3(0, 1, 0));
}

TEST_F(ExportPlants, PointsOfGrassAloneHaveNoPlantColumnAndReplaceThoseThatHave) {
    exportGrass(file, folder / "out.csv");
    EXPECT_EQ(exportGrass(file, folder / "out.csv", {.layers = {"grass"}}).files.size(), 1U);
    EXPECT_THAT(readText(folder / "out.csv"), testing::Not(HasSubstr("plant")));
    EXPECT_EQ(exportToPly(file, {.layers = {"grass"}}).size(), 50U);
}

TEST_F(ExportPlants, TheUsersMeshStandsInForEveryPlant) {
    const Scene stick{.meshes = {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 4, 0}},
                                  .normals = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
                                  .triangles = {{0, 1, 2}}}},
                      .materials = {{}},
                      .instances = {{}}};
    exportGrass(file, folder / "out.glb", {.mesh = &stick});
    const Glb glb(folder / "out.glb");
    EXPECT_EQ(glb.document["meshes"].size(), 1U);
    size_t seen = 0;
    glb.forEachInstance([&](const glm::dmat4& transform, const json&, size_t, size_t) {
        EXPECT_NEAR(4 * glm::length(transform[1]), grown.at(seen++).height, 1e-5);
    });
    EXPECT_EQ(seen, grown.size());

    EXPECT_EQ(exportGrass(file, folder / "out.usda", {.mesh = &stick}).files.size(), 1U);
    exportGrass(file, folder / "out.json", {.mesh = &stick});
    json ferns = json::parse(readText(folder / "out.json"))["layers"][2];
    EXPECT_EQ(ferns.erase("look"), 1U);
    EXPECT_EQ(ferns, json({{"name", "ferns"}, {"tuft_blades", 1}, {"mesh", nullptr}}));
}

TEST_F(ExportPlants, AFileBesideTheOutputIsGuardedLikeIt) {
    for (const char* name : {"out.usda", "out.json", "out.ply"}) {
        const std::filesystem::path beside = exportGrass(file, folder / name).files.back();
        const std::string contents = readText(beside);
        std::filesystem::remove(folder / name);
        folder.write(toUtf8(beside.filename()), "mine");
        EXPECT_THAT(errorOf([&] { return exportGrass(file, folder / name); }), HasSubstr("--force")) << name;
        EXPECT_EQ(readText(beside), "mine");
        EXPECT_FALSE(exists(folder / name));
        exportGrass(file, folder / name, {.guard = {.force = true}});
        EXPECT_TRUE(readText(beside) == contents) << name;
    }
}

TEST_F(ExportPlants, AFailedExportLeavesNothingBesideItsOutput) {
    const auto bytes = writeGrass(flowerbed());
    const Reader damaged(bytes);
    bytes->bytes[damaged.layers().back().chunks.back().offset] ^= std::byte{1};
    for (const char* name : {"out.usda", "out.json", "out.csv"})
        EXPECT_THAT(errorOf([&] { return exportGrass(damaged, folder / name); }), HasSubstr("checksum")) << name;
    EXPECT_TRUE(is_empty(folder.path()));
}

} // namespace
} // namespace grassbake::test
