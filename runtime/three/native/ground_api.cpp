#include "ground_api.h"

#include "level.h"

#include "ground/ground.h"
#include "ground/root_sample.h"

#include <grassbake/blade.h>

#include <numeric>

namespace grassbake {
namespace {

/// Metres around the middle of a set.
constexpr double kReachInSet = 512;
constexpr double kRootsForTint = 300'000;
constexpr glm::vec3 kSoil(0.26F, 0.185F, 0.095F);
/// The shade among the blades.
constexpr float kThatchLightness = 0.4F;
const WorldBox kEverywhere{glm::dvec3(-1e12), glm::dvec3(1e12)};

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec3 color;
};

std::vector<Reader> filesOf(const Tile& tile) {
    if (!tile.set || tile.set->cells().empty())
        return {tile.file};
    const TileSet& set = *tile.set;
    const glm::dvec2 mean = std::accumulate(set.cells().begin(), set.cells().end(), glm::dvec2(0),
                                            [](glm::dvec2 sum, glm::dvec2 cell) { return sum + cell; }) /
                            static_cast<double>(set.cells().size());
    const glm::dvec2 middle =
        std::ranges::min(set.cells(), {}, [&](glm::dvec2 cell) { return glm::distance(cell, mean); });
    std::vector<Reader> files;
    for (const glm::ivec2 cell : set.cellsWithin((middle + 0.5) * set.tileSize(), kReachInSet)) {
        try {
            files.push_back(set.open(cell));
        } catch (const Error&) { // it is on its way, or streaming reports it
        }
    }
    return files;
}

/// For each corner of a stand-in ground's grid: the tip colours around it, weighted by their blades' area over the
/// ground's, and the sum of those weights.
std::vector<glm::vec4> coverOf(const Mesh& grid, const RootSample& sample) {
    const double cell = grid.positions[1].x - grid.positions[0].x;
    const auto placeOf = [&](glm::dvec3 point) { return (point - grid.positions[0]) / cell; };
    const glm::ivec3 last = glm::round(placeOf(grid.positions.back()));
    std::vector<glm::vec4> cover(grid.positions.size(), glm::vec4(0));
    sample.read([&](const RootSample::Part& part, const ChunkData& data) {
        const Layer& layer = *part.layer;
        if (!layer.plants.empty()) // their colours are only tints
            return;
        std::vector<ColoredBlade> blades(data.roots.size() * layer.tuftBlades);
        decodeBlades(layer, *part.chunk, data.roots, data.colors, blades);
        const double standsFor = part.chunk->rootCount / static_cast<double>(data.roots.size());
        for (const ColoredBlade& blade : blades) {
            const glm::dvec3 place = placeOf(blade.base);
            const double area = standsFor * blade.height * blade.width / (cell * cell);
            for (const glm::ivec2 offset : {glm::ivec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
                const glm::ivec2 corner = glm::ivec2(place.x, place.z) + offset;
                const double weight = area * (1 - std::abs(place.x - corner.x)) * (1 - std::abs(place.z - corner.y));
                if (weight > 0 && corner == glm::clamp(corner, {0, 0}, {last.x, last.z}))
                    cover[static_cast<size_t>(corner.y * (last.x + 1) + corner.x)] +=
                        static_cast<float>(weight) * glm::vec4(blade.color, 1);
            }
        }
    });
    return cover;
}

glm::vec3 colorUnder(glm::vec4 cover) {
    return cover.a > 0 ? glm::mix(kThatchLightness * glm::vec3(cover) / cover.a, kSoil, std::exp(-12 * cover.a))
                       : kSoil;
}

} // namespace
} // namespace grassbake

using namespace grassbake;

GrassbakeStatus grassbakeStandInGround(GrassbakeLevel* level, GrassbakeTile tile, GrassbakeGround* out) {
    static GroundPart ground;
    static std::vector<GrassbakeGroundVertex> vertices;
    return guarded([&] {
        GrassbakeGround& result = cleared(out);
        const std::vector<Reader> files = filesOf(given(given(level).tiles.find(TileId{tile})));
        const RootSample sample(files, kEverywhere, kRootsForTint);
        result.bounds = std::bit_cast<GrassbakeBox>(sample.bounds);
        ground = standInGround(files, kEverywhere);
        if (!ground.scene)
            return;

        const Mesh& mesh = ground.scene->meshes.front();
        const std::vector<glm::vec4> cover = coverOf(mesh, sample);
        vertices.clear();
        for (size_t index = 0; index < cover.size(); ++index)
            vertices.push_back(std::bit_cast<GrassbakeGroundVertex>(
                Vertex{mesh.positions[index] - sample.bounds.min, mesh.normals[index], colorUnder(cover[index])}));
        result = {result.bounds, vertices.data(), &mesh.triangles.front().x, countOf(vertices),
                  3 * countOf(mesh.triangles)};
    });
}
