#include "bake/footprint.h"

#include "layer_plan.h"

namespace grassbake {
namespace {

double coarsestStep(const Recipe& recipe) {
    double step = 0;
    for (const LayerRecipe& layer : recipe.layers)
        step = std::max(step, chooseGrid(layer, recipe).step);
    return step;
}

double reachOfRule(const ShapeRule& rule, const Recipe& recipe) {
    double tuftRadius = 0;
    for (const LayerRecipe& layer : recipe.layers)
        tuftRadius = std::max<double>(tuftRadius, tuftRadiusOf(layer));
    return rule.reachWith(tuftRadius) + 2 * coarsestStep(recipe) + widestClearing(recipe);
}

} // namespace

Area footprintOf(const Ground& ground, glm::dvec2 size) {
    if (isTilted(ground.placement)) {
        const HeightmapLayout layout(ground);
        return fromAbove(makeHeightmapSurface(layout)->bounds);
    }
    Area area;
    for (const glm::dvec2 corner : Area{glm::dvec2(0), size}.corners())
        area.include(xz(glm::dvec3(placeTile(ground, size) * glm::dvec4(corner.x, 0, corner.y, 1))));
    return area;
}

Area footprintOf(const Scene& scene, const std::vector<bool>& picked, const Placement& placement) {
    std::vector<WorldBox> bounds(scene.meshes.size());
    std::ranges::transform(scene.meshes, bounds.begin(), boundsOf);
    const glm::dmat4 matrix = placement.matrix();
    WorldBox all;
    for (size_t index = 0; index < picked.size(); ++index)
        if (const Instance& instance = scene.instances[index]; picked[index] && !bounds[instance.mesh].empty())
            all.include(placedBounds(bounds[instance.mesh], glm::dmat4x3(matrix * instance.toWorld)));
    return fromAbove(all);
}

void requireWithinWorld(const Area& footprint, const std::filesystem::path& file) {
    constexpr double kLimit = 1e9; // metres; doubles still resolve a tenth of a micrometre there
    if (!glm::all(glm::lessThan(glm::max(-footprint.min, footprint.max), glm::dvec2(kLimit))))
        throw Error("too-far", toUtf8(file) + ": it reaches over a million kilometres from the origin",
                    "Check its units and its transform, and --scale.");
}

double sourceMarginOf(const Ground& ground, const Recipe& recipe) {
    return furthestDisplacement(ground) + 2 * coarsestStep(recipe) + widestClearing(recipe);
}

Area rootAreaOf(const Ground& ground, const Area& footprint, const Recipe& recipe) {
    constexpr double kFarBelowASubStep = 1e-8; // metres; corners snap to sub-steps
    const auto growsOnSteepFaces = [](const LayerRecipe& layer) { return layer.slopeLimit() > 60; };
    if (!ground.displacement && widestClearing(recipe) == 0 && std::ranges::none_of(recipe.layers, growsOnSteepFaces))
        return footprint.widened(-kFarBelowASubStep);
    return footprint.widened(sourceMarginOf(ground, recipe));
}

double reachOf(const Blocker& blocker, const Recipe& recipe) {
    return reachOfRule(shapeRuleOf(blocker), recipe);
}

double reachOf(const Near& near, const Recipe& recipe) {
    return reachOfRule(shapeRuleOf(near), recipe);
}

} // namespace grassbake
