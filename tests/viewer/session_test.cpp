#include "editing.h"

#include "edit/changes.h"
#include "recipe/recipe_file.h"
#include "recipe/tiles.h"

namespace grassbake::test {
namespace {

using Sessions = Editing;

TEST_F(Sessions, SavingWritesOnlyTheChangedValuesAndKeepsTheComments) {
    folder.write("ground.glb", glbOf({field()}));
    open(R"(// the lawn
{
  "layers": [
    { "name": "a", "density": 10 /* sparse */ },
    { "look": { "height": 0.3 }, "tuft_blades": 4, "name": "b" } // tufts
  ],
  "ground": "ground.glb"
})");
    setDensity(12.5);
    set({"layers", 1U, "look", "height"}, "0.7");
    set({"layers", 1U, "look", "tuft_radius"}, "0.4");
    session->setPreview(previewFields().front(), 0.9);
    session->finish();
    EXPECT_EQ(grass().layers()[1].look.height, 0.7F);
    EXPECT_TRUE(session->isUnsaved() && heldIsAWholeBake());

    ASSERT_EQ(save(), "no error");
    EXPECT_EQ(readText(folder / "level.json"), R"(// the lawn
{
  "layers": [
    { "name": "a", "density": 12.5, "tile_side": 64 /* sparse */ },
    { "look": { "height": 0.7, "tuft_radius": 0.4 }, "tuft_blades": 4, "name": "b" } // tufts
  ],
  "ground": "ground.glb",
  "preview": { "wind": 0.9 }
})");
    EXPECT_FALSE(session->isUnsaved());
    EXPECT_TRUE(heldIsTheCommandsBake());
    EXPECT_EQ(edit::Session({.recipe = folder / "level.json"}).preview().wind, 0.9);
}

TEST_F(Sessions, ANewDensityKeepsThePatternForAsLongAsItCan) {
    folder.write("ground.glb", glbOf({field()}));
    open(R"({"ground": "ground.glb", "layers": {"density": 33}})");
    for (const auto& [density, side] : {std::pair(32, "32"), std::pair(200, "8"), std::pair(33, "32")}) {
        session->set({"layers", 0U, "density"}, std::to_string(density), "Drag");
        session->finish();
        EXPECT_EQ(grass().layers()[0].settings.at("tile_side"), side) << density;
    }
}

TEST_F(Sessions, ATileWhoseMapMovesGetsAnEntryOfItsOwn) {
    for (const char* name : {"h_0.r16", "h_1.r16", "m_0.jpg", "m_1.jpg"})
        folder.write(name, "");
    const std::string text =
        edit::followMapFile(R"({"ground": {"file": "h_{x}.r16", "size": 8, "maps": {"m": "m_{x}.jpg"}}})",
                            folder / "level.json", {.original = folder / "m_1.jpg", .path = folder / "painted.png"});
    Recipe recipe = parseRecipe(text, folder / "level.json");
    findTiles(recipe);
    ASSERT_EQ(recipe.ground.size(), 2U) << text;
    EXPECT_EQ(recipe.ground[1].maps.at("m"), folder / "m_0.jpg");
    EXPECT_EQ(recipe.ground[0].maps.at("m"), folder / "painted.png");
    EXPECT_EQ(recipe.ground[0].heightmap.value_or(Heightmap()).tile, glm::ivec2(1, 0));
}

TEST_F(Sessions, ABrokenTileOfAPatternIsStillWatched) {
    folder.write("a.glb", "half written");
    edit::LevelLoader loader;
    EXPECT_NE(errorOf([&] {
                  return loader.load({{.recipe = folder / "level.json"}, R"({"ground": "*.glb"})"});
              }),
              "no error");
    EXPECT_FALSE(loader.watch.hasChanged());
    folder.write("a.glb", glbOf({field()}));
    EXPECT_TRUE(loader.watch.hasChanged());
}

TEST_F(Sessions, ReloadsTheRecipeAMeshAndAMap) {
    folder.write("map.png", pngOf(flatMap(1)));
    openField(R"("visibility": "map.png")");
    const auto ground = session->ground();
    const std::pair<const char*, std::string> changes[] = {
        {"map.png", pngOf(flatMap(0.5, 100))},
        {"level.json", R"({"ground": "ground.glb", "layers": {"density": 5, "visibility": "map.png"}})"},
        {"ground.glb", glbOf({makeGrid()})}};
    for (const auto& [name, contents] : changes) {
        EXPECT_EQ(session->ground(), ground);
        const std::string before = held();
        folder.write(name, contents);
        awaitReload();
        EXPECT_TRUE(held() != before && heldIsTheCommandsBake()) << name;
    }
    EXPECT_NE(session->ground(), ground);
}

TEST_F(Sessions, ABrokenSaveKeepsTheLastGoodGrassAndTheUnsavedWork) {
    folder.write("map.png", pngOf(flatMap(1)));
    openField(R"("visibility": "map.png")");
    strokeMap(hardBrush(BrushMode::Erase, 3), {16, 0, 16});
    set({"layers", 0U, "look", "height"}, "1.25");
    session->finish();
    const std::string good = held();
    const std::string later = R"({"ground": "later.glb", "layers": {"density": 7, "visibility": "map.png"}})";
    const std::string broken = R"({"ground": )";
    folder.write("level.json", broken);
    awaitReload();
    EXPECT_TRUE(session->error() && held() == good);
    EXPECT_EQ(save(), "recipe-changed");
    EXPECT_EQ(readText(folder / "level.json"), broken);

    folder.write("level.json", later);
    awaitReload();
    EXPECT_TRUE(session->error() && held() == good);

    folder.write("later.glb", glbOf({field()}));
    awaitReload();
    EXPECT_FALSE(session->error());
    EXPECT_EQ(grass().layers()[0].settings.at("density"), "7");
    EXPECT_EQ(grass().layers()[0].look.height, 1.25F);
    EXPECT_EQ(rootsNear({16, 0, 16}, 2.6), 0);
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(heldIsTheCommandsBake());
}

TEST_F(Sessions, StrokesMadeDuringABakeAreNotLost) {
    folder.write("map.png", pngOf(flatMap(1)));
    openField(R"("visibility": "map.png")");
    for (int step = 0; step < 8; ++step) {
        session->set({"layers", 0U, "density"}, std::to_string(10 + step), "Drag");
        session->update();
        session->dab({.map = 0}, hardBrush(BrushMode::Erase, 2), {4 * step, 0, 16});
    }
    session->finish();
    for (int step = 0; step < 8; ++step)
        EXPECT_EQ(rootsNear({4 * step, 0, 16}, 1.5), 0);
    EXPECT_TRUE(heldIsAWholeBake());
}

TEST_F(Sessions, ABakeCanBeReplacedSpoiledOrRemovedWhileItIsShown) {
    openField(R"("seed": 1)");
    const std::string first = held();
    openField(R"("seed": 2)");
    const std::string second = held();
    session = std::make_unique<edit::Session>(edit::Sources{.grass = folder.write("level.grass", first)});

    std::string flipped = second;
    flipped[1000] ^= 1;
    for (const std::string& broken : {second.substr(0, second.size() / 2), flipped, std::string()}) {
        folder.write("level.grass", broken); // in place, as cp does
        awaitReload();
        EXPECT_TRUE(session->error() && held() == first);
    }
    std::filesystem::remove(folder / "level.grass");
    awaitReload();
    EXPECT_TRUE(session->error() && held() == first);

    std::filesystem::rename(folder.write("new.grass", second), folder / "level.grass");
    awaitReload();
    EXPECT_TRUE(!session->error() && held() == second);
}

TEST_F(Sessions, ALookCanBeTriedOnABakedFileWithNothingToSave) {
    openField(R"("look": {"width": 0.05})");
    session = std::make_unique<edit::Session>(edit::Sources{.grass = folder.write("level.grass", held())});
    Look tall{};
    tall.height = 2;
    session->tryLook(0, *std::ranges::find(lookFields(), "height", &LookField::name), tall);
    session->finish();
    EXPECT_EQ(grass().layers()[0].look.height, 2);
    EXPECT_EQ(grass().layers()[0].look.width, 0.05F);
    EXPECT_FALSE(session->isUnsaved());
}

TEST_F(Sessions, ALevelMadeOfFlagsGetsARecipeOnlyWhenItNeedsOne) {
    const Recipe recipe{
        .ground = {{.file = folder.write("ground.glb", glbOf({field()})), .placement = {.scale = glm::dvec3(0.5)}}},
        .layers = {{.density = 9, .visibility = {{.file = folder.write("map.png", pngOf(flatMap(1)))}}}}};
    const std::filesystem::path path = folder / "ground.json";
    session =
        std::make_unique<edit::Session>(edit::Sources{path, recipeText(recipe, path), {}, {}, folder / "out.grass"});
    strokeMap(hardBrush(BrushMode::Erase, 3), {8, 0, 8});
    ASSERT_EQ(save(), "no error");
    EXPECT_FALSE(exists(path));

    setDensity(11);
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(heldIsTheCommandsBake("ground.json"));
    EXPECT_TRUE(readText(folder / "out.grass") == held());
}

TEST_F(Sessions, ATileSetIsShownAndFollowed) {
    folder.write("ground.glb", glbOf({field()}));
    const auto bake = [&](const char* density) {
        ASSERT_EQ(
            runGrassbake(folder, {"bake", "ground.glb", "--density", density, "--tile-size", "8", "-o", "set"}).status,
            0);
    };
    bake("10");
    session = std::make_unique<edit::Session>(edit::Sources{.grass = folder / "set"});
    EXPECT_NEAR(static_cast<double>(session->grass()->reader.directory().bladeCount()), 32 * 32 * 10, 200);
    bake("20");
    awaitReload();
    EXPECT_NEAR(static_cast<double>(session->grass()->reader.directory().bladeCount()), 32 * 32 * 20, 200);
}

TEST_F(Sessions, TheOutputIsGuardedAtTheStartAndAtEachSave) {
    openField(R"("seed": 1)");
    const auto openWith = [&](const char* output, bool force) {
        return errorOf([&] {
            session = std::make_unique<edit::Session>(
                edit::Sources{.recipe = folder / "level.json", .output = folder / output, .force = force});
        });
    };
    EXPECT_THAT(openWith("ground.glb", true), testing::StartsWith("output-is-input"));
    ASSERT_EQ(openWith("notes.txt", false), "no error");
    folder.write("notes.txt", "mine");
    EXPECT_EQ(save(), "output-exists");
    EXPECT_THAT(openWith("notes.txt", false), testing::HasSubstr("--force"));
    ASSERT_EQ(openWith("notes.txt", true), "no error");
    EXPECT_EQ(save(), "no error");
    EXPECT_TRUE(readText(folder / "notes.txt") == held());
}

TEST_F(Sessions, OneReadOnlyFileStopsTheWholeSaveUntilItIsCheckedOut) {
    const std::string white = pngOf(flatMap(1));
    folder.write("map.png", white);
    openField(R"("visibility": "map.png")");
    strokeMap(hardBrush(BrushMode::Erase, 3), {8, 0, 8});
    setDensity(10);
    for (const char* locked : {"map.png", "level.json"}) {
        permissions(folder / locked, std::filesystem::perms::owner_read);
        EXPECT_EQ(save(), "output-read-only") << locked;
        EXPECT_TRUE(readText(folder / "map.png") == white);
        permissions(folder / locked, std::filesystem::perms::owner_all);
    }
    EXPECT_EQ(save(), "no error");
    EXPECT_TRUE(heldIsTheCommandsBake());
}

TEST_F(Sessions, TheChangesOverlayShowsAChangeOfLook) {
    openField(R"("seed": 1)");
    const edit::HeldBake before = session->grass().value();
    openField(R"("seed": 1, "look": {"height": 1})");
    const edit::Changes changes = edit::showChanges(before, session->grass().value());
    EXPECT_EQ(changes.counts.changed, grass().directory().bladeCount());
    const Layer& tinted = changes.bake.reader.layers().back();
    EXPECT_TRUE(tinted.look.tipColor == edit::kChangedColor && tinted.bladeCount() == changes.counts.changed);
}

TEST_F(Sessions, TheChangesOverlayColoursWhatDiffCounts) {
    folder.write("map.png", pngOf(flatMap(0.5)));
    openField(R"("visibility": "map.png", "taper": 0.5)");
    const edit::HeldBake before = session->grass().value();
    strokeMap(hardBrush(BrushMode::Erase, 3), {8, 0, 8});
    strokeMap(hardBrush(BrushMode::Add, 3), {20, 0, 20});
    ASSERT_EQ(save(), "no error");
    for (const char* chunks : {"2", "8"}) {
        open(
            std::string(
                R"({"ground": "ground.glb", "layers": {"density": 20, "visibility": "map.png", "taper": 0.5, "chunk_size": )") +
            chunks + "}}");
        const edit::Changes changes = edit::showChanges(before, session->grass().value());
        const ChangeCounts counts = diffGrass(before.reader, grass()).counts;
        ASSERT_TRUE(counts.added > 0 && counts.removed > 0 && counts.changed > 0);
        EXPECT_TRUE(changes.counts == counts) << chunks;

        const std::vector<Layer>& layers = changes.bake.reader.layers();
        EXPECT_EQ(changes.bake.reader.directory().bladeCount(), grass().directory().bladeCount() + counts.removed);
        ASSERT_EQ(layers.size(), 4U);
        EXPECT_TRUE(layers[1].look.tipColor == edit::kAddedColor && layers[1].worldBounds().min.x > 16);
        EXPECT_TRUE(layers[3].look.tipColor == edit::kRemovedColor && layers[3].worldBounds().max.x < 12);
        ChunkData scratch;
        for (const Layer& layer : layers)
            for (const Chunk& chunk : layer.chunks)
                changes.bake.reader.validate(layer, chunk, scratch);
    }
}

} // namespace
} // namespace grassbake::test
