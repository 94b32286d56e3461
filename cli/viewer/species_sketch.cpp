#include "species_sketch.h"

#include "plants/built_in.h"
#include "recipe/recipe_file.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <random>

namespace grassbake::viewer {
namespace {

/// Collects triangles that stand on Y = 0, are up to 1 high, and are seen along -Z from a little above.
class Sketcher {
public:
    void add(std::array<glm::vec3, 3> corners, glm::vec3 color) {
        const glm::quat tilt = glm::angleAxis(0.3F, glm::vec3(1, 0, 0));
        const glm::vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        if (normal == glm::vec3(0))
            return;
        const float light = 0.75F + 0.6F * std::abs(glm::dot(glm::normalize(normal), {-0.45F, 0.65F, 0.6F}));
        SketchTriangle triangle{.color = glm::min(color * light, 1.0F), .depth = 0};
        for (size_t index = 0; index < corners.size(); ++index) {
            const glm::vec3 seen = tilt * corners[index];
            triangle.corners[index] = {0.5F + 0.86F * seen.x, 0.95F - 0.86F * seen.y};
            triangle.depth -= seen.z;
        }
        if ((tilt * normal).z > 0)
            std::swap(triangle.corners[1], triangle.corners[2]);
        triangles_.push_back(triangle);
    }

    [[nodiscard]] std::vector<SketchTriangle> finish() && {
        std::ranges::stable_sort(triangles_, std::greater(), &SketchTriangle::depth);
        return std::move(triangles_);
    }

private:
    std::vector<SketchTriangle> triangles_;
};

void sketchBlades(Sketcher& sketcher, const Look& look) {
    constexpr int kBlades = 70;
    constexpr float kSegments = 4;
    std::minstd_rand dice;
    const auto roll = [&] { return std::uniform_real_distribution<float>(-1, 1)(dice); };
    const float tallest = std::min(1.1F * std::sqrt(look.height), 0.8F); // short grass is shown closer
    for (int blade = 0; blade < kBlades; ++blade) {
        const glm::vec3 root{0.48F * roll(), 0, 0.15F * roll()};
        const float height = tallest * (1 + 0.6F * look.heightVariation * roll());
        const float arch = look.forward * roll();
        const glm::vec3 tip =
            glm::mix(look.tipColor, look.dryColor, look.dryness * (1 + roll())) * (1 + look.shadeVariation * roll());
        const auto edge = [&](float along, float side) {
            const float halfWidth = 0.4F * tallest * look.width / look.height * (1 - along * along);
            return root + glm::vec3(side * halfWidth + height * arch * std::pow(along, look.curve), height * along, 0);
        };
        for (int segment = 0; segment < static_cast<int>(kSegments); ++segment) {
            const float low = static_cast<float>(segment) / kSegments;
            const float high = low + 1 / kSegments;
            const glm::vec3 color = glm::mix(look.rootColor, tip, high);
            sketcher.add({edge(low, -1), edge(low, 1), edge(high, -1)}, color);
            sketcher.add({edge(low, 1), edge(high, 1), edge(high, -1)}, color);
        }
    }
}

/// Side by side: more of a slender plant, and one of a broad one.
void sketchPlants(Sketcher& sketcher, const LayerRecipe& layer) {
    std::vector<Mesh> meshes;
    WorldBox bounds;
    for (const PlantSource& source : layer.meshes)
        if (std::optional<Scene> scene = builtInMesh(toUtf8(source.file.filename())))
            for (const glm::dvec3 position : meshes.emplace_back(std::move(scene->meshes.front())).positions)
                bounds.include(position);
    if (meshes.empty())
        return;
    const double breadth = bounds.max.x - bounds.min.x;
    const double size = std::max(bounds.max.y, 0.75 * breadth);
    const auto count = static_cast<size_t>(std::clamp(1.8 * size / breadth - 0.5, 1.0, 6.0));
    for (size_t index = 0; index < count; ++index) {
        const Mesh& mesh = meshes[index % meshes.size()];
        const glm::dquat turn = glm::angleAxis(2.4 * static_cast<double>(index), glm::dvec3(0, 1, 0));
        const glm::dvec3 root(0.8 * ((static_cast<double>(index) + 0.5) / static_cast<double>(count) - 0.5), 0, 0);
        const auto place = [&](uint32_t vertex) { return glm::vec3(root + turn * mesh.positions[vertex] / size); };
        for (const glm::uvec3 corners : mesh.triangles)
            sketcher.add({place(corners.x), place(corners.y), place(corners.z)},
                         (mesh.colors[corners.x] + mesh.colors[corners.y] + mesh.colors[corners.z]) / 3.0F);
    }
}

} // namespace

std::vector<SketchTriangle> sketchOfSpecies(std::string_view name) {
    const LayerRecipe layer = name.empty() ? LayerRecipe() : readSpecies(name);
    Sketcher sketcher;
    if (layer.meshes.empty())
        sketchBlades(sketcher, layer.look);
    else
        sketchPlants(sketcher, layer);
    return std::move(sketcher).finish();
}

} // namespace grassbake::viewer
