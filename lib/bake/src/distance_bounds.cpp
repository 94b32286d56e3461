// Proofs that a rule has one factor in a whole box, so that ground where it is low need not be scanned.

#include "distance_field.h"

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

bool DistanceField::isBeyondReach(Nearby& nearby, const WorldBox& box) {
    return isClearOfParts(nearby, box) && !isMiddleInOutline(nearby, box);
}

bool DistanceField::isSettled(Nearby& nearby, const WorldBox& box) {
    if (isClearOfParts(nearby, box))
        return isMiddleInOutline(nearby, box);
    return std::ranges::any_of(nearby.parts, [&](Part& part) {
        return isWithinMargin(part, *nearby.rule, box) || isUnderOrInside(part, *nearby.rule, box);
    });
}

bool DistanceField::isClearOfParts(Nearby& nearby, const WorldBox& box) {
    const Window cells = probes_.cellsUnder({xz(box.min), xz(box.max)});
    return std::ranges::none_of(nearby.parts,
                                [&](Part& part) { return cellsReachedBy(part, nearby.reach).hasAny(cells); });
}

bool DistanceField::isMiddleInOutline(const Nearby& nearby, const WorldBox& box) {
    if (nearby.sides.empty())
        return false;
    float* const distance = placeLoneCandidate(box);
    kernels::markInside(nearby.sides, probes_.offset(), lone_, distance);
    return *distance == 0;
}

float* DistanceField::placeLoneCandidate(const WorldBox& box) {
    const glm::dvec3 steps = glm::round((box.min + box.max) / 2.0 * grid_.stepsPerMetre);
    const glm::i64vec3 origin(columnCorner_.x, std::round(steps.y / kBatchHeight) * kBatchHeight, columnCorner_.y);
    probes_.moveTo(origin);
    lone_.reset(1, kFirstLayerAttribute);
    for (int axis = 0; axis < 3; ++axis)
        *lone_[kAttributeX + static_cast<uint32_t>(axis)] =
            static_cast<float>(steps[axis] - static_cast<double>(origin[axis]));
    *lone_.scratch() = kFarAway;
    return lone_.scratch();
}

/// Looks from the middle of the box for a part of the shape that is at the right height for all of it.
bool DistanceField::isWithinMargin(Part& part, const ShapeRule& rule, const WorldBox& box) {
    const glm::dvec3 half = (box.max - box.min) / 2.0 + 2 * grid_.step;
    const double margin = rule.settled * (1 - 1e-4) - glm::length(xz(half));
    GapSettings settings = gapSettings(part, rule.depth - half.y, rule.clearance - half.y);
    if (margin <= grid_.step || settings.below + settings.above <= 0)
        return false;
    settings.reach = settings.margin = static_cast<float>(margin * grid_.stepsPerMetre);
    Part sidesOnly{part.tree, {}, part.search};
    float* const distance = placeLoneCandidate(box);
    measure(sidesOnly, CellSet::all(), settings, lone_, distance);
    return *distance <= margin;
}

/// If no triangle ends over the box or passes through it, all of the box is inside the shape or none is.
bool DistanceField::isUnderOrInside(Part& part, const ShapeRule& rule, const WorldBox& box) {
    constexpr uint64_t kMostTriangles = 256;
    if (const uint64_t count = triangleCount(part.runs); count == 0 || count > kMostTriangles)
        return false;

    const Box<2, double> area = fromAbove(box);
    bool isCovered = false;
    bool isAlike = true;
    bool hasAnyFace = false;
    forEachGroup(surfaces_, part.runs, group_, [&](const Surface& /*surface*/) {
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
            isCovered = isCovered ||
                        (middle - spread >= box.max.y - rule.depth && middle + spread <= box.min.y + rule.clearance);
            isAlike = isAlike && (middle - spread > box.max.y || middle + spread < box.min.y);
            hasAnyFace = true;
        }
    });
    if (isCovered || !isAlike || !hasAnyFace)
        return isCovered;

    float* const distance = placeLoneCandidate(box);
    measure(part, CellSet::all(), {.below = 1, .above = 1}, lone_, distance);
    return *distance == 0;
}

} // namespace grassbake
