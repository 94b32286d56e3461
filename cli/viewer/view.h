#pragma once

#include "preview/tessellation.h"

namespace grassbake::viewer {

/// What decides the picture beside the level and the camera. None of it is saved.
struct View {
    double seconds = 0;
    bool paused = false;
    bool shadows = true;
    float pictureScale = 1; ///< of the window's pixels that are drawn, along each side
    std::vector<Trampler> tramplers;

    bool tessellates = false; ///< draws the chosen layer by that technique, and no baked grass
    TessellationSettings tessellation{.countsBlades = true};

    DebugView debugView = DebugView::None;
    bool showsTree = false;
    int lowestTier = 0;
    int highestTier = 3;
    bool showsMap = false;
    bool showsReasons = true; ///< why the layer grows as it does under the pointer
    bool showsChanges = true;
    std::optional<Camera> frozen; ///< the camera that streams and culls, if not the one that looks
};

/// What a tool draws over the picture.
struct Marks {
    struct Dot {
        glm::dvec3 point;
        glm::vec3 color; ///< linear
        bool isBold;
        std::string name;
    };

    std::vector<Line> lines;
    std::vector<Dot> dots;
};

/// The flags with which `grassbake render` draws the picture of App::shot().
[[nodiscard]] std::string renderArguments(const View& view, const PreviewSettings& settings, const Camera& camera,
                                          VkExtent2D size);

/// Square metres, as seen from above.
[[nodiscard]] double mownArea(const CutField& cuts);

/// A circle about `axis`, which is of unit length. `place` may move each of its points.
void appendRing(std::vector<Line>& lines, glm::dvec3 centre, glm::dvec3 axis, double radius, glm::vec3 color,
                const std::function<glm::dvec3(glm::dvec3)>& place = {});
/// What a camera sees, out to `depth` metres.
void appendFrustum(std::vector<Line>& lines, const Camera& camera, double aspect, double depth, glm::vec3 color);

} // namespace grassbake::viewer
