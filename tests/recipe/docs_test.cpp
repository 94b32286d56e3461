#include "common/command.h"
#include "recipe/recipe_file.h"

#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

TEST(RecipeDocs, TheCommittedSchemaIsCurrent) {
    EXPECT_TRUE(readText(GRASSBAKE_SOURCE "/docs/recipe.schema.json") == recipeSchema())
        << "Run: build/bin/grassbake init --schema docs/recipe.schema.json --force";
}

TEST(RecipeDocs, EveryExampleParses) {
    const std::string page = readText(GRASSBAKE_SOURCE "/docs/recipe.md");
    int examples = 0;
    for (size_t at = page.find("```json"); at != std::string::npos; at = page.find("```json", at), ++examples) {
        at = page.find('\n', at);
        const std::string example = page.substr(at, page.find("```", at) - at);
        EXPECT_EQ(errorOf([&] { return parseRecipe(example, "example.json"); }), "no error") << example;
    }
    EXPECT_GE(examples, 5);
}

TEST(RecipeDocs, EveryKeyIsOnThePage) {
    const std::string page = readText(GRASSBAKE_SOURCE "/docs/recipe.md");
    const auto schema = nlohmann::json::parse(recipeSchema());
    auto objects = schema.at("definitions");
    objects["recipe"] = schema;
    for (const auto& object : objects)
        for (const auto& key : object.at("properties").items())
            EXPECT_NE(page.find('`' + key.key() + '`'), std::string::npos) << "docs/recipe.md lacks " << key.key();
}

TEST(RecipeDocs, TheLookTableHasTheRealDefaults) {
    const std::string page = readText(GRASSBAKE_SOURCE "/docs/recipe.md");
    const auto fields = nlohmann::json::parse(recipeSchema()).at("definitions").at("look").at("properties");
    for (const auto& field : fields.items()) {
        const std::string row = "| `" + field.key() + "` | " + field.value().at("default").dump() + " |";
        EXPECT_NE(page.find(row), std::string::npos) << "docs/recipe.md lacks the row " << row;
    }
}

TEST(FormatDocs, TheLookIsListedInTheOrderOfItsSlots) {
    std::string page = readText(GRASSBAKE_SOURCE "/docs/format.md");
    std::ranges::replace(page, '\n', ' ');
    std::map<size_t, std::string_view> bySlot;
    for (const LookField& field : lookFields())
        bySlot[field.slot] = field.name;
    std::string list;
    for (const auto& [slot, name] : bySlot)
        list += (slot == 0 ? "`" : ", `") + std::string(name) + '`';
    EXPECT_NE(page.find(list + '.'), std::string::npos) << "docs/format.md lacks " << list;
}

TEST(Sample, EveryLayerOfTheMeadowGrows) {
    const TempFolder folder;
    const std::string recipe = GRASSBAKE_SOURCE "/samples/meadow/meadow.json";
    const CommandResult baked = runGrassbake(folder, {"bake", recipe, "-o", "m.grass", "--json"});
    ASSERT_EQ(baked.status, 0) << baked.err;
    const auto layers = nlohmann::json::parse(baked.out).at("layers");
    EXPECT_GE(layers.size(), 3U);
    for (const auto& layer : layers)
        EXPECT_GT(layer.at("blades"), 20) << layer.at("name");
}

} // namespace
} // namespace grassbake::test
