#include "lods.h"

#include "splats.h"

#include <meshoptimizer.h>
#include <tbb/parallel_for.h>

#include <bit>

namespace grassbake::plants {
namespace {

constexpr size_t kFewestTriangles = 6;

/// The words of a packed vertex, less its normal.
const PackedPlantVertex kAllButNormal(UINT32_MAX, 0xFFFF, UINT32_MAX, UINT32_MAX);

/// Simplifies a mesh one material at a time, so that no triangle comes to span two.
class Simplifier {
public:
    Simplifier(const PlantMesh& mesh, const glsl::PlantBounds& bounds) : mesh_(mesh) {
        std::vector<PackedPlantVertex> keys;
        for (const PackedPlantVertex vertex : mesh.vertices) {
            positions_.push_back(glsl::unpackPlantVertex(vertex, bounds).position);
            keys.push_back(vertex & kAllButNormal);
        }
        for (const glm::u16vec3 corners : mesh.triangles) {
            parts_.resize(materialOf(mesh.vertices[corners.x]) + 1);
            parts_.back().insert(parts_.back().end(), {corners.x, corners.y, corners.z});
        }
        // Hard edges would count as seams, which are never collapsed across.
        for (std::vector<uint32_t>& part : parts_)
            meshopt_generateShadowIndexBuffer(part.data(), part.data(), part.size(), keys.data(), keys.size(),
                                              sizeof(keys[0]), sizeof(keys[0]));
    }

    /// With about 1 / `divisor` of the triangles. A `sloppy` one may join parts that were apart.
    [[nodiscard]] PlantMesh simplify(size_t divisor, bool sloppy) const {
        std::vector<PackedPlantVertex> corners;
        for (const std::vector<uint32_t>& part : parts_) {
            const size_t wanted = std::min(part.size(), 3 * std::max<size_t>(part.size() / 3 / divisor, 2));
            std::vector<uint32_t> kept(part.size());
            kept.resize(sloppy ? meshopt_simplifySloppy(kept.data(), part.data(), part.size(), &positions_[0].x,
                                                        positions_.size(), sizeof(glm::vec3), wanted, 1, nullptr)
                               : meshopt_simplify(kept.data(), part.data(), part.size(), &positions_[0].x,
                                                  positions_.size(), sizeof(glm::vec3), wanted, 1, 0, nullptr));
            for (const uint32_t index : kept)
                corners.push_back(mesh_.vertices[index]);
        }
        return meshOf(corners).value_or(PlantMesh());
    }

private:
    const PlantMesh& mesh_;
    std::vector<glm::vec3> positions_;
    std::vector<std::vector<uint32_t>> parts_; ///< the indices of each material
};

std::vector<PlantMesh> simplifications(const Plant& plant) {
    const PlantMesh& finest = plant.lods.front();
    const Simplifier simplifier(finest, plant.bounds);
    const auto halvings = static_cast<size_t>(std::bit_width(finest.triangles.size() / (2 * kFewestTriangles)));
    std::vector<PlantMesh> meshes(2 * halvings);
    tbb::parallel_for(size_t{0}, meshes.size(), [&](size_t index) {
        meshes[index] = simplifier.simplify(size_t{2} << index / 2, index % 2 == 1);
    });
    return meshes;
}

/// In proportion to the triangles that a field of the plant draws before its splats take over. Each LOD is used from a
/// distance that follows its error, and so over an area that follows the square of that.
double costOf(std::span<const PlantMesh* const> lods, float splatError) {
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
    std::vector best{finest};
    const auto consider = [&](const std::vector<const PlantMesh*>& lods) {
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

} // namespace

std::optional<PlantMesh> meshOf(std::span<const PackedPlantVertex> corners) {
    if (corners.empty())
        return PlantMesh();
    // It numbers the vertices in the order in which they are first used.
    std::vector<uint32_t> numbers(corners.size());
    const size_t count = meshopt_generateVertexRemap(numbers.data(), nullptr, corners.size(), corners.data(),
                                                     corners.size(), sizeof(corners[0]));
    if (count > kMaxPlantVertices)
        return std::nullopt;
    PlantMesh mesh{.vertices = std::vector<PackedPlantVertex>(count)};
    for (size_t corner = 0; corner < corners.size(); ++corner)
        mesh.vertices[numbers[corner]] = corners[corner];
    for (size_t corner = 0; corner < corners.size(); corner += 3)
        mesh.triangles.emplace_back(numbers[corner], numbers[corner + 1], numbers[corner + 2]);
    return mesh;
}

bool addCoarserForms(Plant& plant, std::vector<PlantMesh> modelled) {
    const Studio studio(plant);
    const Portrait original = studio.draw(plant.lods.front());
    if (original.pixels.empty())
        return false;
    plant.splats = fitSplats(studio, original);
    plant.splatError = differenceOf(original, studio.draw(plant.splats));

    std::vector<PlantMesh> candidates = modelled.empty() ? simplifications(plant) : std::move(modelled);
    std::erase_if(candidates, [](const PlantMesh& mesh) { return mesh.triangles.empty(); });
    tbb::parallel_for(size_t{0}, candidates.size(), [&](size_t index) {
        candidates[index].error = differenceOf(original, studio.draw(candidates[index]));
    });
    plant.lods = chooseLods(plant, candidates);
    return true;
}

} // namespace grassbake::plants
