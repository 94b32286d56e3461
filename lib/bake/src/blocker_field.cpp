#include "blocker_field.h"

#include <numeric>

namespace grassbake {
namespace {

constexpr int kProbeCellBits = 5; ///< a column is 32 cells across
constexpr float kUnmeasured = 1e30F;
/// A road draped on terrain dips below it here and there, and still lies on it. Metres.
constexpr double kSinkTolerance = 0.05;

/// The squared distance in X and Z from the origin to the outline through `corners`.
double outlineDistanceSquared(std::span<const glm::dvec3> corners) {
    double nearest = kUnmeasured;
    for (size_t index = 0; index < corners.size(); ++index) {
        const glm::dvec2 from = xz(corners[index]);
        const glm::dvec2 along = xz(corners[index + 1 == corners.size() ? 0 : index + 1]) - from;
        const double share = std::clamp(-glm::dot(from, along) / (glm::dot(along, along) + 1e-30), 0.0, 1.0);
        const glm::dvec2 closest = from + along * share;
        nearest = std::min(nearest, glm::dot(closest, closest));
    }
    return nearest;
}

} // namespace

void BlockerField::apply(std::span<const Run> runs, glm::i64vec3 origin, Candidates& candidates, float* room) {
    sortIntoCells(candidates);
    while (!runs.empty()) {
        const uint32_t owner = surfaces_[runs.front().surface]->owner;
        const Blocker& blocker = recipe_.blockers[owner];
        const Reach reach{std::max(kSinkTolerance * grid_.stepsPerMetre, 1.0),
                          std::max(blocker.clearance * grid_.stepsPerMetre, 1.0),
                          blockerReach(blocker, tuftRadius_) * grid_.stepsPerMetre};
        for (; !runs.empty() && surfaces_[runs.front().surface]->owner == owner; runs = runs.subspan(1))
            for (uint32_t index = 0; index < runs.front().count; ++index)
                measure(*surfaces_[runs.front().surface], runs.front().first + index, origin, reach);
        settle(blocker, reach, candidates, room);
    }
}

void BlockerField::sortIntoCells(Candidates& candidates) {
    cellShift_ = grid_.chunkBits - kProbeCellBits;
    const float* const x = candidates[kLaneX];
    const float* const y = candidates[kLaneY];
    const float* const z = candidates[kLaneZ];
    const auto cellOf = [&](size_t index) {
        const glm::ivec2 cell = glm::ivec2(x[index], z[index]) >> cellShift_;
        return static_cast<size_t>(cell.y << kProbeCellBits | cell.x);
    };
    starts_.assign((size_t{1} << 2 * kProbeCellBits) + 1, 0);
    for (size_t index = 0; index < candidates.count; ++index)
        ++starts_[cellOf(index)];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    probes_.resize(candidates.count);
    for (uint32_t index = 0; index < candidates.count; ++index)
        probes_[--starts_[cellOf(index)]] = {{x[index], y[index], z[index]}, index, kUnmeasured, 0, 0};
}

void BlockerField::measure(const Surface& surface, uint32_t index, glm::dvec3 origin, const Reach& reach) {
    // Snapped corners make every difference below exact, so the answer does not depend on the column's size.
    Triangle corners = surface.triangle(index);
    std::array<glm::i64vec2, 3> snapped;
    for (size_t corner = 0; corner < 3; ++corner) {
        const glm::dvec3 steps = corners[corner] * grid_.stepsPerMetre;
        const glm::i64vec3 subSteps(snapToSubSteps(steps.x), snapToSubSteps(steps.y), snapToSubSteps(steps.z));
        corners[corner] = glm::dvec3(subSteps) / double{kSubSteps} - origin;
        snapped[corner] = xz(subSteps) - glm::i64vec2(xz(origin)) * kSubSteps;
    }
    const glm::dvec3 low = lowCorner(corners);
    const glm::dvec3 high = highCorner(corners);
    const Window near = Window{floorToInt(xz(low) - reach.across), floorToInt(xz(high) + reach.across)} &
                        Window::ofCell({0, 0}, grid_.chunkBits);
    if (near.empty())
        return;
    if (std::max(high.x - low.x, high.z - low.z) * kSubSteps >= kLongestEdge)
        throw triangleTooLarge(*surface.file, grid_);

    const glm::dvec3 face = faceVector(corners);
    const int16_t facing = face.y > 0 ? 1 : -1;
    if (facing > 0) // counter-clockwise from above is clockwise in (X, Z)
        std::swap(snapped[1], snapped[2]);
    const std::array edges{Edge::between(snapped[0], snapped[1]), Edge::between(snapped[1], snapped[2]),
                           Edge::between(snapped[2], snapped[0])};

    const auto measureProbe = [&](Probe& probe) {
        const glm::dvec3 at = probe.position;
        const glm::dvec2 outside = glm::max(glm::max(xz(low - at), xz(at - high)), 0.0);
        const double boxGapSquared = glm::dot(outside, outside);
        if (const glm::i64vec2 point = xz(at);
            boxGapSquared == 0 && face.y != 0 && (edges[0].at(point) | edges[1].at(point) | edges[2].at(point)) >= 0) {
            const double height = glm::dot(face, corners[0] - at) / face.y;
            if (height >= -reach.below && height <= reach.above) {
                probe.gapSquared = 0;
                return;
            }
            int16_t& crossings = height > 0 ? probe.above : probe.below;
            crossings = static_cast<int16_t>(crossings + facing);
        }
        if (boxGapSquared >= std::min(double{probe.gapSquared}, reach.across * reach.across) ||
            high.y - at.y < -reach.below || low.y - at.y > reach.above)
            return;
        const Triangle relative{corners[0] - at, corners[1] - at, corners[2] - at};
        const double gapSquared =
            low.y - at.y >= -reach.below && high.y - at.y <= reach.above
                ? outlineDistanceSquared(relative)
                : outlineDistanceSquared(Polygon(relative).clip(1, -reach.below, reach.above).corners());
        probe.gapSquared = std::min(probe.gapSquared, static_cast<float>(gapSquared));
    };
    const Window cells = near.cells(cellShift_);
    for (int64_t row = cells.min.y; row <= cells.max.y; ++row) {
        const uint32_t* starts = starts_.data() + (row << kProbeCellBits);
        for (uint32_t at = starts[cells.min.x]; at < starts[cells.max.x + 1]; ++at)
            if (probes_[at].gapSquared > 0)
                measureProbe(probes_[at]);
    }
}

void BlockerField::settle(const Blocker& blocker, const Reach& reach, Candidates& candidates, float* room) {
    float* const factors = candidates[kLaneFactor];
    for (Probe& probe : probes_) {
        // Faces that look opposite ways above and below shut it in. A bridge has nothing below, and keeps its grass.
        const double gapSquared = probe.above * probe.below < 0 ? 0 : probe.gapSquared;
        if (gapSquared <= reach.across * reach.across) {
            const double pastMargin = std::sqrt(gapSquared) * grid_.step - blocker.margin;
            if (pastMargin <= blocker.soft)
                factors[probe.candidate] *= pastMargin > 0 ? static_cast<float>(pastMargin / blocker.soft) : 0;
            if (room != nullptr)
                room[probe.candidate] = std::min(room[probe.candidate], static_cast<float>(pastMargin));
        }
        probe.gapSquared = kUnmeasured;
        probe.above = probe.below = 0;
    }
}

} // namespace grassbake
