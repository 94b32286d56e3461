#pragma once

// The values that a recipe's keys take, for the flags and sliders that set the same things.

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

namespace grassbake {

enum class ValueKind { Boolean, Number, WholeNumber, PowerOfTwo, Color, Choice, Text, File, Object, List, Other };

/// Both ends are included.
struct NumberRange {
    double min = -HUGE_VAL;
    double max = HUGE_VAL;
};

/// Of a key whose value is a number, or several alike.
[[nodiscard]] NumberRange rangeOfLayerKey(std::string_view key);
[[nodiscard]] NumberRange rangeOfGroundKey(std::string_view key);

/// A count or a size as people type it, in a flag or a recipe: 5e7, 2.5M, 300 MB, 1GiB. None if it is anything else.
[[nodiscard]] std::optional<uint64_t> parseAmount(std::string_view typed);

} // namespace grassbake
