#pragma once

#include "preview/preview.h"

namespace grassbake::bench {

/// Cameras at eye height, a 60th of a second apart. Each leg starts at another place and heading.
using Leg = std::vector<Camera>;
[[nodiscard]] std::vector<Leg> planFlight(const Reader& file, uint32_t legs, uint32_t framesPerLeg,
                                          double metresPerSecond = 30);

/// With no blade left out for being hidden, and shadows cast by the very blades of the picture, as 0.1.0 drew them.
constexpr Detail kDetailOfFirstRelease{.overlap = 0, .shadowCoarseness = 1};

struct Sample {
    FrameTimes times;
    double residentBlades = 0;
    double drawnBlades = 0;
    double triangles = 0;
    bool filling = false;
};

class Samples {
public:
    std::vector<Sample> frames;

    /// The value below which `share` of the frames' values lie.
    [[nodiscard]] double percentile(double share, const std::function<double(const Sample&)>& value) const;
    [[nodiscard]] double mean(const std::function<double(const Sample&)>& value) const;
};

using AfterFrame = std::function<void(const Shot&, Sample&)>;

/// Streaming settles at the start of each leg, and from there on must keep up by itself.
[[nodiscard]] Samples fly(Preview& preview, Shot shot, std::span<const Leg> flight, const AfterFrame& after = {});

/// The share of the picture that grass covers, at the start of each leg.
[[nodiscard]] std::vector<double> coverage(Preview& preview, Shot shot, std::span<const Leg> flight);

} // namespace grassbake::bench
