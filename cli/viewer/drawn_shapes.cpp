#include "drawn_shapes.h"

#include "bake/drawn_shape.h"

namespace grassbake::viewer {
namespace {

/// The angle by which a ray misses a straight piece, in radians where it is small.
double angleTo(const Ray& ray, glm::dvec3 from, glm::dvec3 to) {
    const auto aside = [&](glm::dvec3 point) { return point - ray.at(glm::dot(point - ray.origin, ray.direction)); };
    const glm::dvec3 along = aside(to) - aside(from);
    const double share = along == glm::dvec3(0) ? 0 : -glm::dot(aside(from), along) / glm::dot(along, along);
    const glm::dvec3 nearest = glm::mix(from, to, std::clamp(share, 0.0, 1.0));
    const double depth = glm::dot(nearest - ray.origin, ray.direction);
    return depth > 0 ? glm::length(aside(nearest)) / depth : HUGE_VAL;
}

} // namespace

std::optional<glm::dvec3> pickGround(const Session& session, Ray ray) {
    constexpr int kMostInTheWay = 64;
    constexpr double kPast = 1e-3; // metres
    for (int passed = 0; passed < kMostInTheWay && session.ground(); ++passed) {
        const Terrain& terrain = session.ground()->terrain;
        const std::optional<Terrain::Hit> hit = terrain.pick(ray);
        if (!hit)
            break;
        if (terrain.parts()[hit->part].source)
            return hit->point;
        ray.origin = hit->point + kPast * ray.direction;
    }
    return std::nullopt;
}

void DrawnShape::drape(const Session& session) {
    constexpr double kMostPieces = 400; // besides those of the path itself
    constexpr double kShortestPiece = 0.25;
    const WorldBox& bounds = session.bounds();
    double height = (bounds.min.y + bounds.max.y) / 2; // past the ground's edge, a line keeps the last one
    const auto onGround = [&](glm::dvec2 place) {
        if (const auto under = pickGround(session, {{place.x, bounds.max.y + 1, place.y}, {0, -1, 0}}))
            height = under->y;
        return glm::dvec3(place.x, height, place.y);
    };
    handles.clear();
    line.clear();
    if (points.empty())
        return;

    ShapeSource source{.smooth = smooth};
    (isOutline ? source.outline : source.curve) = points;
    const std::vector<glm::dvec2> path = pathOf(source);
    double length = 0;
    for (size_t corner = 1; corner < path.size(); ++corner)
        length += glm::distance(path[corner - 1], path[corner]);
    const double step = std::max(length / kMostPieces, kShortestPiece);
    for (size_t corner = 0; corner < path.size(); ++corner) {
        const glm::dvec3 start = onGround(path[corner]);
        while (handles.size() < points.size() && points[handles.size()] == path[corner])
            handles.push_back(start);
        line.push_back({start, handles.size() - 1});
        const glm::dvec2 next = path[std::min(corner + 1, path.size() - 1)];
        const double pieces = std::ceil(glm::distance(path[corner], next) / step);
        for (int piece = 1; piece < pieces; ++piece)
            line.push_back({onGround(glm::mix(path[corner], next, piece / pieces)), handles.size() - 1});
    }
}

std::vector<DrawnShape> drawnShapesOf(const Session& session, const Setting& root, size_t layer,
                                      std::span<const DrawnShape> before) {
    std::vector<DrawnShape> shapes;
    const auto visit = [&](const Setting& owner) {
        for (const bool isOutline : {false, true}) {
            DrawnShape shape{.isOutline = isOutline};
            const Setting* points = owner.find(shape.key());
            if (points == nullptr || !points->isStated || points->kind != ValueKind::Other)
                continue;
            shape.owner = owner.path;
            shape.name = owner.textOf("name");
            if (const Setting& smooth = *owner.find("smooth"); smooth.isSet)
                shape.smooth = smooth.numbers.front() != 0;
            for (size_t index = 0; index < points->numbers.size(); index += 2)
                shape.points.emplace_back(points->numbers[index], points->numbers[index + 1]);
            const auto same = std::ranges::find_if(before, [&](const DrawnShape& old) {
                return old.isOutline == isOutline && old.smooth == shape.smooth && old.points == shape.points;
            });
            if (same == before.end())
                shape.drape(session);
            else
                std::tie(shape.handles, shape.line) = std::tie(same->handles, same->line);
            shapes.push_back(std::move(shape));
        }
    };
    for (const Setting& key : root.members)
        if (key.key != "layers")
            key.forEach(visit);
        else if (layer < key.members.size())
            key.members[layer].forEach(visit);
    return shapes;
}

std::optional<ShapeHit> pickShape(std::span<const DrawnShape> shapes, const Ray& ray, double reach) {
    std::optional<ShapeHit> nearest;
    const auto consider = [&](glm::dvec3 from, glm::dvec3 to, const ShapeHit& hit) {
        if (const double angle = angleTo(ray, from, to); angle < reach) {
            reach = angle;
            nearest = hit;
        }
    };
    for (size_t index = 0; index < shapes.size(); ++index)
        for (size_t point = 0; const glm::dvec3 handle : shapes[index].handles)
            consider(handle, handle, {index, point++, false});
    if (nearest)
        return nearest;
    for (size_t index = 0; index < shapes.size(); ++index) {
        const std::vector<DrawnShape::Corner>& line = shapes[index].line;
        for (size_t end = 1; end < line.size(); ++end)
            consider(line[end - 1].point, line[end].point, {index, line[end - 1].span, true});
    }
    return nearest;
}

} // namespace grassbake::viewer
