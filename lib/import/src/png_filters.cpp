// Each byte waits for the one on its left, so one row cannot be vectorised. A diagonal of several rows can: the rows
// are turned into lanes, each a step behind the one above it, and unfiltered together.

#include "png_filters.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

namespace grassbake::importer {
namespace {

enum PngFilter : uint8_t { kNoFilter, kSubFilter, kUpFilter, kAverageFilter, kPaethFilter };

uint8_t byteDistance(uint8_t a, uint8_t b) {
    return static_cast<uint8_t>(std::max(a, b) - std::min(a, b));
}

/// What a filter subtracted. It keeps to bytes and has no branches, so that a loop over it vectorises.
inline uint8_t prediction(uint8_t filter, uint8_t left, uint8_t up, uint8_t corner) {
    const auto select = [](bool condition, uint8_t yes, uint8_t no) {
        const auto mask = static_cast<uint8_t>(-int{condition});
        return static_cast<uint8_t>((yes & mask) | (no & ~mask));
    };
    // Paeth takes the neighbour nearest to left + up - corner. Unless the corner lies between the other two, it is
    // the furthest.
    const uint8_t toLeft = byteDistance(up, corner);
    const uint8_t toUp = byteDistance(left, corner);
    const uint8_t toCorner = select((left >= corner) == (up >= corner), 255, byteDistance(toLeft, toUp));
    const uint8_t paeth = select(toLeft <= std::min(toUp, toCorner), left, select(toUp <= toCorner, up, corner));
    const auto average = static_cast<uint8_t>((left & up) + ((left ^ up) >> 1));
    return select(filter == kSubFilter, left, 0) | select(filter == kUpFilter, up, 0) |
           select(filter == kAverageFilter, average, 0) | select(filter == kPaethFilter, paeth, 0);
}

constexpr size_t kBlockSide = 16;

/// Swaps the rows and columns of a square of bytes. Four perfect shuffles do that, and compilers vectorise them.
void transposeBlock(const uint8_t* from, size_t fromPitch, uint8_t* to, size_t toPitch) {
    using Block = std::array<uint8_t, kBlockSide * kBlockSide>;
    const auto shuffle = [](const Block& in, Block& out) {
        for (size_t at = 0; at < in.size() / 2; ++at) {
            out[2 * at] = in[at];
            out[2 * at + 1] = in[at + in.size() / 2];
        }
    };
    Block block;
    Block other;
    for (size_t y = 0; y < kBlockSide; ++y)
        std::memcpy(&block[y * kBlockSide], from + y * fromPitch, kBlockSide);
    for (int pair = 0; pair < 2; ++pair) {
        shuffle(block, other);
        shuffle(other, block);
    }
    for (size_t y = 0; y < kBlockSide; ++y)
        std::memcpy(to + y * toPitch, &block[y * kBlockSide], kBlockSide);
}

/// Byte x of row y belongs to step x + y and to lane y. A tile of steps stays in the first-level cache.
class Wave {
public:
    explicit Wave(const FilteredRows& rows) : rows_(rows) {
        for (size_t y = 0; y < rows.count; ++y)
            filters_[y] = rows.filter(y);
    }

    void unfilter(const uint8_t* above, size_t pixelBytes) {
        for (size_t first = 0; first < rows_.rowBytes + rows_.count; first += kTileSteps) {
            forEachPiece(first, [](const uint8_t* row, uint8_t* piece, size_t size) { std::memcpy(piece, row, size); });
            forEachBlock(
                [](uint8_t* pieces, uint8_t* steps) { transposeBlock(pieces, kTileSteps, steps, kStepBytes); });
            for (size_t step = 0; step < kTileSteps && first + step < rows_.rowBytes; ++step)
                (lanesOf(step) - kStepBytes)[-1] = above[first + step];
            for (size_t step = 0; step < kTileSteps; ++step)
                unfilterStep(lanesOf(step), pixelBytes);
            forEachBlock(
                [](uint8_t* pieces, uint8_t* steps) { transposeBlock(steps, kStepBytes, pieces, kTileSteps); });
            forEachPiece(first, [](uint8_t* row, const uint8_t* piece, size_t size) { std::memcpy(row, piece, size); });
            std::copy_n(steps_.end() - kKeptSteps * kStepBytes, kKeptSteps * kStepBytes, steps_.begin());
        }
    }

private:
    static constexpr size_t kLanes = FilteredRows::kRowsPerWave;
    static constexpr size_t kTileSteps = 128;
    static constexpr size_t kKeptSteps = 9;           ///< of the tile before: a corner is a pixel and a step back
    static constexpr size_t kStepBytes = 16 + kLanes; ///< the byte before the lanes is of the row above

    uint8_t* lanesOf(size_t step) { return &steps_[(kKeptSteps + step + 1) * kStepBytes - kLanes]; }

    /// Lanes that have not reached their row yet stay 0, as PNG defines the bytes left of it.
    template <class Action>
    void forEachPiece(size_t first, const Action& action) {
        for (size_t y = 0; y < rows_.count; ++y)
            if (const size_t begin = std::max(first, y), end = std::min(first + kTileSteps, rows_.rowBytes + y);
                begin < end)
                action(rows_.row(y) + (begin - y), &pieces_[y * kTileSteps + begin - first], end - begin);
    }

    template <class Action>
    void forEachBlock(const Action& action) {
        for (size_t step = 0; step < kTileSteps; step += kBlockSide)
            for (size_t lane = 0; lane < kLanes; lane += kBlockSide)
                action(&pieces_[lane * kTileSteps + step], lanesOf(step) + lane);
    }

    void unfilterStep(uint8_t* lanes, size_t pixelBytes) const {
        const uint8_t* left = lanes - pixelBytes * kStepBytes;
        const uint8_t* up = lanes - kStepBytes - 1;
        const uint8_t* corner = left - kStepBytes - 1;
        std::array<uint8_t, kLanes> result; // which cannot overlap the others
        for (size_t lane = 0; lane < kLanes; ++lane)
            result[lane] =
                static_cast<uint8_t>(lanes[lane] + prediction(filters_[lane], left[lane], up[lane], corner[lane]));
        std::memcpy(lanes, result.data(), kLanes);
    }

    FilteredRows rows_;
    alignas(16) std::array<uint8_t, kLanes> filters_{};
    alignas(16) std::array<uint8_t, kLanes * kTileSteps> pieces_{};                   ///< a tile, row by row
    alignas(16) std::array<uint8_t, (kKeptSteps + kTileSteps) * kStepBytes> steps_{}; ///< and step by step
};

} // namespace

bool unfilterPng(const FilteredRows& rows, const uint8_t* above, size_t pixelBytes) {
    for (size_t top = 0; top < rows.count; top += FilteredRows::kRowsPerWave) {
        const FilteredRows wave{rows.row(top) - 1, rows.rowBytes,
                                std::min(rows.count - top, FilteredRows::kRowsPerWave)};
        bool looksLeft = false;
        for (size_t y = 0; y < wave.count; ++y) {
            if (wave.filter(y) > kPaethFilter)
                return false;
            looksLeft |= wave.filter(y) != kNoFilter && wave.filter(y) != kUpFilter;
        }
        if (looksLeft)
            Wave(wave).unfilter(above, pixelBytes);
        for (size_t y = 0; y < wave.count; above = wave.row(y++))
            if (!looksLeft && wave.filter(y) == kUpFilter)
                std::transform(above, above + wave.rowBytes, wave.row(y), wave.row(y), std::plus<uint8_t>());
    }
    return true;
}

} // namespace grassbake::importer
