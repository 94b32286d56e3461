#pragma once

// Between linear RGB and PackedColor. These use the C library's pow(), so they are for showing and not for baking.

#include <grassbake/format.h>

#include <glm/gtc/color_space.hpp>

#include <array>

namespace grassbake {

[[nodiscard]] inline PackedColor packColor(glm::vec3 linear) {
    const glm::uvec3 bytes(glm::convertLinearToSRGB(linear) * 255.0F + 0.5F);
    return bytes.r | bytes.g << 8 | bytes.b << 16 | 0xFF000000;
}

[[nodiscard]] inline glm::vec3 unpackColor(PackedColor color) {
    static const auto kLinear = [] {
        std::array<float, 256> table{};
        for (size_t byte = 0; byte < table.size(); ++byte)
            table[byte] = glm::convertSRGBToLinear(glm::vec3(static_cast<float>(byte) / 255)).r;
        return table;
    }();
    return {kLinear[color & 255], kLinear[color >> 8 & 255], kLinear[color >> 16 & 255]};
}

} // namespace grassbake
