#include "editing.h"

#include "recipe/recipe_file.h"

namespace grassbake::test {
namespace {

class Documents : public Editing {
protected:
    void SetUp() override { folder.write("ground.glb", glbOf({field()})); }

    [[nodiscard]] const std::vector<LayerRecipe>& layers() const { return session->document().settings().layers; }

    void rename(NamedList list, size_t entry, std::optional<std::string_view> name) {
        const edit::Refusal refusal = session->renameEntry(list, entry, name);
        EXPECT_FALSE(refusal) << refusal->what();
        session->finish();
        EXPECT_FALSE(session->error()) << session->error()->what();
    }
};

TEST_F(Documents, SlidersAndStrokesAreUndoneInOneOrder) {
    openField(R"("seed": 1)");
    std::vector states{std::pair(text(), held())};
    stroke(hardBrush(BrushMode::Erase, 3), {8, 0, 8});
    states.emplace_back(text(), held());
    for (const char* density : {"18", "15", "12"}) {
        session->set({"layers", 0U, "density"}, density, "Set density");
        session->finish();
    }
    session->endStep();
    states.emplace_back(text(), held());
    session->addLayer("");
    session->finish();
    states.emplace_back(text(), held());

    for (const char* label : {"Add layer", "Set density", "Paint"}) {
        EXPECT_EQ(session->history().undoLabel(), label);
        undo();
        states.pop_back();
        EXPECT_EQ(text(), states.back().first);
        EXPECT_TRUE(held() == states.back().second) << label;
    }
    EXPECT_FALSE(session->history().canUndo() || session->isUnsaved());
    redo();
    redo();
    EXPECT_EQ(layers()[0].density, 12);
    EXPECT_EQ(rootsNear({8, 0, 8}, 2.5), 0);
}

TEST_F(Documents, ABadEditIsRefusedOrShownOverTheLastGoodGrass) {
    openField(R"("seed": 1)");
    const std::pair before(text(), held());
    EXPECT_EQ(session->set({"layers", 0U, "density"}, "-1", "Set").value().id(), "recipe-bad-value");
    EXPECT_EQ(session->renameEntry(NamedList::Layers, 0, std::nullopt).value().id(), "recipe-last-layer");
    EXPECT_EQ(session->addLayer("no_such_species").value().id(), "species-unknown");
    EXPECT_EQ(text(), before.first);
    EXPECT_FALSE(session->history().canUndo());

    set({"layers", 0U, "visibility"}, R"("later.png")");
    EXPECT_EQ(session->error().value().id(), "file-not-found");
    EXPECT_TRUE(held() == before.second);
    folder.write("later.png", pngOf(flatMap(0.5)));
    awaitReload();
    EXPECT_TRUE(!session->error() && held() != before.second);
    undo();
    EXPECT_TRUE(held() == before.second);
}

TEST_F(Documents, RemovingKeepsTheRestAsItWasTyped) {
    const auto without = [&](std::string_view recipe, const KeyPath& keys) {
        return editRecipe(recipe, sources.recipe, std::array{ValueEdit{keys, std::nullopt}});
    };
    const std::string lines =
        "{\r\n  \"ground\": \"g.glb\", // a\r\n  \"seed\": 3, // b\r\n  \"max_blades\": 9 // c\r\n}";
    EXPECT_EQ(without(lines, {"seed"}), "{\r\n  \"ground\": \"g.glb\", // a\r\n  \"max_blades\": 9 // c\r\n}");
    EXPECT_EQ(without(lines, {"max_blades"}), "{\r\n  \"ground\": \"g.glb\", // a\r\n  \"seed\": 3 // b\r\n}");
    EXPECT_EQ(without(lines, {"region"}), lines);

    const std::string line = R"({ "ground": ["a.glb", "b.glb"], "blockers": "c.glb", "layers": { "noise": 3 } })";
    EXPECT_THAT(without(line, {"ground", 0U}), testing::HasSubstr(R"("ground": ["b.glb"], "b)"));
    EXPECT_THAT(without(line, {"ground", 1U}), testing::HasSubstr(R"("ground": ["a.glb"], "b)"));
    EXPECT_THAT(without(line, {"blockers", 0U}), testing::HasSubstr(R"("blockers": [], )"));
    EXPECT_THAT(without(line, {"layers", 0U, "noise", "size"}), testing::HasSubstr(R"({ "noise": {} })"));
    EXPECT_THAT(without(line, {"layers"}), testing::EndsWith(R"("c.glb" })"));
}

TEST_F(Documents, LayersAreAddedAndDuplicatedUnderNamesOfTheirOwn) {
    open(R"({"ground": "ground.glb", "defaults": {"density": 2}})");
    session->addLayer("");
    session->addLayer("clover", true);
    session->duplicateLayer(2);
    session->duplicateLayer(1);
    session->finish();
    std::vector<std::string> names;
    for (const Layer& layer : grass().layers())
        names.push_back(layer.name);
    EXPECT_THAT(names, testing::ElementsAre("grass", "grass_2", "clover", "clover_2", "grass_3"));
    EXPECT_TRUE(grass().layers()[3].chunks.empty() && !grass().layers()[3].plants.empty());
    EXPECT_EQ(session->renameEntry(NamedList::Layers, 0, "clover").value().id(), "recipe-bad-value");
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(heldIsTheCommandsBake());
}

TEST_F(Documents, RulesFollowWhatTheyNameOrGoWithIt) {
    const std::string species = R"({"avoid": ["a", "b"]})";
    folder.write("shy.json", species);
    open(R"({"ground": "ground.glb", "defaults": {"density": 2},
             "shapes": {"name": "road", "curve": [[0, 0], [30, 30]]}, "noises": {"name": "n", "size": 4},
             "blockers": [{"shape": "road", "margin": 1}, {"curve": [[0, 9], [9, 9]]}],
             "layers": [{"name": "a"}, {"name": "b", "avoid": "a"},
                        {"name": "c", "species": "shy.json", "near": {"shape": "Road", "max": 3}, "noise": {"name": "n"}}]})");
    rename(NamedList::Layers, 0, "z \"é\"");
    rename(NamedList::Shapes, 0, "lane");
    rename(NamedList::Noises, 0, "m");
    EXPECT_TRUE(layers()[1].avoid.at(0).layer == "z \"é\"" && layers()[2].avoid.at(0).layer == "z \"é\"") << text();
    EXPECT_EQ(layers()[2].noise.value().name, "m");

    set({"shapes", 0U, "curve", 1U}, "[20, 5]");
    EXPECT_EQ(layers()[2].near.at(0).shape.curve.at(1), glm::dvec2(20, 5));

    rename(NamedList::Shapes, 0, std::nullopt);
    rename(NamedList::Noises, 0, std::nullopt);
    rename(NamedList::Layers, 0, std::nullopt);
    EXPECT_TRUE(layers()[0].avoid.empty() && layers()[1].near.empty() && !layers()[1].noise) << text();
    EXPECT_TRUE(layers()[1].avoid.size() == 1 && session->recipe().blockers.size() == 1) << text();
    ASSERT_EQ(save(), "no error");
    EXPECT_EQ(readText(folder / "shy.json"), species);
    EXPECT_TRUE(heldIsTheCommandsBake());
}

TEST_F(Documents, AShapeThatASpeciesNamesIsFollowedByAnOverrideButCannotGo) {
    folder.write("verge.json", R"({"near": {"shape": "road", "max": 3}})");
    open(R"({"ground": "ground.glb", "shapes": {"name": "road", "curve": [[0, 0], [30, 30]]},
             "layers": {"species": "verge.json", "density": 2}})");
    set({"layers", 0U, "near", 0U, "max"}, "5");
    set({"shapes", 0U, "curve", 1U}, "[20, 5]");
    EXPECT_EQ(layers()[0].near.at(0).shape.curve.at(1), glm::dvec2(20, 5)) << "the layer's copy still names it";
    EXPECT_THAT(session->renameEntry(NamedList::Shapes, 0, std::nullopt).value().what(),
                testing::HasSubstr("verge.json"));
    EXPECT_EQ(session->document().settings().shapes.size(), 1U);
}

TEST_F(Documents, AnEditToALayerFromASpeciesIsSavedAsAnOverride) {
    std::filesystem::create_directory(folder / "library");
    folder.write("library/patches.png", pngOf(flatMap(0.5)));
    const std::string species = R"({"species": "poppy", "visibility": {"file": "patches.png", "high": 0.8}})";
    folder.write("library/red.json", species);
    open(R"({"ground": "ground.glb", "layers": {"species": "library/red.json"}})");
    set({"layers", 0U, "visibility", 0U, "low"}, "0.25");
    set({"layers", 0U, "mesh", 0U, "weight"}, "3");
    ASSERT_EQ(save(), "no error");
    EXPECT_EQ(readText(folder / "library/red.json"), species);
    EXPECT_THAT(text(), testing::HasSubstr(R"({ "file": "library/patches.png", "high": 0.8, "low": 0.25 })"));
    EXPECT_THAT(text(), testing::HasSubstr(R"("<built-in>/)"));
    EXPECT_TRUE(heldIsTheCommandsBake());

    session->remove({"layers", 0U, "visibility"}, "Reset");
    EXPECT_EQ(layers()[0].visibility.at(0).remap.low, 0);
}

TEST_F(Documents, HiddenLayersAreStillAvoidedAndSaved) {
    sources.output = folder / "out.grass";
    open(R"({"ground": "ground.glb", "defaults": {"density": 5},
             "layers": [{"name": "a", "noise": 6}, {"name": "b", "avoid": "a"}, {"name": "c"}]})");
    const std::string whole = held();
    const auto blades = [&] {
        session->finish();
        return std::array{grass().layers()[0].bladeCount(), grass().layers()[1].bladeCount(),
                          grass().layers()[2].bladeCount()};
    };
    const auto [a, b, c] = blades();
    session->setHidden(0, true);
    EXPECT_THAT(blades(), testing::ElementsAre(0, b, c));
    session->setSolo(0);
    EXPECT_THAT(blades(), testing::ElementsAre(a, 0, 0));
    EXPECT_FALSE(session->isUnsaved());
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(readText(sources.output) == whole);

    session->setSolo(std::nullopt);
    rename(NamedList::Layers, 0, "z");
    EXPECT_EQ(blades()[0], 0U);
}

TEST_F(Documents, UnsavedEditsAndTheirHistoryAreLaidOverAChangeOnDisk) {
    open(R"({"ground": "ground.glb", "defaults": {"density": 2},
             "layers": [{"name": "a", "seed": 1, "taper": 0.5}, {"name": "b"}, {"name": "c"}, {"name": "d", "seed": 4}]})");
    set({"layers", 1U, "slope", "max"}, "30");
    set({"layers", 2U, "seed"}, "7");
    rename(NamedList::Layers, 0, "z");
    rename(NamedList::Layers, 3, std::nullopt);
    session->addLayer("clover");
    session->finish();
    const std::string theirs = R"({"ground": "ground.glb", "defaults": {"density": 3}, // theirs
        "layers": [{"name": "new"}, {"name": "b", "slope": {"soft": 5}}, {"name": "d", "seed": 4},
                   {"name": "a", "seed": 9, "taper": 0.5}]})";
    folder.write("level.json", theirs);
    awaitReload();
    ASSERT_EQ(layers().size(), 4U) << text();
    EXPECT_TRUE(layers()[1].slope.value().max == 30 && layers()[1].slope.value().soft == 5) << text();
    EXPECT_TRUE(layers()[2].name == "z" && layers()[2].seed == 9 && layers()[3].name == "clover") << text();
    EXPECT_TRUE(heldIsAWholeBake());
    while (session->history().canUndo())
        undo();
    EXPECT_EQ(text(), theirs);
}

