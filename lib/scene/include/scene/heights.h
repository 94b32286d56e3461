#pragma once

#include "scene/image.h"

#include <glm/vec2.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace grassbake {

/// What a file of heights says besides its samples. A sample's value is offset + scale × sample ÷ white.
struct HeightsHeader {
    std::optional<double> white; ///< by default 255, 65535 or 1, by the type of the samples
    double scale = 1;
    double offset = 0;
    bool raw = false; ///< the file holds samples and nothing else
    bool georeferenced = false;
    std::optional<glm::dvec2> spacing;            ///< metres between columns and between rows
    std::vector<std::filesystem::path> sideFiles; ///< others that were read too
};

struct Heights {
    Image samples; ///< one channel; NaN marks a void
    HeightsHeader header;
};

} // namespace grassbake
