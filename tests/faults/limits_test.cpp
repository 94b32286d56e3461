// Input past a limit of docs/limits.md is refused by name, and before the memory that it asks for is spent.

#include "support/command.h"
#include "support/grass_files.h"
#include "support/mesh_files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

using nlohmann::json;

std::string repeated(std::string_view text, size_t count) {
    std::string all(text);
    while (all.size() < count * text.size())
        all += all;
    all.resize(count * text.size());
    return all;
}

class Limits : public testing::Test {
protected:
    Limits() { folder.write("ground.glb", glbOf({makeGrid()})); }

    /// What follows `start` is zeros, which take no room on disk.
    void writeSparse(const std::string& name, std::string_view start, uintmax_t size) const {
        std::filesystem::resize_file(folder.write(name, start), size);
    }

    /// Runs grassbake with 1 GB of memory. Sanitizers reserve terabytes, so they get no cap.
    void expectRefusal(const std::string& arguments, const std::string& cause, int status = 2) const {
        const char* const cap = std::getenv("GRASSBAKE_SANITIZED") == nullptr ? "prlimit --data=1000000000" : "";
        const CommandResult result =
            runProgram(folder, {"sh", "-c", fmt::format(R"({} "$0" {})", cap, arguments), GRASSBAKE_PROGRAM});
        EXPECT_EQ(result.status, status) << arguments;
        EXPECT_THAT(result.err, testing::HasSubstr(cause)) << arguments;
    }

    void expectBakeRefusal(const std::string& arguments, const std::string& cause) const {
        expectRefusal("bake -o out.grass --threads 2 " + arguments, cause);
    }

    void expectFileRefused(const std::string& name, std::string_view contents, const std::string& cause) const {
        folder.write(name, contents);
        expectBakeRefusal(name, cause);
    }

    const TempFolder folder;
};

/// One node with one triangle. Accessor 1 has `count` elements, which are all zero and need no data.
json gltfWithZeros(size_t count) {
    json root = json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
    for (const size_t elements : {size_t{3}, count})
        root["accessors"].push_back({{"count", elements}, {"type", "VEC3"}, {"componentType", 5126}});
    return root;
}

