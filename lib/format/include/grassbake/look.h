#pragma once

#include <grassbake/glsl/blade.h>

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace grassbake {

/// Colours are linear RGB here and in the file.
using Look = glsl::Look;

/// One field of a Look. The file, recipes, reports and the viewer's panels all follow the table of these in look.cpp.
struct LookField {
    std::string_view name;          ///< snake_case
    size_t slot;                    ///< where a .grass file has it, in floats from the look's start
    size_t offset;                  ///< bytes into a Look
    size_t components;              ///< 1 for a number, 3 for a colour
    std::array<float, 3> byDefault; ///< also for a file that lacks the field
    float min;
    float max;
    std::string_view help;

    [[nodiscard]] std::span<float> in(Look& look) const {
        return {reinterpret_cast<float*>(reinterpret_cast<std::byte*>(&look) + offset), components};
    }
    [[nodiscard]] std::span<const float> in(const Look& look) const { return in(const_cast<Look&>(look)); }
};

[[nodiscard]] std::span<const LookField> lookFields();

/// Meadow grass.
[[nodiscard]] Look defaultLook();
/// For a layer of mesh plants, which it leaves their own colours. Its height is for the caller to set.
[[nodiscard]] Look defaultPlantLook();

/// The fields as a .grass file has them, each at its slot. Hash these and not a Look, whose bytes may hold padding.
[[nodiscard]] std::vector<float> lookValues(const Look& look);

[[nodiscard]] inline bool sameLook(const Look& a, const Look& b) {
    return lookValues(a) == lookValues(b);
}

} // namespace grassbake
