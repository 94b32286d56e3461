#pragma once

#include <grassbake/conditions.h>

#include <optional>

namespace grassbake {

/// A wind whose `texture` says only whether it has one.
using PlainWind = BasicWind<bool>;

template <class Texture>
[[nodiscard]] PlainWind plainWind(const BasicWind<Texture>& wind) {
    const auto& [direction, strength, speed, scale, texture] = wind;
    return {direction, strength, speed, scale, texture != Texture{}};
}

[[nodiscard]] glm::vec2 unitDirection(const PlainWind& wind);
/// Metres after which the wind's field repeats.
[[nodiscard]] double repeatLength(const PlainWind& wind);

/// Moves the wind's field along from frame to frame, so that a change of wind moves no gust that is already there.
/// A wind that has never changed while the clock ran depends on the frame alone, and so does any still picture.
class WindScroll {
public:
    /// The eye's place in the field, in repeats of it, and then in the long waves; each from 0 to 1. Call it for each
    /// frame, in order.
    [[nodiscard]] glm::dvec3 advance(const PlainWind& wind, glm::dvec3 eye, double seconds);

private:
    /// Where in the field a point of the world was at a time.
    struct Anchor {
        double seconds = 0;
        glm::dvec2 point{0};
        glm::dvec3 inField{0};
    };
    [[nodiscard]] glm::dvec3 inField(glm::dvec2 point, double seconds) const;

    Anchor anchor_; ///< moved only by a change of wind, so that no rounding adds up in between
    bool clockRuns_ = false;
    // Of the last frame.
    std::optional<double> seconds_;
    glm::dvec2 direction_{0};
    double speed_ = 0;
    double repeat_ = 1;
    bool textured_ = false;
};

} // namespace grassbake
