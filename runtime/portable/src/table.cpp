#include "table.h"

#include "draw_meshes.h"

#include <bit>

namespace grassbake {
namespace {

constexpr uint32_t kWidth = PortableLists::kTableWidth;
constexpr uint32_t kMostRows = 2048;
/// The most that a chunk adds besides its slots: its own record, its layer's, and its presses.
constexpr size_t kMostChunkTexels = 32 + size_t{glsl::kMaxPresses} * glsl::kPressTexels;
static_assert(kWidth == 1U << glsl::kTableWidthBits && glsl::kSlotMembers == kMaxTuftBlades);

glm::vec4 wordsTexel(glm::uvec3 words) {
    const glm::uvec3 high = words >> 24U;
    return {words & 0xFFFFFFU, high.x | high.y << 8U | high.z << 16U};
}

glm::vec4 sphereAround(std::span<const glsl::TramplerState> presses) {
    glm::vec3 centre(0);
    for (const glsl::TramplerState& press : presses)
        centre += press.centre / static_cast<float>(presses.size());
    float radius = 0;
    for (const glsl::TramplerState& press : presses)
        radius = std::max(radius, glm::distance(centre, press.centre) + press.radius);
    return {centre, radius};
}

} // namespace

uint32_t Table::append(std::initializer_list<glm::vec4> texels) {
    texels_.insert(texels_.end(), texels);
    return static_cast<uint32_t>(texels_.size() - texels.size());
}

void Table::begin(const glsl::FrameState& frame, const Pages& pages, glm::uvec2 atlasSize) {
    slots_.resize(drawId(frame.plantCount + 1, 0, false, false));
    for (std::vector<glm::vec4>& slots : slots_)
        slots.clear();
    slotCount_ = 0;

    const glsl::MotionState& now = frame.now;
    texels_.assign(glsl::kFrameTexels + slots_.size() * glsl::kDrawTexels, glm::vec4(0));
    texels_[glsl::kWindTexel] = {now.windDirection, now.windOffset};
    texels_[glsl::kGustTexel] = {now.windFrequency, now.windStrength, now.wavePhase, now.flutterPhase};
    texels_[glsl::kFadeTexel] = {frame.fadeStart, frame.fadeEnd, frame.densityScale, frame.focalPixels};
    texels_[glsl::kRegionsTexel] = {frame.overlap, frame.cutTableSize, pages.firstPage(Pages::Cuts),
                                    pages.firstPage(Pages::Plants)};
    texels_[glsl::kCutCellTexel] = wordsTexel(frame.eyeCutCell);
    texels_[glsl::kInCutCellTexel] = {frame.eyeInCutCell, frame.cutTick};
    texels_[glsl::kSunTexel] = {frame.toSun, frame.hazeDensity};
    texels_[glsl::kSunColorTexel] = {frame.sunColor, atlasSize.x};
    texels_[glsl::kSkyColorTexel] = {frame.skyColor, atlasSize.y};
    texels_[glsl::kHazeColorTexel] = {frame.hazeColor, frame.plantCount};
}

uint32_t Table::addLayer(const glsl::LayerState& layer) {
    const auto first = static_cast<uint32_t>(texels_.size());
    texels_.resize(first + glsl::kLookTexels);
    std::ranges::copy(std::as_bytes(std::span(&layer.look, 1)),
                      std::as_writable_bytes(std::span(texels_).subspan(first)).begin());
    append({wordsTexel(layer.eyeCell),
            {layer.eyeInCell, layer.step},
            wordsTexel({layer.salt, layer.picks}),
            {layer.fullDistance, layer.chunkBits, layer.tuftBlades, layer.groupPages}});
    return first;
}

uint32_t Table::addChunk(const glsl::ResidentChunk& chunk, uint32_t layerTexel, float rankLimit,
                         std::span<const glsl::TramplerState> presses) {
    const uint32_t pressTexel = presses.empty() ? 0 : append({sphereAround(presses)});
    for (const glsl::TramplerState& press : presses)
        append({{press.centre, press.radius}, {press.strength, press.isFootprint, press.held, press.weight}});
    return append({wordsTexel(chunk.cell),
                   wordsTexel(chunk.bounds),
                   wordsTexel({chunk.rootCount, chunk.bladeLimit, layerTexel}),
                   {chunk.rankOffset, rankLimit, pressTexel, presses.size()}});
}

bool Table::hasRoomFor(size_t slots) const {
    return texels_.size() + slotCount_ + slots + kMostChunkTexels <= size_t{kWidth} * kMostRows;
}

void Table::publish(const PlantPack* plants, float shadowCoarseness, bool hasCuts, PortableLists& lists) {
    lists.draws.clear();
    for (uint32_t id = 0; id < slots_.size(); ++id) {
        const std::vector<glm::vec4>& slots = slots_[id];
        if (slots.empty())
            continue;
        const uint32_t kind = id >> glsl::kDrawKindShift;
        const uint32_t lod = (id >> glsl::kDrawLodShift) % glsl::kLodCount;
        const bool isShadow = (id & glsl::kDrawIsShadow) != 0;
        const DrawMesh mesh = drawMesh(plants, kind, lod);
        const size_t header = glsl::kFrameTexels + size_t{id} * glsl::kDrawTexels;
        texels_[header + glsl::kDrawSlotsTexel] = {texels_.size(), slots.size(), mesh.blades, mesh.vertexBits};
        texels_[header + glsl::kDrawViewTexel] = {isShadow ? shadowCoarseness : 1.0F, mesh.firstVertex, 0, 0};
        texels_.insert(texels_.end(), slots.begin(), slots.end());

        const auto blades = static_cast<uint32_t>(slots.size()) << ((id & glsl::kDrawInRuns) * glsl::kSlotRunBits);
        lists.draws.push_back({.id = id,
                               .instanceCount = (blades + mesh.blades - 1) / mesh.blades,
                               .indices = mesh.indices,
                               .vertexCount = mesh.blades << mesh.vertexBits,
                               .lod = lod,
                               .isPlant = kind != 0,
                               .isShadow = isShadow,
                               .cutsOut = mesh.isTextured || (kind != 0 && hasCuts)});
    }
    std::ranges::stable_sort(lists.draws, {},
                             [](const PortableDraw& draw) { return std::pair(draw.isShadow, draw.lod); });

    lists.tableRows = static_cast<uint32_t>((texels_.size() + kWidth - 1) / kWidth);
    // Godot uploads all of it, so it shrinks too, though not so soon that turning the camera resizes it.
    if (lists.tableRows > height_ || 8 * lists.tableRows < height_)
        height_ = std::bit_ceil(std::max(lists.tableRows, 16U));
    texels_.resize(size_t{height_} * kWidth, glm::vec4(0));
    lists.table = texels_;
    lists.tableHeight = height_;
}

} // namespace grassbake
