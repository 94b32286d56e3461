#include "relief.h"

#include <tbb/parallel_for.h>

#include <cfloat>

namespace grassbake {
namespace {

constexpr glm::vec4 kNoRelief(-FLT_MAX, -FLT_MAX, 0, 0);

/// Takes a row of samples into `columns`. std::max returns its first argument if the second is a void.
template <class Sample>
void includeRow(const Sample* row, const Sample* next, size_t width, std::array<std::vector<float>, 4>& columns) {
    const auto forEachColumn = [&](size_t count, float* __restrict out, const auto& valueAt) {
        for (size_t x = 0; x < count; ++x)
            out[x] = std::max(out[x], valueAt(x));
    };
    const auto at = [](const Sample* samples, size_t x) { return HeightmapLayout::widened(samples[x]); };
    forEachColumn(width, columns[0].data(), [&](size_t x) { return -at(row, x); });
    forEachColumn(width, columns[1].data(), [&](size_t x) { return at(row, x); });
    forEachColumn(width - 1, columns[2].data(), [&](size_t x) { return std::abs(at(row, x + 1) - at(row, x)); });
    forEachColumn(width, columns[3].data(), [&](size_t x) { return std::abs(at(next, x) - at(row, x)); });
}

} // namespace

ReliefMap::ReliefMap(const HeightmapLayout& layout)
    : layout_(layout), all_(Window({0, 0}, glm::i64vec2(layout.last) - int64_t{1}).cells(kSquareBits)),
      squares_(all_.indexOf(all_.max) + 1, kNoRelief) {
    const Image& heights = layout.heights;
    tbb::parallel_for(int64_t{0}, all_.max.y + 1, [&](int64_t z) {
        std::array<std::vector<float>, 4> columns;
        for (size_t field = 0; field < columns.size(); ++field)
            columns[field].assign(heights.width, kNoRelief[static_cast<int>(field)]);
        const int64_t lastRow = std::min<int64_t>((z + 1) << kSquareBits, layout.last.y);
        withSampleType(heights.type, [&]<class Sample>(Sample) {
            for (int64_t row = z << kSquareBits; row <= lastRow; ++row) {
                const Sample* const samples = heights.samples<Sample>() + row * heights.width;
                includeRow(samples, row < lastRow ? samples + heights.width : samples, heights.width, columns);
            }
        });
        for (int64_t x = 0; x <= all_.max.x; ++x) {
            glm::vec4& square = squares_[all_.indexOf({x, z})];
            const auto end = static_cast<size_t>(std::min<int64_t>((x + 1) << kSquareBits, layout.last.x));
            for (auto at = static_cast<size_t>(x << kSquareBits); at <= end; ++at)
                square =
                    glm::max(square, {columns[0][at], columns[1][at], at < end ? columns[2][at] : 0, columns[3][at]});
        }
    });
}

Relief ReliefMap::over(const Window& cells) const {
    const Window squares = cells.cells(kSquareBits);
    glm::vec4 most = kNoRelief;
    for (int64_t z = squares.min.y; z <= squares.max.y; ++z)
        for (int64_t x = squares.min.x; x <= squares.max.x; ++x)
            most = glm::max(most, squares_[all_.indexOf({x, z})]);
    const glm::dvec2 ends(layout_.metres(-most.x), layout_.metres(most.y));
    return {-most.x > most.y ? glm::dvec2(0) : glm::dvec2(std::min(ends.x, ends.y), std::max(ends.x, ends.y)),
            glm::dvec2(most.z, most.w) * std::abs(layout_.scale * layout_.sharePerUnit)};
}

} // namespace grassbake
