#pragma once

#include "table.h"

namespace grassbake {

/// What is resident, and what this frame does to it.
struct ResidentGrass {
    const glsl::FrameState& frame;
    std::span<const glsl::LayerState> layers;
    std::span<const glsl::ResidentChunk> chunks;
    std::span<const uint32_t> pageList;
    std::span<const uint32_t> pool;
    std::span<const glsl::TramplerState> presses;
    uint32_t testedBlades; ///< as in PortableLimits
};

/// A view of one eye, with no depth to cull by.
struct ListedView {
    glsl::ViewState state;
    float margin; ///< metres outside its planes that count as inside
    float reach;  ///< metres from the eye beyond which no chunk is listed
};

struct ListedCounts {
    uint64_t listed = 0;
    uint64_t dropped = 0;
};

/// Adds the blades that `view` draws to the table.
///
/// A vertex costs far more here than after a compute pass, so where blades have many, they are culled and given their
/// LODs one by one, just as that pass does. Further chunks are listed in runs, and the shader thins those.
ListedCounts listBlades(const ResidentGrass& grass, const ListedView& view, Table& table);

} // namespace grassbake
