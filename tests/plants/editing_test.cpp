#include "common/plant_files.h"
#include "viewer/editing.h"

namespace grassbake::test {
namespace {

/// A session on a layer that is nothing but a species of one plant.
class EditingPlants : public Editing {
protected:
    EditingPlants() {
        folder.write("ground.glb", glbOf({field()}));
        folder.write("library/leaf.png", halfClearPng());
        folder.write("library/patch.png", pngOf(flatMap(1)));
        folder.write("library/poppy.mtl", "newmtl leaf\nmap_Kd leaf.png\n");
        folder.write("library/poppy.obj", poppyObj(0.5));
        folder.write("library/poppy.json", kSpecies);
        open(R"({"ground": "ground.glb", "layers": {"species": "library/poppy.json"}})");
    }

    static std::string poppyObj(double height) {
        return "mtllib poppy.mtl\nusemtl leaf\n" + objOf(cardMesh("Poppy", height));
    }

    /// Whether a change to a file is noticed after the level failed to load.
    [[nodiscard]] bool noticesTheMendOf(const std::string& name) const {
        const std::string good = readText(folder / name);
        std::filesystem::remove(folder / name);
        edit::LevelLoader loader;
        EXPECT_NE(errorOf([&] { return loader.load({sources, text()}); }), "no error");
        const bool wasQuiet = !loader.watch.hasChanged();
        folder.write(name, good);
        return wasQuiet && loader.watch.hasChanged();
    }

    static constexpr const char* kSpecies = R"({"density": 2, "mesh": "poppy.obj", "visibility": "patch.png"})";
};

TEST_F(EditingPlants, SlidersAndStrokesAreSavedWithoutTouchingTheSpecies) {
    // The defaults of blades, which are not those of plants.
    session->set({"layers", 0U, "look", "height"}, "0.45", "Shorten");
    session->set({"layers", 0U, "look", "bend"}, "0.2", "Bend");
    session->set({"layers", 0U, "density"}, "3", "Thin");
    session->finish();
    stroke(hardBrush(BrushMode::Erase, 4), {16, 0, 16});
    EXPECT_EQ(rootsNear({16, 0, 16}, 3), 0);
    EXPECT_EQ(grass().layers()[0].look.height, defaultLook().height);
    EXPECT_EQ(grass().layers()[0].look.tipColor, glm::vec3(1));

    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(heldIsTheCommandsBake());
    EXPECT_EQ(readText(folder / "library/poppy.json"), kSpecies);
    EXPECT_THAT(readText(folder / "level.json"), testing::Not(testing::HasSubstr("mesh")));
}

TEST_F(EditingPlants, AChangedMeshOrSpeciesIsReloaded) {
    folder.write("library/poppy.obj", poppyObj(0.75));
    awaitReload();
    EXPECT_EQ(grass().layers()[0].look.height, 0.75F);
    folder.write("library/poppy.json", R"({"density": 1})");
    awaitReload();
    EXPECT_TRUE(grass().layers()[0].plants.empty() && heldIsTheCommandsBake());
}

TEST_F(EditingPlants, ABrokenFileOfAPlantIsStillWatched) {
    for (const std::string name : {"poppy.json", "poppy.obj", "poppy.mtl", "leaf.png"})
        EXPECT_TRUE(noticesTheMendOf("library/" + name)) << name;
}

} // namespace
} // namespace grassbake::test
