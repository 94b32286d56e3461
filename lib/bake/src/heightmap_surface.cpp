#include "surface.h"

#include <grassbake/error.h>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

namespace grassbake {
namespace {

/// A triangle is known as (its cell's row << 15 | column) << 1 | half.
constexpr uint32_t kRowShift = 15;
static_assert(kMaxHeightmapSide - 1 <= 1U << kRowShift);

const Heightmap& checkedHeightmap(const Ground& ground) {
    const Heightmap& heightmap = *ground.heightmap;
    if (!heightmap.size || !(heightmap.size->x > 0 && heightmap.size->y > 0))
        throw Error("heightmap-no-size",
                    fmt::format("{}: a heightmap does not say how much ground it covers", toUtf8(ground.file)),
                    "Give its size in metres, above 0, with --size X Z or the recipe's \"size\".");
    if (std::max(heightmap.heights.width, heightmap.heights.height) > kMaxHeightmapSide)
        throw Error("heightmap-too-large",
                    fmt::format("{}: the heightmap is over {} samples across", toUtf8(ground.file), kMaxHeightmapSide),
                    "Split it into tiles, and list each as ground.");
    return heightmap;
}

/// Makes each triangle when it is asked for. Its own space is (column, metres, row).
template <class Sample>
class HeightmapSurface final : public Surface {
public:
    explicit HeightmapSurface(const Ground& ground)
        : source_(checkedHeightmap(ground)), last_(source_.heights.width - 1, source_.heights.height - 1) {
        const glm::dvec2 size = *source_.size;
        const glm::dvec2 spacing = size / glm::dvec2(last_);
        const glm::dvec3 origin(source_.flipX ? size.x : 0, 0, source_.flipZ ? size.y : 0);
        const glm::dvec3 scale(source_.flipX ? -spacing.x : spacing.x, 1, source_.flipZ ? -spacing.y : spacing.y);
        const glm::dmat4 transform = glm::scale(glm::translate(ground.placement.matrix(), origin), scale);
        const glm::dvec2 heights = heightRange();
        place(transform, {{0, heights.x, 0}, {last_.x, heights.y, last_.y}}, {1, heights.y - heights.x, 1});
        toLocal_ = glm::dmat4x3(glm::inverse(transform));
    }

    [[nodiscard]] std::array<glm::vec2, 3> uvs(uint32_t index, uint32_t /*set*/) const override {
        const auto [a, b, c] = cornersOf(cellOf(index), index & 1);
        return {uvAt(a), uvAt(b), uvAt(c)};
    }

    [[nodiscard]] std::array<glm::vec4, 3> colors(uint32_t /*index*/) const override {
        return {glm::vec4(1), glm::vec4(1), glm::vec4(1)};
    }

