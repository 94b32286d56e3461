#pragma once

#include "pages.h"

namespace grassbake {

/// Writes the texture grassbakeTable, as shaders/portable/layout.h describes it. Each add…() returns a texel's index.
class Table {
public:
    /// Begins a frame. `frame.plantCount` decides which draws there can be.
    void begin(const glsl::FrameState& frame, const Pages& pages, glm::uvec2 atlasSize);

    uint32_t addLayer(const glsl::LayerState& layer);
    uint32_t addChunk(const glsl::ResidentChunk& chunk, uint32_t layerTexel, float rankLimit,
                      std::span<const glsl::TramplerState> presses);
    /// `member` is of the tuft on the chunk's root `root`, which lies in `rootPage`.
    void addSlot(uint32_t draw, uint32_t chunkTexel, uint32_t rootPage, uint32_t colorPage, uint32_t root,
                 uint32_t member) {
        slots_[draw].emplace_back(chunkTexel, rootPage * kMaxTuftBlades + member, root, colorPage);
        ++slotCount_;
    }
    /// Whether a chunk with so many slots still fits into the 2,048 rows that every device has.
    [[nodiscard]] bool hasRoomFor(size_t slots) const;

    /// Sets the table and the draws of `lists`.
    void publish(const PlantPack* plants, float shadowCoarseness, bool hasCuts, PortableLists& lists);

private:
    uint32_t append(std::initializer_list<glm::vec4> texels);

    std::vector<glm::vec4> texels_;
    std::vector<std::vector<glm::vec4>> slots_; ///< by the id of their draw
    size_t slotCount_ = 0;
    uint32_t height_ = 0;
};

} // namespace grassbake
