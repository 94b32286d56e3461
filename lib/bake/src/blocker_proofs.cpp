// BlockerField::clears(): proofs that a whole box is blocked, so that its ground need not be scanned.

#include "blocker_field.h"

namespace grassbake {
namespace {

enum class Cover { None, Part, Whole };

/// How much of `area` a triangle covers, seen from above. `slack` is in metres; within it the answer is Part.
Cover coverOf(const Triangle& corners, const Box<2, double>& area, double slack) {
    const double turn = faceVector(corners).y > 0 ? -1 : 1;
    bool isWhole = true;
    for (size_t edge = 0; edge < 3; ++edge) {
        const glm::dvec2 from = xz(corners[edge]);
        const glm::dvec2 along = xz(corners[(edge + 1) % 3]) - from;
        Box<1, double> sides;
        for (const glm::dvec2 corner : area.corners())
            sides.include(glm::dvec1((along.x * (corner.y - from.y) - along.y * (corner.x - from.x)) * turn));
        if (sides.max.x < -slack * glm::length(along))
            return Cover::None;
        isWhole = isWhole && sides.min.x > slack * glm::length(along);
    }
    return isWhole ? Cover::Whole : Cover::Part;
}

} // namespace

bool BlockerField::clears(const WorldBox& box) {
    return std::ranges::any_of(
        nearby_, [&](const Nearby& nearby) { return isWithinMargin(nearby, box) || isUnderOrInside(nearby, box); });
}

void BlockerField::placeLoneCandidate(glm::dvec3 point) {
    const glm::dvec3 steps = glm::round(point * grid_.stepsPerMetre);
    moveTo({columnCorner_.x, std::round(steps.y / kBatchHeight) * kBatchHeight, columnCorner_.y});
    lone_.reset(1, kFirstLayerAttribute);
    for (int axis = 0; axis < 3; ++axis)
        *lone_[kAttributeX + static_cast<uint32_t>(axis)] =
            static_cast<float>(steps[axis] - static_cast<double>(origin_[axis]));
    *lone_[kAttributeFactor] = 1;
}

/// Looks from the middle of the box for a part of the blocker that is at the right height for all of it.
bool BlockerField::isWithinMargin(const Nearby& nearby, const WorldBox& box) {
    const glm::dvec3 half = (box.max - box.min) / 2.0 + 2 * grid_.step;
    const Blocker& blocker = *nearby.blocker;
    const double margin = blocker.margin * (1 - 1e-4) - glm::length(xz(half));
    if (margin <= grid_.step || blocker.depth + blocker.clearance <= 2 * half.y)
        return false;
    placeLoneCandidate((box.min + box.max) / 2.0);
    CellFlags everywhere;
    everywhere.fill(1);
    gatherProbes(everywhere, lone_);
    gapTree_.moveTo(*nearby.tree, probeOrigin_);
    const glm::vec3 steps =
        glm::dvec3(blocker.depth - half.y, blocker.clearance - half.y, margin) * grid_.stepsPerMetre;
    kernels::measureGaps(gapTree_, {steps.x, steps.y, steps.z, steps.z}, probes_);
    return *probes_[kProbeGapSquared] <= steps.z * steps.z;
}

/// If no triangle ends over the box or passes through it, all of the box is inside the blocker or none is.
bool BlockerField::isUnderOrInside(const Nearby& nearby, const WorldBox& box) {
    constexpr uint64_t kMostTriangles = 256;
    uint64_t count = 0;
    for (const Run& run : nearby.runs)
        count += run.count;
    if (count == 0 || count > kMostTriangles)
        return false;

    const Box<2, double> area = fromAbove(box);
    bool isCovered = false;
    bool isAlike = true;
    bool hasAnyFace = false;
    forEachGroup(surfaces_, nearby.runs, group_, [&](const Surface& /*surface*/) {
        for (const size_t at : group_.all()) {
            const Triangle corners = group_.triangle(at);
            const auto [min, max] = group_.footprint(at);
            const double slack = 2 * grid_.step + 1e-6 * glm::distance(min, max); // the kernels work in floats
            const Cover cover = area.widened(slack).meets({min, max}) ? coverOf(corners, area, slack) : Cover::None;
            isAlike = isAlike && cover != Cover::Part;
            if (cover != Cover::Whole)
                continue;
            const glm::dvec2 slope = -xz(group_.face[at]) / group_.face[at].y;
            const double middle = corners[0].y + glm::dot(slope, (area.min + area.max) / 2.0 - xz(corners[0]));
            const double spread =
                glm::dot(glm::abs(slope), (area.max - area.min) / 2.0 + slack) + slack + 1e-6 * std::abs(middle);
            isCovered = isCovered || (middle - spread >= box.max.y - nearby.blocker->depth &&
                                      middle + spread <= box.min.y + nearby.blocker->clearance);
            isAlike = isAlike && (middle - spread > box.max.y || middle + spread < box.min.y);
            hasAnyFace = true;
        }
    });
    if (isCovered || !isAlike || !hasAnyFace)
        return isCovered;

    const Blocker insideOnly{.clearance = 0, .depth = 0};
    placeLoneCandidate((box.min + box.max) / 2.0);
    applyBlocker({nearby.tree, &insideOnly, 0, nearby.runs}, lone_, nullptr);
    return *lone_[kAttributeFactor] == 0;
}

} // namespace grassbake
