#pragma once

#include "edit/sources.h"

#include <glm/vec2.hpp>

namespace grassbake::viewer {

struct AppOptions {
    glm::ivec2 size{1440, 900};
    float uiScale = 1;
    bool tessellates = false;
    std::string groundArguments; ///< for `grassbake render`, until the recipe has a file
};

struct Arguments {
    Sources sources;
    AppOptions options;
};

/// Nothing if it has printed the help or the version. Throws Error for a mistake.
[[nodiscard]] std::optional<Arguments> parseArguments(int argc, char** argv);

} // namespace grassbake::viewer
