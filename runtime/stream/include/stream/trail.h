#pragma once

#include <grassbake/conditions.h>

namespace grassbake {

/// Remembers where tramplers have been, as footprints that spring back. It needs no identity for a trampler.
class Trail {
public:
    /// The frame's tramplers, and then the footprints nearest the eye. Call it for each frame, in order. Footprints are
    /// laid only as the clock runs, and a clock that goes back wipes them.
    [[nodiscard]] std::vector<glsl::TramplerState> advance(const Conditions& conditions, glm::dvec3 eye);

private:
    struct Footprint : Trampler {
        double laid; ///< seconds
        double left; ///< when a trampler last stood on it
    };
    void layFootprints(std::span<const Trampler> now);

    std::vector<Footprint> footprints_;
    std::vector<Trampler> tramplers_; ///< of the last frame
    double seconds_ = 0;
};

} // namespace grassbake
