#include "stance.h"

#include <grassbake/error.h>

namespace grassbake::plants {
namespace {

/// A gap of this share of a plant's size counts as none.
constexpr double kStanceSlack = 0.05;
/// A flat plant is lifted by this share of its size, and by no less than these metres, so that the ground cannot hide
/// it.
constexpr double kFlatLiftShare = 0.02;
constexpr double kLeastFlatLift = 0.002;

std::vector<glm::dvec3> cornerPoints(const Scene& scene, std::span<const Instance> instances,
                                     const glm::dmat4& transform = glm::dmat4(1)) {
    std::vector<glm::dvec3> points;
    for (const Instance& instance : instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        for (const glm::uvec3 corners : mesh.triangles)
            for (const uint32_t index : {corners.x, corners.y, corners.z})
                points.emplace_back(transform * (instance.toWorld * glm::dvec4(mesh.positions[index], 1)));
    }
    return points;
}

WorldBox boxBelow(std::span<const glm::dvec3> points, double height = HUGE_VAL) {
    WorldBox box;
    for (const glm::dvec3 point : points)
        if (point.y <= height)
            box.include(point);
    return box;
}

glm::dvec3 middleOf(const WorldBox& box) {
    return (box.min + box.max) / 2.0;
}

/// Whether it starts at Z = 0 and rises along Z, and does not stand on Y = 0: it is around that, or clear of it.
bool growsAlongZ(const WorldBox& box) {
    const glm::dvec3 size = box.max - box.min;
    const bool isAround = box.min.y <= -0.25 * size.y && box.max.y >= 0.25 * size.y;
    const bool isClear = std::max(box.min.y, -box.max.y) > kStanceSlack * glm::length(size);
    return box.min.z > -0.15 * size.z && box.min.z < kStanceSlack * size.z && (isAround || isClear);
}

/// The point that is to go on the ground: the file's origin, the pivot of the plant's nodes, or the middle of its foot.
glm::dvec3 baseOf(std::span<const glm::dvec3> points, std::optional<glm::dvec3> pivot) {
    const WorldBox box = boxBelow(points);
    const double slack = kStanceSlack * glm::distance(box.min, box.max);
    const auto footAbove = [&](double ground) {
        return boxBelow(points, std::max(box.min.y, ground) + kStanceSlack * (box.max.y - box.min.y));
    };
    const auto isInLine = [&](glm::dvec3 point) {
        const WorldBox foot = footAbove(point.y);
        return distanceTo(foot, {point.x, foot.min.y, point.z}) <= slack;
    };
    const auto isLevel = [&](double ground) { return box.min.y - slack <= ground && ground <= box.max.y + slack; };

    const double ground = !isLevel(0) && pivot && isLevel(pivot->y) ? pivot->y : 0;
    if (isInLine({0, ground, 0}))
        return {0, ground, 0};
    const glm::dvec3 base = pivot && isInLine({pivot->x, ground, pivot->z}) ? *pivot : middleOf(footAbove(ground));
    return {base.x, ground, base.z};
}

} // namespace

void alignLods(const Scene& scene, LodInstances& lods) {
    if (lods.size() < 2)
        return;
    const WorldBox finest = boxBelow(cornerPoints(scene, lods.front()));
    const glm::dvec3 pivot = lods.front().front().toWorld[3];
    for (std::vector<Instance>& instances : std::span(lods).subspan(1)) {
        const WorldBox box = boxBelow(cornerPoints(scene, instances));
        if (box.empty() || finest.empty())
            continue;
        const glm::dvec3 byMiddles = middleOf(finest) - middleOf(box);
        const glm::dvec3 byPivots = pivot - glm::dvec3(instances.front().toWorld[3]);
        glm::dvec3 shift = glm::distance(byPivots, byMiddles) < glm::length(byMiddles) / 2 ? byPivots : glm::dvec3(0);
        if (!finest.widened(0.01 * glm::distance(finest.min, finest.max)).meets({box.min + shift, box.max + shift}))
            shift = byMiddles;
        for (Instance& instance : instances)
            instance.toWorld[3] += glm::dvec4(shift, 0);
    }
}

glm::dmat4 standUp(const Scene& scene, std::span<const Instance> finest, const PlantSource& source) {
    Placement unmoved = source.placement;
    unmoved.translate = glm::dvec3(0);
    glm::dmat4 transform = unmoved.matrix();
    const std::vector<glm::dvec3> points = cornerPoints(scene, finest, transform);
    const WorldBox box = boxBelow(points);
    if (!scene.knowsUpAxis && !unmoved.up && unmoved.rotate == glm::dvec3(0) && growsAlongZ(box))
        throw Error("mesh-sideways",
                    toUtf8(source.file) + ": the plant grows along Z, and its format cannot say which way is up",
                    R"(Give the mesh "up": "z", or "up": "y" if it really lies on its side.)");

    const glm::dvec4 pivot = finest.front().toWorld[3];
    const bool isShared = std::ranges::all_of(finest, [&](const Instance& each) { return each.toWorld[3] == pivot; });
    const glm::dvec3 base = baseOf(points, isShared ? std::optional<glm::dvec3>(transform * pivot) : std::nullopt);
    glm::dvec3 shift = source.placement.translate - base;

    const double lift = kFlatLiftShare * glm::distance(box.min, box.max);
    if (lift > 0 && source.placement.translate.y == 0 && std::max(box.max.y - base.y, base.y - box.min.y) < lift)
        shift.y = std::max(lift, kLeastFlatLift) - box.max.y;
    transform[3] += glm::dvec4(shift, 0);
    return transform;
}

} // namespace grassbake::plants
