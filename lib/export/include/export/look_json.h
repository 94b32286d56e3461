#pragma once

#include <grassbake/look.h>

#include <string>

namespace grassbake {

/// A JSON object with every field of `look`, under the names that a recipe uses. Colours are three linear numbers.
[[nodiscard]] std::string lookJsonText(const Look& look);

} // namespace grassbake
