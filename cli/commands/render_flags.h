#pragma once

#include "preview/preview.h"
#include "support/cli11.h"

#include <map>

namespace grassbake::cli {

/// The height of the ground at an X and Z, for a Y that is written with a ~ before it.
using GroundHeight = std::function<double(glm::dvec2)>;

/// A cut, and when it is made. Without a time it has always been there.
struct TimedCut {
    Cutter cutter;
    std::optional<double> seconds;
};

/// The flags of `render` that say what is in the picture. docs/render.md describes them.
struct ShotFlags {
    std::vector<std::string> eyes;
    std::vector<std::string> targets;
    std::optional<double> fieldOfView;
    bool topDown = false;

    double seconds = 0;
    std::map<const PreviewField*, double> given;   ///< by flags
    PreviewSettings defaults = unstatedSettings(); ///< for those that are not given
    std::optional<std::string> sun;
    std::vector<std::string> tramplers;
    std::vector<std::string> cutters;
    bool noShadows = false;
    std::string debug;
    std::optional<std::string> treeTiers;

    /// The defaults, but with fade distances that follow the camera.
    [[nodiscard]] static PreviewSettings unstatedSettings();

    void define(CLI::App& app);
    /// Where a flag was not given, takes what a recipe's "preview" states.
    void defaultTo(const std::filesystem::path& recipe);

    /// The defaults, and the flags over them.
    [[nodiscard]] PreviewSettings settings() const;
    /// The cameras that the path goes through. Where the flags leave it open, they look at `subject`.
    [[nodiscard]] std::vector<Camera> cameras(const WorldBox& subject, double aspect, const GroundHeight& ground) const;
    /// If each --eye is given above the ground, a camera between them keeps at least the least of those heights.
    [[nodiscard]] Camera keptAboveGround(Camera camera, const GroundHeight& ground) const;
    /// Unless it is given, it grows as the camera stands back from `subject`.
    [[nodiscard]] double drawDistance(const Camera& camera, const WorldBox& subject) const;
    /// The picture from one camera, at the first frame's time.
    [[nodiscard]] Shot shot(const Camera& camera, const WorldBox& subject,
                            std::span<const std::shared_ptr<const Tile>> tiles, const GroundHeight& ground) const;
    [[nodiscard]] std::vector<TimedCut> cuts(const GroundHeight& ground) const;
};

/// The camera at `progress`, from 0 to 1, along a smooth path through `keys`.
[[nodiscard]] Camera cameraOnPath(std::span<const Camera> keys, double progress);

} // namespace grassbake::cli
