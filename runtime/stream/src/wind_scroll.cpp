#include "stream/wind_scroll.h"

namespace grassbake {
namespace {

/// Long waves outrun the gusts by this factor, and so roll through them.
constexpr double kWaveSpeed = 1.7;
/// A longer step of the clock, in seconds, is a jump to another scene.
constexpr double kLongestStep = 2;

} // namespace

glm::vec2 unitDirection(const PlainWind& wind) {
    return glm::length(wind.direction) > 0 ? glm::normalize(wind.direction) : glm::vec2(1, 0);
}

double repeatLength(const PlainWind& wind) {
    return wind.scale * (wind.texture ? 1.0 : glsl::kGustsInRepeat);
}

glm::dvec3 WindScroll::inField(glm::dvec2 point, double seconds) const {
    const glm::dvec2 moved = point - anchor_.point;
    const double blown = speed_ * (seconds - anchor_.seconds);
    const double waves = (glm::dot(moved, direction_) - kWaveSpeed * blown) * glsl::kGustsInRepeat / glsl::kGustsInWave;
    return glm::fract(anchor_.inField + glm::dvec3(moved - direction_ * blown, waves) / repeat_);
}

glm::dvec3 WindScroll::advance(const PlainWind& wind, glm::dvec3 eye, double seconds) {
    const glm::dvec2 place(eye.x, eye.z);
    const glm::dvec2 direction = unitDirection(wind);
    const double repeat = repeatLength(wind);
    const bool textured = wind.texture;
    const double before = seconds_.value_or(seconds);
    const double step = seconds - before;

    clockRuns_ = (clockRuns_ || step > 0) && step >= 0 && step <= kLongestStep && textured == textured_;
    if (!clockRuns_) {
        anchor_ = {};
    } else if (direction != direction_ || wind.speed != speed_ || repeat != repeat_) {
        // A new scale spreads noise from the eye, where it would show most. A texture spreads from the origin.
        const glm::dvec2 pivot = textured ? glm::dvec2(0) : place;
        anchor_ = {before, pivot, inField(pivot, before)};
    }
    seconds_ = seconds;
    direction_ = direction;
    speed_ = wind.speed;
    repeat_ = repeat;
    textured_ = textured;
    return inField(place, seconds);
}

} // namespace grassbake
