#pragma once

// How a recipe names its images and shapes, and lays them in the world.

#include "scene/image.h"
#include "scene/scene.h"

#include <optional>

namespace grassbake {

/// A rectangle of world X and Z, in metres.
struct Rect {
    glm::dvec2 min{0};
    glm::dvec2 max{0};
};

enum class UpAxis { Y, Z };

/// Applied after a file's own transforms and units, in the order of the members.
struct Placement {
    std::optional<UpAxis> up; ///< Y by default
    glm::dvec3 scale{1};
    glm::dvec3 rotate{0}; ///< degrees about X, then Y, then Z
    glm::dvec3 translate{0};

    [[nodiscard]] glm::dmat4 matrix() const;
};

/// Picks parts of a scene by the name of their node, any node above it, their mesh or their material.
/// Patterns ignore letter case and may use * and ?.
struct NameFilter {
    std::vector<std::string> include; ///< empty: everything
    std::vector<std::string> exclude;

    bool operator==(const NameFilter&) const = default;
};

/// Stretches values so that `low` becomes 0 and `high` 1, clamps them, and then inverts them if asked.
struct Remap {
    double low = 0;
    double high = 1;
    bool invert = false;

    /// The value that becomes 1, and how far above the value that becomes 0 it lies.
    [[nodiscard]] double full() const { return invert ? low : high; }
    [[nodiscard]] double width() const { return invert ? low - high : high - low; }
    /// For shaders: a value becomes clamp(value × x + y, 0, 1).
    [[nodiscard]] glm::dvec2 scaleAndOffset() const {
        const double scale = glm::clamp(1 / width(), -1e6, 1e6);
        return {scale, 1 - full() * scale};
    }
};

/// An image and how it lies on the ground.
struct MapLookup {
    std::filesystem::path file; ///< one file for all ground, or
    std::string name;           ///< a key of each Ground::maps
    std::optional<Channel> channel;
    uint32_t uvSet = 0;
    std::optional<Rect> rect; ///< project from above instead of using UVs; the image's top left is at `min`
    double rotate = 0;        ///< degrees about the image's middle, counter-clockwise from above
    bool repeat = false;
    bool edgeCarriesOn = false; ///< with neither this nor `repeat`, ground whose UVs lie outside the image is refused
    Remap remap;
    std::vector<uint32_t> classes; ///< if any, the map is white where a texel holds one of them, and is not blended
    double strength = 1;           ///< of a visibility map

    /// Loaded, one for each ground: a one-channel U8 or U16 image, or for a colour or comb map the image as it is
    /// stored.
    std::vector<Image> images;
};

/// Something that distances are measured to: parts of a file, parts of the ground, or a path drawn in the recipe.
struct ShapeSource {
    std::filesystem::path file; ///< without it or a path, `names` picks parts of the ground
    Placement placement;
    NameFilter names;
    std::vector<glm::dvec2> curve;   ///< world X and Z of the points of a line
    std::vector<glm::dvec2> outline; ///< the same for a closed one, whose inside counts too
    std::optional<bool> smooth;      ///< by default a curve is, and an outline is not
    std::string name;                ///< among Recipe::shapes, if it is one of those or started as one

    /// In a Portion: it is too far away to matter, and is not loaded.
    bool isFar = false;

    std::shared_ptr<const Scene> scene; ///< loaded, unless it picks parts of the ground

    /// For messages: its name, its file, or what kind of shape it is.
    [[nodiscard]] std::string title() const;
    [[nodiscard]] bool isDrawn() const { return !curve.empty() || !outline.empty(); }
    [[nodiscard]] bool picksGround() const { return file.empty() && !scene && !isDrawn(); }
};

} // namespace grassbake
