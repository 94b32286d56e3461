#include "triangle_scanner.h"

#include "map_texels.h"

namespace grassbake {
namespace {

/// Heights in a batch count from a multiple of this, and stay within twice this of it, where floats are exact.
constexpr int kBatchHeightBits = 22;
constexpr size_t kFullBatch = size_t{1} << 15;
/// With fewer candidates than this in a piece, reading its part of the maps in advance costs more than it saves.
constexpr double kCandidatesWorthACeiling = 48;
/// A few points are scanned even under black, so that the report can tell how much the map removed.
constexpr float kLowestCeiling = 1.0F / 64;

/// The world axes that become u, v and depth when projecting along X, Y and Z.
constexpr std::array<glm::ivec3, 3> kProjections{{{2, 1, 0}, {0, 2, 1}, {0, 1, 2}}};

/// The range of one lane over `window`, a part of a tile. `values` are the lane's at the triangle's corners.
glm::dvec2 rangeOver(glm::dvec3 values, const Piece& piece, const Window& window) {
    const auto along = [&](float Plane::*term) {
        return (values.y - values.x) * piece.weight1.*term + (values.z - values.x) * piece.weight2.*term;
    };
    const glm::dvec2 slope(along(&Plane::perU), along(&Plane::perV));
    const glm::dvec2 first = slope * glm::dvec2(window.min - glm::i64vec2(piece.reference));
    const glm::dvec2 last = slope * glm::dvec2(window.max - glm::i64vec2(piece.reference));
    const glm::dvec2 least = glm::min(first, last);
    const glm::dvec2 most = glm::max(first, last);
    const glm::dvec2 range = values.x + along(&Plane::base) + glm::dvec2(least.x + least.y, most.x + most.y);
    return glm::clamp(range, std::min({values.x, values.y, values.z}), std::max({values.x, values.y, values.z}));
}

} // namespace

/// A triangle seen along the axis that it faces most, with a preference for Y.
struct TriangleScanner::Projected {
    const Surface& surface;
    uint32_t index;
    const Triangle& corners; ///< metres
    glm::dvec3 face;
    glm::ivec3 axes;                     ///< one of kProjections
    std::array<glm::i64vec2, 3> snapped; ///< (u, v) in sub-steps
    Window points;                       ///< the lattice (u, v) in its box
    int64_t area;                        ///< twice its signed area in sub-steps
    double threshold;                    ///< it keeps the tile's points up to this rank
};

void TriangleScanner::scan(glm::i64vec2 column, std::span<const Run> runs, Removed& removed) {
    const Window whole = Window::ofCell(column, plan_.grid.chunkBits);
    column_ = whole & plan_.grid.region;
    batch_.origin = {whole.min.x, 0, whole.min.y};
    batch_.pieces.clear();
    batch_.hitCount = 0;
    for (const Run& run : runs)
        for (uint32_t index = run.first; index < run.first + run.count; ++index)
            scanTriangle(*plan_.ground[run.surface], index, removed);
    flush();
}

void TriangleScanner::scanTriangle(const Surface& surface, uint32_t index, Removed& removed) {
    const Grid& grid = plan_.grid;
    const Triangle corners = surface.triangle(index);
    const glm::dvec3 face = faceVector(corners);
    const double length = glm::length(face);
    if (!(length > 0 && length < HUGE_VAL))
        return;
    if (!plan_.isGentle(face, length)) {
        const glm::dvec2 centre = xz(corners[0] + corners[1] + corners[2]) / 3.0;
        if (column_.contains(floorToInt(centre * grid.stepsPerMetre)))
            removed[static_cast<size_t>(Rule::Slope)] += length / 2 * grid.rootsPerSquareMetre * thinning_;
        return;
    }

    const glm::dvec3 facing = glm::abs(face);
    const glm::ivec3 axes = kProjections[facing.y >= length / 2 ? 1 : facing.x >= facing.z ? 0 : 2];
    std::array<glm::i64vec2, 3> snapped;
    for (size_t corner = 0; corner < 3; ++corner)
        snapped[corner] = {snapToSubSteps(corners[corner][axes.x] * grid.stepsPerMetre),
                           snapToSubSteps(corners[corner][axes.y] * grid.stepsPerMetre)};
    const glm::i64vec2 low = glm::min(snapped[0], glm::min(snapped[1], snapped[2]));
    const glm::i64vec2 high = glm::max(snapped[0], glm::max(snapped[1], snapped[2]));
    if (std::max(high.x - low.x, high.y - low.y) >= kLongestEdge)
        throw triangleTooLarge(*surface.file, grid);

    const glm::i64vec2 side1 = snapped[1] - snapped[0];
    const glm::i64vec2 side2 = snapped[2] - snapped[0];
    const Projected triangle{surface,
                             index,
                             corners,
                             face,
                             axes,
                             snapped,
                             Window{low + (kSubSteps - 1), high - int64_t{1}}.cells(kSubStepBits),
                             side1.x * side2.y - side1.y * side2.x,
                             grid.pointsPerTile * thinning_ * length / facing[axes.z]};
    const Window window = searchWindow(triangle);
    if (window.empty() || triangle.area == 0)
        return;
    const Window tiles = window.cells(grid.tileBits);
    for (int64_t v = tiles.min.y; v <= tiles.max.y; ++v)
        for (int64_t u = tiles.min.x; u <= tiles.max.x; ++u)
            scanTile(triangle, {u, v}, window, removed);
}

/// The lattice (u, v) where the triangle can have points that land in the column.
Window TriangleScanner::searchWindow(const Projected& triangle) const {
    const Grid& grid = plan_.grid;
    Window near = column_;
    if (const double reach = triangle.surface.sidewaysReach(triangle.index, triangle.corners); reach > 0) {
        const int64_t steps = floorToInt(reach * grid.stepsPerMetre) + 2;
        near = {near.min - steps, near.max + steps};
    }
    if (triangle.axes.z == 1)
        return triangle.points & near;

    constexpr double kRoundingSteps = 2;
    const glm::dvec2 min = (glm::dvec2(near.min) - kRoundingSteps) * grid.step;
    const glm::dvec2 max = (glm::dvec2(near.max) + kRoundingSteps) * grid.step;
    const Polygon part = Polygon(triangle.corners).clip(0, min.x, max.x).clip(2, min.y, max.y);
    if (part.corners().empty())
        return {{0, 0}, {-1, -1}};
    const glm::i64vec2 heights =
        floorToInt(part.extent(1) * grid.stepsPerMetre + glm::dvec2(-kRoundingSteps, kRoundingSteps));
    const int across = triangle.axes.x / 2; // which of the column's X and Z is u
    return triangle.points & Window{{near.min[across], heights.x}, {near.max[across], heights.y}};
}

// Nothing that reaches the file may depend on `window`, or the blades would change with the chunk size and the region.
void TriangleScanner::scanTile(const Projected& triangle, glm::i64vec2 tile, const Window& window, Removed& removed) {
    const Grid& grid = plan_.grid;
    const Window tilePoints = Window::ofCell(tile, grid.tileBits);
    const glm::i64vec2 tileOrigin = tilePoints.min;
    const Window searched{glm::max(window.min, tileOrigin) - tileOrigin,
                          glm::min(window.max, tilePoints.max) - tileOrigin};

    const bool clockwise = triangle.area < 0;
    const glm::i64vec2 first = triangle.snapped[0] - tileOrigin * kSubSteps;
    const glm::i64vec2 second = triangle.snapped[clockwise ? 2 : 1] - tileOrigin * kSubSteps;
    const glm::i64vec2 third = triangle.snapped[clockwise ? 1 : 2] - tileOrigin * kSubSteps;
    const std::array edges{Edge::between(second, third), Edge::between(third, first), Edge::between(first, second)};

    // The edge across from a corner, scaled by the area, is that corner's weight.
    const glm::i64vec2 reference = glm::max(triangle.points.min, tileOrigin);
    const double perArea = double{kSubSteps} / static_cast<double>(std::abs(triangle.area));
    const auto weightFrom = [&](const Edge& edge) {
        const glm::vec3 terms = glm::dvec3(edge.at(reference - tileOrigin), edge.a, edge.b) * perArea;
        return Plane{terms.x, terms.y, terms.z};
    };
    const glm::ivec3 axes = triangle.axes;
    const glm::dvec3 corner = triangle.corners[0] * grid.stepsPerMetre;
    const glm::dvec2 slope = glm::dvec2(triangle.face[axes.x], triangle.face[axes.y]) / -triangle.face[axes.z];
    const double depth =
        corner[axes.z] + glm::dot(slope, glm::dvec2(reference) - glm::dvec2(corner[axes.x], corner[axes.y]));
    const glm::i64vec3 origin(reference, floorToInt(depth));

    prepareBatch(triangle.surface, axes.z == 1 ? origin.z : origin.y);
    const GroundRules& rules = plan_.rules[triangle.surface.owner];
    const size_t varyingCount = rules.laneCount - kLaneNormalX;
    if (const size_t needed = (batch_.pieces.size() + 1) * varyingCount; batch_.corners.size() < needed)
        batch_.corners.resize(2 * needed);
    glm::vec3* const values = batch_.corners.data() + batch_.pieces.size() * varyingCount;
    const auto findValues = [&] {
        cornerValues(plan_.recipe, rules, triangle.surface, triangle.index, triangle.corners, triangle.face, values);
    };

    Piece piece{
        .reference = reference - tileOrigin,
        .lanes = {static_cast<Lane>(axes.x), static_cast<Lane>(axes.y), static_cast<Lane>(axes.z)},
        .origin = origin - glm::i64vec3(batch_.origin[axes.x], batch_.origin[axes.y], batch_.origin[axes.z]),
        .depth = {static_cast<float>(depth - static_cast<double>(origin.z)), static_cast<float>(slope.x),
                  static_cast<float>(slope.y)},
        .weight1 = weightFrom(edges[clockwise ? 2 : 1]),
        .weight2 = weightFrom(edges[clockwise ? 1 : 2]),
        // Differs from tile to tile, so that on average even a threshold of a few points keeps its exact share.
        .rankDither = (static_cast<float>(glsl::hashPlace(tile, plan_.info.salt) & 31) + 0.5F) / 32,
        .sharePerRank = static_cast<float>(1 / triangle.threshold),
    };

    // Where the maps are dark all over the piece, fewer ranks need to be looked at.
    const glm::dvec2 extent(searched.max - searched.min);
    const double expected =
        extent.x * extent.y * triangle.threshold / static_cast<double>(int64_t{1} << 2 * grid.tileBits);
    const bool lookAhead = expected > kCandidatesWorthACeiling;
    float ceiling = 1;
    Rule darkest = Rule::Map;
    if (lookAhead) {
        findValues();
        for (const Factor& factor : rules.factors) {
            if (!factor.lookup.sampler.image.pixels)
                continue;
            const glm::dvec2 u = rangeOver(values[factor.lookup.lane - kLaneNormalX], piece, searched);
            const glm::dvec2 v = rangeOver(values[factor.lookup.lane - kLaneNormalX + 1], piece, searched);
            const float own = ceilingOver(factor.lookup, {u.x, v.x}, {u.y, v.y}, expected);
            darkest = own < ceiling ? factor.rule : darkest;
            ceiling = std::max(ceiling * own, kLowestCeiling);
        }
    }

    const auto rankLimit = static_cast<uint32_t>(triangle.threshold * ceiling) + 1;
    const Band& band = plan_.pattern.band(rankLimit);
    if (const size_t needed = batch_.hitCount + band.points.size(); batch_.hits.size() < needed)
        batch_.hits.resize(needed + kFullBatch);
    piece.hitCount = kernels::scanBand(band, edges, searched, rankLimit, batch_.hits.data() + batch_.hitCount);
    if (piece.hitCount == 0)
        return;
    if (lookAhead)
        removed[static_cast<size_t>(darkest)] += static_cast<double>(piece.hitCount) * (1 / ceiling - 1);
    else
        findValues();
    batch_.pieces.push_back(piece);
    batch_.hitCount += piece.hitCount;
}

/// Starts a new batch unless a piece of `surface` near lattice Y `height` can join the present one.
void TriangleScanner::prepareBatch(const Surface& surface, int64_t height) {
    const GroundRules& rules = plan_.rules[surface.owner];
    if (!batch_.pieces.empty() && batch_.hitCount < kFullBatch && surface.owner == batch_.surface->owner &&
        rules.colorFor(surface) == rules.colorFor(*batch_.surface) &&
        std::abs(height - batch_.origin.y) < int64_t{2} << kBatchHeightBits)
        return;
    flush();
    batch_.surface = &surface;
    batch_.origin.y = height >> kBatchHeightBits << kBatchHeightBits;
}

void TriangleScanner::flush() {
    if (!batch_.pieces.empty())
        sink_(batch_);
    batch_.pieces.clear();
    batch_.hitCount = 0;
}

} // namespace grassbake