TEST_F(Documents, EditsThatDoNotFitAChangeOnDiskAreKeptAndSaidSo) {
    openField(R"("slope": {"min": 0, "max": 50})");
    set({"layers", 0U, "slope", "max"}, "20");
    const std::string theirs = R"({"ground": "ground.glb", "layers": {"slope": {"min": 30, "max": 50}}})";
    folder.write("level.json", theirs);
    awaitReload();
    EXPECT_EQ(session->error().value().id(), "recipe-conflict");
    EXPECT_EQ(layers()[0].slope.value().max, 20);
    EXPECT_EQ(save(), "recipe-changed");
    undo();
    EXPECT_FALSE(session->error());
    EXPECT_EQ(text(), theirs);
}

TEST_F(Documents, OnlyWhatIsDrawnReloadsTheGround) {
    folder.write("house.glb", glbOf({makeGrid()}));
    openField(R"("seed": 1)");
    auto ground = session->ground();
    set({"blockers"}, R"({"curve": [[0, 0], [30, 30]], "margin": 1})");
    EXPECT_EQ(session->ground(), ground);
    set({"scenery"}, R"({"file": "house.glb", "translate": [0, 5, 0]})");
    EXPECT_NE(std::exchange(ground, session->ground()), session->ground());
    EXPECT_NEAR(ground->terrain.pick({{1, 9, 1}, {0, -1, 0}}).value().point.y, 0, 1e-6);
    folder.write("house.glb", glbOf({field()}));
    awaitReload();
    EXPECT_NE(session->ground(), ground);
}

TEST_F(Documents, ExplainsALayerByItsPlaceInTheText) {
    open(R"({"ground": "ground.glb", "defaults": {"density": 2},
             "layers": [{"name": "a"}, {"name": "b", "blockers": {"curve": [[0, 8], [32, 8]], "margin": 2}}]})");
    session->renameEntry(NamedList::Layers, 0, std::nullopt);
    const std::vector<RuleEffect> effects = session->explain(0, {16, 0, 8}); // before the edit has loaded
    ASSERT_FALSE(effects.empty());
    EXPECT_TRUE(effects.back().key == "blockers" && effects.back().total == 0) << effects.back().key;
    EXPECT_TRUE(session->explain(0, {99, 0, 8}).empty());
    EXPECT_TRUE(session->explain(1, {16, 0, 8}).empty());
}

} // namespace
} // namespace grassbake::test
