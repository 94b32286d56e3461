#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace grassbake {

/// XXH3, 64 bits. To cover several spans, pass each result on as the next `seed`.
[[nodiscard]] uint64_t checksum(std::span<const std::byte> bytes, uint64_t seed = 0);

/// Whether a stored checksum is the one computed. Always true in a fuzzing build, so that input reaches the structure.
[[nodiscard]] constexpr bool checksumMatches([[maybe_unused]] uint64_t stored, [[maybe_unused]] uint64_t computed) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return true;
#else
    return stored == computed;
#endif
}

/// A checksum of values, added one after another. Their types must have no padding.
class Digest {
public:
    template <class... Values>
    Digest& add(const Values&... values) {
        (addRange(std::span(&values, 1)), ...);
        return *this;
    }

    template <class Range>
    Digest& addRange(const Range& range) {
        value_ = checksum(std::as_bytes(std::span(range)), value_);
        return *this;
    }

    [[nodiscard]] uint64_t value() const { return value_; }

private:
    uint64_t value_ = 0;
};

} // namespace grassbake
