#include "triangle_scanner.h"

#include "corner_values.h"

namespace grassbake {
namespace {

/// An empty window that doubles hold exactly.
const Window kNoPoints{{0, 0}, {-1, -1}};

/// The range over `window` of what has `values` at a triangle's corners. `weight1` and `weight2` are the planes
/// that weigh its second and third corners.
glm::dvec2 rangeOver(glm::dvec3 values, glm::dvec3 weight1, glm::dvec3 weight2, const Window& window) {
    const glm::dvec3 plane = (values.y - values.x) * weight1 + (values.z - values.x) * weight2;
    const glm::dvec2 first = glm::dvec2(plane.y, plane.z) * glm::dvec2(window.min);
    const glm::dvec2 last = glm::dvec2(plane.y, plane.z) * glm::dvec2(window.max);
    const glm::dvec2 least = glm::min(first, last);
    const glm::dvec2 most = glm::max(first, last);
    const glm::dvec2 range = values.x + plane.x + glm::dvec2(least.x + least.y, most.x + most.y);
    return glm::clamp(range, std::min({values.x, values.y, values.z}), std::max({values.x, values.y, values.z}));
}

} // namespace

uint64_t TriangleScanner::scan(glm::i64vec2 column, std::span<const Run> runs, Removed& removed) {
    const Window whole = Window::ofCell(column, plan_.grid.chunkBits);
    columnCorner_ = whole.min;
    column_ = whole & plan_.grid.region;
    removed_ = &removed;
    uint64_t triangles = 0;
    while (!runs.empty() && !column_.empty()) {
        const auto heightmap = std::ranges::find(runs, 0U, &Run::count);
        forEachGroup(plan_.ground, {runs.begin(), heightmap}, group_, [&](const Surface& surface) {
            triangles += group_.count;
            scanMeshGroup(surface);
        });
        if (heightmap == runs.end())
            break;
        triangles += scanHeightmap(heightmap->surface);
        runs = {heightmap + 1, runs.end()};
    }
    builder_.flush();
    return triangles;
}

double TriangleScanner::candidatesIn(const Window& points) const {
    const glm::dvec2 size = glm::max(glm::dvec2(points.max - points.min) + 1.0, 0.0);
    return size.x * size.y * pointsPerPeriod_ / static_cast<double>(int64_t{1} << 2 * plan_.grid.periodBits);
}

void TriangleScanner::scanMeshGroup(const Surface& surface) {
    WorldBox box;
    double area = 0;
    std::tie(box, area) = kernels::measureTriangles(group_);
    const double candidates = std::min(rootsOn(area), 2 * candidatesIn(column_));
    const auto uvsOf = [&](const Varying& varying, const Lookup& lookup) {
        if (varying.projection.fromAbove)
            return projected(varying.projection, fromAbove(box));
        const auto [us, vs] = cornerUvs(varying, {plan_.recipe, surface, group_}, 0);
        if (isBrightAt(lookup, {us[0], vs[0]})) // which spares reading the others
            return Area();
        return boundsOfMapUvs(varying.projection, {plan_.recipe, surface, group_});
    };
    const auto [ceiling, soleRemover] = candidates < CeilingFinder::kFewestCandidates
                                            ? Ceiling()
                                            : ceilings_.over(surface, box, column_, candidates, uvsOf);
    projectAndCountSteep();
    if (soleRemover && surface.displacement == 0)
        countBarren(*soleRemover);
    if (!group_.gentle.empty() && mayHavePoints(surface, box, ceiling))
        scanProjected(surface, ceiling);
}

/// Counts the roots of the triangles that lie wholly in the column by their area, and leaves only those that cross its
/// edge to be scanned.
void TriangleScanner::countBarren(Rule rule) {
    Subset counted;
    double area = 0;
    for (const size_t at : group_.gentle& group_.seenFromAbove) {
        const Window inside = group_.window[at];
        const bool isWhole = inside == group_.box[at];
        area += isWhole ? group_.faceLength[at] / 2 : 0;
        if (isWhole || inside.empty()) {
            counted.bits |= uint64_t{1} << at;
            group_.window.set(at, kNoPoints);
        }
    }
    group_.gentle = group_.gentle - counted;
    (*removed_)[rule] += rootsOn(area);
}

double TriangleScanner::rootsOn(double area) const {
    return area * plan_.grid.rootsPerSquareMetre * pointsPerPeriod_ / plan_.grid.pointsPerPeriod;
}

/// A sparse layer has no point at all on most groups of a fine mesh.
bool TriangleScanner::mayHavePoints(const Surface& surface, const WorldBox& box, float ceiling) {
    const Window points = latticeWindow({xz(box.min), xz(box.max)}, plan_.grid.step, plan_.grid) & column_;
    if (surface.displacement > 0 || !(group_.gentle - group_.seenFromAbove).empty() ||
        candidatesIn(points) * ceiling > 2)
        return true;
    double threshold = 0;
    for (const size_t at : group_.gentle)
        threshold = std::max(threshold, group_.threshold[at]);
    bool found = false;
    plan_.pattern->forEachPeriod(points, [&](glm::i64vec2 /*corner*/, const Window& part) {
        kernels::siftPoints(*plan_.pattern, part, static_cast<uint32_t>(threshold * ceiling) + 1, {}, sifted_);
        found = found || sifted_.count > 0;
    });
    return found;
}

void TriangleScanner::project() {
    kernels::projectTriangles({plan_.grid.stepsPerMetre, plan_.lowestUp, pointsPerPeriod_, column_}, group_);
}

void TriangleScanner::projectAndCountSteep() {
    project();
    for (const size_t at : group_.all() - group_.gentle)
        (*removed_)[ruleNamed("slope")] += rootsLostToSlope(at);
}

void TriangleScanner::scanProjected(const Surface& surface, float ceiling) {
    Subset needSearch = group_.gentle; // those whose points do not land straight below their place in the pattern
    if (surface.displacement == 0)
        needSearch = needSearch - group_.seenFromAbove;
    for (const size_t at : needSearch)
        group_.window.set(at, group_.box[at] & searchWindow(at));

    // Each round takes one period of every triangle's window. A column lies in one period, so one round is the rule.
    CutSettings cut{static_cast<double>(1 << plan_.grid.periodBits), columnCorner_, CeilingFinder::kFewestCandidates};
    for (glm::i64vec2 rounds(1); cut.periodStep.y < rounds.y; ++cut.periodStep.y) {
        for (cut.periodStep.x = 0; cut.periodStep.x < rounds.x; ++cut.periodStep.x) {
            rounds = glm::max(rounds, kernels::cutPieces(group_, cut, pieces_));
            scanPieces(surface, ceiling);
        }
    }
}

/// A triangle counts in the column that holds its centre.
double TriangleScanner::rootsLostToSlope(size_t at) const {
    const auto [a, b, c] = group_.triangle(at);
    const double area = group_.faceLength[at] / 2;
    const bool counts = area > 0 && column_.contains(floorToInt(xz(a + b + c) / 3.0 * plan_.grid.stepsPerMetre));
    return counts ? rootsOn(area) : 0;
}

/// The lattice (u, v) where a steep or displaced triangle can have points that land in the column.
Window TriangleScanner::searchWindow(size_t at) const {
    constexpr int64_t kRoundingSteps = 2;
    const Grid& grid = plan_.grid;
    const int64_t margin = floorToInt(group_.reach[at] * grid.stepsPerMetre) + kRoundingSteps;
    const Window near{column_.min - margin, column_.max + margin};
    if (group_.axis[at] == 1)
        return near;

    const glm::dvec2 min = glm::dvec2(near.min) * grid.step;
    const glm::dvec2 max = glm::dvec2(near.max) * grid.step;
    const Polygon part = Polygon(group_.triangle(at)).clip(0, min.x, max.x).clip(2, min.y, max.y);
    if (part.corners().empty())
        return kNoPoints;
    const glm::i64vec2 heights = floorToInt(part.extent(1) * grid.stepsPerMetre);
    const int along = group_.axis[at] == 0 ? 1 : 0; // u is Z when seen along X, and X when seen along Z
    return {{near.min[along], heights.x - kRoundingSteps}, {near.max[along], heights.y + kRoundingSteps}};
}

void TriangleScanner::lowerPiece(size_t at, float ceiling) {
    pieces_.rankLimit[at] = static_cast<int64_t>(group_.threshold[at] * ceiling) + 1;
    pieces_.weight[at] = 1 / ceiling;
}

void TriangleScanner::scanPieces(const Surface& surface, float ceiling) {
    for (const size_t at : ceiling < 1 ? pieces_.present : pieces_.large)
        lowerPiece(at, ceiling > kLowestCeiling && pieces_.large.has(at)
                           ? std::min(ceiling, ceilingOfPiece(surface, at))
                           : ceiling);
    for (Subset left = pieces_.present; !left.empty();) {
        const glm::i64vec3 origin(columnCorner_.x, pieces_.originY[*left], columnCorner_.y);
        left = kernels::scanPieces(*plan_.pattern, pieces_, left, hits_);
        if (hits_.count > 0)
            builder_.add(surface, group_, pieces_, hits_, origin);
    }
}

float TriangleScanner::ceilingOfPiece(const Surface& surface, size_t at) {
    const Window window = pieces_.window[at].from(pieces_.reference[at]);
    const auto range = [&](glm::dvec3 values) {
        return rangeOver(values, pieces_.weight1[at], pieces_.weight2[at], window);
    };
    const auto [a, b, c] = group_.triangle(at);
    WorldBox box;
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 values(a[axis], b[axis], c[axis]);
        const double rounding =
            1e-5 * (std::abs(values.y - values.x) + std::abs(values.z - values.x)); // of the weights
        const auto ends = range(values);
        box.min[axis] = ends.x - rounding;
        box.max[axis] = ends.y + rounding;
    }
    return ceilings_
        .over(surface, box, column_, pieces_.expectedHits[at],
              [&](const Varying& varying, const Lookup& /*lookup*/) {
                  const auto [us, vs] = cornerUvs(varying, {plan_.recipe, surface, group_}, at);
                  const auto u = range(us);
                  const auto v = range(vs);
                  return Area{{u.x, v.x}, {u.y, v.y}};
              })
        .value;
}

} // namespace grassbake
