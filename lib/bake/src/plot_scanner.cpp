// The part of TriangleScanner that takes a heightmap plot by plot.

#include "triangle_scanner.h"

namespace grassbake {
namespace {

/// With more points than this for each triangle, searching the triangles is the quicker way.
constexpr double kMostPointsPerTriangle = 0.8;

/// Up to here floats count a plot's triangles exactly.
constexpr int kLargestPlotBits = 7;

int64_t trianglesIn(const Window& cells) {
    return 2 * (cells.max.x - cells.min.x + 1) * (cells.max.y - cells.min.y + 1);
}

/// Whether a place in X and Z tells the cell, as it does unless the heightmap is tilted or upside down.
bool isUpright(const HeightmapLayout& layout) {
    return layout.toWorld[1].x == 0 && layout.toWorld[1].z == 0 && layout.toWorld[1].y > 0 &&
           layout.toWorld[0].y == 0 && layout.toWorld[2].y == 0;
}

/// No less than the ratio of an upright plot's area to that of its footprint, on any triangle.
double steepestStretch(const HeightmapLayout& layout, const Relief& relief) {
    const glm::dmat4x3& toLocal = layout.toLocal;
    const glm::dvec2 alongRow = glm::dvec2(toLocal[0].x, toLocal[2].x) * relief.rises.x;
    const glm::dvec2 alongColumn = glm::dvec2(toLocal[0].z, toLocal[2].z) * relief.rises.y;
    const double slope =
        layout.toWorld[1].y * std::max(glm::length(alongRow + alongColumn), glm::length(alongRow - alongColumn));
    return std::sqrt(1 + slope * slope) * (1 + 1e-5);
}

bool liesOnTriangle(glm::dvec2 place, const Triangle& corners) {
    const glm::dvec3 point(place.x, 0, place.y);
    const auto& [a, b, c] = corners;
    return std::min({faceVector({a, b, point}).y, faceVector({b, c, point}).y, faceVector({c, a, point}).y}) > 0;
}

} // namespace

uint64_t TriangleScanner::scanHeightmap(uint32_t index) {
    constexpr double kCandidatesWorthAPlot = 32;
    const Surface& surface = *plan_.ground[index];
    const double margin = surface.displacement + plan_.grid.step;
    const Window cells = surface.heightmap->cellsUnder(surface.boxOver(
        {glm::dvec2(column_.min) * plan_.grid.step - margin, glm::dvec2(column_.max) * plan_.grid.step + margin}));
    if (cells.empty())
        return 0;

    const glm::dmat4& toWorld = surface.heightmap->toWorld;
    const double cellArea = glm::length(glm::cross(glm::dvec3(toWorld[0]), glm::dvec3(toWorld[2])));
    const double perCell =
        candidatesIn({{0, 0}, {0, 0}}) * cellArea * plan_.grid.stepsPerMetre * plan_.grid.stepsPerMetre;
    int bits = ReliefMap::kSquareBits;
    while (bits < kLargestPlotBits && perCell * (1 << 2 * bits) < kCandidatesWorthAPlot)
        ++bits;
    const Window plots = cells.cells(bits);
    for (int64_t z = plots.min.y; z <= plots.max.y; ++z)
        for (int64_t x = plots.min.x; x <= plots.max.x; ++x)
            scanPlot(index, Window::ofCell({x, z}, bits) & cells);
    scanPairings(surface);
    return static_cast<uint64_t>(trianglesIn(cells));
}

void TriangleScanner::scanPlot(uint32_t index, const Window& cells) {
    const Surface& surface = *plan_.ground[index];
    const HeightmapLayout& layout = *surface.heightmap;
    const Relief relief = surface.relief->over(cells);
    const WorldBox box = transformed(
        WorldBox{{cells.min.x, relief.heights.x, cells.min.y}, {cells.max.x + 1, relief.heights.y, cells.max.y + 1}},
        layout.toWorld);
    const int64_t sideways =
        surface.displacement > 0 ? floorToInt(surface.displacement * plan_.grid.stepsPerMetre) + 2 : 0;
    const Window points = latticeWindow({xz(box.min), xz(box.max)}, 0, plan_.grid) &
                          Window(column_.min - sideways, column_.max + sideways);
    const double stretch = isUpright(layout) ? steepestStretch(layout, relief) : HUGE_VAL;
    const bool isAllFromAbove = isUpright(layout) && (stretch < 2 || plan_.lowestUp >= kLowestUpFromAbove);
    if (isAllFromAbove && points.empty())
        return;

    const double candidates = candidatesIn(points);
    Area uvs;
    uvs.include(glm::dvec2(layout.uvAt(cells.min)));
    uvs.include(glm::dvec2(layout.uvAt(cells.max + int64_t{1})));
    const float ceiling =
        ceilings_
            .over(surface, box, column_, candidates,
                  [&](const Varying& varying, const Lookup& /*lookup*/) {
                      return projected(varying.projection, varying.projection.fromAbove ? fromAbove(box) : uvs);
                  })
            .value;
    const double share = std::min(stretch, 2.001) * ceiling;
    if (isAllFromAbove && candidates * share < kMostPointsPerTriangle * static_cast<double>(trianglesIn(cells))) {
        pairPoints(surface, cells, points, pointsPerPeriod_ * share + 1, ceiling);
        return;
    }

    scanPairings(surface); // they share the group
    plotRuns_.clear();
    for (int64_t row = cells.min.y; row <= cells.max.y; ++row)
        plotRuns_.push_back(
            {index, firstTriangleOf({cells.min.x, row}), static_cast<uint32_t>(2 * (cells.max.x - cells.min.x + 1))});
    forEachGroup(plan_.ground, plotRuns_, group_, [&](const Surface& /*surface*/) {
        projectAndCountSteep();
        scanProjected(surface, ceiling);
    });
}

// Corners are snapped before the exact test, so a point close to an edge is paired with the triangles on both sides.
void TriangleScanner::pairPoints(const Surface& surface, const Window& cells, const Window& points, double rankLimit,
                                 float ceiling) {
    const glm::dmat4x3& toLocal = surface.heightmap->toLocal;
    const glm::dmat2 perStep = glm::dmat2(xz(toLocal[0]), xz(toLocal[2])) * plan_.grid.step;
    const glm::dmat2 cellsPerStep(glm::abs(perStep[0]), glm::abs(perStep[1]));
    const glm::dvec2 rounding =
        1e-6 * (cellsPerStep * glm::dvec2(points.max - points.min) + double{1 << kLargestPlotBits});
    const glm::dvec2 slack = cellsPerStep * glm::dvec2(1 / kSubSteps) + rounding;
    const uint32_t firstTriangle = firstTriangleOf(cells.min);
    plan_.pattern->forEachPeriod(points, [&](glm::i64vec2 corner, const Window& part) {
        const auto inPlot = [&](glm::dvec2 steps) {
            return xz(transformed(toLocal, glm::dvec3(steps.x, 0, steps.y) * plan_.grid.step)) - glm::dvec2(cells.min);
        };
        const PlotPlacement plot{inPlot(corner + part.min), perStep, cells.max - cells.min + int64_t{1}, slack,
                                 surface.heightmap->diagonal == Diagonal::Falling};
        kernels::siftPoints(*plan_.pattern, part, static_cast<uint32_t>(rankLimit), plot, sifted_);
        for (size_t index = 0; index < sifted_.count; ++index) {
            const auto place = static_cast<uint32_t>(sifted_.places[index]);
            const glm::dvec2 onLattice = corner + glm::i64vec2(place & 0xFFFF, place >> 16);
            const auto pair = [&](uint32_t triangle) {
                const size_t at = pairings_.count++;
                group_.indices[at] = firstTriangle + triangle;
                pairings_.place.set(at, onLattice);
                pairings_.point[at] = place | PatternPoint{sifted_.ranks[index]} << 32;
                pairings_.ceiling[at] = ceiling;
                if (pairings_.count == kGroupSize)
                    scanPairings(surface);
            };
            if (sifted_.triangles[index] != SiftedPoints::kNearAnEdge) {
                pair(static_cast<uint32_t>(sifted_.triangles[index]));
                continue;
            }
            const glm::dvec2 at = inPlot(onLattice);
            const Window touched = Window(floorToInt(at - slack), floorToInt(at + slack)) & cells.from(cells.min);
            for (int64_t z = touched.min.y; z <= touched.max.y; ++z)
                for (int64_t x = touched.min.x; x <= touched.max.x; ++x)
                    for (const uint32_t half : {0U, 1U})
                        pair(firstTriangleOf({x, z}) + half);
        }
    });
}

/// A point stands for the steep ground around it.
void TriangleScanner::countSteepPairings() {
    for (const size_t at : group_.all() - group_.gentle) {
        const float share = pairings_.ceiling[at];
        const bool isSampled = static_cast<double>(pairings_.point[at] >> 32) < pointsPerPeriod_ * share;
        if (group_.faceLength[at] > 0 && isSampled && column_.contains(pairings_.place[at]) &&
            liesOnTriangle(pairings_.place[at] * plan_.grid.step, group_.triangle(at)))
            (*removed_)[ruleNamed("slope")] += group_.faceLength[at] / group_.face[at].y / share;
    }
}

void TriangleScanner::scanPairings(const Surface& surface) {
    if (pairings_.count == 0)
        return;
    group_.count = std::exchange(pairings_.count, 0);
    surface.fetch(group_);
    project();
    countSteepPairings();
    group_.window = {pairings_.place, pairings_.place};
    kernels::cutPieces(group_, {static_cast<double>(1 << plan_.grid.periodBits), columnCorner_, HUGE_VAL}, pieces_);

    for (Subset left = pieces_.present & group_.gentle; !left.empty();) {
        const double originY = pieces_.originY[*left];
        size_t count = 0;
        Subset withHits;
        for (; !left.empty() && pieces_.originY[*left] == originY; ++left) {
            const size_t at = *left;
            const PatternPoint point = pairings_.point[at];
            lowerPiece(at, pairings_.ceiling[at]);
            int64_t outside = pieces_.rankLimit[at] - 1 - (point >> 32);
            for (const Triples<int64_t>& edges : pieces_.edges)
                outside |= edges[at].x * (point & 0xFFFF) + edges[at].y * (point >> 16 & 0xFFFF) + edges[at].z;
            const uint64_t isHit = outside >= 0 ? 1 : 0;
            hits_.points[count] = point | static_cast<PatternPoint>(at) << Hits::kPieceShift;
            count += isHit;
            withHits.bits |= isHit << at;
        }
        hits_.count = count;
        hits_.pieces = withHits;
        if (count > 0)
            builder_.add(surface, group_, pieces_, hits_, {columnCorner_.x, originY, columnCorner_.y});
    }
}

} // namespace grassbake
