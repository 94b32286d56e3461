#include "export/flowerbed.h"

#include <grassbake/c_api.h>

#include <glm/gtc/type_ptr.hpp>
#include <gmock/gmock.h>

namespace grassbake::test {
namespace {

class CApiPlants : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(grassbakeOpenMemory(bytes->bytes.data(), bytes->bytes.size(), &file), GRASSBAKE_OK);
    }
    void TearDown() override { grassbakeClose(file); }

    std::shared_ptr<MemoryFile> bytes = writeGrass(flowerbed());
    GrassbakeFile* file = nullptr;
};

TEST_F(CApiPlants, DescribesALayersPlants) {
    for (uint32_t layer = 0; const uint32_t expected : {0U, 2U, 1U}) {
        uint32_t count = 9;
        ASSERT_EQ(grassbakeGetPlantCount(file, layer++, &count), GRASSBAKE_OK);
        EXPECT_EQ(count, expected);
    }
    GrassbakePlant poppy;
    ASSERT_EQ(grassbakeGetPlant(file, 1, 0, &poppy), GRASSBAKE_OK);
    EXPECT_THAT(poppy, testing::FieldsAre(1U, 0.25F, 0.8F, 0.0F, 0.25F, 2U, 3U, 1U));
    GrassbakePlantLod lod;
    ASSERT_EQ(grassbakeGetPlantLod(file, 1, 0, 1, &lod), GRASSBAKE_OK);
    EXPECT_THAT(lod, testing::FieldsAre(3U, 3U, 0.125F));

    GrassbakePlantMaterial material;
    ASSERT_EQ(grassbakeGetPlantMaterial(file, 1, 0, 0, &material), GRASSBAKE_OK);
    EXPECT_THAT(material.color, testing::ElementsAre(0.25F, 0.5F, 0.0F));
    EXPECT_EQ(material.texture, -1);
    ASSERT_EQ(grassbakeGetPlantMaterial(file, 1, 0, 1, &material), GRASSBAKE_OK);
    EXPECT_EQ(material.name, kAwkwardMaterialName);
    EXPECT_EQ(std::tuple(material.texture, material.alphaCutoff), std::tuple(0, 0.25F));
    EXPECT_THAT(material.wrap, testing::ElementsAre(GRASSBAKE_WRAP_MIRROR, GRASSBAKE_WRAP_CLAMP));
}

TEST_F(CApiPlants, UnpacksMeshesAndTextures) {
    std::array<GrassbakePlantVertex, 9> vertices{};
    std::array<uint32_t, 9> indices{};
    ASSERT_EQ(grassbakeDecodePlantLod(file, 1, 0, 0, vertices.data(), 9, indices.data(), 9), GRASSBAKE_OK);
    EXPECT_THAT(indices, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
    const GrassbakePlantVertex& vertex = vertices[4];
    EXPECT_LT(glm::distance(glm::make_vec3(vertex.position), {0.2F, 0, 0.1F}), 1e-5);
    EXPECT_LT(glm::distance(glm::make_vec3(vertex.normal), {0, 0, 1}), 0.02);
    EXPECT_THAT(vertex.uv, testing::ElementsAre(2, 1));
    EXPECT_THAT(vertex.color, testing::ElementsAre(0, 1, 0));
    EXPECT_EQ(vertex.material, 1U);

    GrassbakePlantTexture texture;
    ASSERT_EQ(grassbakeGetPlantTexture(file, 1, 0, 0, &texture), GRASSBAKE_OK);
    EXPECT_THAT(texture, testing::FieldsAre(4U, 4U));
    std::array<uint8_t, 64> rgba{};
    ASSERT_EQ(grassbakeDecodePlantTexture(file, 1, 0, 0, rgba.data(), 64), GRASSBAKE_OK);
    EXPECT_THAT(std::vector(&rgba[12], &rgba[20]), testing::ElementsAre(255, 0, 0, 0, 255, 0, 0, 255));
}

TEST_F(CApiPlants, AnyPrefixTellsEachBladesPlant) {
    const std::vector<GrownPlant> all = grownPlants(Reader(bytes));
    for (const uint32_t layer : {0U, 1U}) {
        std::vector<GrownPlant> expected = all;
        std::erase_if(expected, [&](const GrownPlant& each) { return each.layer != layer || each.chunk != 1; });
        ASSERT_FALSE(expected.empty());
        for (uint32_t capacity = 0; capacity <= expected.size(); ++capacity) {
            std::vector<GrassbakeBlade> blades(capacity);
            std::vector<uint8_t> plants(capacity, 9);
            uint32_t count = 0;
            ASSERT_EQ(grassbakeDecodeWithPlants(file, layer, 1, blades.data(), plants.data(), capacity, &count),
                      GRASSBAKE_OK);
            ASSERT_EQ(count, capacity);
            for (uint32_t index = 0; index < count; ++index)
                ASSERT_EQ(std::tie(plants[index], blades[index].height),
                          std::tie(expected[index].plant, expected[index].height));
        }
    }
}

TEST_F(CApiPlants, ABadIndexOrASmallBufferIsAStatus) {
    GrassbakePlant plant;
    EXPECT_EQ(grassbakeGetPlant(file, 0, 0, &plant), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_THAT(grassbakeLastError(), testing::HasSubstr("the plant index"));
    GrassbakePlantLod lod;
    EXPECT_EQ(grassbakeGetPlantLod(file, 1, 0, 2, &lod), GRASSBAKE_BAD_ARGUMENT);
    GrassbakePlantMaterial material;
    EXPECT_EQ(grassbakeGetPlantMaterial(file, 1, 0, 3, &material), GRASSBAKE_BAD_ARGUMENT);

    std::array<GrassbakePlantVertex, 9> vertices{};
    std::array<uint32_t, 9> indices{};
    std::array<uint8_t, 64> rgba{};
    EXPECT_EQ(grassbakeDecodePlantLod(file, 1, 0, 0, vertices.data(), 8, indices.data(), 9), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(grassbakeDecodePlantLod(file, 1, 0, 0, vertices.data(), 9, indices.data(), 8), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(grassbakeDecodePlantTexture(file, 1, 0, 0, rgba.data(), 63), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(grassbakeDecodePlantTexture(file, 1, 1, 0, rgba.data(), 64), GRASSBAKE_BAD_ARGUMENT);
    GrassbakeBlade blade;
    uint32_t count = 0;
    EXPECT_EQ(grassbakeDecodeWithPlants(file, 1, 0, &blade, nullptr, 1, &count), GRASSBAKE_BAD_ARGUMENT);
}

} // namespace
} // namespace grassbake::test
