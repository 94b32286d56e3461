#include "ground.h"
#include "patch_drawer.h"

#include "bake/rules.h"
#include "stream/frame_state.h"

#include <fmt/core.h>

namespace grassbake {
namespace {

static_assert(static_cast<uint32_t>(FactorMode::Fixed) == glsl::kFactorFixed &&
              static_cast<uint32_t>(FactorMode::Screen) == glsl::kFactorScreen &&
              static_cast<uint32_t>(FactorMode::Distance) == glsl::kFactorDistance);

float factorValue(const TessellationSettings& settings) {
    const float value = settings.*factorField(settings.mode).member;
    if (!(value > 0 && value < HUGE_VALF))
        throw Error("bad-setting", fmt::format("a tessellation factor or scale is {}", value), "Keep it above 0.");
    return value;
}

} // namespace

Tessellation::Tessellation(const Device& device, Preview& preview, const Recipe& recipe, size_t layer,
                           std::span<const Image> textures) {
    requireStages(device.hasTessellation(), device.name());
    if (layer >= recipe.layers.size())
        throw Error("usage", fmt::format("the recipe has no layer {}", layer), "Layers count from 0.");
    patches_ = std::make_unique<Patches>(recipe, layer, textures);
    drawer_ = std::make_unique<PatchDrawer>(device, preview, *patches_, textures);
    look = patches_->layer.look;
    density = recipe.layers[layer].density;
}

Tessellation::~Tessellation() = default;

void Tessellation::requireStages(bool hasStages, std::string_view deviceName) {
    if (!hasStages)
        throw Error("no-tessellation",
                    fmt::format("{} lacks the tessellation and geometry shaders that this technique needs", deviceName),
                    "Bake the grass and preview the .grass file, or name another device in GRASSBAKE_DEVICE.");
}

std::vector<std::string> Tessellation::ignoredSettings(const Recipe& recipe, size_t layerIndex) {
    const LayerRecipe& layer = recipe.layers.at(layerIndex);
    std::vector<std::string> keys;
    if (layer.visibility.size() > 1)
        keys.emplace_back("visibility maps after the first");
    forEachRule(layer, [&](Rule rule, std::string_view key, const auto& /*settings*/) {
        if (rule != ruleNamed("map") && std::ranges::count(keys, key) == 0)
            keys.emplace_back(key);
    });
    for (const auto& [key, used] : {std::pair("size_map", layer.sizeMap.has_value()),
                                    {"taper", layer.taper > 0},
                                    {"color_map", layer.colorMap.has_value()},
                                    {"color_from_ground", layer.colorFromGround},
                                    {"comb_map", layer.combMap.has_value()},
                                    {"tuft_blades", layer.tuftBlades > 1},
                                    {"mesh", !layer.meshes.empty()},
                                    {"blockers", !recipe.blockers.empty()},
                                    {"region", recipe.region.has_value()}})
        if (used && std::ranges::count(keys, key) == 0)
            keys.emplace_back(key);
    return keys;
}

void Tessellation::refreshMaps() {
    drawer_->uploadMaps();
}

double Tessellation::groundHeightAt(glm::dvec2 place) const {
    return patches_->heightAt(place);
}

WorldBox Tessellation::grassBounds() const {
    const double reach = glsl::longestBlade(look);
    return {patches_->rootBounds.min - reach, patches_->rootBounds.max + reach};
}

ViewStatistics Tessellation::counts() const {
    return drawer_->counts();
}

void Tessellation::prepare(const Pass& pass) {
    const glsl::PatchFrame frame{
        .layer = layerState({pass.frame.eye, pass.frame.focalPixels, pass.frame.detail}, patches_->layer, look, 1),
        .ground = groundState(pass.frame.eye, pass.camera.position, settings.tintsGround ? look.height : 0),
        .factorMode = static_cast<uint32_t>(settings.mode),
        .factorValue = factorValue(settings),
        .powersOfTwo = settings.partitioning == Partitioning::PowerOfTwo,
        .density = static_cast<float>(density),
        .countsBlades = settings.countsBlades};
    drawer_->prepare(pass.commands, frame, settings.partitioning);
}

void Tessellation::draw(const Pass& pass) {
    drawer_->draw(pass, glsl::kRoleBlades, pass.frame.views[pass.isShadow ? 1 : 0]);
}

WorldBox Tessellation::groundBounds() const {
    return patches_->bounds;
}

void Tessellation::drawGround(const Pass& pass) {
    // The set's planes are the cull camera's. Ground is drawn whole for the sun, and for any other camera.
    const View& culled = pass.frame.views.front();
    const uint32_t role = pass.isShadow                         ? glsl::kRoleGroundShadow
                          : pass.camera.toClip == culled.toClip ? glsl::kRoleGround
                                                                : glsl::kRoleWholeGround;
    drawer_->draw(pass, role, {.toClip = pass.camera.toClip, .culls = culled.culls});
}

} // namespace grassbake
