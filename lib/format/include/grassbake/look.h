#pragma once

#include <grassbake/glsl/blade.h>

#include <span>
#include <string_view>

namespace grassbake {

/// Colours are linear RGB here and in the file.
using Look = glsl::Look;

/// One field of a Look. Recipes, reports and the viewer's panels are all driven by the list of these.
struct LookField {
    std::string_view name; ///< snake_case
    std::string_view help;
    size_t offset;     ///< bytes into a Look
    size_t components; ///< 1 for a number, 3 for a colour
    float min;
    float max;

    [[nodiscard]] std::span<float> in(Look& look) const {
        return {reinterpret_cast<float*>(reinterpret_cast<std::byte*>(&look) + offset), components};
    }
    [[nodiscard]] std::span<const float> in(const Look& look) const { return in(const_cast<Look&>(look)); }
};

[[nodiscard]] std::span<const LookField> lookFields();

/// Meadow grass.
[[nodiscard]] Look defaultLook();

[[nodiscard]] bool sameLook(const Look& a, const Look& b);

} // namespace grassbake
