#include "png_filters.h"

#include "input_file.h"

#include <tbb/parallel_for.h>

namespace grassbake::importer {
namespace {

enum PngFilter : uint8_t { kNoFilter, kSubFilter, kUpFilter, kAverageFilter, kPaethFilter };

/// Consecutive rows, each after its filter's byte.
struct FilteredRows {
    uint8_t* start = nullptr;
    size_t rowBytes = 0;

    [[nodiscard]] uint8_t* row(size_t y) const { return start + y * (rowBytes + 1) + 1; }
    [[nodiscard]] uint8_t filter(size_t y) const { return row(y)[-1]; }
};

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

constexpr size_t kRowsPerWave = 32;

/// Each pixel waits for the one on its left, so one row cannot be vectorised. A diagonal of several rows can: the rows
/// are copied into lanes, each a step behind the one above it, and unfiltered together.
template <size_t PixelBytes>
void unfilterWave(const FilteredRows& rows, size_t rowCount, const uint8_t* above) {
    constexpr size_t kLanes = kRowsPerWave * PixelBytes;
    constexpr size_t kStepsPerTile = 128;                  // keeps the copies in the first-level cache
    using Step = std::array<uint8_t, PixelBytes + kLanes>; // starts with a pixel of the row above
    const size_t width = rows.rowBytes / PixelBytes;
    std::array<uint8_t, kLanes> filters{};
    for (size_t lane = 0; lane < rowCount * PixelBytes; ++lane)
        filters[lane] = rows.filter(lane / PixelBytes);

    // Pixel x of row y belongs to step x + y + 1. The tile starts with the last two steps of the tile before.
    std::array<Step, 2 + kStepsPerTile> tile{};
    for (size_t first = 0; first < width + rowCount; first += kStepsPerTile) {
        const auto forEachPixel = [&](auto* row, size_t lag, const auto& action) {
            const size_t end = std::min(first + kStepsPerTile, width + lag);
            for (size_t step = std::max(first, lag); step < end; ++step)
                action(row + (step - lag) * PixelBytes, &tile[2 + step - first][lag * PixelBytes]);
        };
        const auto load = [](const uint8_t* pixel, uint8_t* lanes) { std::memcpy(lanes, pixel, PixelBytes); };
        const auto store = [](uint8_t* pixel, const uint8_t* lanes) { std::memcpy(pixel, lanes, PixelBytes); };
        forEachPixel(above, 0, load);
        for (size_t y = 0; y < rowCount; ++y)
            forEachPixel(rows.row(y), y + 1, load);
        // Lanes that have not reached their row yet stay 0, as PNG defines the pixels left of it.
        for (size_t step = 2; step < tile.size(); ++step) {
            const Step& before = tile[step - 1];
            for (size_t lane = 0; lane < kLanes; ++lane)
                tile[step][PixelBytes + lane] +=
                    prediction(filters[lane], before[PixelBytes + lane], before[lane], tile[step - 2][lane]);
        }
        for (size_t y = 0; y < rowCount; ++y)
            forEachPixel(rows.row(y), y + 1, store);
        std::copy_n(tile.end() - 2, 2, tile.begin());
    }
}

/// Rows that do not look to the left need no wave.
void unfilterBand(FilteredRows rows, size_t rowCount, size_t pixelBytes) {
    constexpr std::array kWaveByPixelBytes{unfilterWave<1>, unfilterWave<2>, unfilterWave<3>, unfilterWave<4>,
                                           unfilterWave<1>, unfilterWave<6>, unfilterWave<1>, unfilterWave<8>};
    const size_t rowBytes = rows.rowBytes;
    const std::vector<uint8_t> zeros(rowBytes);
    for (const uint8_t* above = zeros.data(); rowCount > 0;) {
        size_t done = 1;
        if (uint8_t* row = rows.row(0); rows.filter(0) == kUpFilter) {
            std::transform(row, row + rowBytes, above, row, std::plus<uint8_t>());
        } else if (rows.filter(0) != kNoFilter) {
            done = std::min(rowCount, kRowsPerWave);
            kWaveByPixelBytes[pixelBytes - 1](rows, done, above);
        }
        above = rows.row(done - 1);
        rows.start += done * (rowBytes + 1);
        rowCount -= done;
    }
}

} // namespace

void unfilterPng(const Image& image, const ByteSource& file) {
    const FilteredRows rows{image.samples<uint8_t>(), image.byteSize() / image.height};
    // A thread can start at any row that does not look upward.
    constexpr size_t kFewestRowsPerBand = 8 * kRowsPerWave;
    std::vector<size_t> bandStarts{0};
    for (size_t y = 0; y < image.height; ++y) {
        if (rows.filter(y) > kPaethFilter)
            throw malformed(file, "row {} has an unknown filter", y);
        if (rows.filter(y) <= kSubFilter && y >= bandStarts.back() + kFewestRowsPerBand)
            bandStarts.push_back(y);
    }
    bandStarts.push_back(image.height);
    tbb::parallel_for(size_t{1}, bandStarts.size(), [&](size_t band) {
        const size_t top = bandStarts[band - 1];
        unfilterBand({rows.row(top) - 1, rows.rowBytes}, bandStarts[band] - top, rows.rowBytes / image.width);
    });
    for (size_t y = 0; y < image.height; ++y)
        std::memmove(rows.start + y * rows.rowBytes, rows.row(y), rows.rowBytes);
}

} // namespace grassbake::importer
