#include "heightmap_layout.h"

#include "bake/footprint.h"

#include <grassbake/error.h>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

#include <bit>

namespace grassbake {
namespace {

constexpr double kUnrealHeight = 512; ///< metres that 16 bits span at Unreal's default Z scale of 100

glm::bvec2 flipsOf(const Heightmap& source) {
    // Unity's X is our -X, and the last row of its textures lies at Z = 0.
    return {source.flipX, source.flipZ != (source.from == TerrainSource::Unity)};
}

/// Adds a last column and row, or with `before` a first, that carry the slope on.
Image extended(const Image& heights, glm::bvec2 before) {
    const glm::ivec2 last(heights.width - 1, heights.height - 1);
    const auto valueAt = [&](glm::ivec2 at) {
        return heights.value(static_cast<size_t>(at.y) * heights.width + static_cast<size_t>(at.x));
    };
    Image larger = Image::allocate(heights.width + 1, heights.height + 1, 1, SampleType::F32);
    float* out = larger.samples<float>();
    for (int row = 0; row <= last.y + 1; ++row) {
        for (int column = 0; column <= last.x + 1; ++column) {
            const glm::ivec2 at = glm::ivec2(column, row) - glm::ivec2(before);
            const glm::ivec2 rim = glm::clamp(at, glm::ivec2(0), last);
            *out++ = static_cast<float>((2 * valueAt(rim) - valueAt(2 * rim - at)) * whiteOf(heights.type));
        }
    }
    return larger;
}

/// The height in the world of `layout`'s ground over or under `point`; none outside it, and NaN over a void.
std::optional<double> groundAt(const HeightmapLayout& layout, glm::dvec3 point) {
    constexpr double kSlack = 1e-3; // of a cell
    const glm::dvec2 place = xz(transformed(layout.toLocal, point));
    const glm::dvec2 nearest = glm::round(place);
    const glm::dvec2 at = glm::mix(place, nearest, glm::lessThan(glm::abs(place - nearest), glm::dvec2(kSlack)));
    if (!(at.x >= 0 && at.y >= 0 && at.x <= layout.last.x && at.y <= layout.last.y))
        return std::nullopt;
    const glm::uvec2 low(at);
    const glm::uvec2 high(glm::ceil(at));
    const auto alongRow = [&](uint32_t row) {
        return glm::mix(layout.metres(layout.sampleAt({low.x, row})), layout.metres(layout.sampleAt({high.x, row})),
                        at.x - low.x);
    };
    return (layout.toWorld * glm::dvec4(at.x, glm::mix(alongRow(low.y), alongRow(high.y), at.y - low.y), at.y, 1)).y;
}

void takeRimFrom(const HeightmapLayout& neighbour, HeightmapLayout& layout, int axis, size_t side) {
    constexpr double kWidestGap = 0.05; // metres, plus half of the rise to the next sample; more is another floor
    const glm::dmat4x3 toWorld(layout.toWorld);
    const glm::dvec3 outward = toWorld[2 * axis] * (side == 0 ? -1.0 : 1.0);
    std::vector<std::optional<float>>& beyond = layout.beyond[static_cast<size_t>(axis)][side];
    glm::uvec2 at = side == 0 ? glm::uvec2(0) : layout.last;
    for (uint32_t along = 0; along <= layout.last[1 - axis]; ++along) {
        at[1 - axis] = along;
        const glm::dvec3 rim = transformed(toWorld, {at.x, layout.metres(layout.sampleAt(at)), at.y});
        const std::optional<double> next = groundAt(neighbour, rim + outward);
        const std::optional<double> shared = next ? groundAt(neighbour, rim) : std::nullopt;
        if (!shared || std::abs(*shared - rim.y) > kWidestGap + std::abs(*next - *shared) / 2)
            continue;
        const double metres = transformed(layout.toLocal, {rim.x + outward.x, *next, rim.z + outward.z}).y;
        beyond.resize(layout.last[1 - axis] + 1);
        beyond[along] = static_cast<float>((metres - layout.offset) / layout.scale / layout.sharePerUnit);
    }
}

} // namespace

glm::uvec2 samplesAcross(const Heightmap& heightmap) {
    // A Unity terrain has a power of two of cells, and its Terrain Tools leave the last row and column out of an
    // export.
    const glm::uvec2 stored(heightmap.heights.width, heightmap.heights.height);
    const bool cropped =
        heightmap.from == TerrainSource::Unity && stored.x == stored.y && std::has_single_bit(stored.x);
    return cropped ? stored + 1U : stored;
}

glm::dvec2 sizeOfHeightmap(const Ground& ground) {
    const Heightmap& source = *ground.heightmap;
    const glm::dvec2 cells = samplesAcross(source) - 1U;
    const std::optional<glm::dvec2> spacing =
        source.from == TerrainSource::Unreal ? std::optional(glm::dvec2(1)) : source.header.spacing;
    const glm::dvec2 size = source.size.value_or(spacing.value_or(glm::dvec2(0)) * cells);
    if (!(size.x > 0 && size.y > 0))
        throw Error("heightmap-no-size",
                    fmt::format("{}: {} how much ground it covers", toUtf8(ground.file),
                                source.header.georeferenced ? "its georeferencing does not say in true metres"
                                                            : "a heightmap does not say"),
                    "Give its size in metres, above 0, with --size X Z or the recipe's \"size\".");
    return size;
}

glm::dmat4 placeTile(const Ground& ground, glm::dvec2 size) {
    const Heightmap& source = *ground.heightmap;
    const bool fromUnity = source.from == TerrainSource::Unity;
    // Tiles of an image are flipped as the whole image would be. An engine's were flipped one by one.
    const glm::bvec2 flipsGrid =
        fromUnity || source.from == TerrainSource::Unreal ? glm::bvec2(false) : flipsOf(source);
    const glm::dvec2 corner = glm::dvec2(glm::mix(source.tile, -source.tile, flipsGrid)) * size;
    return glm::translate(glm::scale(ground.placement.matrix(), {fromUnity ? -1 : 1, 1, 1}), {corner.x, 0, corner.y});
}

HeightmapLayout::HeightmapLayout(const Ground& ground) {
    const Heightmap& source = *ground.heightmap;
    const bool fromUnity = source.from == TerrainSource::Unity;
    const bool fromUnreal = source.from == TerrainSource::Unreal;
    last = samplesAcross(source) - 1U;
    if (std::max(last.x, last.y) >= kMaxHeightmapSide)
        throw Error("heightmap-too-large",
                    fmt::format("{}: the heightmap is over {} samples across", toUtf8(ground.file), kMaxHeightmapSide),
                    "Split it into tiles, and give their names as a pattern.");
    const glm::dvec2 size = sizeOfHeightmap(ground);
    if (fromUnity && !source.heightScale)
        throw Error("heightmap-no-height",
                    toUtf8(ground.file) + ": Unity's export does not say how tall the terrain is",
                    "Give its Terrain Height with --height-scale or the recipe's \"height_scale\".");

    // An engine's maps lie on its terrain, and its cells are split from the corner nearest its origin, however the
    // heights were flipped on export.
    const glm::bvec2 flips = flipsOf(source);
    const glm::dvec2 spacing = size / glm::dvec2(last) * glm::mix(glm::dvec2(1), glm::dvec2(-1), flips);
    const glm::dmat4 placed = placeTile(ground, size);
    toWorld =
        glm::scale(glm::translate(placed, {flips.x ? size.x : 0, 0, flips.y ? size.y : 0}), {spacing.x, 1, spacing.y});
    toLocal = glm::dmat4x3(glm::inverse(toWorld));
    if (fromUnity || fromUnreal) {
        flipsUv = {source.flipX, source.flipZ};
        diagonal = flips.x == flips.y ? Diagonal::Falling : Diagonal::Rising;
    }
    diagonal = source.diagonal.value_or(diagonal);
    heights = last.x < source.heights.width ? source.heights : extended(source.heights, flips);

    double white = source.header.white.value_or(whiteOf(source.heights.type));
    const bool runsToWhite = white != 1; // and not measurements
    const double range = source.heightScale.value_or(fromUnreal && runsToWhite ? kUnrealHeight : 1);
    scale = range * source.header.scale;
    offset = source.heightOffset + range * source.header.offset;
    if (fromUnreal && runsToWhite) {
        white = white * 65536 / 65535;
        offset -= range / 2;
    } else if (fromUnity && runsToWhite && source.header.raw) {
        white += 1;
    } else if (source.header.georeferenced && !source.heightScale) {
        white = 1;
    }
    sharePerUnit = 1 / (heights.type == SampleType::U8 ? white * 257 : white);
}

Window HeightmapLayout::cellsUnder(const WorldBox& box) const {
    WorldBox local;
    for (const glm::dvec3& corner : box.corners())
        local.include(glm::clamp(transformed(toLocal, corner), -1.0, double{kMaxHeightmapSide}));
    return Window{floorToInt(xz(local.min)), floorToInt(xz(local.max))} &
           Window{{0, 0}, glm::i64vec2(last) - int64_t{1}};
}

float HeightmapLayout::sampleAt(glm::uvec2 at) const {
    const size_t index = size_t{at.y} * heights.width + at.x;
    return withSampleType(heights.type,
                          [&]<class Sample>(Sample) { return widened(heights.samples<Sample>()[index]); });
}

void joinRims(std::span<const std::unique_ptr<HeightmapLayout>> layouts) {
    struct Tile {
        HeightmapLayout* layout;
        Box<2, double> reach; ///< a cell past its rim
    };
    std::vector<Tile> tiles;
    for (const auto& layout : layouts) {
        Tile& tile = tiles.emplace_back(Tile{layout.get()});
        for (const glm::dvec2 corner : Box<2, double>{glm::dvec2(-1), glm::dvec2(layout->last + 1U)}.corners())
            tile.reach.include(xz(glm::dvec3(layout->toWorld * glm::dvec4(corner.x, 0, corner.y, 1))));
    }
    std::ranges::stable_sort(tiles, {}, [](const Tile& tile) { return tile.reach.min.x; });
    for (auto one = tiles.begin(); one != tiles.end(); ++one) {
        for (auto other = one + 1; other != tiles.end() && other->reach.min.x <= one->reach.max.x; ++other) {
            if (other->reach.min.y > one->reach.max.y || other->reach.max.y < one->reach.min.y)
                continue;
            for (int edge = 0; edge < 4; ++edge) {
                takeRimFrom(*other->layout, *one->layout, edge / 2, edge % 2 == 0 ? 0 : 1);
                takeRimFrom(*one->layout, *other->layout, edge / 2, edge % 2 == 0 ? 0 : 1);
            }
        }
    }
}

} // namespace grassbake
