#include "editing.h"

#include "image/read.h"

#include <grassbake/color.h>
#include <grassbake/file.h>

namespace grassbake::test {
namespace {

class OwnPaint : public Editing {
protected:
    /// Two grounds without UVs, which meet at the origin, where four pages do too.
    void openAcrossPages(const std::string& layers) {
        Mesh half = makeGrid({.origin = {-16, -16}, .size = {16, 32}, .cells = 4});
        half.uvSets.clear();
        folder.write("half.glb", glbOf({half}));
        open(R"({"ground": ["half.glb", {"file": "half.glb", "translate": [16, 0, 0]}],
                 "defaults": {"density": 20, "chunk_size": 2}, "layers": )" +
             layers + "}");
    }

    [[nodiscard]] std::vector<std::string> pagesIn(const std::string& layer) const {
        return listFolderIfThere(folder / "level_paint" / layer);
    }

    /// Of the first root near a point.
    [[nodiscard]] std::pair<RootFields, PackedColor> rootNear(glm::dvec3 point) const {
        const Layer& layer = grass().layers()[0];
        ChunkData data;
        for (const Chunk& chunk : layer.chunks) {
            grass().read(layer, chunk, data);
            for (size_t root = 0; root < data.roots.size(); ++root)
                if (glm::distance(BladeDecoder(layer, chunk).position(data.roots[root]), point) < 0.5)
                    return {unpackRoot(data.roots[root]), layer.hasColor ? data.colors[root] : 0};
        }
        throw std::runtime_error("there is no root");
    }
};

TEST_F(OwnPaint, ABareLayerIsPaintedInAcrossTilesAndPages) {
    openAcrossPages(R"({"paint": {"bare": true}})");
    ASSERT_EQ(grass().directory().bladeCount(), 0U);
    stroke(hardBrush(BrushMode::Add, 3), {0, 0, 0});
    EXPECT_NEAR(static_cast<double>(grass().directory().bladeCount()), 20 * 9 * 3.1416, 25);
    EXPECT_FALSE(exists(folder / "level_paint"));

    ASSERT_EQ(save(), "no error");
    EXPECT_THAT(pagesIn("grass"), testing::UnorderedElementsAre("density_x-1_z-1.png", "density_x0_z-1.png",
                                                                "density_x-1_z0.png", "density_x0_z0.png"));
    const Image west = importImage(folder / "level_paint/grass/density_x-1_z0.png");
    const Image east = importImage(folder / "level_paint/grass/density_x0_z0.png");
    for (size_t row = 0; row < 513; ++row)
        EXPECT_EQ(west.value(row * 513 + 512), east.value(row * 513)) << row;
    EXPECT_TRUE(!session->isUnsaved() && heldIsTheCommandsBake());

    reopen();
    stroke(hardBrush(BrushMode::Unpaint, 2), {0, 0, 0});
    EXPECT_NEAR(static_cast<double>(grass().directory().bladeCount()), 20 * 5 * 3.1416, 25);
}

TEST_F(OwnPaint, AddsToAndTakesFromTheRulesAndLeavesTheirMapAlone) {
    const std::string grey = pngOf(flatMap(0.5));
    folder.write("map.png", grey);
    openField(R"("visibility": "map.png")");
    const int half = rootsNear({8, 0, 8}, 3);
    stroke(hardBrush(BrushMode::Add, 4), {8, 0, 8});
    stroke(hardBrush(BrushMode::Erase, 4), {24, 0, 24});
    EXPECT_NEAR(rootsNear({8, 0, 8}, 3), 2 * half, 20);
    EXPECT_EQ(rootsNear({24, 0, 24}, 3.7), 0);
    stroke(hardBrush(BrushMode::Unpaint, 5), {8, 0, 8});
    EXPECT_EQ(rootsNear({8, 0, 8}, 3), half);
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(readText(folder / "map.png") == grey && heldIsTheCommandsBake());
}

TEST_F(OwnPaint, SizeAndColourArePaintedToo) {
    openField(R"("seed": 1)");
    const std::string plain = held();
    stroke(hardBrush(BrushMode::Erase, 4), {8, 0, 8}, {.kind = PaintKind::Size});
    EXPECT_LT(rootNear({8, 0, 8}).first.size, rootNear({20, 0, 8}).first.size);

    stroke({.radius = 4, .color = {1, 0, 0}}, {24, 0, 24}, {.kind = PaintKind::Color});
    EXPECT_EQ(rootNear({24, 0, 24}).second & 0xFFFFFFU, 0x0000FFU);
    EXPECT_EQ(rootNear({8, 0, 24}).second & 0xFFFFFFU, packColor(defaultLook().tipColor) & 0xFFFFFFU);
    stroke({.radius = 4, .strength = 0.5F, .color = {0, 0, 1}}, {24, 0, 24}, {.kind = PaintKind::Color});
    const glm::vec3 mixed = unpackColor(rootNear({24, 0, 24}).second);
    EXPECT_TRUE(mixed.r > 0.1F && mixed.r < 0.6F && std::abs(mixed.r - mixed.b) < 0.02F);
    stroke(hardBrush(BrushMode::Smooth, 4), {27, 0, 24}, {.kind = PaintKind::Color});
    EXPECT_TRUE(heldIsAWholeBake());

    const std::string painted = held();
    for (int step = 0; step < 4; ++step)
        undo();
    EXPECT_TRUE(held() == plain && !session->isUnsaved());
    for (int step = 0; step < 4; ++step)
        redo();
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(held() == painted && heldIsTheCommandsBake());
}

TEST_F(OwnPaint, FollowsItsLayerAndADuplicateGetsItsOwn) {
    openAcrossPages(R"([{"name": "a/b"}, {"name": "other"}])");
    stroke(hardBrush(BrushMode::Erase, 3), {-8, 0, -8});
    ASSERT_EQ(save(), "no error");
    reopen();
    stroke(hardBrush(BrushMode::Erase, 3), {8, 0, 8});
    session->renameEntry(NamedList::Layers, 0, "c");
    session->duplicateLayer(0);
    stroke(hardBrush(BrushMode::Erase, 3), {8, 0, -8}, {.layer = 2});
    for (const size_t layer : {0U, 2U})
        EXPECT_EQ(rootsNear({-8, 0, -8}, 2.7, layer) + rootsNear({8, 0, 8}, 2.7, layer), 0) << layer;
    EXPECT_TRUE(rootsNear({8, 0, -8}, 2.7, 0) > 400 && rootsNear({8, 0, -8}, 2.7, 2) == 0);

    const std::string all = held();
    session->renameEntry(NamedList::Layers, 0, std::nullopt);
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(pagesIn("a_b").size() == 1 && pagesIn("c_2").size() == 3 && heldIsTheCommandsBake());
    undo();
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(held() == all && heldIsTheCommandsBake());
}

TEST_F(OwnPaint, NeverTakesAFolderThatIsThereOrNamesOneThatIsNot) {
    std::filesystem::create_directories(folder / "level_paint/grass");
    openField(R"("seed": 1)");
    const std::string before = text();
    stroke(hardBrush(BrushMode::Unpaint, 3), {8, 0, 8});
    EXPECT_EQ(text(), before);
    stroke(hardBrush(BrushMode::Erase, 3), {8, 0, 8});
    stroke(hardBrush(BrushMode::Unpaint, 5), {8, 0, 8});
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(pagesIn("grass").empty() && pagesIn("grass_2").size() == 1 && heldIsTheCommandsBake());
}

TEST_F(OwnPaint, PagesThatChangeOnDiskAreFollowedAndNeverOverwrittenUnasked) {
    openAcrossPages("{}");
    stroke(hardBrush(BrushMode::Erase, 3), {8, 0, 8});
    ASSERT_EQ(save(), "no error");
    const std::string black = pngOf(flatMap(0, 513));
    folder.write("level_paint/grass/density_x-1_z0.png", black);
    awaitReload();
    EXPECT_EQ(rootsNear({-8, 0, 8}, 7), 0);
    EXPECT_TRUE(session->history().canUndo());

    stroke(hardBrush(BrushMode::Erase, 3), {8, 0, 2.5});
    folder.write("level_paint/grass/density_x0_z-1.png", black);
    EXPECT_EQ(save(), edit::kChangedOnDiskError);
    EXPECT_TRUE(readText(folder / "level_paint/grass/density_x0_z-1.png") == black);
    EXPECT_EQ(save(true), "no error");
    EXPECT_TRUE(rootsNear({8, 0, -8}, 3) > 400 && heldIsTheCommandsBake());
}

TEST_F(OwnPaint, WhatCannotBePaintedSaysWhy) {
    folder.write("classes.png", pngOf(flatMap(1)));
    folder.write("vast.glb", glbOf({makeGrid({.size = {4000, 4000}, .cells = 16})}));
    open(
        R"({"ground": "vast.glb", "layers": {"density": 0.001, "visibility": {"file": "classes.png", "classes": 255}}})");
    strokeMap(hardBrush(BrushMode::Erase, 50), {99, 0, 99});
    EXPECT_THAT(session->takeNews(), testing::Contains(testing::HasSubstr("map of classes")));
    session->fill({}, {.mode = BrushMode::Erase}, 0);
    session->finish();
    EXPECT_THAT(session->takeNews(), testing::Contains(testing::HasSubstr("paint-too-wide")));
    EXPECT_FALSE(session->isUnsaved());
}

TEST_F(OwnPaint, HundredsOfPagesAreSavedAtOnce) {
    openField(R"("paint": {"page_size": 2})");
    session->fill({}, {.mode = BrushMode::Erase, .strength = 0.5F}, 0);
    ASSERT_EQ(save(), "no error");
    EXPECT_GT(pagesIn("grass").size(), 255U);
    EXPECT_TRUE(heldIsTheCommandsBake());
}

} // namespace
} // namespace grassbake::test
