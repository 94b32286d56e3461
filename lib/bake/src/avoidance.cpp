#include "bake/avoidance.h"

#include "layer_plan.h"

#include "bake/names.h"
#include "base/text.h"

#include <fmt/format.h>

namespace grassbake {
namespace {

/// `chain` holds the layers that lead here, each of which avoids the next.
void addAfterAvoided(const Recipe& recipe, size_t index, std::vector<size_t>& chain, std::vector<size_t>& order) {
    if (std::ranges::count(order, index) > 0)
        return;
    const LayerRecipe& layer = recipe.layers[index];
    if (const auto start = std::ranges::find(chain, index); start != chain.end()) {
        std::string cycle;
        for (const size_t each : std::span(start + 1, chain.end()))
            cycle += fmt::format("\"{}\", which avoids ", recipe.layers[each].name);
        throw Error("avoid-cycle", fmt::format("layer \"{0}\" avoids {1}\"{0}\"", layer.name, cycle),
                    "One of them must grow first: give it \"avoid\": null.");
    }
    chain.push_back(index);
    for (const Avoid& avoid : layer.avoid)
        addAfterAvoided(recipe, avoidedLayer(recipe, layer, avoid), chain, order);
    chain.pop_back();
    order.push_back(index);
}

} // namespace

size_t avoidedLayer(const Recipe& recipe, const LayerRecipe& layer, const Avoid& avoid) {
    const std::vector<LayerRecipe>& layers = recipe.layers;
    const auto isAlike = [&](const LayerRecipe& other) { return lowerCase(other.name) == lowerCase(avoid.layer); };
    auto found = std::ranges::find(layers, avoid.layer, &LayerRecipe::name);
    if (found == layers.end() && std::ranges::count_if(layers, isAlike) == 1)
        found = std::ranges::find_if(layers, isAlike);
    if (found != layers.end())
        return static_cast<size_t>(found - layers.begin());

    std::vector<std::string> names(layers.size());
    std::ranges::transform(layers, names.begin(), &LayerRecipe::name);
    throw Error("avoid-unknown-layer",
                fmt::format(R"(layer "{}" avoids "{}", and no layer has that name)", layer.name, avoid.layer),
                fmt::format("{}The layers are {}.", didYouMean(avoid.layer, names), fmt::join(names, ", ")));
}

std::vector<size_t> avoidOrder(const Recipe& recipe) {
    std::vector<size_t> order;
    std::vector<size_t> chain;
    for (size_t index = 0; index < recipe.layers.size(); ++index)
        addAfterAvoided(recipe, index, chain, order);
    return order;
}

double widestClearing(const Recipe& recipe) {
    const auto hasClearings = [](const LayerRecipe& layer) {
        return std::ranges::any_of(layer.avoid, &Avoid::isOfRoots);
    };
    if (std::ranges::none_of(recipe.layers, hasClearings))
        return 0;
    std::vector<double> widest(recipe.layers.size()); // one layer's clearings may thin another, which clears a third
    for (const size_t index : avoidOrder(recipe)) {
        const LayerRecipe& layer = recipe.layers[index];
        for (const Avoid& avoid : layer.avoid)
            if (avoid.isOfRoots())
                widest[index] = std::max(widest[index], widest[avoidedLayer(recipe, layer, avoid)] +
                                                            shapeRuleOf(avoid).reachWith(tuftRadiusOf(layer)) +
                                                            2 * chooseGrid(layer, recipe).step);
    }
    return std::ranges::max(widest);
}

} // namespace grassbake
