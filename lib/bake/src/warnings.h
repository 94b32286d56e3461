#pragma once

#include "world.h"

#include <grassbake/error.h>

namespace grassbake {

/// For Baker::warnings(). Those about the level as a whole need all of its ground.
[[nodiscard]] std::vector<Error> findWarnings(const Recipe& recipe, const World& world);

} // namespace grassbake
