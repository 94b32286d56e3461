#include "preview/preview.h"

namespace grassbake {
namespace {

// A level that states no weather looks as it will in a game that sets none.
static_assert(Wind().strength == static_cast<float>(PreviewSettings().wind) &&
              Wind().speed == PreviewSettings().windSpeed && Wind().scale == PreviewSettings().windScale &&
              Detail().fadeStart == PreviewSettings().fadeStart && Detail().fadeEnd == PreviewSettings().fadeEnd &&
              Detail().bladePixels == PreviewSettings().bladePixels &&
              Detail().segmentPixels == PreviewSettings().segmentPixels);

/// How much air the sun shines through at `height` degrees, where 1 is straight down.
float airMass(double height) {
    return static_cast<float>(1 / (std::sin(glm::radians(height)) + 0.04));
}

/// The default Light is that of the default height. From a lower sun more blue is scattered out, so its light turns to
/// gold and then red, and less of it is left for the sky.
Light lightOfSun(double height) {
    constexpr glm::vec3 kScatteredOut(0.012F, 0.095F, 0.24F); // in each air mass
    constexpr glm::vec3 kDuskSky(0.42F, 0.30F, 0.42F);
    constexpr glm::vec3 kDuskHaze(0.82F, 0.48F, 0.30F);
    const float moreAir = airMass(height) - airMass(PreviewSettings().sunHeight);
    const float dusk = 1 - std::exp(-0.27F * std::max(moreAir, 0.0F));
    Light light;
    light.sunColor *= glm::exp(-kScatteredOut * moreAir) * (1 + 0.3F * dusk); // as the eye adapts
    light.skyColor = glm::mix(light.skyColor, kDuskSky, dusk);
    light.hazeColor = glm::mix(light.hazeColor, kDuskHaze, dusk);
    light.hazeDensity *= 1 + 5 * dusk;
    return light;
}

} // namespace

Shot shotWith(const PreviewSettings& settings, const Camera& camera, const WorldBox& subject) {
    // A bearing of 0° is toward -Z, the top of a view from above, and 90° toward +X.
    const auto toward = [](double bearing) {
        return glm::dvec2(std::sin(glm::radians(bearing)), -std::cos(glm::radians(bearing)));
    };
    Shot shot{.camera = camera, .exposure = static_cast<float>(settings.exposure)};
    shot.wind = {toward(settings.windDirection), static_cast<float>(settings.wind),
                 static_cast<float>(settings.windSpeed), static_cast<float>(settings.windScale)};
    const glm::dvec2 horizontal = toward(settings.sunBearing) * std::cos(glm::radians(settings.sunHeight));
    shot.light = lightOfSun(settings.sunHeight);
    shot.light.toSun = {horizontal.x, std::sin(glm::radians(settings.sunHeight)), horizontal.y};
    if (!subject.empty()) // a camera that stands back from the grass should not see mostly haze
        shot.light.hazeDensity /= static_cast<float>(1 + distanceTo(subject, camera.eye) / 50);
    shot.detail = {.fadeStart = static_cast<float>(std::min(settings.fadeStart, settings.fadeEnd)),
                   .fadeEnd = static_cast<float>(settings.fadeEnd),
                   .bladePixels = static_cast<float>(settings.bladePixels),
                   .segmentPixels = static_cast<float>(settings.segmentPixels),
                   .memoryBudget = static_cast<size_t>(settings.budget * 1e6)};
    return shot;
}

} // namespace grassbake
