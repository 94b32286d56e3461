#include "triangle_scanner.h"

#include "map_texels.h"

namespace grassbake {
namespace {

/// Heights in a batch count from the nearest multiple of 2^22 steps, so that floats hold them exactly.
constexpr int kBatchHeightBits = 22;
constexpr size_t kFullBatch = size_t{1} << 15;
/// With fewer candidates than this in a piece, reading its part of the maps in advance costs more than it saves.
constexpr int64_t kCandidatesWorthACeiling = 128;
/// A few points are scanned even under black, so that the report can tell how much the map removed.
constexpr float kLowestCeiling = 1.0F / 64;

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

void TriangleScanner::scan(glm::i64vec2 column, std::span<const Run> runs, Removed& removed) {
    const Window whole = Window::ofCell(column, plan_.grid.chunkBits);
    column_ = whole & plan_.grid.region;
    batch_.origin = {whole.min.x, 0, whole.min.y};
    forEachGroup<kGroupSize>(runs, [&](uint32_t surface, std::span<const uint32_t> indices) {
        surface_ = plan_.ground[surface].get();
        scanGroup(indices, removed);
    });
    flush();
}

void TriangleScanner::scanGroup(std::span<const uint32_t> indices, Removed& removed) {
    const Grid& grid = plan_.grid;
    surface_->triangles(indices, corners_.data());
    for (size_t at = 0; at < indices.size(); ++at)
        projected_[at].project(indices[at], corners_[at], grid.stepsPerMetre, grid.pointsPerTile * thinning_);

    for (const ProjectedTriangle& triangle : std::span(projected_).first(indices.size())) {
        if (triangle.faceLength == 0)
            continue;
        if (!plan_.isGentle(triangle.face, triangle.faceLength)) {
            const auto& [a, b, c] = *triangle.corners;
            if (column_.contains(floorToInt(xz(a + b + c) / 3.0 * grid.stepsPerMetre)))
                removed[static_cast<size_t>(Rule::Slope)] +=
                    triangle.faceLength / 2 * grid.rootsPerSquareMetre * thinning_;
            continue;
        }
        if (triangle.isTooLarge())
            throw triangleTooLarge(*surface_->file, grid);
        const Window window =
            triangle.axis == 1 && surface_->displacement == 0 ? triangle.points & column_ : searchWindow(triangle);
        if (window.empty() || triangle.area == 0)
            continue;
        const Window tiles = window.cells(grid.tileBits);
        for (int64_t v = tiles.min.y; v <= tiles.max.y; ++v)
            for (int64_t u = tiles.min.x; u <= tiles.max.x; ++u)
                scanTile(triangle, {u, v}, window, removed);
    }
    addFoundPieces();
}

/// The lattice (u, v) where a steep or displaced triangle can have points that land in the column.
Window TriangleScanner::searchWindow(const ProjectedTriangle& triangle) const {
    constexpr int64_t kRoundingSteps = 2;
    const Grid& grid = plan_.grid;
    const double reach = surface_->sidewaysReach(triangle.index, *triangle.corners);
    const int64_t margin = floorToInt(reach * grid.stepsPerMetre) + kRoundingSteps;
    const Window near{column_.min - margin, column_.max + margin};
    if (triangle.axis == 1)
        return triangle.points & near;

    const glm::dvec2 min = glm::dvec2(near.min) * grid.step;
    const glm::dvec2 max = glm::dvec2(near.max) * grid.step;
    const Polygon part = Polygon(*triangle.corners).clip(0, min.x, max.x).clip(2, min.y, max.y);
    if (part.corners().empty())
        return {{0, 0}, {-1, -1}};
    const glm::i64vec2 heights = floorToInt(part.extent(1) * grid.stepsPerMetre);
    return triangle.points & Window{triangle.turned(glm::i64vec3(near.min.x, heights.x - kRoundingSteps, near.min.y)),
                                    triangle.turned(glm::i64vec3(near.max.x, heights.y + kRoundingSteps, near.max.y))};
}

void TriangleScanner::scanTile(const ProjectedTriangle& triangle, glm::i64vec2 tile, const Window& window,
                               Removed& removed) {
    const Grid& grid = plan_.grid;
    const Window tilePoints = Window::ofCell(tile, grid.tileBits);
    const Window searched{glm::max(window.min, tilePoints.min) - tilePoints.min,
                          glm::min(window.max, tilePoints.max) - tilePoints.min};
    Found part{&triangle, tile, 0};
    const glm::i64vec2 extent = searched.max - searched.min;
    const int64_t expectedHits = extent.x * extent.y * static_cast<int64_t>(triangle.threshold) >> 2 * grid.tileBits;
    const bool isLarge = expectedHits > kCandidatesWorthACeiling;
    const Ceiling ceiling = isLarge ? findCeiling(part, searched, static_cast<double>(expectedHits)) : Ceiling{};

    prepareBatch(triangle.axis == 1 ? static_cast<int64_t>(triangle.depthAt(tilePoints.min)) : tilePoints.min.y);

    const auto rankLimit = static_cast<uint32_t>(triangle.threshold * ceiling.share) + 1;
    const Band& band = plan_.pattern.band(rankLimit);
    if (const size_t needed = batch_.hitCount + band.points.size(); batch_.hits.size() < needed)
        batch_.hits.resize(needed + kFullBatch);
    part.hitCount = kernels::scanBand(band, triangle.edgesFrom(tilePoints.min), searched, rankLimit,
                                      batch_.hits.data() + batch_.hitCount);
    if (ceiling.share < 1)
        removed[static_cast<size_t>(ceiling.rule)] += static_cast<double>(part.hitCount) * (1 / ceiling.share - 1);
    batch_.hitCount += part.hitCount;
    if (part.hitCount > 0)
        found_.push_back(part);
}

/// Where the maps are dark all over a piece, fewer ranks need to be looked at.
TriangleScanner::Ceiling TriangleScanner::findCeiling(const Found& part, const Window& searched, double expectedHits) {
    const GroundRules& rules = plan_.rules[surface_->owner];
    const auto isMap = [](const Factor& factor) { return factor.lookup.sampler.image.pixels != nullptr; };
    Ceiling ceiling;
    if (std::ranges::none_of(rules.factors, isMap))
        return ceiling;
    const Piece piece = makePiece(part);
    ceilingValues_.resize(rules.laneCount);
    cornerValues(plan_.recipe, rules, *surface_, *part.triangle, &ceilingValues_[kLaneNormalX]);
    for (const Factor& factor : rules.factors) {
        if (!isMap(factor))
            continue;
        const glm::dvec2 u = rangeOver(ceilingValues_[factor.lookup.lane], piece, searched);
        const glm::dvec2 v = rangeOver(ceilingValues_[factor.lookup.lane + 1], piece, searched);
        const float own = ceilingOver(factor.lookup, {u.x, v.x}, {u.y, v.y}, 16 * expectedHits);
        ceiling = {std::max(ceiling.share * own, kLowestCeiling), own < ceiling.share ? factor.rule : ceiling.rule};
    }
    return ceiling;
}

// A piece depends on the triangle and the tile alone, or the blades would change with the chunk size and the region.
Piece TriangleScanner::makePiece(const Found& part) const {
    const ProjectedTriangle& triangle = *part.triangle;
    const glm::i64vec2 tileOrigin = part.tile << int64_t{plan_.grid.tileBits};
    const glm::i64vec2 reference = glm::max(triangle.points.min, tileOrigin);
    const double depth = triangle.depthAt(reference);
    const int64_t wholeDepth = floorToInt(depth);

    // The edge across from a corner, scaled by the area, is that corner's weight.
    const std::array<Edge, 3> edges = triangle.edgesFrom(reference);
    const double perArea = double{kSubSteps} / static_cast<double>(std::abs(triangle.area));
    const auto plane = [](glm::vec3 terms) { return Plane{terms.x, terms.y, terms.z}; };
    return {
        .hitCount = part.hitCount,
        .reference = reference - tileOrigin,
        .lanes = triangle.turned(glm::uvec3(kLaneX, kLaneY, kLaneZ)),
        .origin = glm::i64vec3(reference, wholeDepth) - triangle.turned(batch_.origin),
        .depth = plane(glm::dvec3(depth - static_cast<double>(wholeDepth), triangle.slope)),
        .weight1 = plane(glm::dvec3(edges[1].c, edges[1].a, edges[1].b) * perArea),
        .weight2 = plane(glm::dvec3(edges[2].c, edges[2].a, edges[2].b) * perArea),
        // Differs from tile to tile, so that on average even a threshold of a few points keeps its exact share.
        .rankDither = (static_cast<float>(glsl::hashPlace(part.tile, plan_.info.salt) & 31) + 0.5F) / 32,
        .sharePerRank = static_cast<float>(1 / triangle.threshold),
    };
}

void TriangleScanner::addFoundPieces() {
    const GroundRules& rules = plan_.rules[surface_->owner];
    const size_t varyingCount = rules.laneCount - kLaneNormalX;
    if (const size_t needed = (batch_.pieces.size() + found_.size()) * varyingCount; batch_.corners.size() < needed)
        batch_.corners.resize(2 * needed);
    for (const Found& part : found_) {
        cornerValues(plan_.recipe, rules, *surface_, *part.triangle,
                     &batch_.corners[batch_.pieces.size() * varyingCount]);
        batch_.pieces.push_back(makePiece(part));
    }
    found_.clear();
}

/// Starts a new batch unless a piece near lattice Y `height` can join the present one.
void TriangleScanner::prepareBatch(int64_t height) {
    const auto sharesRules = [&] {
        const GroundRules& rules = plan_.rules[surface_->owner];
        return surface_->owner == batch_.surface->owner && rules.colorFor(*surface_) == rules.colorFor(*batch_.surface);
    };
    const int64_t originY = (height + (int64_t{1} << (kBatchHeightBits - 1))) >> kBatchHeightBits << kBatchHeightBits;
    if (batch_.hitCount > 0 && batch_.hitCount < kFullBatch && originY == batch_.origin.y &&
        (surface_ == batch_.surface || sharesRules()))
        return;
    flush();
    batch_.surface = surface_;
    batch_.origin.y = originY;
}

void TriangleScanner::flush() {
    if (batch_.hitCount == 0)
        return;
    addFoundPieces();
    sink_(batch_);
    batch_.pieces.clear();
    batch_.hitCount = 0;
}

} // namespace grassbake
