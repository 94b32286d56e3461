#pragma once

#include "scene/scene.h"

namespace grassbake::cli {

/// How much surface something has, over all its instances, in square metres.
struct Surface {
    uint64_t triangles = 0;
    double area = 0;
    double areaUpY = 0; ///< of the triangles that face within 60° of +Y, which is the default slope limit
    double areaUpZ = 0;
    double lineLength = 0; ///< metres

    void add(const Surface& other);
};

struct NamedSurface {
    std::string name;
    Surface surface;
    Undrawn leftOut = Undrawn::No; ///< why a bake leaves it out unless `include` has this name
};

/// What each name would pick in a recipe. Each list has the largest area first, and leaves out what has no name.
struct SceneNames {
    std::vector<NamedSurface> nodes; ///< with the nodes below them
    std::vector<NamedSurface> meshes;
    std::vector<NamedSurface> materials;
    Surface whole; ///< without what is left out
};

[[nodiscard]] SceneNames namesIn(const Scene& scene);

/// What follows the name in a list, if anything.
[[nodiscard]] std::string noteAfterName(const NamedSurface& named);

/// Square metres, to the digits that matter.
[[nodiscard]] std::string areaText(double area);

} // namespace grassbake::cli
