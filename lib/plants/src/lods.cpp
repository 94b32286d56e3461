#include "lods.h"

#include "foliage.h"
#include "splats.h"

#include <tbb/parallel_for.h>

#include <deque>
#include <functional>

namespace grassbake::plants {
namespace {

/// Of a LOD that is simplified.
constexpr size_t kFewestTriangles = 6;
constexpr size_t kMostTriangles = 8192;
/// A modelled LOD is drawn out to at least this many times the distance at which it starts.
constexpr float kLeastModelledRange = 1.5F;

/// A dense plant covers the same pixels however coarse it is, but broad triangles show. So a form's error is at least
/// this many times the breadth by which its triangles have grown.
constexpr float kErrorInBreadths = 1.5F;

/// The mean over their area of how broad triangles are, across their longest side.
class Breadth {
public:
    void add(glm::vec3 a, glm::vec3 b, glm::vec3 c) {
        const double area = glm::length(glm::dvec3(glm::cross(b - a, c - a))) / 2;
        if (area > 0)
            sum_ += area * 2 * area / std::max({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)});
        area_ += area;
    }
    [[nodiscard]] float mean() const { return area_ > 0 ? static_cast<float>(sum_ / area_) : 0; }

private:
    double sum_ = 0;
    double area_ = 0;
};

float breadthOf(const PlantMesh& mesh, const glsl::PlantBounds& bounds) {
    const auto at = [&](uint16_t index) { return glsl::unpackPlantVertex(mesh.vertices[index], bounds).position; };
    Breadth breadth;
    for (const glm::u16vec3 corners : mesh.triangles)
        breadth.add(at(corners.x), at(corners.y), at(corners.z));
    return breadth.mean();
}

float breadthOf(std::span<const glsl::Splat> splats) {
    Breadth breadth;
    for (const glsl::Splat& splat : splats)
        breadth.add({-splat.halfWidth, 0, 0}, {splat.halfWidth, 0, 0}, {0, std::max(splat.height, splat.breadth), 0});
    return breadth.mean();
}

std::vector<Patch> patchesOf(const PlantMesh& mesh, const glsl::PlantBounds& bounds) {
    std::array<PackedCorners, kMaxPlantMaterials> byMaterial;
    for (const glm::u16vec3 corners : mesh.triangles)
        for (const uint16_t index : {corners.x, corners.y, corners.z})
            byMaterial[materialOf(mesh.vertices[index])].push_back(mesh.vertices[index]);
    std::vector<Patch> patches;
    for (const PackedCorners& corners : byMaterial)
        if (!corners.empty())
            patches.emplace_back(corners, bounds);
    return patches;
}

PackedCorners simplifyEach(std::span<const Patch> patches, PackedCorners (Patch::*simplify)(size_t) const,
                           size_t divisor) {
    PackedCorners corners;
    for (const Patch& patch : patches)
        std::ranges::copy((patch.*simplify)(std::max<size_t>(patch.triangleCount() / divisor, 2)),
                          std::back_inserter(corners));
    return corners;
}

/// With a half of the triangles, a quarter and so on, each made in several ways, since no one way suits every plant.
std::vector<PlantMesh> simplifications(const Plant& plant) {
    const size_t triangles = plant.lods.front().triangles.size();
    const std::vector<Patch> patches = patchesOf(plant.lods.front(), plant.bounds);
    std::deque<Foliage> foliages;
    std::vector<std::function<PackedCorners()>> ways;
    for (size_t divisor = 2; triangles / divisor >= kFewestTriangles; divisor *= 2) {
        if (divisor == 2 || divisor == 4 || divisor == 16)
            if (Foliage simpler(plant, patches, divisor);
                foliages.empty() || simpler.triangleCount() < foliages.back().triangleCount())
                foliages.push_back(std::move(simpler));
        if (triangles / divisor > kMostTriangles)
            continue;
        for (const auto simplify : {&Patch::collapsed, &Patch::merged})
            ways.emplace_back([&patches, simplify, divisor] { return simplifyEach(patches, simplify, divisor); });
        for (const Foliage& foliage : foliages)
            ways.emplace_back([&foliage, wanted = triangles / divisor] {
                return foliage.thinned(static_cast<float>(wanted) / static_cast<float>(foliage.triangleCount() + 1));
            });
    }
    std::vector<PlantMesh> meshes(ways.size());
    tbb::parallel_for(size_t{0}, ways.size(), [&](size_t index) {
        if (const PackedCorners corners = ways[index](); corners.size() <= 3 * kMostTriangles)
            meshes[index] = meshOf(corners).value_or(PlantMesh());
    });
    return meshes;
}

using LodChoice = std::vector<const PlantMesh*>;

/// In proportion to the triangles that a field of the plant draws before its splats take over. Each LOD is used from a
/// distance that follows its error, and so over an area that follows the square of that.
double costOf(const LodChoice& lods, float splatError) {
    double cost = 0;
    double end = splatError;
    for (size_t index = lods.size(); index-- > 0;) {
        const double start = std::min<double>(lods[index]->error, end);
        cost += static_cast<double>(lods[index]->triangles.size()) * (end * end - start * start);
        end = start;
    }
    return cost;
}

/// The cheapest choice of none, one or two of `candidates` to follow the plant's first LOD.
std::vector<PlantMesh> chooseLods(const Plant& plant, std::span<const PlantMesh> candidates) {
    static_assert(glsl::kPlantMeshLods == 3);
    const PlantMesh* const finest = &plant.lods.front();
    LodChoice best{finest};
    const auto consider = [&](const LodChoice& lods) {
        if (costOf(lods, plant.splatError) < costOf(best, plant.splatError))
            best = lods;
    };
    for (const PlantMesh& next : candidates)
        consider({finest, &next});
    for (const PlantMesh& next : candidates)
        for (const PlantMesh& last : candidates)
            if (next.error < last.error)
                consider({finest, &next, &last});
    std::vector<PlantMesh> chosen(best.size());
    std::ranges::transform(best, chosen.begin(), [](const PlantMesh* mesh) { return *mesh; });
    return chosen;
}

/// The artist meant these to be seen, so each gets a range of distances.
void takeModelled(Plant& plant, std::span<const PlantMesh> modelled) {
    plant.lods.insert(plant.lods.end(), modelled.begin(), modelled.end());
    float next = plant.splatError;
    for (size_t index = plant.lods.size(); index-- > 1;)
        next = plant.lods[index].error = std::min(plant.lods[index].error, next / kLeastModelledRange);
}

} // namespace

