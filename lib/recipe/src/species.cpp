#include "species.h"

#include "input_cache.h"
#include "keys.h"

#include "bake/names.h"
#include "plants/built_in.h"
#include "recipe/recipe_file.h"

#include <fmt/format.h>

namespace grassbake {
namespace {

constexpr size_t kLongestSpeciesChain = 8;

/// Anything else is a file.
bool isSpeciesName(std::string_view typed) {
    return typed.find_first_of("./\\") == std::string_view::npos;
}

void readSpeciesFile(const std::filesystem::path& file, LayerRecipe& layer, const Recipe* level = nullptr) {
    static const recipe::Form<LayerRecipe> kLayer = recipe::layerForm();
    layer.species.push_back(file);
    if (!isBuiltIn(file))
        requireFile(file);
    const std::string text =
        isBuiltIn(file) ? std::string(builtInSpeciesCalled(toUtf8(file.stem())).text) : readRecipeText(file);
    const recipe::Source source{text, file, level};
    const recipe::Value root = recipe::parseJson(source);
    kLayer.read({source, root, "species"}, layer);
}

} // namespace

const BuiltInSpecies& builtInSpeciesCalled(std::string_view name) {
    std::vector<std::string> names;
    for (const BuiltInSpecies& species : builtInSpecies())
        if (names.emplace_back(species.name) == lowerCase(name))
            return species;
    throw Error("species-unknown", fmt::format("there is no built-in species \"{}\"", name),
                fmt::format("{}They are {}. A species file's name ends in .json.", didYouMean(name, names),
                            fmt::join(names, ", ")));
}

LayerRecipe readSpecies(std::string_view nameOrFile) {
    LayerRecipe layer;
    readSpeciesFile(isSpeciesName(nameOrFile) ? builtInSpeciesCalled(nameOrFile).file() : pathFromUtf8(nameOrFile),
                    layer);
    return layer;
}

namespace recipe {

Form<LayerRecipe> speciesForm() {
    const Form<std::optional<std::filesystem::path>> named = optional(file());
    const auto read = [named](const Place& place, LayerRecipe& layer) {
        std::optional<std::filesystem::path> file;
        named.read(place, file);
        if (!file)
            return;
        if (layer.species.size() == kLongestSpeciesChain)
            place.fail(fmt::format("leads through more than {} species", kLongestSpeciesChain),
                       "Check that no species starts from itself.");
        try {
            readSpeciesFile(isSpeciesName(place.value.text) ? builtInSpeciesCalled(place.value.text).file() : *file,
                            layer, place.source.level);
        } catch (const Error& error) {
            if (error.id().starts_with("recipe-")) // it has a place of its own
                throw;
            place.source.fail(place.value.begin, error.id(), fmt::format("{}: {}", place.path, error.what()),
                              error.remedy());
        }
    };
    const auto write = [](const LayerRecipe& layer, const std::filesystem::path& folder) {
        if (layer.species.empty())
            return Json();
        const std::filesystem::path& own = layer.species.front();
        return isBuiltIn(own) ? Json(toUtf8(own.stem())) : file().write(own, folder);
    };
    return {named.shape, read, write};
}

Form<LayerRecipe> writtenOverSpecies(Form<LayerRecipe> layer) {
    layer.write = [shape = layer.shape, write = layer.write](const LayerRecipe& value,
                                                             const std::filesystem::path& folder) {
        Json own = write(value, folder);
        if (value.species.empty())
            return own;
        LayerRecipe species;
        readSpeciesFile(value.species.front(), species);
        const Json inherited = write(species, folder);
        Json differences{{"species", own["species"]}};
        for (const Shape::Key& key : shape->keys)
            if (const Json mine = own.value(key.name, key.byDefault); mine != inherited.value(key.name, key.byDefault))
                differences[key.name] = mine;
        return differences;
    };
    return layer;
}

} // namespace recipe
} // namespace grassbake
