#include "starters.h"
#include "using_tools.h"

namespace grassbake::test {
namespace {

using viewer::Starters;

class ChangingSettings : public UsingTools {
protected:
    [[nodiscard]] Setting at(const KeyPath& path) const {
        const Setting* found = settings->root()->find(path);
        if (found == nullptr)
            throw std::invalid_argument("no such setting");
        return *found;
    }

    [[nodiscard]] uint64_t blades() const {
        session->finish();
        EXPECT_FALSE(session->error());
        return grass().layers()[0].bladeCount();
    }
};

TEST_F(ChangingSettings, EveryRuleThinsTheLayerAsSoonAsItIsAdded) {
    Mesh bowl = makeGrid({.size = {32, 32}, .cells = 8, .height = [](double x, double) { return x * x / 100; }});
    bowl.colors.assign(bowl.positions.size(), glm::vec4(0.5F));
    folder.write("ground.glb", glbOf({bowl}));
    folder.write("map.png", pngOf(flatMap(0.5)));
    openLevel(R"("shapes": {"name": "path", "curve": [[2, 9], [30, 9]]},
                 "layers": [{"name": "grass"}, {"name": "moss", "noise": 8}])");
    const uint64_t all = blades();
    const auto keys = std::apply([](const auto&... rows) { return std::array{rows.key...}; }, kRules);
    for (const std::string_view key : keys) {
        const std::shared_ptr<const Setting> root = settings->root();
        const Starters starters(*session, *root);
        const Setting blank = at({"layers", 0U, std::string(key)}).blank();
        const Setting* source = Starters::needsSource(blank) ? Starters::sourcesOf(blank).front() : nullptr;
        const bool isName = source != nullptr && source->kind != ValueKind::File;
        settings->add(blank, starters.objectFor(blank, source, isName ? starters.namesFor(*source).at(0) : "map.png"));
        EXPECT_LT(blades(), 0.95 * static_cast<double>(all)) << key;
        settings->remove(at(blank.path));
        EXPECT_EQ(blades(), all) << key;
    }
}

TEST_F(ChangingSettings, ANumberThatIsNotSetStartsWithAValueThatIsAccepted) {
    openLevel(
        R"("layers": {"slope": {"min": 40}, "altitude": {"max": -7}, "near": {"curve": [[0, 0], [9, 9]], "min": 8}})");
    std::vector<KeyPath> unset;
    at({"layers", 0U}).forEach([&](const Setting& each) {
        if (!each.isSet && (each.kind == ValueKind::Number || each.kind == ValueKind::PowerOfTwo))
            unset.push_back(each.path);
    });
    ASSERT_GE(unset.size(), 6U);
    for (const KeyPath& path : unset) {
        settings->add(at(path), Starters(*session, *settings->root()).valueFor(at(path)));
        EXPECT_TRUE(at(path).isStated) << at(path).key;
    }
    session->finish();
    EXPECT_FALSE(session->error());
}

TEST_F(ChangingSettings, WhatASpeciesGivesIsOverriddenSwitchedOffAndGotBack) {
    const std::string species = R"({"noise": {"size": 4, "coverage": 0.3}})";
    folder.write("oats.json", species);
    openLevel(R"("layers": {"species": "oats.json"})");
    const KeyPath noise{"layers", 0U, "noise"};
    Setting size = *at(noise).find("size");
    size.numbers = {6};
    settings->change(size);
    EXPECT_EQ(recipe().layers[0].noise.value().size, 6);
    EXPECT_EQ(recipe().layers[0].noise.value().coverage, 0.3);

    settings->remove(at(noise));
    EXPECT_FALSE(recipe().layers[0].noise);
    settings->reset(at(noise));
    EXPECT_EQ(recipe().layers[0].noise.value().size, 4);
    EXPECT_EQ(readText(folder / "oats.json"), species);
}

TEST_F(ChangingSettings, RulesFollowANoiseThatIsRenamedAndGoWithOneThatIsRemoved) {
    openLevel(R"("noises": {"name": "damp", "size": 5}, "layers": {"noise": {"name": "Damp", "invert": true}})");
    Setting name = at({"noises", 0U, "name"});
    name.text = R"(wet "%s" \)";
    settings->change(name);
    EXPECT_EQ(recipe().layers[0].noise.value().name, name.text);
    settings->remove(at({"noises", 0U}));
    EXPECT_TRUE(recipe().noises.empty());
    EXPECT_FALSE(recipe().layers[0].noise);
}

} // namespace
} // namespace grassbake::test
