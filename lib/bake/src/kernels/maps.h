// Bilinear lookups.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

/// The two texels that a coordinate falls between, and the second one's weight.
struct Taps {
    Ints first;
    Ints second;
    Floats weight;
};

HWY_INLINE Taps findTaps(const float* coordinates, size_t remaining, uint32_t texels, Wrap wrap, bool nearest) {
    // Lanes past the end hold anything at all, and must not steer a gather.
    Floats at = hn::IfThenElseZero(firstLanes(kF32, remaining), load(coordinates));
    const Ints last = splat(static_cast<int32_t>(texels) - 1);
    if (wrap == Wrap::Repeat)
        at = at - hn::Floor(at);
    else if (wrap == Wrap::Mirror)
        at = hn::Abs(at - splat(2.0F) * hn::Round(at * splat(0.5F)));
    at = at * splat(static_cast<float>(texels)) - splat(0.5F);
    if (wrap != Wrap::Repeat)
        at = hn::Min(hn::Max(at, splat(0.0F)), hn::ConvertTo(kF32, last));
    const Floats whole = hn::Floor(at);
    const Ints first = hn::ConvertTo(kI32, whole);
    const Taps taps{hn::IfThenElse(first < splat(0), last, first), hn::IfThenZeroElse(first == last, first + splat(1)),
                    at - whole};
    if (!nearest)
        return taps;
    const Ints nearer = hn::IfThenElse(hn::RebindMask(kI32, taps.weight < splat(0.5F)), taps.first, taps.second);
    return {nearer, nearer, splat(0.0F)};
}

/// The four texels around each candidate, as words with the texel in their low bytes.
struct Quad {
    std::array<Ints, 4> texels;
    Floats across;
    Floats down;

    [[nodiscard]] HWY_INLINE Floats blend(const std::array<Floats, 4>& values) const {
        return lerp(lerp(values[0], values[1], across), lerp(values[2], values[3], across), down);
    }

    /// Blends the field of the texels that `shift` and `mask` pick.
    [[nodiscard]] HWY_INLINE Floats blend(int shift, int32_t mask, float scale) const {
        std::array<Floats, 4> values;
        for (size_t index = 0; index < 4; ++index)
            values[index] = hn::ConvertTo(kF32, hn::ShiftRightSame(texels[index], shift) & splat(mask)) * splat(scale);
        return blend(values);
    }
};

/// Reads the words that start at some texels. It takes them from a copy if it was told of a small enough window.
class TexelReader {
public:
    explicit TexelReader(const Image& image)
        : texelBytes(static_cast<int32_t>(image.channels * sampleBytes(image.type))), image_(image) {}

    /// Until the next call, only the texels of `window` matter. If it is empty, they all do.
    HWY_INLINE void keepTo(const Window& window) {
        const glm::i64vec2 size = window.max - window.min + int64_t{1};
        copied_ = 0;
        if (window.empty() || size.x * size.y > std::ssize(copy_))
            return;
        corner_ = window.min;
        width_ = static_cast<int32_t>(size.x);
        for (int64_t y = window.min.y; y <= window.max.y; ++y)
            for (int64_t x = window.min.x; x <= window.max.x; ++x)
                std::memcpy(&copy_[copied_++], image_.samples<uint8_t>() + (y * image_.width + x) * texelBytes,
                            sizeof(int32_t));
    }

    [[nodiscard]] HWY_INLINE Ints operator()(Ints x, Ints y) const {
        if (copied_ > 0)
            return lookUp({copy_.data(), copied_}, (y - splat(corner_.y)) * splat(width_) + x - splat(corner_.x));
        const Ints texel = y * splat(static_cast<int32_t>(image_.width)) + x;
        return hn::GatherOffset(kI32, image_.samples<int32_t>(), texel * splat(texelBytes));
    }

    const int32_t texelBytes;

private:
    const Image& image_;
    std::array<int32_t, 4 * hn::MaxLanes(kI32)> copy_{};
    size_t copied_ = 0;
    glm::ivec2 corner_{0};
    int32_t width_ = 0;
};

HWY_INLINE Quad fetchQuad(const Sampler& map, const TexelReader& read, Candidates& candidates, uint32_t uvAttribute,
                          size_t at) {
    const Image& image = map.image;
    const Taps x = findTaps(candidates[uvAttribute] + at, candidates.count - at, image.width, map.wrap[0], map.nearest);
    const Taps y =
        findTaps(candidates[uvAttribute + 1] + at, candidates.count - at, image.height, map.wrap[1], map.nearest);
    const Ints upper = read(x.first, y.first);
    if (map.nearest)
        return {{upper, upper, upper, upper}, x.weight, y.weight};
    const Ints lower = read(x.first, y.second);
    // A narrow texel's neighbour came in the same word. At a clamped edge it is something else, with no weight.
    if (read.texelBytes <= 2 && (!map.repeats() || hn::AllFalse(kI32, x.second == splat(0)))) {
        const int shift = 8 * read.texelBytes;
        return {{upper, hn::ShiftRightSame(upper, shift), lower, hn::ShiftRightSame(lower, shift)}, x.weight, y.weight};
    }
    return {{upper, read(x.second, y.first), lower, read(x.second, y.second)}, x.weight, y.weight};
}

