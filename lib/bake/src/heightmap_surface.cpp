#include "surface.h"

#include <hwy/base.h>
#include <hwy/cache_control.h>

namespace grassbake {
namespace {

/// Makes each triangle when it is asked for.
template <class Sample>
class HeightmapSurface final : public Surface {
public:
    explicit HeightmapSurface(const HeightmapLayout& layout) : layout_(layout) {
        heightmap = &layout;
        relief = &relief_;
        for (uint32_t along = 0; along <= std::max(last_.x, last_.y); ++along)
            uvs_.push_back(layout.uvAt(glm::min(glm::uvec2(along), last_)));
        const glm::dvec2 heights = relief_.over({{0, 0}, glm::i64vec2(last_) - int64_t{1}}).heights;
        place(layout.toWorld, {{0, heights.x, 0}, {last_.x, heights.y, last_.y}}, {1, heights.y - heights.x, 1});
        halves_ = {cornersOfHalf(0), cornersOfHalf(1)};
    }

    [[nodiscard]] std::array<glm::vec2, 3> uvs(uint32_t index, uint32_t /*set*/) const override {
        const auto [a, b, c] = cornersOf(cellOf(index), index & 1);
        return {{{uvs_[a.x].x, uvs_[a.y].y}, {uvs_[b.x].x, uvs_[b.y].y}, {uvs_[c.x].x, uvs_[c.y].y}}};
    }

    void uvs(const TriangleGroup& group, Subset wanted, uint32_t set, Triples<float>& u,
             Triples<float>& v) const override {
        gatherUvs(*this, group, wanted, set, u, v);
    }

    void forEachRun(const Rect& area, const RunVisitor& visit) const override {
        const Window cells = layout_.cellsUnder(boxOver(area));
        if (cells.empty())
            return;
        for (int64_t row = cells.min.y; row <= cells.max.y; ++row)
            visit(firstTriangleOf({cells.min.x, row}), static_cast<uint32_t>((cells.max.x - cells.min.x + 1) * 2));
    }

    [[nodiscard]] Mesh toMesh(uint32_t cellsAcross) const {
        const glm::uvec2 cells = glm::min(last_, cellsAcross);
        const auto placeOf = [&](uint32_t x, uint32_t z) { return glm::uvec2(x, z) * last_ / cells; };
        Mesh coarse{.uvSets = {{}}};
        std::vector<bool> solid;
        for (uint32_t z = 0; z <= cells.y; ++z) {
            for (uint32_t x = 0; x <= cells.x; ++x) {
                const glm::uvec2 at = placeOf(x, z);
                const glm::vec3 normal = worldNormal(localNormal(at));
                const double height = localPosition(at).y;
                solid.push_back(std::isfinite(height));
                coarse.positions.push_back(transformed(toWorld, {at.x, solid.back() ? height : 0, at.y}));
                coarse.normals.push_back(std::isfinite(normal.y) ? normal : glm::vec3(0, 1, 0));
                coarse.uvSets[0].push_back(layout_.uvAt(at));
            }
        }
        for (uint32_t z = 0; z < cells.y; ++z) {
            for (uint32_t x = 0; x < cells.x; ++x) {
                for (uint32_t half = 0; half < 2; ++half) {
                    const auto [a, b, c] = cornersOf({x, z}, half);
                    const glm::uvec3 corners = glm::uvec3(a.y, b.y, c.y) * (cells.x + 1) + glm::uvec3(a.x, b.x, c.x);
                    if (solid[corners.x] && solid[corners.y] && solid[corners.z])
                        coarse.triangles.push_back(corners);
                }
            }
        }
        return coarse;
    }

private:
    HWY_FLATTEN void setLocalCorners(TriangleGroup& group) const override {
        for (const size_t at : group.all()) // those of a sparse layer lie far apart
            for (const uint32_t row : {0U, 1U})
                hwy::Prefetch(sampleAt(cellOf(group.indices[at]) + glm::uvec2(0, row)));
        for (const size_t at : group.all()) {
            const auto [a, b, c] = cornersOf(cellOf(group.indices[at]), group.indices[at] & 1);
            group.localCorners[0].set(at, localPosition(a));
            group.localCorners[1].set(at, localPosition(b));
            group.localCorners[2].set(at, localPosition(c));
        }
    }

