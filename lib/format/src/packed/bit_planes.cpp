#include "bit_planes.h"

#include "simd.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

HWY_BEFORE_NAMESPACE();
namespace grassbake::packed {
namespace {

constexpr size_t kGroup = 16;
constexpr size_t kPlaneBytes = kGroup / 8; ///< a plane is one bit of each number in a group
constexpr uint16_t kWidest = 16;
constexpr hn::FixedTag<uint8_t, kGroup> kBytes;

using ByteLanes = hn::Vec<decltype(kBytes)>;

size_t groupsOf(size_t count) {
    return (count + kGroup - 1) / kGroup;
}

HWY_INLINE uint16_t widthOf(const uint16_t* group) {
    constexpr hn::FixedTag<uint16_t, kGroup / 2> kNumbers;
    const auto halves = hn::BitCast(kBytes, hn::LoadU(kNumbers, group) | hn::LoadU(kNumbers, group + kGroup / 2));
    const auto quarters = halves | hn::ShiftRightBytes<8>(kBytes, halves);
    const auto eighths = quarters | hn::ShiftRightBytes<4>(kBytes, quarters);
    const uint32_t bits = hn::GetLane(hn::BitCast(kNumbers, eighths | hn::ShiftRightBytes<2>(kBytes, eighths)));
    return static_cast<uint16_t>(std::bit_width(bits << 1 | 1) - 1);
}

template <size_t kFirst, size_t kEnd>
HWY_INLINE void storePlanes(ByteLanes bytes, uint8_t* out) {
    for (size_t plane = kFirst; plane < kEnd; ++plane)
        hn::StoreMaskBits(kBytes, hn::TestBit(bytes, hn::Set(kBytes, static_cast<uint8_t>(1 << plane))),
                          out + plane * kPlaneBytes);
}

/// Reads kPlanes planes, with no branch to mispredict, and keeps `width` of them.
template <size_t kPlanes>
HWY_INLINE ByteLanes loadPlanes(const uint8_t* in, size_t width) {
    ByteLanes bytes = hn::Zero(kBytes);
    for (size_t plane = kPlanes; plane-- > 0;) // a true lane is -1
        bytes = bytes + bytes - hn::VecFromMask(kBytes, hn::LoadMaskBits(kBytes, in + plane * kPlaneBytes));
    return bytes & hn::Set(kBytes, static_cast<uint8_t>((1 << width) - 1));
}

/// Quickest if most groups are no wider than kPlanes.
template <size_t kPlanes>
HWY_INLINE void loadGroups(const uint8_t* planes, std::span<const uint16_t> widths, uint16_t* numbers) {
    for (const size_t width : widths) {
        auto* const out = reinterpret_cast<uint8_t*>(numbers);
        if (HWY_LIKELY(width <= kPlanes))
            hn::StoreInterleaved2(loadPlanes<kPlanes>(planes, width), hn::Zero(kBytes), kBytes, out);
        else
            hn::StoreInterleaved2(loadPlanes<8>(planes, width),
                                  width > 8 ? loadPlanes<8>(planes + 8 * kPlaneBytes, width - 8) : hn::Zero(kBytes),
                                  kBytes, out);
        planes += width * kPlaneBytes;
        numbers += kGroup;
    }
}

void packSeries(uint16_t* numbers, size_t count, std::vector<std::byte>& out) {
    const size_t groups = groupsOf(count);
    uint16_t* const widths = numbers + groups * kGroup;
    std::fill(numbers + count, widths, 0);
    size_t size = 0;
    size_t widest = 0;
    for (size_t group = 0; group < groups; ++group) {
        const size_t width = widths[group] = widthOf(numbers + group * kGroup);
        size += width * kPlaneBytes;
        widest = std::max(widest, width);
    }
    if (groups == 1)
        out.push_back(static_cast<std::byte>(widths[0]));
    else
        packSeries(widths, groups, out);

    // Planes are stored several at a time, with fewer branches to mispredict. The next group overwrites the empty ones.
    const size_t start = out.size();
    out.resize(start + size + 2 * kWidest * kPlaneBytes);
    auto* planes = reinterpret_cast<uint8_t*>(&out[start]);
    for (size_t group = 0; group < groups && widest > 0; ++group) {
        ByteLanes low;
        ByteLanes high;
        hn::LoadInterleaved2(kBytes, reinterpret_cast<const uint8_t*>(numbers + group * kGroup), low, high);
        storePlanes<0, 3>(low, planes);
        if (widest > 3)
            storePlanes<3, 8>(low, planes);
        if (widths[group] > 8)
            storePlanes<0, 8>(high, planes + 8 * kPlaneBytes);
        planes += widths[group] * kPlaneBytes;
    }
    out.resize(start + size);
}

void unpackSeries(Cursor& in, size_t count, uint16_t* numbers) {
    const size_t groups = groupsOf(count);
    uint16_t* const widths = numbers + groups * kGroup;
    if (groups == 1)
        widths[0] = in.take<uint8_t>();
    else
        unpackSeries(in, groups, widths);

    const std::span<const uint16_t> all(widths, groups);
    if (std::ranges::max(all) > kWidest)
        throw Malformed("has numbers of over 16 bits");
    const size_t planeCount = std::accumulate(all.begin(), all.end(), size_t{0});
    const auto* const planes = reinterpret_cast<const uint8_t*>(in.take(planeCount * kPlaneBytes));
    if (planeCount <= groups) // by the mean width
        loadGroups<1>(planes, all, numbers);
    else if (2 * planeCount <= 5 * groups)
        loadGroups<3>(planes, all, numbers);
    else if (planeCount <= 5 * groups)
        loadGroups<6>(planes, all, numbers);
    else
        loadGroups<8>(planes, all, numbers);
}

} // namespace
} // namespace grassbake::packed
HWY_AFTER_NAMESPACE();

namespace grassbake::packed {

uint16_t* Series::reserve(size_t count) {
    constexpr size_t kMostPadding = 8 * kGroup;
    return numbers_.reserve(count + count / (kGroup - 1) + kMostPadding);
}

void Series::pack(size_t count, std::vector<std::byte>& out) {
    if (count > 0)
        packSeries(numbers_.data(), count, out);
}

uint16_t* Series::unpack(size_t count, Cursor& in) {
    reserve(count);
    if (count > 0)
        unpackSeries(in, count, numbers_.data());
    return numbers_.data();
}

} // namespace grassbake::packed