bool addCoarserForms(Plant& plant, std::vector<PlantMesh> modelled) {
    const Studio studio(plant);
    const Portrait original = studio.draw(plant.lods.front());
    if (original.pixels.empty())
        return false;
    plant.splats = fitSplats(studio, original);
    plant.splatError =
        std::max(differenceOf(original, studio.draw(plant.splats)), kErrorInBreadths * breadthOf(plant.splats));

    const bool hasOwn = !modelled.empty();
    std::vector<PlantMesh> candidates = hasOwn ? std::move(modelled) : simplifications(plant);
    std::erase_if(candidates, [&](const PlantMesh& mesh) {
        return mesh.triangles.empty() || overdrawOf(mesh, plant.bounds) > kMaxOverdraw;
    });
    const float finestBreadth = breadthOf(plant.lods.front(), plant.bounds);
    tbb::parallel_for(size_t{0}, candidates.size(), [&](size_t index) {
        PlantMesh& mesh = candidates[index];
        const Portrait copy = studio.draw(mesh);
        const float coarseness = kErrorInBreadths * (breadthOf(mesh, plant.bounds) - finestBreadth);
        const bool isOfUse = hasOwn || haveSameTotals(original, copy);
        mesh.error = isOfUse ? std::max(differenceOf(original, copy), coarseness) : plant.splatError;
    });
    if (hasOwn)
        takeModelled(plant, candidates);
    else
        plant.lods = chooseLods(plant, candidates);

    const float most = kMaxPlantSpread * plant.bounds.height;
    plant.splatError = std::min(plant.splatError, most);
    for (PlantMesh& lod : plant.lods)
        lod.error = std::min(lod.error, most);
    return true;
}

} // namespace grassbake::plants
