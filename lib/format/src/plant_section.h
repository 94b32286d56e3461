#pragma once

#include "layout.h"

namespace grassbake::layout {

[[nodiscard]] std::vector<std::byte> encodePlant(const Plant& plant);

/// Throws Error unless the plant obeys every rule and limit in plant.h.
[[nodiscard]] Plant decodePlant(Payload payload);

} // namespace grassbake::layout
