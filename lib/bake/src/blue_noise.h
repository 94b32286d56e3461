#pragma once

#include <array>
#include <cstdint>

namespace grassbake {

constexpr uint32_t kTilePoints = 1U << 18;
constexpr int kTileCoordinateBits = 16;

/// One toroidal tile of ranked blue noise: every prefix is evenly spaced. A point is u | v << 16.
/// tile/generate_tile.cpp writes the definition during the build.
extern const std::array<uint32_t, kTilePoints> kBlueNoiseTile;

} // namespace grassbake
