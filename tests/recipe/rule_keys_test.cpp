#include "fixtures.h"

#include "common/mesh_files.h"
#include "recipe/inputs.h"
#include "recipe/recipe_file.h"

#include <fmt/format.h>

namespace grassbake::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Recipe levelWith(std::string_view layers) {
    return parseRecipe(fmt::format(R"({{"ground": "g.glb", "noises": {{"name": "Drifts", "size": 3, "coverage": 0.2}},
        "shapes": {{"name": "Ditch", "curve": [[0, 0], [5, 1]]}}, "layers": [{}]}})",
                                   layers),
                       "level.json");
}

std::string faultInLayers(std::string_view layers) {
    return errorOf([&] { return levelWith(layers); });
}

TEST(RuleKeys, NamedShapesAndNoisesAreTakenInAnyCaseAndSurviveWriting) {
    const Recipe first = levelWith(R"({"near": {"shape": "ditch", "max": 2}, "noise": {"name": "DRIFTS", "size": 10},
        "rows": 0.3, "blockers": {"outline": [[0, 0], [1, 0], [0, 1]], "strength": 0.5}})");
    for (const Recipe& recipe : {first, parseRecipe(recipeText(first, "level.json"), "level.json")}) {
        const LayerRecipe& layer = recipe.layers.at(0);
        EXPECT_EQ(layer.near.at(0).shape.curve, (std::vector<glm::dvec2>{{0, 0}, {5, 1}}));
        EXPECT_EQ(layer.near[0].furthest(), 2);
        const Noise noise = layer.noise.value_or(Noise());
        EXPECT_EQ(std::tuple(noise.name, noise.size, noise.coverage), std::tuple("Drifts", 10.0, 0.2));
        EXPECT_EQ(layer.rows.value_or(RowPattern()).spacing, 0.3);
        EXPECT_EQ(layer.blockers.at(0).shape.outline.size(), 3U);
        EXPECT_EQ(layer.blockers[0].strength, 0.5);
    }
}

TEST(RuleKeys, AMistakeIsNamedWithItsPlace) {
    EXPECT_THAT(faultInLayers(R"({"near": {"shape": "Dich"}})"), AllOf(HasSubstr("level.json:2"), HasSubstr("Ditch")));
    EXPECT_THAT(faultInLayers(R"({"near": {"shape": "Ditch", "file": "a.obj"}})"), HasSubstr("more than one shape"));
    EXPECT_THAT(faultInLayers(R"({"near": {"shape": "Ditch", "min": 3, "max": 1}})"), HasSubstr("is above max"));
    EXPECT_THAT(faultInLayers(R"({"near": {"max": 1}})"), HasSubstr("picks nothing"));
    EXPECT_THAT(faultInLayers(R"({"blockers": {"outline": [[0, 0], [1, 1]]}})"), HasSubstr("3 or more points"));
    EXPECT_THAT(faultInLayers(R"({"name": "a", "avoid": "b"}, {"name": "b", "avoid": "a"})"), HasSubstr("avoid-cycle"));
}

TEST(PaintFiles, PagesAreFoundByNameAndReadHoweverTheyWereSaved) {
    const TempFolder folder;
    writeTown(folder);
    const auto page = [](uint32_t side, uint32_t channels, SampleType type) {
        return pngOf(makeImage(side, side, channels, type, [](auto...) { return 0.2; }));
    };
    const auto loaded = [&] {
        Recipe recipe = parseRecipe(R"({"ground": "town.gltf", "layers": {"paint": "paint"}})", folder / "level.json");
        loadInputs(recipe);
        return recipe.layers.at(0).paint.value_or(Paint());
    };
    folder.write("paint/density_x-1_z0.png", page(Paint::kPageTexels, 3, SampleType::U16));
    folder.write("paint/Color_x0_z0.PNG", page(Paint::kPageTexels, 3, SampleType::U8));
    folder.write("paint/notes.txt", "not a page");

    const Paint paint = loaded();
    ASSERT_EQ(paint.pages.size(), 2U);
    EXPECT_EQ(paint.pages.at({PaintKind::Density, -1, 0}).image.samples<uint8_t>()[0], 51);
    EXPECT_EQ(paint.pages.at({PaintKind::Color, 0, 0}).image.samples<uint8_t>()[3], 255);

    folder.write("paint/size_x0_z0.png", page(512, 1, SampleType::U8));
    EXPECT_THAT(errorOf(loaded), AllOf(HasSubstr("size_x0_z0.png"), HasSubstr("512 × 512")));
}

} // namespace
} // namespace grassbake::test
