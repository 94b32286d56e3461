#include "plants/built_in.h"

#include "species/catalogue.h"

#include <grassbake/glsl/plant.h>

#include <fmt/format.h>

#include <algorithm>

namespace grassbake {
namespace {

constexpr std::array kDesigns{&plants::kLawn,  &plants::kMeadow, &plants::kWheat, &plants::kReeds, &plants::kClover,
                              &plants::kPoppy, &plants::kDaisy,  &plants::kFern,  &plants::kPampas};

Scene sceneOfVariant(const plants::Design& design, int variant, std::string_view name) {
    Scene scene;
    scene.materials.push_back({.name = std::string(design.species.name), .alphaCutoff = 0});
    for (uint32_t lod = 0; lod < glsl::kPlantMeshLods; ++lod) {
        plants::Model model(lod);
        design.build(model, variant, plants::Dice()[variant]);
        Mesh& mesh = scene.meshes.emplace_back(std::move(model).finish());
        mesh.name = fmt::format("{}_LOD{}", name, lod);
        scene.nodes.push_back({.name = mesh.name});
        scene.instances.push_back({.mesh = lod, .node = lod});
    }
    return scene;
}

} // namespace

std::span<const BuiltInSpecies> builtInSpecies() {
    static const auto kSpecies = [] {
        std::array<BuiltInSpecies, kDesigns.size()> species;
        std::ranges::transform(kDesigns, species.begin(), &plants::Design::species);
        return species;
    }();
    return kSpecies;
}

std::optional<Scene> builtInMesh(std::string_view fileName) {
    for (const plants::Design* design : kDesigns)
        for (int variant = 0; variant < design->variants; ++variant)
            if (const std::string name = fmt::format("{}_{}", design->species.name, variant + 1);
                fileName == name + ".glb")
                return sceneOfVariant(*design, variant, name);
    return std::nullopt;
}

} // namespace grassbake