void sampleColor(const Sampler& map, Candidates& candidates, uint32_t uvAttribute, PackedColor* out) {
    const TexelReader read(map.image);
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Quad quad = fetchQuad(map, read, candidates, uvAttribute, at);
        Ints color = hn::ShiftLeft<24>(splat(0xFF));
        for (int shift = 0; shift < 24; shift += 8)
            color = color | hn::ShiftLeftSame(hn::NearestInt(quad.blend(shift, 0xFF, 1)), shift);
        hn::StoreU(hn::BitCast(kU32, color), kU32, out + at);
    }
}

/// Windows are mostly narrow, so this takes short vectors, of which the last in a row may overlap the one before.
template <class Sample, size_t kLanes>
HWY_INLINE glm::uvec2 rangeOf(const Image& map, const Window& texels) {
    constexpr hn::CappedTag<Sample, kLanes> kTag;
    const auto width = static_cast<size_t>(texels.max.x - texels.min.x + 1);
    const size_t lanes = hn::Lanes(kTag);
    if constexpr (kLanes > 1)
        if (width < lanes)
            return rangeOf<Sample, kLanes / 4>(map, texels);
    auto low = hn::Set(kTag, std::numeric_limits<Sample>::max());
    auto high = hn::Zero(kTag);
    for (int64_t y = texels.min.y; y <= texels.max.y; ++y) {
        const Sample* const row = map.samples<Sample>() + y * map.width + texels.min.x;
        for (size_t x = 0; x < width; x += lanes) {
            const auto samples = hn::LoadU(kTag, row + std::min(x, width - lanes));
            low = hn::Min(low, samples);
            high = hn::Max(high, samples);
        }
    }
    std::array<Sample, kLanes> lows;
    std::array<Sample, kLanes> highs;
    hn::StoreU(low, kTag, lows.data());
    hn::StoreU(high, kTag, highs.data());
    glm::uvec2 range(lows[0], highs[0]);
    for (size_t lane = 1; lane < lanes; ++lane)
        range = {std::min<uint32_t>(range.x, lows[lane]), std::max<uint32_t>(range.y, highs[lane])};
    return range;
}

glm::uvec2 sampleRange(const Image& map, const Window& texels) {
    return map.type == SampleType::U8 ? rangeOf<uint8_t, 16>(map, texels) : rangeOf<uint16_t, 16>(map, texels);
}

/// The first and last texel that findTaps() can give for some coordinates. The first is higher if they may wrap.
HWY_INLINE glm::i64vec2 texelsTapped(const float* coordinates, size_t count, uint32_t texels, Wrap wrap) {
    glm::vec2 ends = rangeOf(coordinates, count);
    if (wrap == Wrap::Repeat)
        ends -= std::floor(ends.x);
    const glm::i64vec2 taps = floorToInt(ends * static_cast<float>(texels) - 0.5F) + glm::i64vec2(0, 1);
    const glm::i64vec2 inside = glm::clamp(taps, int64_t{0}, int64_t{texels} - 1);
    return wrap == Wrap::Clamp || (wrap == Wrap::Repeat && inside == taps) ? inside : glm::i64vec2(1, 0);
}

/// The sample of all of `texels`, if they are alike, and no more than `budget`.
HWY_INLINE std::optional<uint32_t> soleSample(const Image& image, const Window& texels, size_t budget) {
    const glm::u64vec2 size(texels.max - texels.min + int64_t{1});
    if (texels.empty() || size.x * size.y > budget)
        return std::nullopt;
    const glm::uvec2 samples = sampleRange(image, texels);
    return samples.x == samples.y ? std::optional(samples.x) : std::nullopt;
}

// Gathers are slow, and can often be spared: neighbouring candidates lie close together, so they see few texels of a
// coarse map, and one value on most of a mask.
void sampleMap(const Sampler& map, Candidates& candidates, uint32_t uvAttribute, const float* products, float* out) {
    constexpr size_t kNeighbours = 512;
    constexpr size_t kTexelsPerCandidate = 8;
    // Eight bits are widened first, so that a map gives the same blades at either depth.
    const bool narrow = map.image.type == SampleType::U8;
    const float widening = narrow ? 257 : 1;
    TexelReader read(map.image);
    for (size_t first = 0; first < candidates.count; first += kNeighbours) {
        const size_t count = std::min(candidates.count - first, kNeighbours);
        const glm::i64vec2 x = texelsTapped(candidates[uvAttribute] + first, count, map.image.width, map.wrap[0]);
        const glm::i64vec2 y = texelsTapped(candidates[uvAttribute + 1] + first, count, map.image.height, map.wrap[1]);
        const Window texels{{x[0], y[0]}, {x[1], y[1]}};
        const std::optional<uint32_t> sole = soleSample(map.image, texels, kTexelsPerCandidate * count);
        if (!sole)
            read.keepTo(texels);
        const Floats unsampled = splat(static_cast<float>(sole.value_or(0)) * widening / 65535.0F);
        for (size_t at = first; at < first + count; at += hn::Lanes(kF32)) {
            Floats value = unsampled;
            if (!sole && (products == nullptr || !hn::AllTrue(kF32, load(products + at) == splat(0.0F))))
                value = fetchQuad(map, read, candidates, uvAttribute, at).blend(0, narrow ? 0xFF : 0xFFFF, widening) /
                        splat(65535.0F);
            hn::StoreU(value, kF32, out + at);
        }
    }
}

} // namespace grassbake::kernels::HWY_NAMESPACE
