// Shorthand that the kernels share.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kF32;
constexpr hn::ScalableTag<int32_t> kI32;
constexpr hn::ScalableTag<uint32_t> kU32;
constexpr hn::ScalableTag<int64_t> kI64;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<int32_t>>;
using Longs = hn::Vec<hn::ScalableTag<int64_t>>;

HWY_INLINE Floats splat(float value) {
    return hn::Set(kF32, value);
}

HWY_INLINE Ints splat(int32_t value) {
    return hn::Set(kI32, value);
}

HWY_INLINE Floats load(const float* values) {
    return hn::LoadU(kF32, values);
}

HWY_INLINE Floats saturate(Floats value) {
    return hn::Min(hn::Max(value, splat(0.0F)), splat(1.0F));
}

HWY_INLINE Floats lerp(Floats from, Floats to, Floats weight) {
    return from + (to - from) * weight;
}

HWY_INLINE Floats evaluate(Ramp ramp, Floats value) {
    return saturate(splat(1.0F) + (value - splat(ramp.full)) * splat(ramp.scale));
}

HWY_INLINE Floats evaluate(Plane plane, Floats du, Floats dv) {
    return splat(plane.base) + splat(plane.perU) * du + splat(plane.perV) * dv;
}

} // namespace grassbake::kernels::HWY_NAMESPACE