TEST_F(Limits, OfGltf) {
    expectFileRefused("deep.gltf", repeated("[", 30'000'000), "levels of JSON");
    writeSparse("long.gltf", "{", 5'000'000'000);
    expectBakeRefusal("long.gltf", "bytes of JSON");

    json root = gltfWithZeros(7'500'000);
    root["meshes"][0]["primitives"] = json::array_t(81, {{"attributes", {{"POSITION", 0}}}, {"indices", 1}});
    expectFileRefused("triangles.gltf", root.dump(), "triangles is over the limit");
    root["meshes"][0]["primitives"] = json::array_t(27, {{"attributes", {{"POSITION", 1}}}});
    expectFileRefused("vertices.gltf", root.dump(), "vertices is over the limit");

    root = gltfWithZeros(7'500'000);
    root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 1;
    root["nodes"].push_back(root["nodes"][0]);
    expectFileRefused("copies.gltf", root.dump(), "instances is over the limit");

    root = gltfWithZeros(3);
    for (size_t node = 0; node < 257; ++node)
        root["nodes"][node]["children"] = {node + 1};
    root["nodes"].push_back(json::object());
    expectFileRefused("tall.gltf", root.dump(), "levels of nodes");
}

TEST_F(Limits, OfOtherMeshes) {
    const auto plyHeader = [](int vertices, int faces) {
        return fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty char x\nproperty char y\n"
                           "property char z\nelement face {}\nproperty list int uchar vertex_indices\nend_header\n",
                           vertices, faces);
    };
    writeSparse("vertices.ply", plyHeader(200'000'001, 1), 2'500'000'000);
    expectBakeRefusal("vertices.ply", "vertices is over the limit");
    writeSparse("faces.ply", plyHeader(3, 200'000'001), 2'500'000'000);
    expectBakeRefusal("faces.ply", "triangles is over the limit");
    writeSparse("corners.ply", plyHeader(0, 1) + bytesOf<int32_t>({100'000'000}), 100'001'000);
    expectBakeRefusal("corners.ply", "in one face");

    expectFileRefused("corners.obj", "v 0 0 0\nf" + repeated(" 1", 10'001) + "\n", "corners in one face");
    writeSparse("line.obj", "v 0 0 0\n# ", 5'000'000'000);
    expectBakeRefusal("line.obj", "a line of over");
    writeSparse("triangles.stl", std::string(80, ' ') + bytesOf<uint32_t>({200'000'001}), 84 + 50 * 200'000'001LL);
    expectBakeRefusal("triangles.stl", "is over the limit");
    expectFileRefused("deep.dae", repeated("<a>", 1'000'000) + repeated("</a>", 1'000'000), "levels of XML");
}

TEST_F(Limits, OfImages) {
    const auto expectPngRefused = [&](uint32_t side, char colorType, const std::string& use, const std::string& cause) {
        std::string bigEndian = bytesOf<uint32_t>({side, side});
        std::ranges::reverse(bigEndian);
        folder.write("big.png", "\x89PNG\r\n\x1A\n" + pngChunk("IHDR", bigEndian + std::string{8, colorType, 0, 0, 0}) +
                                    pngChunk("IDAT", "few") + pngChunk("IEND", ""));
        expectBakeRefusal(use + " big.png", cause);
    };
    expectPngRefused(65'538, 0, "ground.glb --visibility", "pixels a side");
    expectPngRefused(50'000, 2, "ground.glb --visibility", "bytes of pixels");
    expectPngRefused(60'000, 0, "ground.glb --visibility", "does not inflate");
    expectPngRefused(32'770, 0, "--size 9 9", "heights a side");

    writeSparse("big.r16", "", 2 * 32'770LL * 32'770);
    expectBakeRefusal("big.r16 --size 9 9", "heights a side");
    const std::string tga = std::string("\0\0\2\0\0\0\0\0\0\0\0\0", 12) + bytesOf<uint16_t>({20'000, 20'000, 24});
    folder.write("big.tga", tga);
    expectBakeRefusal("ground.glb --visibility big.tga", "bytes of pixels in this format");
}

TEST_F(Limits, OfRecipes) {
    writeSparse("long.json", "{", 5'000'000'000);
    expectBakeRefusal("long.json", "recipe-too-large");
    expectFileRefused("deep.json", std::string(3'000'000, '['), "recipe-too-deep");
    expectFileRefused("ground.json", R"({"ground": [)" + repeated(R"("ground.glb",)", 16'385) + "]}", "16384");
    const std::string start = R"({"ground": "ground.glb", "layers": )";
    expectFileRefused("layers.json", start + "[" + repeated("{},", 257) + "]}", "256");
    expectFileRefused("names.json", start + R"({"include": [)" + repeated(R"("*",)", 4097) + "]}}", "4096");
}

TEST_F(Limits, OfBakes) {
    expectBakeRefusal("ground.glb --density 1.1e6", "the density");
    expectBakeRefusal("ground.glb --tuft-blades 65", "blades in a tuft");
    expectBakeRefusal("ground.glb --shard 1/100001", "no shard");
    expectBakeRefusal("ground.glb --scale 2e8", "too-far");
    expectBakeRefusal("ground.glb --scale 1e4", "too-many-blades");
    folder.write("flat.r16", std::string(8, '\0'));
    expectBakeRefusal("flat.r16 --size 1e6 1e6", "too-many-blades");
    expectFileRefused("stacked.obj", "v 0 0 0\nv 0 0 40\nv 40 0 0\n" + repeated("f 1 2 3\n", 100'000),
                      "column-too-full");
}

TEST_F(Limits, OfGrassFilesAndCutStates) {
    std::vector<TestLayer> layers(kMaxLayers + 1);
    for (size_t index = 0; index < layers.size(); ++index)
        layers[index].info.name = std::to_string(index);
    saveGrass(folder / "layers.grass", layers);
    expectRefusal("info layers.grass", "too many layers");

    saveGrass(folder / "tufts.grass", {{.info = {.name = "grass", .tuftBlades = kMaxTuftBlades + 1}}});
    expectRefusal("info tufts.grass", "tuft size");

    saveGrass(folder / "small.grass", {{.roots = randomRoots(10, {0, 0, 0}, 1)}});
    writeSparse("big.cuts", "GRASSCUT" + bytesOf<uint32_t>({1, 2'000'000}), 24 + 1036 * 2'000'000LL);
    expectRefusal("render small.grass -o shot.png --load-cuts big.cuts", "too many bricks");
}

} // namespace
} // namespace grassbake::test
