#include "surface.h"

#include <grassbake/error.h>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

namespace grassbake {
namespace {

/// A cell is known as row << 15 | column, and a triangle as its cell << 1 | half.
constexpr uint32_t kRowShift = 15;
constexpr uint32_t kMaxCellsAcross = 1U << kRowShift;
static_assert(kMaxCellsAcross + 1 == kMaxHeightmapSide);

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
        place(transform, {{0, heights.x, 0}, {last_.x, heights.y, last_.y}});
        toLocal_ = glm::inverse(transform);
    }

    void triangles(std::span<const uint32_t> indices, Triangle* out) const override {
        for (const uint32_t index : indices) {
            *out = atCorners(index, [&](glm::uvec2 at) { return transformed(toWorld, {at.x, height(at), at.y}); });
            if (isHole(placeOf(index >> 1)))
                (*out)[0].y = NAN;
            ++out;
        }
    }

    [[nodiscard]] std::array<glm::vec2, 3> uvs(uint32_t index, uint32_t /*set*/) const override {
        return atCorners(index, [&](glm::uvec2 at) { return uvAt(at); });
    }

    [[nodiscard]] std::array<glm::vec4, 3> colors(uint32_t /*index*/) const override {
        return {glm::vec4(1), glm::vec4(1), glm::vec4(1)};
    }

    void forEachRun(const Rect& area, const RunVisitor& visit) const override {
        WorldBox local;
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec4 world((corner & 1) != 0 ? area.max.x : area.min.x,
                                   (corner & 2) != 0 ? bounds.max.y : bounds.min.y,
                                   (corner & 4) != 0 ? area.max.y : area.min.y, 1);
            const glm::dvec3 point = glm::clamp(glm::dvec3(toLocal_ * world), -1.0, double{kMaxHeightmapSide});
            local.include({point, point});
        }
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
        const auto sampleAt = [&](uint32_t x, uint32_t z) { return glm::uvec2(x, z) * last_ / cells; };
        Mesh coarse{.uvSets = {{}}};
        std::vector<bool> solid;
        for (uint32_t z = 0; z <= cells.y; ++z) {
            for (uint32_t x = 0; x <= cells.x; ++x) {
                const glm::uvec2 at = sampleAt(x, z);
                const glm::vec3 normal = worldNormal(localNormal(at));
                solid.push_back(std::isfinite(height(at)));
                coarse.positions.push_back(transformed(toWorld, {at.x, solid.back() ? height(at) : 0, at.y}));
                coarse.normals.push_back(std::isfinite(normal.y) ? normal : glm::vec3(0, 1, 0));
                coarse.uvSets[0].push_back(uvAt(at));
            }
        }
        for (uint32_t z = 0; z < cells.y; ++z) {
            for (uint32_t x = 0; x < cells.x; ++x) {
                for (uint32_t half = 0; half < 2 && !isHole(sampleAt(x, z)); ++half) {
                    const glm::uvec3 corners = cornersOf(z * (cells.x + 1) + x, half, cells.x + 1);
                    if (solid[corners.x] && solid[corners.y] && solid[corners.z])
                        coarse.triangles.push_back(corners);
                }
            }
        }
        return coarse;
    }

private:
    [[nodiscard]] std::array<glm::vec3, 3> localNormals(uint32_t index) const override {
        return atCorners(index, [&](glm::uvec2 at) { return localNormal(at); });
    }

    [[nodiscard]] glm::vec3 localNormal(glm::uvec2 at) const {
        const glm::uvec2 before = glm::max(at, 1U) - 1U;
        const glm::uvec2 after = glm::min(at + 1U, last_);
        const glm::vec2 rise(height({after.x, at.y}) - height({before.x, at.y}),
                             height({at.x, after.y}) - height({at.x, before.y}));
        const glm::vec2 slope = rise / glm::vec2(after - before);
        return {-slope.x, 1, -slope.y};
    }

    [[nodiscard]] glm::vec2 uvAt(glm::uvec2 at) const { return glm::vec2(at) / glm::vec2(last_); }

    static glm::uvec2 placeOf(uint32_t cell) { return {cell & (kMaxCellsAcross - 1), cell >> kRowShift}; }

    /// A cell is split from (column, row) to (column + 1, row + 1). `below` is what a row adds to a sample's number.
    [[nodiscard]] glm::uvec3 cornersOf(uint32_t cell, uint32_t half, uint32_t below) const {
        return wound(cell + (half == 0 ? glm::uvec3(0, below, below + 1) : glm::uvec3(0, below + 1, 1)));
    }

    template <class ValueAt, class Value = std::invoke_result_t<ValueAt, glm::uvec2>>
    [[nodiscard]] std::array<Value, 3> atCorners(uint32_t index, const ValueAt& valueAt) const {
        const glm::uvec2 cell = placeOf(index >> 1);
        const glm::uvec3 corners = cornersOf(0, index & 1, 2); // of a grid with one cell
        const auto at = [&](uint32_t corner) { return valueAt(cell + glm::uvec2(corner & 1, corner >> 1)); };
        return {at(corners.x), at(corners.y), at(corners.z)};
    }

    [[nodiscard]] double metres(double value) const { return source_.heightOffset + source_.heightScale * value; }

    [[nodiscard]] double height(glm::uvec2 at) const {
        const Image& heights = source_.heights;
        const size_t index = size_t{at.y} * heights.width + at.x;
        // Image::value() divides, which takes longer than all the rest.
        const double stored = heights.type == SampleType::U16  ? heights.samples<uint16_t>()[index] * (1 / 65535.0)
                              : heights.type == SampleType::U8 ? heights.samples<uint8_t>()[index] * 257 * (1 / 65535.0)
                                                               : heights.samples<float>()[index];
        return metres(stored);
    }

    [[nodiscard]] bool isHole(glm::uvec2 cell) const {
        const Image& holes = source_.holes;
        if (!holes.pixels)
            return false;
        const glm::u64vec2 texel((glm::dvec2(cell) + 0.5) / glm::dvec2(last_) * glm::dvec2(holes.width, holes.height));
        return holes.value(texel.y * holes.width + texel.x) < 0.5;
    }

    [[nodiscard]] glm::dvec2 heightRange() const {
        glm::vec2 values(0, 1);
        if (source_.heights.type == SampleType::F32)
            for (const float value : std::span(source_.heights.samples<float>(), source_.heights.pixelCount()))
                if (std::isfinite(value))
                    values = {std::min(values.x, value), std::max(values.y, value)};
        return {std::min(metres(values.x), metres(values.y)), std::max(metres(values.x), metres(values.y))};
    }

    const Heightmap& source_;
    glm::uvec2 last_; ///< the last column and row
    glm::dmat4 toLocal_{1};
};

} // namespace

std::shared_ptr<Surface> makeHeightmapSurface(const Ground& ground) {
    return std::make_shared<HeightmapSurface>(ground);
}

Mesh meshOfHeightmap(const Ground& ground, uint32_t cellsAcross) {
    return HeightmapSurface(ground).toMesh(cellsAcross);
}

} // namespace grassbake
