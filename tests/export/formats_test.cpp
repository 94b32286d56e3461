#include "exported.h"
#include "glb_file.h"

#include "common/command.h"
#include "common/mesh_files.h"
#include "image/write.h"

#include <grassbake/color.h>

#include <glm/gtc/matrix_transform.hpp>
#include <nlohmann/json.hpp>
#include <tbb/task_arena.h>

#include <sstream>

namespace grassbake::test {
namespace {

using nlohmann::json;

/// The mesh's first two corners are the ends of the blade's base, and its last is the tip.
void expectDrawnAs(const Blade& blade, const glm::dmat4& transform, const std::array<glm::dvec3, 3>& corners,
                   ExportPreset preset) {
    const glm::dvec3 side = glm::cross(blade.up, blade.facing) * (blade.width / 2);
    const std::array drawn{blade.base - side, blade.base + side,
                           blade.base + glm::dvec3(blade.height * (blade.up + blade.forward * blade.facing))};
    const double unit = glm::length(inProgram(preset, {1, 0, 0}));
    for (size_t corner = 0; corner < 3; ++corner)
        ASSERT_LT(
            glm::distance(glm::dvec3(transform * glm::dvec4(corners[corner], 1)), inProgram(preset, drawn[corner])),
            1e-5 * unit);
    EXPECT_GT(glm::determinant(transform), 0) << "a mirrored instance is lit and culled wrongly";
}

class Export : public testing::Test {
protected:
    TempFolder folder;
    Reader file{writeGrass(hillside())};
    std::vector<ExpectedBlade> blades = expectedBlades(file);
};

TEST_F(Export, PlyHoldsTheDecodersVeryNumbers) {
    const std::vector<PlyVertex> vertices = exportToPly(file);
    ASSERT_EQ(vertices.size(), 1500U);
    for (size_t index = 0; index < blades.size(); ++index) {
        const ExpectedBlade& blade = blades[index];
        const PlyVertex& vertex = vertices[index];
        ASSERT_EQ(vertex, (PlyVertex{blade.base, blade.up, blade.facing, blade.height, blade.width, blade.forward,
                                     vertex.color, static_cast<uint8_t>(blade.layer)}));
        for (int channel = 0; channel < 3; ++channel)
            ASSERT_NEAR(vertex.color[channel], packColor(blade.color) >> 8 * channel & 255, 1);
    }
}

TEST_F(Export, CsvHoldsWhatPlyDoesForEachPreset) {
    for (const ExportPreset preset : kPresets) {
        const std::vector<PlyVertex> vertices = exportToPly(file, {.preset = preset});
        exportGrass(file, folder / "out.CSV", {.preset = preset});
        std::string text = readText(folder / "out.CSV");
        std::ranges::replace(text, ',', ' ');
        std::istringstream rows(text.substr(text.find('\n')));
        const double unit = glm::length(inProgram(preset, {1, 0, 0}));
        for (size_t index = 0; index < blades.size(); ++index) {
            PlyVertex row{.layer = vertices[index].layer};
            glm::uvec3 color;
            std::string layer;
            if (preset == ExportPreset::Unreal) {
                std::string name;
                rows >> name;
            }
            rows >> row.base.x >> row.base.y >> row.base.z >> row.up.x >> row.up.y >> row.up.z >> row.facing.x >>
                row.facing.y >> row.facing.z >> row.height >> row.width >> row.forward >> color.r >> color.g >>
                color.b >> layer;
            row.color = color;
            ASSERT_EQ(row, vertices[index]);
            ASSERT_EQ(layer, '"' + file.layers()[row.layer].name + '"');
            ASSERT_EQ(row.base, inProgram(preset, blades[index].base));
            ASSERT_LT(glm::distance(glm::dvec3(row.facing * row.height),
                                    inProgram(preset, blades[index].facing * blades[index].height)),
                      1e-6 * unit);
        }
    }
}

TEST_F(Export, ForUnrealEachCsvRowStartsWithANameOfItsOwn) {
    // Its first chunk is large enough to be written in slices.
    const Reader crowded(
        writeGrass({{.info = {.name = "a", .tuftBlades = 7}, .roots = randomRoots(5'000, {0, 0, 0}, 7)},
                    {.roots = randomRoots(100, {0, 0, 0}, 30)}}));
    exportGrass(crowded, folder / "out.csv", {.preset = ExportPreset::Unreal});
    std::istringstream rows(readText(folder / "out.csv"));
    std::string row;
    std::getline(rows, row);
    EXPECT_THAT(row, testing::StartsWith("Name,x,y,z,"));
    size_t count = 0;
    while (std::getline(rows, row))
        ASSERT_EQ(row.substr(0, row.find(',')), "Blade_" + std::to_string(count++));
    EXPECT_EQ(count, 35'100U);
    EXPECT_NO_THROW(exportGrass(file, folder / "out.csv")) << "it is an earlier export, and needs no --force";
}

TEST_F(Export, GlbInstancesStandFaceAndMeasureAsDecoded) {
    exportGrass(file, folder / "out.glb", {.preset = ExportPreset::Unreal}); // a .glb is in glTF's space regardless
    const Glb glb(folder / "out.glb");
    EXPECT_EQ(glb.document["nodes"].size(), file.layers()[0].chunks.size() + file.layers()[1].chunks.size() + 2);
    size_t seen = 0;
    glb.forEachInstance([&](const glm::dmat4& transform, const json& attributes, size_t index, size_t positions) {
        const ExpectedBlade& blade = blades.at(seen++);
        const auto corner = [&](size_t at) { return glm::dvec3(glb.element<glm::vec3>(positions, at)); };
        expectDrawnAs(blade, transform, {corner(0), corner(1), corner(8)}, ExportPreset::Gltf);
        const glm::vec3 tint = glb.element<glm::vec3>(attributes["_COLOR_0"], index);
        EXPECT_LT(glm::distance(tint * file.layers()[blade.layer].look.tipColor, blade.color), 1e-6);
    });
    EXPECT_EQ(seen, blades.size());
}

TEST_F(Export, ATexturesWrapIsKeptOnEachAxis) {
    Mesh card = makeGrid({.cells = 1, .height = [](double x, double) { return x; }});
    card.normals.assign(card.positions.size(), {0, 1, 0});
    const auto texture =
        folder.write("leaf.png", encodePng(makeImage(1, 1, 1, SampleType::U8, [](auto...) { return 1; })));
    const Scene plant{.meshes = {card},
                      .materials = {{.baseColorTexture = {.file = texture}, .wrap = {Wrap::Mirror, Wrap::Clamp}}},
                      .instances = {{}}};
    exportGrass(file, folder / "out.glb", {.mesh = &plant});
    EXPECT_EQ(Glb(folder / "out.glb").document["samplers"][0], json({{"wrapS", 33648}, {"wrapT", 33071}}));
}

TEST_F(Export, TheUsersMeshKeepsItsProportionsAndReachesEachBladesHeight) {
    saveGrass(folder / "in.grass", hillside());
    folder.write("plant.obj", "v 0 0 0\nv 1 0 0\nv 0 4 0\nf 1 2 3\n");
    ASSERT_EQ(runGrassbake(folder, {"export", "in.grass", "--mesh", "plant.obj", "-o", "out.glb"}).status, 0);
    size_t seen = 0;
    Glb(folder / "out.glb").forEachInstance([&](const glm::dmat4& transform, const json&, size_t, size_t) {
        const Blade& blade = blades.at(seen++);
        EXPECT_LT(glm::distance(glm::vec3(transform[1]) * 4.0F, blade.up * blade.height), 1e-5);
        EXPECT_LT(glm::distance(glm::vec3(transform[2]) * 4.0F, blade.facing * blade.height), 1e-5);
    });
    EXPECT_EQ(seen, blades.size());

    folder.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 0 4\nf 1 2 3\n");
    EXPECT_THAT(runGrassbake(folder, {"export", "in.grass", "--mesh", "flat.obj", "-o", "out.glb"}).err,
                testing::HasSubstr("flat.obj: the mesh does not stand"));
    EXPECT_EQ(runGrassbake(folder, {"export", "in.grass", "--mesh", "plant.obj", "-o", "out.ply"}).status, 2);
    EXPECT_THAT(runGrassbake(folder, {"export", "in.grass", "--mesh", "plant.obj", "--widen", "-o", "out.glb"}).err,
                testing::HasSubstr("Leave out --widen"));
}

TEST_F(Export, MatricesStandFaceAndMeasureAsDecodedForEachPreset) {
    for (const ExportPreset preset : kPresets) {
        exportGrass(file, folder / "out.json", {.preset = preset});
        const json manifest = json::parse(readText(folder / "out.json"));
        const std::string buffer = readText(folder / manifest["buffer"].get<std::string>());
        size_t seen = 0;
        for (const json& chunk : manifest["chunks"]) {
            const json& mesh = manifest["layers"][chunk["layer"].get<size_t>()]["mesh"];
            const auto corner = [&](size_t at) { return vectorOf(mesh["positions"], 3 * at); };
            const glm::uvec3 face = vectorOf(mesh["indices"]);
            EXPECT_GT(glm::dot(glm::cross(corner(face.y) - corner(face.x), corner(face.z) - corner(face.x)),
                               vectorOf(mesh["normals"])),
                      0);
            for (size_t index = 0; index < chunk["count"].get<size_t>(); ++index) {
                const auto rows = valueAt<glm::mat3x4>(buffer, chunk["offset"].get<size_t>() + 48 * index);
                const glm::dmat4 transform =
                    glm::translate(glm::dmat4(1), vectorOf(chunk["origin"])) * glm::dmat4(glm::transpose(rows));
                const ExpectedBlade& blade = blades.at(seen++);
                ASSERT_NO_FATAL_FAILURE(expectDrawnAs(blade, transform, {corner(0), corner(1), corner(8)}, preset));
                const auto color = valueAt<PackedColor>(buffer, chunk["color_offset"].get<size_t>() + 4 * index);
                ASSERT_LT(glm::distance(unpackColor(color), glm::min(blade.color, 1.0F)), 0.02);
            }
        }
        EXPECT_EQ(seen, blades.size());
    }
}

TEST_F(Export, ForGodotEachMatrixIsFollowedByATintAndFacesRunClockwise) {
    const ExportReport report = exportGrass(file, folder / "out.json", {.preset = ExportPreset::Godot});
    const json manifest = json::parse(readText(folder / "out.json"));
    const std::string buffer = readText(report.files.at(1));
    EXPECT_EQ(buffer.size(), 64 * blades.size());
    size_t seen = 0;
    for (const json& chunk : manifest["chunks"]) {
        EXPECT_FALSE(chunk.contains("color_offset"));
        const json& mesh = manifest["layers"][chunk["layer"].get<size_t>()]["mesh"];
        const auto corner = [&](size_t at) { return vectorOf(mesh["positions"], 3 * at); };
        const glm::uvec3 face = vectorOf(mesh["indices"]);
        EXPECT_LT(glm::dot(glm::cross(corner(face.y) - corner(face.x), corner(face.z) - corner(face.x)),
                           vectorOf(mesh["normals"])),
                  0);
        for (size_t index = 0; index < chunk["count"].get<size_t>(); ++index) {
            const auto rows = valueAt<glm::mat4>(buffer, chunk["offset"].get<size_t>() + 64 * index);
            const glm::dmat4 transform = glm::translate(glm::dmat4(1), vectorOf(chunk["origin"])) *
                                         glm::dmat4(glm::transpose(glm::mat3x4(rows)));
            const ExpectedBlade& blade = blades.at(seen++);
            ASSERT_NO_FATAL_FAILURE(
                expectDrawnAs(blade, transform, {corner(0), corner(1), corner(8)}, ExportPreset::Gltf));
            const glm::vec4 tip(vectorOf(mesh["colors"], 3 * 8), 1);
            ASSERT_LT(glm::distance(rows[3] * tip, glm::vec4(blade.color, 1)), 1e-6);
        }
    }
    EXPECT_EQ(seen, blades.size());
}

TEST_F(Export, TheManifestHasEachLayersWholeLook) {
    exportGrass(file, folder / "out.json", {.preset = ExportPreset::Unreal}); // a look is in metres regardless
    const json layers = json::parse(readText(folder / "out.json"))["layers"];
    for (size_t layer = 0; layer < file.layers().size(); ++layer) {
        Look look{};
        for (const LookField& field : lookFields()) {
            const json& value = layers.at(layer).at("look").at(std::string(field.name));
            const json numbers = field.components == 1 ? json::array({value}) : value;
            std::ranges::copy(numbers.get<std::vector<float>>(), field.in(look).begin());
        }
        EXPECT_EQ(lookValues(look), lookValues(file.layers()[layer].look));
    }
}

// tests/consumers checks the instances, through OpenUSD itself.
TEST_F(Export, UsdStatesItsAxisAndUnit) {
    exportGrass(file, folder / "out.usda", {.preset = ExportPreset::Unreal});
    const std::string text = readText(folder / "out.usda");
    EXPECT_THAT(text.substr(0, 200), testing::HasSubstr("metersPerUnit = 0.01\n    upAxis = \"Z\"\n"));
    EXPECT_EQ(std::ranges::count(text, '{'), std::ranges::count(text, '}'));
}

TEST_F(Export, AHugeChunkComesOutTheSameOnAnyNumberOfThreads) {
    const Reader crowded(
        writeGrass({{.info = {.name = "a", .tuftBlades = 7}, .roots = randomRoots(12'000, {0, 0, 0}, 7)}}));
    const std::vector<ExpectedBlade> expected = expectedBlades(crowded);
    EXPECT_TRUE(std::ranges::equal(exportToPly(crowded), expected, {}, &PlyVertex::base, &Blade::base));
    for (const std::string extension : {".glb", ".usda"}) {
        exportGrass(crowded, folder / ("many" + extension));
        tbb::task_arena(1).execute([&] { exportGrass(crowded, folder / ("one" + extension)); });
        EXPECT_TRUE(readText(folder / ("many" + extension)) == readText(folder / ("one" + extension))) << extension;
    }
}

} // namespace
} // namespace grassbake::test
