// From candidates to stored roots.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

/// The octahedral map that glsl::rootNormal() undoes, as two codes of 7 bits.
HWY_INLINE Ints encodeNormal(Floats x, Floats y, Floats z) {
    const Floats one = splat(1.0F);
    const Floats scale = one / (hn::Abs(x) + hn::Abs(y) + hn::Abs(z));
    const Floats upperU = x * scale;
    const Floats upperV = z * scale;
    const auto below = y < splat(0.0F);
    const Floats u = hn::IfThenElse(below, hn::CopySign(one - hn::Abs(upperV), x), upperU);
    const Floats v = hn::IfThenElse(below, hn::CopySign(one - hn::Abs(upperU), z), upperV);
    const Floats zero = splat(float{glsl::kRootNormalZero});
    const Ints middle = splat(int32_t{glsl::kRootNormalZero});
    const Ints stepsU = hn::NearestInt(u * zero + zero) - middle;
    const Ints stepsV = hn::NearestInt(v * zero + zero) - middle;
    // On the map's rim two codes mean one direction. Taking the positive one keeps a stray -0 out of a diff.
    const Ints codeU = middle + hn::IfThenElse(hn::Abs(stepsV) == middle, hn::Abs(stepsU), stepsU);
    const Ints codeV = middle + hn::IfThenElse(hn::Abs(stepsU) == middle, hn::Abs(stepsV), stepsV);
    return codeU | hn::ShiftLeft<7>(codeV);
}

void pack(Candidates& candidates, const PackSettings& settings, GrownRoots& out) {
    PackedRoot* const roots = &out.roots[out.count];
    int32_t* const cellYs = &out.cellYs[out.count];
    uint32_t* const sources = &out.sources[out.count];
    float* const thresholds = &out.thresholds[out.count];
    const Floats one = splat(1.0F);
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Floats factor = load(candidates[kAttributeFactor] + at);
        const Floats tapered = one - splat(settings.taper) * (one - factor);
        const Floats mapped = settings.size != nullptr ? load(settings.size + at) : one;
        const Floats size = lerp(splat(settings.minSize), one, tapered * mapped);
        const Ints sizeCode = hn::Max(hn::NearestInt(size * splat(glsl::kRootFullSize + 1.0F)) - splat(1), splat(0));
        const Floats spread =
            settings.room != nullptr ? saturate(load(settings.room + at) / splat(settings.tuftRadius)) : one;
        const Ints spreadCode = hn::ConvertTo(kI32, spread * splat(float{glsl::kRootFullSpread})); // rounded down

        const Ints x = hn::ConvertTo(kI32, load(candidates[kAttributeX] + at));
        const Ints y = hn::ConvertTo(kI32, load(candidates[kAttributeY] + at));
        const Ints z = hn::ConvertTo(kI32, load(candidates[kAttributeZ] + at));
        const Ints normal =
            encodeNormal(load(candidates[kAttributeNormalX] + at), load(candidates[kAttributeNormalY] + at),
                         load(candidates[kAttributeNormalZ] + at));
        hn::StoreInterleaved2(x | hn::ShiftLeft<14>(z) | hn::ShiftLeft<28>(spreadCode) | hn::ShiftLeft<31>(sizeCode),
                              hn::ShiftRight<1>(sizeCode) | hn::ShiftLeft<4>(y & splat((1 << settings.chunkBits) - 1)) |
                                  hn::ShiftLeft<18>(normal),
                              kI32, reinterpret_cast<int32_t*>(roots + at));

        hn::StoreU(hn::ShiftRightSame(y, settings.chunkBits) + splat(settings.firstCellY), kI32, cellYs + at);
        hn::StoreU(hn::BitCast(kU32, hn::ConvertTo(kI32, load(candidates[kAttributeSource] + at))), kU32, sources + at);
        hn::StoreU(load(candidates[kAttributeThreshold] + at) * factor, kF32, thresholds + at);
    }
}

} // namespace grassbake::kernels::HWY_NAMESPACE