    HWY_FLATTEN void localNormals(const TriangleGroup& group, Subset wanted, CornerVectors<float>& out) const override {
        const ptrdiff_t width = last_.x + 1;
        const glm::uvec2 innerCells = glm::max(last_, 2U) - 2U;
        const float metresPerUnit = metresPerUnit_; // which a store to `out` might change, for all the compiler knows
        for (const size_t at : wanted) {
            const glm::uvec2 cell = cellOf(group.indices[at]);
            const std::array<glm::uvec2, 3>& corners = halves_[group.indices[at] & 1];
            const Sample* const first = sampleAt(cell);
            if (cell.x - 1 < innerCells.x && cell.y - 1 < innerCells.y) [[likely]] {
                HWY_UNROLL(3)
                for (size_t corner = 0; corner < 3; ++corner) {
                    const Sample* const centre = first + corners[corner].y * width + corners[corner].x;
                    out[corner].set(
                        at, {fallInside(centre, 1, metresPerUnit), 1, fallInside(centre, width, metresPerUnit)});
                }
            } else {
                for (size_t corner = 0; corner < 3; ++corner)
                    out[corner].set(at, localNormal(cell + corners[corner]));
            }
        }
    }

    [[nodiscard]] const Sample* sampleAt(glm::uvec2 at) const { return samples_ + size_t{at.y} * (last_.x + 1) + at.x; }

    [[nodiscard]] glm::dvec3 localPosition(glm::uvec2 at) const {
        return {at.x, layout_.metres(HeightmapLayout::widened(*sampleAt(at))), at.y};
    }

    [[nodiscard]] glm::vec3 localNormal(glm::uvec2 at) const { return {fall(at, 0, 1), 1, fall(at, 1, last_.x + 1)}; }

    /// Metres a cell along an axis, from the samples on each side of `at`.
    [[nodiscard]] HWY_NOINLINE float fall(glm::uvec2 at, int axis, ptrdiff_t stride) const {
        return at[axis] == 0 || at[axis] == last_[axis] ? fallAtRim(at, axis, stride)
                                                        : fallInside(sampleAt(at), stride, metresPerUnit_);
    }

    [[nodiscard]] static float fallInside(const Sample* centre, ptrdiff_t stride, float metresPerUnit) {
        return (HeightmapLayout::widened(centre[-stride]) - HeightmapLayout::widened(centre[stride])) *
               (metresPerUnit / 2);
    }

    /// The outer sample is a neighbour's. Without one, the fall is that of the cell inside.
    [[nodiscard]] float fallAtRim(glm::uvec2 at, int axis, ptrdiff_t stride) const {
        const bool first = at[axis] == 0;
        const auto& beyond = layout_.beyond[static_cast<size_t>(axis)][first ? 0 : 1];
        const std::optional<float> neighbour = beyond.empty() ? std::nullopt : beyond[at[1 - axis]];
        const float outer = neighbour.value_or(HeightmapLayout::widened(*sampleAt(at)));
        const float inner = HeightmapLayout::widened(sampleAt(at)[first ? stride : -stride]);
        return (first ? outer - inner : inner - outer) * (neighbour ? metresPerUnit_ / 2 : metresPerUnit_);
    }

    static glm::uvec2 cellOf(uint32_t index) { return {index >> 1 & ((1U << kRowShift) - 1), index >> 1 >> kRowShift}; }

    [[nodiscard]] std::array<glm::uvec2, 3> cornersOf(glm::uvec2 cell, uint32_t half) const {
        return {cell + halves_[half][0], cell + halves_[half][1], cell + halves_[half][2]};
    }

    [[nodiscard]] std::array<glm::uvec2, 3> cornersOfHalf(uint32_t half) const {
        const bool falling = layout_.diagonal == Diagonal::Falling;
        const glm::uvec3 columns = wound(falling ? glm::uvec3(0, half, 1) : glm::uvec3(half, 0, 1));
        const glm::uvec3 rows = wound(falling ? glm::uvec3(0, 1, 1 - half) : glm::uvec3(0, 1, half));
        return {{{columns.x, rows.x}, {columns.y, rows.y}, {columns.z, rows.z}}};
    }

    const HeightmapLayout& layout_;
    ReliefMap relief_{layout_};
    std::array<std::array<glm::uvec2, 3>, 2> halves_{}; ///< the corners of a cell's two triangles
    std::vector<glm::vec2> uvs_;                        ///< the U of each column, and the V of each row
    const Sample* samples_ = layout_.heights.samples<Sample>();
    float metresPerUnit_ = static_cast<float>(layout_.scale * layout_.sharePerUnit);
    glm::uvec2 last_ = layout_.last;
};

} // namespace

std::shared_ptr<Surface> makeHeightmapSurface(const HeightmapLayout& layout) {
    return withSampleType(layout.heights.type, [&]<class Sample>(Sample) -> std::shared_ptr<Surface> {
        return std::make_shared<HeightmapSurface<Sample>>(layout);
    });
}

Mesh meshOfHeightmap(const HeightmapLayout& layout, uint32_t cellsAcross) {
    return withSampleType(layout.heights.type,
                          [&]<class Sample>(Sample) { return HeightmapSurface<Sample>(layout).toMesh(cellsAcross); });
}

} // namespace grassbake
