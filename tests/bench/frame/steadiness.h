#pragma once

#include "flight.h"

namespace grassbake::bench {

/// Prints how far the frames of a walk are from supersampled ones, and how that error flickers.
void measureShimmer(const Device& device, const Reader& file, const GroundPart& ground, VkExtent2D size,
                    std::span<const Leg> walk);

/// Prints how well motion vectors, and the camera's motion alone, turn each frame of a walk into the next.
void measureReprojection(const Device& device, const Reader& file, const GroundPart& ground, VkExtent2D size,
                         std::span<const Leg> walk);

} // namespace grassbake::bench
