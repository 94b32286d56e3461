#include "editing.h"

#include <fmt/core.h>

#include <random>

namespace grassbake::test {
namespace {

using Painting = Editing;

TEST_F(Painting, ErasesInsideItsSphereAndNowhereElse) {
    folder.write("map.png", pngOf(flatMap(1)));
    openField(R"("visibility": "map.png")");
    const Reader before = grass();
    const int around = rootsNear({10, 0, 20}, 6) - rootsNear({10, 0, 20}, 3.5);

    strokeMap(hardBrush(BrushMode::Erase, 3), {10, 0, 20});
    EXPECT_EQ(rootsNear({10, 0, 20}, 2.6), 0);
    EXPECT_EQ(rootsNear({10, 0, 20}, 6) - rootsNear({10, 0, 20}, 3.5), around);
    EXPECT_NEAR(static_cast<double>(before.directory().bladeCount() - grass().directory().bladeCount()),
                20 * 9 * 3.1416, 40);

    const std::string once = held();
    strokeMap(hardBrush(BrushMode::Erase, 3), {25, 4, 8}); // in the air
    EXPECT_TRUE(held() == once);
}

TEST_F(Painting, StrengthIsHowFarOneStrokeGoesAndFalloffFadesIt) {
    folder.write("map.png", pngOf(flatMap(0)));
    openField(R"("visibility": "map.png")");
    for (int dab = 0; dab < 5; ++dab)
        session->dab({.map = 0}, {.radius = 8, .strength = 0.5F, .falloff = 0.5F}, {16, 0, 16});
    session->endStep();
    session->finish();
    const Image& map = session->recipe().layers[0].visibility[0].images[0];
    const auto at = [&](size_t metres) { return map.value(64 * 128 + 64 + 4 * metres); };
    EXPECT_NEAR(at(3), 0.5, 0.01);
    EXPECT_NEAR(at(6), 0.25, 0.03);
    EXPECT_EQ(at(8), 0);
}

TEST_F(Painting, AddGrowsGrassHoweverTheMapIsRead) {
    for (const auto& [keys, bare] : {std::pair(R"("invert": true)", 1.0),
                                     {R"("low": 0.4, "high": 0.6)", 0.2},
                                     {R"("rect": [32, 32, 0, 0])", 0.0}}) {
        folder.write("map.png", pngOf(flatMap(bare)));
        openField(std::string(R"("visibility": {"file": "map.png", )") + keys + "}");
        ASSERT_EQ(grass().directory().bladeCount(), 0U) << keys;
        strokeMap(hardBrush(BrushMode::Add, 3), {8, 0, 22});
        EXPECT_NEAR(rootsNear({8, 0, 22}, 2.5), 20 * 6.25 * 3.1416, 15) << keys;
        EXPECT_EQ(rootsNear({8, 0, 22}, 3.5), static_cast<int>(grass().directory().bladeCount())) << keys;
    }
}

TEST_F(Painting, LandsWhereTheBakerReadsAMapOnAHeightmap) {
    folder.write("heights.png", pngOf(flatMap(0, 9)));
    for (const auto& [from, centre] : {std::pair("image", glm::dvec3(4, 0, 28)), {"unity", {-4, 0, 28}}}) {
        folder.write("map.png", pngOf(flatMap(0, 9)));
        open(fmt::format(R"({{"ground": {{"file": "heights.png", "size": 32, "height_scale": 1, "from": "{}"}},
                             "layers": {{"visibility": "map.png", "chunk_size": 2}}}})",
                         from));
        strokeMap(hardBrush(BrushMode::Add, 1), centre); // on one texel, whose grass is then a pyramid about it
        EXPECT_NEAR(static_cast<double>(grass().directory().bladeCount()), 40 * 16, 20) << from;
        EXPECT_EQ(rootsNear(centre, 5.7), static_cast<int>(grass().directory().bladeCount())) << from;
        EXPECT_TRUE(heldIsAWholeBake()) << from;
    }
}

/// Two fields side by side, whose UV islands lie apart and turned in one image.
std::vector<Mesh> fieldsWithASeam() {
    std::vector meshes{makeGrid({.size = {16, 16}}), makeGrid({.origin = {16, 0}, .size = {16, 16}})};
    for (glm::vec2& uv : meshes[0].uvSets[0])
        uv = 0.05F + 0.37F * uv;
    for (glm::vec2& uv : meshes[1].uvSets[0])
        uv = 0.95F - 0.37F * glm::vec2(uv.y, uv.x);
    meshes[0].name = "West";
    meshes[1].name = "East";
    return meshes;
}

