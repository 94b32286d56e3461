#pragma once

#include "bytes.h"

#include <vector>

namespace grassbake::packed {

/// 16-bit numbers, stored in groups of 16 with as many bits each as the group's largest needs. The groups' widths are
/// stored in the same way, so a long run of zeros costs almost nothing. A general compressor would save more, but its
/// bytes change with its version.
class Series {
public:
    /// Room for `count` numbers, and Scratch::kSlack more.
    uint16_t* reserve(size_t count);
    [[nodiscard]] const uint16_t* data() const { return numbers_.data(); }
    /// Appends the first `count`, and overwrites those after them.
    void pack(size_t count, std::vector<std::byte>& out);
    /// Throws Malformed.
    uint16_t* unpack(size_t count, Cursor& in);

private:
    Scratch<uint16_t> numbers_; ///< followed by their widths, the widths of those, and so on
};

/// 0, -1, 1, -2, 2 and so on become 0, 1, 2, 3, 4. Differences wrap at 16 bits.
[[nodiscard]] constexpr uint16_t zigzag(int32_t difference) {
    const int32_t wrapped = static_cast<int16_t>(difference);
    return static_cast<uint16_t>(wrapped * 2 ^ wrapped >> 31);
}

[[nodiscard]] constexpr int32_t unzigzag(uint16_t number) {
    return number >> 1 ^ -(number & 1);
}

} // namespace grassbake::packed
