#pragma once

// A recipe's "preview": the weather and detail in which grassview and render show the level. No bake depends on it.

#include <filesystem>
#include <span>
#include <string_view>

namespace grassbake {

struct PreviewSettings {
    double wind = 0.45;
    double windDirection = 127;
    double windSpeed = 3;
    double windScale = 7;
    double sunBearing = 293;
    double sunHeight = 34;
    double exposure = 1;
    double fadeStart = 150;
    double fadeEnd = 250;
    double bladePixels = 2.5;
    double segmentPixels = 20;
    double budget = 100;
};

/// One setting. The recipe's keys, `render`'s flags, the viewer's sliders and its "Copy view" follow from these.
struct PreviewField {
    std::string_view section; ///< the viewer's heading
    std::string_view name;    ///< the recipe's key
    double PreviewSettings::*member;
    double min; ///< the range that a recipe, a flag or a typed value may have
    double max;
    double sliderMin; ///< the part of that range that a slider spans
    double sliderMax;
    std::string_view flag;      ///< empty for the two angles that --sun gives together
    std::string_view valueName; ///< in the flag's help
    std::string_view help;
};

[[nodiscard]] std::span<const PreviewField> previewFields();

/// As parseRecipe(), for this part of it. What the recipe does not state is taken from `unstated`.
[[nodiscard]] PreviewSettings parsePreviewSettings(std::string_view text, const std::filesystem::path& path,
                                                   const PreviewSettings& unstated = {});

} // namespace grassbake
