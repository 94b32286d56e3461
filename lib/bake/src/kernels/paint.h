// Pages of paint.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

/// The texels of a page around one vector of candidates.
struct PageQuad : Quad {
    hn::Mask<hn::ScalableTag<float>> isOnPage;
};

/// False if none of the candidates from `at` on lies on the page.
HWY_INLINE bool fetchPageQuad(const PlacedPage& page, Candidates& candidates, size_t at, PageQuad& quad) {
    const Floats u = (load(candidates[kAttributeX] + at) + splat(page.offset.x)) * splat(page.pagesPerStep);
    const Floats v = (load(candidates[kAttributeZ] + at) + splat(page.offset.y)) * splat(page.pagesPerStep);
    quad.isOnPage = hn::And(hn::And(hn::Min(u, v) >= splat(0.0F), hn::Max(u, v) < splat(1.0F)),
                            firstLanes(kF32, candidates.count - at));
    if (hn::AllFalse(kF32, quad.isOnPage))
        return false;
    const Floats x = hn::IfThenElseZero(quad.isOnPage, u) * splat(Paint::kPageTexels - 1.0F);
    const Floats z = hn::IfThenElseZero(quad.isOnPage, v) * splat(Paint::kPageTexels - 1.0F);
    quad.across = x - hn::Floor(x);
    quad.down = z - hn::Floor(z);
    const auto texelBytes = static_cast<int32_t>(page.image->channels);
    const int32_t* const words = page.image->samples<int32_t>();
    for (size_t row = 0; row < 2; ++row) {
        const Ints start =
            (hn::ConvertTo(kI32, z) + splat(static_cast<int32_t>(row))) * splat(int32_t{Paint::kPageTexels});
        const Ints left = (start + hn::ConvertTo(kI32, x)) * splat(texelBytes);
        quad.texels[row * 2] = hn::GatherOffset(kI32, words, left);
        quad.texels[row * 2 + 1] =
            texelBytes == 1 ? hn::ShiftRight<8>(quad.texels[row * 2]) : hn::GatherOffset(kI32, words + 1, left);
    }
    return true;
}

void samplePage(const PlacedPage& page, Candidates& candidates, float* out) {
    PageQuad quad;
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32))
        if (fetchPageQuad(page, candidates, at, quad))
            hn::StoreU(hn::IfThenElse(quad.isOnPage, quad.blend(0, 0xFF, 1), load(out + at)), kF32, out + at);
}

void applyPaint(const float* paint, size_t count, float* values) {
    const Floats neutral = splat(float{Paint::kNeutral});
    for (size_t at = 0; at < count; at += hn::Lanes(kF32)) {
        const Floats own = load(paint + at);
        const Floats value = load(values + at);
        const Floats raised = lerp(value, splat(1.0F), (own - neutral) / (splat(255.0F) - neutral));
        hn::StoreU(hn::IfThenElse(own <= neutral, value * (own / neutral), raised), kF32, values + at);
    }
}

HWY_INLINE Floats byteOf(Ints words, int shift) {
    return hn::ConvertTo(kF32, hn::ShiftRightSame(words, shift) & splat(0xFF));
}

void paintColors(const PlacedPage& page, Candidates& candidates, PackedColor* colors) {
    PageQuad quad;
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        if (!fetchPageQuad(page, candidates, at, quad))
            continue;
        const Ints under = hn::BitCast(kI32, hn::LoadU(kU32, colors + at));
        Ints color = under & hn::ShiftLeft<24>(splat(0xFF));
        for (int shift = 0; shift < 24; shift += 8) {
            // Each texel is laid over the colour before they are blended, so that a clear one's colour never shows.
            std::array<Floats, 4> laid;
            for (size_t texel = 0; texel < 4; ++texel)
                laid[texel] = lerp(byteOf(under, shift), byteOf(quad.texels[texel], shift),
                                   byteOf(quad.texels[texel], 24) / splat(255.0F));
            color = color | hn::ShiftLeftSame(hn::NearestInt(quad.blend(laid)), shift);
        }
        const Ints result = hn::IfThenElse(hn::RebindMask(kI32, quad.isOnPage), color, under);
        hn::StoreU(hn::BitCast(kU32, result), kU32, colors + at);
    }
}

} // namespace grassbake::kernels::HWY_NAMESPACE
