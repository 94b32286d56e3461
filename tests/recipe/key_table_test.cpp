#include "common/files.h"
#include "recipe/key_table.h"

namespace grassbake::test {
namespace {

class KeyTable : public testing::Test {
protected:
    void read(const std::string& keys) {
        root = recipeSettings(R"({"ground": "g.glb", )" + keys + "}", folder / "level.json");
    }

    /// Of the first layer.
    [[nodiscard]] const Setting& at(KeyPath keys) const {
        keys.insert(keys.begin(), {"layers", 0U});
        const Setting* found = root.find(keys);
        if (found == nullptr || found->path != keys)
            throw std::invalid_argument("no such setting");
        return *found;
    }

    TempFolder folder;
    Setting root;
};

TEST_F(KeyTable, ALayerShowsWhatItInheritsAndWhatItStates) {
    folder.write("oats.json", R"({"density": 15, "noise": 4, "look": {"stiffness": 0.9, "sheen": 0.1}})");
    read(R"("defaults": {"taper": 0.5},
            "layers": {"species": "oats.json", "density": 7, "rows": 2, "look": {"sheen": 0.2}})");
    const auto expect = [&](const KeyPath& keys, double value, bool isStated) {
        EXPECT_EQ(at(keys).numbers, std::vector{value}) << at(keys).key;
        EXPECT_EQ(at(keys).isStated, isStated) << at(keys).key;
    };
    expect({"density"}, 7, true);
    expect({"taper"}, 0.5, false);
    expect({"noise", "size"}, 4, false);
    expect({"rows", "spacing"}, 2, true);
    expect({"rows", "coverage"}, 0.5, false);
    expect({"look", "stiffness"}, 0.9, false);
    expect({"look", "sheen"}, 0.2, true);
    EXPECT_TRUE(at({"noise"}).isInherited);
    EXPECT_FALSE(at({"rows"}).isInherited);
    EXPECT_FALSE(at({"slope"}).isSet);
    EXPECT_EQ(at({"species"}).text, "oats.json");
}

TEST_F(KeyTable, EveryWayToWriteAValueGivesTheSameSetting) {
    read(
        R"("layers": {"mesh": {"file": "a.glb", "scale": 2}, "visibility": ["a.png", {"file": "b.png", "invert": true}],
                       "look": {"tip_color": "#ff0000", "root_color": [1, 0, 0]}})");
    EXPECT_EQ(at({"mesh", 0U, "scale"}).numbers, std::vector(3, 2.0));
    EXPECT_EQ(at({"visibility", 0U, "file"}).text, "a.png");
    EXPECT_EQ(at({"visibility", 0U, "invert"}).numbers, std::vector{0.0});
    EXPECT_EQ(at({"visibility", 1U, "invert"}).numbers, std::vector{1.0});
    EXPECT_EQ(at({"look", "tip_color"}).kind, ValueKind::Color);
    EXPECT_EQ(at({"look", "tip_color"}).numbers, at({"look", "root_color"}).numbers);
}

TEST_F(KeyTable, ARuleShowsTheNameOfItsShapeAndNotItsPoints) {
    read(R"("shapes": {"name": "road", "curve": [[1, 2], [3, 4]]}, "layers": {"blockers": {"shape": "road"}})");
    EXPECT_EQ(at({"blockers", 0U, "shape"}).text, "road");
    EXPECT_FALSE(at({"blockers", 0U, "curve"}).isSet);
    EXPECT_EQ(root.find(KeyPath{"shapes", 0U, "curve"})->numbers, (std::vector<double>{1, 2, 3, 4}));
}

TEST_F(KeyTable, ABlankSaysWhatCanBeAdded) {
    read(R"("layers": {"visibility": "a.png"})");
    const Setting map = at({"visibility"}).blank();
    EXPECT_EQ(map.path, (KeyPath{"layers", 0U, "visibility", 1U}));
    EXPECT_EQ(map.find(map.shortKey)->kind, ValueKind::File);
    EXPECT_EQ(map.find("channel")->choices[1], "g");
    EXPECT_EQ(at({"slope"}).blank().find("max")->range.max, 180);
    EXPECT_TRUE(at({"avoid"}).blank().find("layer")->isRequired);
}

} // namespace
} // namespace grassbake::test
