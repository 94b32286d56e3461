#include "bearings.h"

namespace grassbake::packed {
namespace {

/// From -128 to 127.
int32_t shorterWay(int32_t from, int32_t to) {
    return ((to - from + 128) & 255) - 128;
}

} // namespace

uint8_t* BearingCoder::begin(size_t count) {
    bearings_.reserve(count)[count] = glsl::kLooksBearing;
    return bearings_.data();
}

void BearingCoder::passOver(const Candidates::Block& block, size_t at) {
    bearings_[Entry::index(block.entries[at])] = bearings_[block.earlier[block.gaps[at]]];
}

int32_t BearingCoder::predict(const Candidates::Block& roots, size_t at) const {
    const uint32_t* const neighbours = &roots.earlier[roots.gaps[at]];
    const int32_t before = bearings_[neighbours[0]];
    return before + shorterWay(before, bearings_[neighbours[1]]) / 2;
}

void BearingCoder::pack(const Candidates::Block& roots, std::vector<std::byte>& out) {
    uint16_t* const differences = differences_.reserve(roots.count);
    for (size_t at = 0; at < roots.count; ++at)
        differences[at] = zigzag(shorterWay(predict(roots, at), bearings_[Entry::index(roots.entries[at])]));
    differences_.pack(roots.count, out);
}

void BearingCoder::unpack(const Candidates::Block& roots, Cursor& in, PackedColor* colors) {
    const uint16_t* const differences = differences_.unpack(roots.count, in);
    for (size_t at = 0; at < roots.count; ++at) {
        const auto bearing = static_cast<uint8_t>(predict(roots, at) + unzigzag(differences[at]));
        bearings_[Entry::index(roots.entries[at])] = bearing;
        colors[at] = withBearing(colors[at], bearing);
    }
}

} // namespace grassbake::packed
