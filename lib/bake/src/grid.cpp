#include "grid.h"

#include "bake/baker.h"
#include "format/pattern.h"

#include <fmt/core.h>

namespace grassbake {
namespace {

/// By default a chunk of flat, unmasked ground holds from a quarter of this many roots to this many.
constexpr double kFullChunkRoots = 16384;
/// Steep ground takes up to twice as many of the pattern's points as flat ground, and there must be enough.
constexpr double kFullPeriodRoots = kPatternPoints / 2.0;
constexpr int kMillimetreExponent = -10;
/// A default chunk has at least this many bits of lattice, which leaves 16 steps between roots.
constexpr int kFewestChunkBits = 11;
constexpr int kSmallestChunkShare = 4; ///< as a number of halvings of the default
constexpr int kSmallestPeriodShare = 3;

/// The largest e for which a square of 2^e metres holds at most `roots`.
int largestSquare(double rootsPerSquareMetre, double roots) {
    int exponent = 32;
    while (std::ldexp(rootsPerSquareMetre, 2 * exponent) > roots)
        --exponent;
    return exponent;
}

int pinnedExponent(const LayerRecipe& layer, std::string_view what, double side, int lowest, int highest) {
    for (int exponent = lowest; exponent <= highest; ++exponent)
        if (side == std::ldexp(1.0, exponent))
            return exponent;
    throw Error("bad-setting",
                fmt::format("layer \"{}\": a {} of {} m does not suit a density of {}{}", layer.name, what, side,
                            layer.density,
                            layer.tuftBlades > 1 ? fmt::format(" in tufts of {}", layer.tuftBlades) : ""),
                fmt::format("Use a power of two from {} to {}, or leave it out.", std::ldexp(1.0, lowest),
                            std::ldexp(1.0, highest)));
}

} // namespace

double roomyTileSide(const LayerRecipe& layer) {
    return std::ldexp(1.0, largestSquare(layer.density / layer.tuftBlades, kFullPeriodRoots) - 1);
}

double tileSideToKeep(const LayerRecipe& layer, double density) {
    const LayerRecipe changed{.density = density, .tuftBlades = layer.tuftBlades};
    const double side = layer.tileSide.value_or(2 * roomyTileSide(layer));
    const double largest = 2 * roomyTileSide(changed);
    return side <= largest && side >= std::ldexp(largest, -kSmallestPeriodShare) ? side : largest / 2;
}

double chunkSideOf(const LayerRecipe& layer, const Recipe& recipe) {
    const Grid grid = chooseGrid(layer, recipe);
    return std::ldexp(grid.step, grid.chunkBits);
}

Grid chooseGrid(const LayerRecipe& layer, const Recipe& recipe) {
    const double roots = layer.density / layer.tuftBlades;
    const int defaultChunk = largestSquare(roots, kFullChunkRoots);
    const int lattice = std::clamp(kMillimetreExponent, defaultChunk - kMaxChunkBits, defaultChunk - kFewestChunkBits);
    int chunk = defaultChunk;
    if (layer.chunkSize)
        chunk =
            pinnedExponent(layer, "chunk size", *layer.chunkSize, chunk - kSmallestChunkShare, lattice + kMaxChunkBits);
    if (recipe.tileSize && *recipe.tileSize < std::ldexp(1.0, chunk)) // no chunk may span two tiles
        chunk = pinnedExponent(layer, "tile size", *recipe.tileSize, lattice + kFewestTileBits, kLargestTileExponent);
    int period = largestSquare(roots, kFullPeriodRoots);
    if (layer.tileSide)
        period = pinnedExponent(layer, "tile side", *layer.tileSide, period - kSmallestPeriodShare, period);

    // The lengths above ignore the scale, so that the blades that are kept stay as they are.
    const double keptRoots = roots * recipe.densityScale;

    constexpr double kEverywhere = 0x1p52;
    Rect area = recipe.region.value_or(Rect{glm::dvec2(-HUGE_VAL), glm::dvec2(HUGE_VAL)});
    if (recipe.portion)
        area = {glm::max(area.min, recipe.portion->area.min), glm::min(area.max, recipe.portion->area.max)};
    const auto firstPointFrom = [&](glm::dvec2 metres) {
        return -floorToInt(glm::clamp(metres * -std::ldexp(1.0, -lattice), -kEverywhere, kEverywhere));
    };
    return {.latticeExponent = lattice,
            .chunkBits = chunk - lattice,
            .defaultChunkBits = defaultChunk - lattice,
            .periodBits = period - lattice,
            .step = std::ldexp(1.0, lattice),
            .stepsPerMetre = std::ldexp(1.0, -lattice),
            .pointsPerPeriod = std::ldexp(keptRoots, 2 * period),
            .rootsPerSquareMetre = keptRoots,
            .region = {firstPointFrom(area.min), firstPointFrom(area.max) - int64_t{1}}};
}

} // namespace grassbake
