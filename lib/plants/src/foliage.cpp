#include "foliage.h"

#include <glm/gtc/bitfield.hpp>

#include <algorithm>
#include <map>

namespace grassbake::plants {
namespace {

/// A piece counts as a sheet if this share of its area faces one way. Of a tube's, 0.64 does.
constexpr float kFlatShare = 0.75F;

struct PieceShape {
    std::vector<glm::vec3> points; ///< one a corner
    glm::vec3 centre{0};
    glm::vec3 color{0};
    glm::vec2 uv{0};
    float area = 0;
    glm::vec3 facing{0}; ///< the sum of the faces' normals times their areas, all turned to one side
};

PieceShape shapeOf(std::span<const PackedPlantVertex> corners, const glsl::PlantBounds& bounds) {
    PieceShape shape;
    const float share = 1 / static_cast<float>(corners.size());
    for (const PackedPlantVertex corner : corners) {
        const glsl::PlantVertex vertex = glsl::unpackPlantVertex(corner, bounds);
        shape.centre += share * shape.points.emplace_back(vertex.position);
        shape.color += share * vertex.color;
        shape.uv += share * vertex.uv;
    }
    for (auto point = shape.points.begin(); point != shape.points.end(); point += 3) {
        const glm::vec3 face = glm::cross(point[1] - point[0], point[2] - point[0]) / 2.0F;
        shape.area += glm::length(face);
        shape.facing += glm::dot(face, shape.facing) < 0 ? -face : face;
    }
    return shape;
}

/// Its material, its size, its colour and its place in the texture, all roughly.
std::array<int, 7> kindOf(const PieceShape& shape, uint32_t material) {
    const glm::ivec3 color(3.0F * glm::sqrt(shape.color) + 0.5F);
    const glm::ivec2 uv(3.0F * glm::fract(shape.uv));
    return {static_cast<int>(material), std::ilogb(shape.area) >> 2, color.r, color.g, color.b, uv.x, uv.y};
}

/// A stretch that multiplies the area by `factor`. A stem or a blade of grass gets wider before it gets longer.
glm::mat3 enlargement(const PieceShape& shape, float factor) {
    const auto furthestFrom = [&](glm::vec3 from) {
        return std::ranges::max(shape.points, {}, [&](glm::vec3 point) { return glm::distance(point, from); });
    };
    const glm::vec3 end = furthestFrom(shape.centre);
    const glm::vec3 span = furthestFrom(end) - end;
    const float longer = std::max(std::sqrt(factor * shape.area / glm::dot(span, span)), 1.0F);
    const float wider = factor / longer;

    const auto onto = [](glm::vec3 axis) { return glm::outerProduct(axis, axis) / glm::dot(axis, axis); };
    const glm::vec3 across = glm::cross(glm::normalize(span), shape.facing / shape.area);
    const glm::mat3 widened = glm::length(across) > kFlatShare ? onto(across) : glm::mat3(1) - onto(span);
    return glm::mat3(1) + (longer - 1) * onto(span) + (wider - 1) * widened;
}

PackedPlantVertex movedTo(PackedPlantVertex vertex, glm::vec3 position, const glsl::PlantBounds& bounds) {
    const float inward = bounds.radius / std::max(glm::length(glm::vec2(position.x, position.z)), bounds.radius);
    glsl::PlantVertex moved = glsl::unpackPlantVertex(vertex, bounds);
    moved.position = {inward * position.x, std::clamp(position.y, -bounds.depth, bounds.height), inward * position.z};
    return (packPlantVertex(moved, bounds) & kPositionBits) | (vertex & ~kPositionBits);
}

} // namespace

Foliage::Foliage(const Plant& plant, std::span<const Patch> patches, size_t divisor) : bounds_(plant.bounds) {
    std::map<std::array<int, 7>, Kind> kinds;
    for (const Patch& patch : patches) {
        for (const PackedCorners& whole : patch.pieces()) {
            const PieceShape shape = shapeOf(whole, bounds_);
            if (!(shape.area > 0))
                continue;
            const uint32_t material = materialOf(whole.front());
            const size_t fewest = plant.materials[material].alphaCutoff > 0 ? 2 : 1; // a card must stay whole
            const size_t wanted = std::max(whole.size() / 3 / divisor, fewest);
            const glm::u16vec3 cell(511.0F * (shape.centre / glsl::plantExtent(bounds_) + 1.001F));
            Piece piece{whole, shape.area, glm::bitfieldInterleave(cell.x, cell.y, cell.z)};
            if (3 * wanted < whole.size()) {
                PackedCorners simpler = Patch(whole, bounds_).collapsed(wanted);
                if (const float area = shapeOf(simpler, bounds_).area; area > shape.area / 4)
                    piece = {std::move(simpler), area, piece.order};
            }
            triangleCount_ += piece.corners.size() / 3;
            Kind& kind = kinds[kindOf(shape, material)];
            kind.area += shape.area;
            kind.pieces.push_back(std::move(piece));
        }
    }
    for (auto& entry : kinds)
        std::ranges::stable_sort(kinds_.emplace_back(std::move(entry.second)).pieces, {}, &Piece::order);
}

PackedCorners Foliage::thinned(float share) const {
    PackedCorners corners;
    for (const Kind& kind : kinds_) {
        const size_t all = kind.pieces.size();
        const auto count = std::clamp<size_t>(static_cast<size_t>(std::round(share * static_cast<float>(all))), 1, all);
        const auto kept = [&](size_t index) -> const Piece& {
            return kind.pieces[(2 * index + 1) * all / (2 * count)];
        };
        float area = 0;
        for (size_t index = 0; index < count; ++index)
            area += kept(index).area;
        for (size_t index = 0; index < count; ++index) {
            const PackedCorners& own = kept(index).corners;
            const PieceShape shape = shapeOf(own, bounds_);
            const glm::mat3 stretch = enlargement(shape, kind.area / area);
            for (size_t corner = 0; corner < own.size(); ++corner)
                corners.push_back(
                    movedTo(own[corner], shape.centre + stretch * (shape.points[corner] - shape.centre), bounds_));
        }
    }
    return corners;
}

} // namespace grassbake::plants