TEST_F(Painting, AStrokeAcrossASeamLeavesNoLine) {
    folder.write("map.png", pngOf(flatMap(1)));
    folder.write("ground.glb", glbOf(fieldsWithASeam()));
    open(R"({"ground": "ground.glb", "layers": {"density": 400, "visibility": "map.png"}})");
    strokeMap(hardBrush(BrushMode::Erase, 3), {16, 0, 8});
    EXPECT_EQ(rootsNear({16, 0, 8}, 2.4), 0);
    EXPECT_TRUE(heldIsAWholeBake());
}

TEST_F(Painting, SmoothingBlendsAcrossASeamAndNotWithTheGutter) {
    // The west island is white; the east one and the space between them are black.
    folder.write("map.png", pngOf(makeImage(128, 128, 1, SampleType::U16, [](uint32_t x, uint32_t y, uint32_t) {
                     return x >= 5 && x <= 55 && y >= 5 && y <= 55 ? 1.0 : 0.0;
                 })));
    folder.write("ground.glb", glbOf(fieldsWithASeam()));
    open(R"({"ground": "ground.glb", "layers": {"density": 100, "visibility": "map.png"}})");
    const int full = rootsNear({15.4, 0, 8}, 0.5);
    strokeMap(hardBrush(BrushMode::Smooth, 4), {16, 0, 8});
    EXPECT_GT(rootsNear({16.6, 0, 8}, 0.5), full / 10);
    EXPECT_LT(rootsNear({15.4, 0, 8}, 0.5), full * 9 / 10);

    const std::string before = held();
    strokeMap(hardBrush(BrushMode::Smooth, 3), {1, 0, 8});
    EXPECT_TRUE(held() == before);
}

TEST_F(Painting, FillAndClearTakeOneObjectUpToTheSlopeLimit) {
    Mesh ramp = makeGrid(
        {.origin = {20, 0}, .size = {16, 16}, .height = [](double x, double) { return std::max(x - 28, 0.0); }});
    ramp.uvSets.clear();
    folder.write("ground.glb", glbOf({makeGrid({.size = {16, 16}}), ramp}));
    open(R"({"ground": "ground.glb"})");
    const int other = rootsNear({8, 0, 8}, 12);
    const int steep = rootsNear({33, 5, 8}, 3);

    session->fill({}, {.mode = BrushMode::Erase, .maxSlope = 30}, 1);
    session->finish();
    EXPECT_EQ(rootsNear({24, 0, 8}, 3.9), 0);
    EXPECT_EQ(rootsNear({33, 5, 8}, 3), steep);
    EXPECT_EQ(rootsNear({8, 0, 8}, 12), other);

    session->fill({}, {.mode = BrushMode::Add}, 1);
    session->finish();
    EXPECT_GT(rootsNear({24, 0, 8}, 3.9), 1800);
}

TEST(History, PastItsLimitForgetsTheOldestStrokes) {
    const auto canvas = std::make_shared<edit::Canvas>("map.png", std::nullopt, flatMap(0));
    edit::History history(size_t{3} * edit::Canvas::kSquareSide * edit::Canvas::kSquareSide);
    std::string text = "{}";
    for (uint32_t value = 1; value <= 5; ++value) {
        history.open("Paint", text);
        history.original(canvas, {0, 0});
        canvas->setSample({0, 0}, value);
        history.close(text);
    }
    while (history.canUndo())
        history.undo(text);
    EXPECT_EQ(canvas->sample({0, 0}), 2U);
}

TEST_F(Painting, UndoAndRedoGiveBackTheSameBytes) {
    folder.write("map.png", pngOf(flatMap(0.6)));
    openField(R"("visibility": "map.png")");
    std::vector states{held()};
    for (const BrushMode mode : {BrushMode::Erase, BrushMode::Add, BrushMode::Smooth}) {
        strokeMap({.mode = mode, .radius = 4}, {14 + 2 * static_cast<int>(mode), 0, 16});
        states.push_back(held());
    }
    for (size_t state = 3; state-- > 0;) {
        EXPECT_TRUE(session->isUnsaved());
        session->undo();
        session->finish();
        EXPECT_TRUE(held() == states[state] && held() != states[state + 1]);
    }
    EXPECT_FALSE(session->isUnsaved());
    session->redo();
    session->finish();
    EXPECT_TRUE(held() == states[1]);
    strokeMap({}, {5, 0, 5});
    EXPECT_FALSE(session->history().canRedo());
}

