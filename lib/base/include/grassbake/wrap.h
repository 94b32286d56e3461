#pragma once

#include <cstdint>

namespace grassbake {

/// What a texture shows outside 0..1.
enum class Wrap : uint8_t { Clamp, Repeat, Mirror };

} // namespace grassbake
