// Shorthand that the kernels share.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Scalar>
using LanesOf = hn::Vec<hn::ScalableTag<Scalar>>;
using Floats = LanesOf<float>;
using Doubles = LanesOf<double>;
using Ints = LanesOf<int32_t>;
using Longs = LanesOf<int64_t>;
using DoubleMask = hn::Mask<hn::ScalableTag<double>>;
constexpr hn::ScalableTag<float> kF32;
constexpr hn::ScalableTag<double> kF64;
constexpr hn::ScalableTag<int32_t> kI32;
constexpr hn::ScalableTag<uint32_t> kU32;
constexpr hn::ScalableTag<int64_t> kI64;
static_assert(hn::MaxLanes(kF32) <= kVectorSlack);

template <class Scalar, class = std::enable_if_t<std::is_arithmetic_v<Scalar>>> // Clang 14 tries `requires` too late
HWY_INLINE LanesOf<Scalar> splat(Scalar value) {
    return hn::Set(hn::ScalableTag<Scalar>(), value);
}

HWY_INLINE Floats load(const float* values) {
    return hn::LoadU(kF32, values);
}

template <class Scalar>
HWY_INLINE LanesOf<Scalar> load(const Row<Scalar>& row, size_t at) {
    return hn::LoadU(hn::ScalableTag<Scalar>(), row.data() + at);
}

HWY_INLINE Doubles loadWidened(const Row<float>& row, size_t at) {
    return hn::PromoteTo(kF64, hn::LoadU(hn::Rebind<float, hn::ScalableTag<double>>(), row.data() + at));
}

/// The lanes that lie within the `remaining` elements of an array.
template <class Tag>
HWY_INLINE hn::Mask<Tag> firstLanes(Tag tag, size_t remaining) {
    return hn::FirstN(tag, std::min(remaining, hn::Lanes(tag))); // FirstN takes no more than 255
}

/// The lowest and the highest of some values, of which there is at least one.
HWY_INLINE glm::vec2 rangeOf(const float* values, size_t count) {
    const Floats first = splat(values[0]);
    Floats low = first;
    Floats high = first;
    for (size_t at = 0; at < count; at += hn::Lanes(kF32)) {
        const Floats some = hn::IfThenElse(firstLanes(kF32, count - at), load(values + at), first);
        low = hn::Min(low, some);
        high = hn::Max(high, some);
    }
    return {hn::GetLane(hn::MinOfLanes(kF32, low)), hn::GetLane(hn::MaxOfLanes(kF32, high))};
}

/// A gather from a table of a few vectors, by shuffles, which are much quicker. An index out of range gives any entry.
HWY_INLINE Ints lookUp(std::span<const int32_t> table, Ints indices) {
    const size_t lanes = hn::Lanes(kI32);
    const auto within = hn::IndicesFromVec(kI32, indices & splat(static_cast<int32_t>(lanes - 1)));
    Ints found = hn::TableLookupLanes(hn::LoadU(kI32, table.data()), within);
    for (size_t first = lanes; first < table.size(); first += lanes)
        found = hn::IfThenElse(indices < splat(static_cast<int32_t>(first)), found,
                               hn::TableLookupLanes(hn::LoadU(kI32, &table[first]), within));
    return found;
}

/// For values under 2^51. Only AVX-512 has an instruction for this; the sum's low bits are the answer anywhere.
HWY_INLINE Longs nearestLong(Doubles value) {
    const Doubles shift = splat(0x1.8p52);
    return hn::BitCast(kI64, value + shift) - hn::BitCast(kI64, shift);
}

/// For values that fit in 32 bits.
HWY_INLINE Longs product(Longs a, Longs b) {
    return hn::MulEven(hn::BitCast(kI32, a), hn::BitCast(kI32, b));
}

template <class Scalar>
HWY_INLINE void store(LanesOf<Scalar> values, Row<Scalar>& row, size_t at) {
    hn::StoreU(values, hn::ScalableTag<Scalar>(), row.data() + at);
}

HWY_INLINE void store(Doubles values, Row<float>& row, size_t at) {
    constexpr hn::Rebind<float, hn::ScalableTag<double>> kNarrow;
    hn::StoreU(hn::DemoteTo(kNarrow, values), kNarrow, row.data() + at);
}

HWY_INLINE void store(Doubles values, Row<int64_t>& row, size_t at) {
    store(nearestLong(values), row, at);
}

/// Adds the triangles from `at` on for which `mask` is true.
HWY_INLINE void insert(DoubleMask mask, Subset& subset, size_t at) {
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(kF64, mask, bits.data());
    subset.bits |= uint64_t{bits[0]} << at;
}

HWY_INLINE Floats saturate(Floats value) {
    return hn::Min(hn::Max(value, splat(0.0F)), splat(1.0F));
}

HWY_INLINE Floats lerp(Floats from, Floats to, Floats weight) {
    return from + (to - from) * weight;
}

HWY_INLINE Floats evaluate(Ramp::Edge edge, Floats value) {
    return saturate(splat(1.0F) + (value - splat(edge.full)) * splat(edge.scale));
}

HWY_INLINE Floats evaluate(const Ramp& ramp, Floats value) {
    return splat(ramp.base) + splat(ramp.gain) * (evaluate(ramp.rise, value) * evaluate(ramp.fall, value));
}

} // namespace grassbake::kernels::HWY_NAMESPACE