TEST_F(Painting, EveryReaderOfThePaintedTexelsIsBakedAgain) {
    const auto hills = [](double x, double z) { return 1.5 * std::sin(x / 3) * std::cos(z / 4); };
    Mesh tiled = makeGrid({.size = {32, 32}, .cells = 7, .height = hills});
    for (glm::vec2& uv : tiled.uvSets[0])
        uv = glm::vec2(2.3F * uv.x + 0.4F * uv.y - 0.5F, 1.7F * uv.y - 0.3F);
    folder.write("tiled.glb", glbOf({tiled}));
    folder.write("hills.glb", glbOf({makeGrid({.size = {32, 32}, .cells = 12, .height = hills})}));
    folder.write("quad.glb", glbOf({makeGrid({.size = {32, 32}, .cells = 1})}));
    const Image mottled = makeImage(96, 80, 3, SampleType::U8, [](uint32_t x, uint32_t y, uint32_t channel) {
        return 0.5 + 0.5 * std::sin(x * 0.3 + channel) * std::sin(y * 0.2);
    });
    folder.write("heights.png", pngOf(makeImage(33, 33, 1, SampleType::U16, [&](uint32_t x, uint32_t y, uint32_t) {
                     return 0.5 + hills(x, y) / 4;
                 })));

    folder.write("fine.png", pngOf(makeImage(1100, 33, 1, SampleType::U8,
                                             [](uint32_t x, uint32_t y, uint32_t) { return (x + y) % 7 / 50.0; })));

    const std::string red = R"({"file": "map.png", "channel": "r")";
    const std::string plain = R"({"visibility": )" + red + "}}";
    const std::pair<std::string, std::string> levels[] = {
        {R"("tiled.glb")", R"({"visibility": )" + red + R"(, "repeat": true}})"},
        {R"("tiled.glb")", R"({"visibility": )" + red + R"(, "repeat": false}})"},
        {R"("quad.glb")", R"({"visibility": )" + red + R"(, "rect": [3, 1, 14, 19], "repeat": true}})"},
        {R"("hills.glb")",
         R"({"tuft_blades": 3, "density": 18, "look": {"tuft_radius": 1.5}, "visibility": )" + red + "}}"},
        {R"(["hills.glb", {"file": "hills.glb", "scale": [-0.5, 1, 0.7], "rotate": [0, 25, 0], "translate": [70, 0, 3]}])",
         plain},
        {R"("hills.glb")", "[" + plain + R"(, {"name": "b", "visibility": )" + red +
                               R"(, "invert": true, "rect": [40, 0, 0, 30]}}, )" + R"({"name": "c", "size_map": )" +
                               red + "}}]"},
        {R"({"file": "hills.glb", "displacement": {"file": "heights.png", "strength": 2}})", plain},
        {R"({"file": "heights.png", "size": [32, 32], "height_scale": 3, "flip_x": true})", plain},
        {R"({"file": "fine.png", "size": [32, 32], "rotate": [20, 0, 0]})", plain}, // finer than it is drawn
    };
    std::mt19937 random(1);
    const auto upTo = [&](double most) { return most * static_cast<double>(random() % 1000) / 1000; };
    for (const auto& [ground, layers] : levels) {
        folder.write("map.png", pngOf(mottled));
        open(fmt::format(R"({{"ground": {}, "defaults": {{"density": 6, "chunk_size": 2}}, "layers": {}}})", ground,
                         layers));
        const std::string before = held();
        for (int index = 0; index < 12; ++index) {
            const Brush brush{static_cast<BrushMode>(index % 3), static_cast<float>(0.3 + upTo(2.5)), 1,
                              static_cast<float>(upTo(1))};
            const auto hit = session->ground()->terrain.pick({{upTo(32), 50, upTo(32)}, {0, -1, 0}});
            strokeMap(brush, hit ? hit->point : glm::dvec3(0));
            ASSERT_TRUE(heldIsAWholeBake()) << ground << layers << ", stroke " << index;
        }
        EXPECT_TRUE(held() != before) << ground << layers;
        ASSERT_EQ(save(), "no error");
        EXPECT_TRUE(heldIsTheCommandsBake()) << ground << layers;
    }
}

TEST_F(Painting, AStrokeOverTwoGroundsPaintsTheMapOfEach) {
    folder.write("ground.glb", glbOf({field()}));
    for (const char* name : {"west.png", "east.png"})
        folder.write(name, pngOf(flatMap(1)));
    open(R"({"ground": [{"file": "ground.glb", "maps": {"lawn": "west.png"}},
                        {"file": "ground.glb", "maps": {"lawn": "east.png"}, "translate": [32, 0, 0]}],
             "layers": {"density": 10, "visibility": {"name": "lawn"}}})");
    strokeMap(hardBrush(BrushMode::Erase, 3), {32, 0, 16});
    EXPECT_EQ(rootsNear({32, 0, 16}, 2.6), 0);
    EXPECT_GT(rootsNear({0, 0, 16}, 2.6), 90);
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(heldIsTheCommandsBake());
}

} // namespace
} // namespace grassbake::test
