#include "nursery.h"
#include "texture.h"

namespace grassbake::test {
namespace {

using PlantTextures = Nursery;

/// Whether the left half of a plant's first material shows, and whether its right half does.
std::array<bool, 2> halvesShown(const Plant& plant) {
    const PlantMaterial& material = plant.materials.at(0);
    const PlantTexture& texture = plant.textures.at(material.texture);
    const auto shows = [&](uint32_t x) {
        return static_cast<float>(texture.texels()[x].a) >= 255 * material.alphaCutoff;
    };
    return {shows(0), shows(texture.width - 1)};
}

std::string greyPng(double left, double right) {
    return pngOf(
        makeImage(16, 16, 1, SampleType::U8, [&](uint32_t x, uint32_t, uint32_t) { return x < 8 ? left : right; }));
}

TEST_F(PlantTextures, ALargeImageShrinksToTheLimit) {
    const Image wide = makeImage(3000, 100, 1, SampleType::U8, [](uint32_t, uint32_t, uint32_t) { return 0.5; });
    const PlantTexture texture = plants::makeTexture(wide, {}, false);
    EXPECT_EQ(texture.width, kMaxPlantTextureSide);
    EXPECT_EQ(texture.height, 128U);
    EXPECT_NEAR(texture.texels().back().g, 128, 2);
}

TEST_F(PlantTextures, EveryColourOfAPaletteSurvives) {
    const auto sample = [](uint32_t x, uint32_t y, uint32_t channel) {
        return (x * 97 + y * 57) * (channel + 1) % 256;
    };
    for (const glm::uvec2 size : {glm::uvec2(8, 8), glm::uvec2(5, 3), glm::uvec2(256, 1)}) {
        const Image palette =
            makeImage(size.x, size.y, 3, SampleType::U8,
                      [&](uint32_t x, uint32_t y, uint32_t channel) { return sample(x, y, channel) / 255.0; });
        const PlantTexture texture = plants::makeTexture(palette, {}, false);
        const std::vector<glm::u8vec4> texels = texture.texels();
        int worst = 0;
        for (uint32_t pixel = 0; pixel < palette.pixelCount(); ++pixel) {
            const glm::uvec2 at(pixel % size.x, pixel / size.x);
            const glm::uvec2 middle = (2U * at + 1U) * glm::uvec2(texture.width, texture.height) / (2U * size);
            for (uint32_t channel = 0; channel < 3; ++channel)
                worst =
                    std::max(worst, std::abs(texels[middle.y * texture.width + middle.x][static_cast<int>(channel)] -
                                             static_cast<int>(sample(at.x, at.y, channel))));
        }
        EXPECT_LE(worst, 4) << size.x << " × " << size.y;
    }
}

TEST_F(PlantTextures, WhatIsCutOutLeavesNoFringeOfItsColour) {
    const Image leaf = makeImage(128, 128, 4, SampleType::U8, [](uint32_t x, uint32_t, uint32_t channel) {
        return (x < 62) == (channel % 2 == 1) ? 1.0 : 0.0; // green, beside clear magenta
    });
    for (const glm::u8vec4 texel : plants::makeTexture(leaf, {}, true).texels())
        ASSERT_TRUE(texel.r < 8 && texel.g > 247);
}

TEST_F(PlantTextures, GltfCutsOutUnlessItIsOpaque) {
    folder.write("leaf.png", halfClearPng());
    const auto inMode = [&](const char* mode) {
        return plantOf("card.glb", glbWith({cardMesh("Card")}, [&](nlohmann::json& gltf) {
                           gltf["images"][0]["uri"] = "leaf.png";
                           gltf["textures"][0]["source"] = 0;
                           gltf["materials"][0].update({{"alphaMode", mode}, {"alphaCutoff", 0.25}});
                           gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
                       }));
    };
    EXPECT_THAT(halvesShown(inMode("OPAQUE")), ElementsAre(true, true));
    EXPECT_THAT(halvesShown(inMode("BLEND")), ElementsAre(true, false));
    EXPECT_THAT(halvesShown(inMode("MASK")), ElementsAre(true, false));
    EXPECT_EQ(inMode("MASK").materials[0].alphaCutoff, 0.25F);
}

TEST_F(PlantTextures, AnObjIsCutOutByItsOpacityMapOrElseByItsAlpha) {
    folder.write("leaf.png", halfClearPng());
    folder.write("mask.png", greyPng(0, 1));
    const auto shownWith = [&](const char* lines) { return halvesShown(plantOf("card.obj", cardWith(lines))); };
    EXPECT_THAT(shownWith("map_Kd leaf.png"), ElementsAre(true, false));
    EXPECT_THAT(shownWith("map_Kd leaf.png\r\nMAP_D -imfchan m Mask.PNG\r\n"), ElementsAre(false, true));
    EXPECT_THAT(shownWith("Kd 0 1 0\nmap_d leaf.png"), ElementsAre(true, false));
    EXPECT_THAT(shownWith("map_Kd mask.png\nmap_d mask.png"), ElementsAre(true, true));
}

TEST_F(PlantTextures, AnFbxIsCutOutByItsOpacityMap) {
    folder.write("mask.png", greyPng(0, 1));
    const std::string fbx = R"(FBXHeaderExtension: { FBXVersion: 7400 } Objects: {
        Geometry: 1, "", "Mesh" { Vertices: *9 { a: -9,0,0,9,0,0,0,50,0 } PolygonVertexIndex: *3 { a: 0,1,-3 }
            LayerElementUV: 0 { MappingInformationType: "ByVertice" UV: *6 { a: 0,0,1,0,0.5,1 } } }
        Model: 2, "", "Mesh" { } Material: 3, "", "" { } Texture: 4, "", "" { FileName: "mask.png" } }
        Connections: { C: "OO",2,0 C: "OO",1,2 C: "OO",3,2 C: "OP",4,3,"SLOT" })";
    for (const char* slot : {"TransparentColor", "Maya|opacity", "3dsMax|Parameters|cutout_map"})
        EXPECT_THAT(halvesShown(plantOf("card.fbx", replaced(fbx, "SLOT", slot))), ElementsAre(false, true)) << slot;
}

TEST_F(PlantTextures, TheNamesOfFilesDoNotChangeAPlant) {
    folder.write("a.png", halfClearPng());
    folder.write("z.png", halfClearPng());
    const std::string second = "usemtl other\n" + objOf(cardMesh("Second", 0.3));
    const Plant once = plantOf("once.obj", cardWith("map_Kd a.png\nnewmtl other\nmap_Kd a.png") + second);
    const Plant twice = plantOf("twice.obj", cardWith("map_Kd z.png\nnewmtl other\nmap_Kd a.png") + second);
    EXPECT_EQ(twice.textures.size(), 1U);
    EXPECT_EQ(twice.digest, once.digest);

    folder.write("z.png", halfClearPng({1, 0, 0}));
    EXPECT_NE(plantOf("twice.obj", readText(folder / "twice.obj")).digest, once.digest);
}

} // namespace
} // namespace grassbake::test