    void forEachRun(const Rect& area, const RunVisitor& visit) const override {
        WorldBox local;
        const WorldBox above{{area.min.x, bounds.min.y, area.min.y}, {area.max.x, bounds.max.y, area.max.y}};
        for (const glm::dvec3& corner : above.corners())
            local.include(glm::clamp(transformed(toLocal_, corner), -1.0, double{kMaxHeightmapSide}));
        const Window cells = Window{floorToInt(xz(local.min)), floorToInt(xz(local.max))} &
                             Window{{0, 0}, glm::i64vec2(last_) - int64_t{1}};
        if (cells.empty())
            return;
        for (int64_t row = cells.min.y; row <= cells.max.y; ++row)
            visit(static_cast<uint32_t>((row << kRowShift | cells.min.x) << 1),
                  static_cast<uint32_t>((cells.max.x - cells.min.x + 1) * 2));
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
                coarse.uvSets[0].push_back(uvAt(at));
            }
        }
        for (uint32_t z = 0; z < cells.y; ++z) {
            for (uint32_t x = 0; x < cells.x; ++x) {
                for (uint32_t half = 0; half < 2 && !isHole(placeOf(x, z)); ++half) {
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
    void setLocalCorners(TriangleGroup& group) const override {
        setAtCorners(group, group.all(), group.localCorners, [&](glm::uvec2 at) { return localPosition(at); });
        for (const size_t at : source_.holes.pixels ? group.all() : Subset{})
            if (isHole(cellOf(group.indices[at])))
                group.localCorners[0].set(at, glm::dvec3(NAN));
    }

    void localNormals(const TriangleGroup& group, Subset wanted, CornerVectors<float>& out) const override {
        setAtCorners(group, wanted, out, [&](glm::uvec2 at) { return localNormal(at); });
    }

    template <class Scalar, class ValueAt>
    void setAtCorners(const TriangleGroup& group, Subset wanted, CornerVectors<Scalar>& out,
                      const ValueAt& valueAt) const {
        for (const size_t at : wanted) {
            const auto [a, b, c] = cornersOf(cellOf(group.indices[at]), group.indices[at] & 1);
            out[0].set(at, valueAt(a));
            out[1].set(at, valueAt(b));
            out[2].set(at, valueAt(c));
        }
    }

    [[nodiscard]] const Sample* sampleAt(glm::uvec2 at) const { return samples_ + size_t{at.y} * (last_.x + 1) + at.x; }

    [[nodiscard]] glm::dvec3 localPosition(glm::uvec2 at) const { return {at.x, metres(*sampleAt(at)), at.y}; }

    /// From the samples on each side, or at the rim from the one side that there is.
    [[nodiscard]] glm::vec3 localNormal(glm::uvec2 at) const {
        const Sample* const centre = sampleAt(at);
        const auto fall = [&](uint32_t place, uint32_t last, ptrdiff_t stride) {
            const float before = widened(centre[place > 0 ? -stride : 0]);
            const float after = widened(centre[place < last ? stride : 0]);
            return (before - after) * (place > 0 && place < last ? metresPerUnit_ / 2 : metresPerUnit_);
        };
        return {fall(at.x, last_.x, 1), 1, fall(at.y, last_.y, last_.x + 1)};
    }

    [[nodiscard]] glm::vec2 uvAt(glm::uvec2 at) const { return glm::vec2(at) / glm::vec2(last_); }

    static glm::uvec2 cellOf(uint32_t index) { return {index >> 1 & ((1U << kRowShift) - 1), index >> 1 >> kRowShift}; }

    /// A cell is split from (column, row) to (column + 1, row + 1).
    [[nodiscard]] std::array<glm::uvec2, 3> cornersOf(glm::uvec2 cell, uint32_t half) const {
        const glm::uvec3 columns = cell.x + wound({0, half, 1});
        const glm::uvec3 rows = cell.y + wound({0, 1, 1 - half});
        return {{{columns.x, rows.x}, {columns.y, rows.y}, {columns.z, rows.z}}};
    }

    /// Eight bits are widened, so that a heightmap gives the same blades at either depth.
    static float widened(Sample sample) { return static_cast<float>(sizeof(Sample) == 1 ? sample * 257 : sample); }

    [[nodiscard]] double metres(Sample sample) const {
        return source_.heightOffset + source_.heightScale * (widened(sample) * kSharePerUnit);
    }

    [[nodiscard]] bool isHole(glm::uvec2 cell) const {
        const Image& holes = source_.holes;
        if (!holes.pixels)
            return false;
        const glm::u64vec2 texel((glm::dvec2(cell) + 0.5) / glm::dvec2(last_) * glm::dvec2(holes.width, holes.height));
        return holes.value(texel.y * holes.width + texel.x) < 0.5;
    }

    [[nodiscard]] glm::dvec2 heightRange() const {
        Sample low = 0;
        Sample high = std::numeric_limits<Sample>::max();
        if constexpr (std::is_floating_point_v<Sample>) {
            high = 1;
            for (const float sample : std::span(samples_, source_.heights.pixelCount())) {
                low = std::isfinite(sample) ? std::min(low, sample) : low;
                high = std::isfinite(sample) ? std::max(high, sample) : high;
            }
        }
        return {std::min(metres(low), metres(high)), std::max(metres(low), metres(high))};
    }

    static constexpr double kSharePerUnit = std::is_floating_point_v<Sample> ? 1 : 1 / 65535.0;

    const Heightmap& source_;
    const Sample* samples_ = source_.heights.samples<Sample>();
    float metresPerUnit_ = static_cast<float>(source_.heightScale * kSharePerUnit);
    glm::uvec2 last_; ///< the last column and row
    glm::dmat4x3 toLocal_{1};
};

/// Returns `use(surface)`, for a surface of the heightmap's type of sample.
template <class Result, class Use>
Result withSurface(const Ground& ground, const Use& use) {
    switch (ground.heightmap->heights.type) {
    case SampleType::U8: return use(std::make_shared<HeightmapSurface<uint8_t>>(ground));
    case SampleType::U16: return use(std::make_shared<HeightmapSurface<uint16_t>>(ground));
    case SampleType::F32: break;
    }
    return use(std::make_shared<HeightmapSurface<float>>(ground));
}

} // namespace

std::shared_ptr<Surface> makeHeightmapSurface(const Ground& ground) {
    return withSurface<std::shared_ptr<Surface>>(ground, std::identity());
}

Mesh meshOfHeightmap(const Ground& ground, uint32_t cellsAcross) {
    return withSurface<Mesh>(ground, [&](const auto& surface) { return surface->toMesh(cellsAcross); });
}

} // namespace grassbake
