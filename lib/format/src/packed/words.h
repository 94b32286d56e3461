#pragma once

// A root as a sheet holds it: seen along the sheet's axis, with each field in the form that is easiest to predict.

#include <grassbake/format.h>

#include <array>

namespace grassbake::packed {

enum Word : uint8_t { kPointWord, kSurfaceWord, kOffsetWord, kLookWord, kWordCount };
using Words = std::array<uint32_t, kWordCount>;

/// Two words of a root. Most sheets need only the first pair, which halves the memory that prediction goes through.
using WordPair = std::array<uint32_t, 2>;
constexpr size_t kPairCount = kWordCount / 2;

/// A field of a root's words.
struct Channel {
    Word word;
    uint32_t shift;
    uint32_t bits;

    [[nodiscard]] constexpr uint32_t mask() const { return (1U << bits) - 1; }
    [[nodiscard]] constexpr int32_t of(uint32_t fields) const { return static_cast<int32_t>(fields >> shift & mask()); }
    [[nodiscard]] constexpr int32_t of(const Words& words) const { return of(words[word]); }
    [[nodiscard]] constexpr uint32_t with(int32_t value) const {
        return (static_cast<uint32_t>(value) & mask()) << shift;
    }
    bool operator==(const Channel&) const = default;
};

constexpr Channel kPointU{kPointWord, 0, 14}; ///< of the pattern's point, in lattice steps within the chunk
constexpr Channel kPointV{kPointWord, 16, 14};
constexpr Channel kIsBare{kPointWord, 31, 1}; ///< tells the packer that no root grew on a candidate
constexpr Channel kNormalU{kSurfaceWord, 0, 7};
constexpr Channel kNormalV{kSurfaceWord, 7, 7};
constexpr Channel kDepth{kSurfaceWord, 14, 14}; ///< along the sheet's axis
constexpr Channel kSpread{kSurfaceWord, 28, 3};
constexpr Channel kOffsetU{kOffsetWord, 0, 15}; ///< from the point to a displaced root, plus 2^14
constexpr Channel kOffsetV{kOffsetWord, 15, 15};
constexpr Channel kSize{kLookWord, 0, 5};
constexpr Channel kGreen{kLookWord, 5, 8};
constexpr Channel kRed{kLookWord, 13, 9}; ///< less green, plus 256, as is blue
constexpr Channel kBlue{kLookWord, 22, 9};

/// Those that are stored, in their order.
inline constexpr std::array kChannels{kNormalU, kNormalV, kDepth, kSpread, kOffsetU,
                                      kOffsetV, kSize,    kGreen, kRed,    kBlue};

/// From X, Y and Z to u, v and depth as seen along `axis`, or back.
template <class Vector>
[[nodiscard]] Vector turned(Vector in, uint32_t axis) {
    return {axis == 0 ? in.z : in.x, axis == 1 ? in.z : in.y, axis == 0 ? in.x : (axis == 1 ? in.y : in.z)};
}

/// Sets both arrays of pairs from `points`, which are point words, and the roots on them. Returns the bits in which any
/// root that is not bare differs from `base`.
Words toWords(uint32_t axis, size_t count, const uint32_t* points, const PackedRoot* roots, const PackedColor* colors,
              Words base, std::array<WordPair*, kPairCount> out);

/// `words` has an array for each word. `colors` may be null.
void fromWords(uint32_t axis, size_t count, std::array<const uint32_t*, kWordCount> words, PackedRoot* roots,
               PackedColor* colors);

} // namespace grassbake::packed
