#include "reference_cull.h"

#include "stream/frame_state.h"

#include <grassbake/blade.h>
#include <grassbake/glsl/thinning.h>
#include <grassbake/streamer.h>

#include <tuple>

namespace grassbake {
namespace {

class ReferenceCull {
public:
    explicit ReferenceCull(const ReferenceView& view)
        : view_(view), axes_(view.camera.axes()), focal_(view.camera.focalPixels(view.size.height)) {}

    /// `drawn` is in order of index.
    void compareChunk(const Reader& file, const Layer& layer, const Chunk& chunk, std::span<const CulledBlade> drawn) {
        const uint32_t blades = chunk.rootCount * layer.tuftBlades;
        std::vector<glsl::LayerState> states(listingsOf(layer));
        for (size_t plant = 0; plant < states.size(); ++plant)
            states[plant] = layerState({view_.camera.eye, focal_, view_.detail}, layer, layer.look, 1, plant);
        const BladeDecoder decode(layer, chunk);
        file.read(layer, chunk, data_);
        const float density = glsl::chunkDensity(blades, glm::dvec3(chunk.max - chunk.min) * layer.latticeStep());

        for (uint32_t index = 0; index < blades; ++index) {
            const PackedRoot root = data_.roots[index % chunk.rootCount];
            const glm::dvec3 position = decode.position(root) - view_.camera.eye;
            const double range = glm::length(position);
            const size_t plant = layer.plants.empty() ? 0 : decode.plant(layer.plants, root, index / chunk.rootCount);
            const glsl::LayerState& state = states[plant];
            const float wanted = glsl::rankThreshold(
                state.fullDistance,
                glsl::thinningRange(state.fullDistance, static_cast<float>(range), static_cast<float>(-position.y)));
            const float held = wanted * view_.densityScale;
            const float threshold = held * (layer.plants.empty() ? shareOfBlades(state, root, position, density) : 1);
            const float rank = glsl::bladeRank(index, blades, rankOffset(chunk));
            const bool isDrawn = !drawn.empty() && drawn.front().index == index;
            if (!isDrawn && (range > view_.detail.fadeEnd || rank > threshold))
                continue;
            const float reach = glsl::bladeReach(state.look, state.longestBlade, layer.tuftBlades,
                                                 glsl::rootSizeCode(root), glsl::widening(wanted, held)) +
                                glsl::jitterReach(static_cast<float>(range), focal_);

            // How far inside each limit the blade is, in guard bands.
            const double band = 0.002 + 1e-4 * (range + reach) + 1e-6 * layer.chunkSide();
            const double inside =
                std::min({(view_.detail.fadeEnd - range) / band, (insideFrustum(position) + reach) / band,
                          (1 - rank / threshold) /
                              (1e-3 + band / (range + band) + band / std::max(view_.detail.fadeEnd - range, band))});
            if (!isDrawn) {
                differences.missing += inside > 1 ? 1U : 0U;
                continue;
            }
            const glm::dvec3 base = decode(root, index / chunk.rootCount).base - view_.camera.eye;
            const bool isInPlace = glm::distance(base, glm::dvec3(drawn.front().base)) <= band;
            differences.misplaced += isInPlace && drawn.front().plant == plant ? 0U : 1U;
            matched += inside < -1 ? 0U : 1U;
            while (!drawn.empty() && drawn.front().index == index)
                drawn = drawn.subspan(1);
        }
    }

    CullDifferences differences;
    uint64_t matched = 0;

private:
    [[nodiscard]] float shareOfBlades(const glsl::LayerState& layer, PackedRoot root, glm::vec3 position,
                                      float density) const {
        const Detail& detail = view_.detail;
        const float range = glm::length(position);
        const float fade = (detail.fadeEnd - range) / std::max(detail.fadeEnd - detail.fadeStart, 1e-6F);
        const float slant = -glm::dot(glsl::rootNormal(root), position) / std::max(range, 1e-6F);
        return glsl::fadingShare(std::clamp(fade, 1e-20F, 1.0F)) *
               glsl::unhiddenShare(layer.look, glsl::rootSizeCode(root), density, slant, detail.overlap,
                                   glsl::rankThreshold(layer.fullDistance, range));
    }

    /// The distance to the nearest plane, negative outside.
    [[nodiscard]] double insideFrustum(glm::dvec3 position) const {
        const glm::dvec3 local = position * axes_;
        const auto side = [&](double across, uint32_t pixels) {
            const glm::dvec2 normal = glm::normalize(glm::dvec2(-focal_, pixels / 2.0));
            return glm::dot(normal, glm::dvec2(std::abs(across), -local.z));
        };
        return std::min(
            {side(local.x, view_.size.width), side(local.y, view_.size.height), -local.z - Camera::kNearPlane});
    }

    const ReferenceView& view_;
    glm::dmat3 axes_;
    float focal_;
    ChunkData data_;
};

} // namespace

CullDifferences compareWithReference(const Reader& file, const ReferenceView& view, std::vector<CulledBlade> drawn) {
    const auto chunkKey = [](uint32_t layer, glm::ivec3 cell) { return std::tuple(layer, cell.x, cell.y, cell.z); };
    const auto chunkOf = [&](const CulledBlade& blade) { return chunkKey(blade.layer, blade.cell); };
    std::ranges::sort(drawn, {}, [&](const CulledBlade& blade) { return std::pair(chunkOf(blade), blade.index); });

    ReferenceCull reference(view);
    for (uint32_t index = 0; index < file.layers().size(); ++index) {
        const Layer& layer = file.layers()[index];
        for (const Chunk& chunk : layer.chunks) {
            const glm::dvec3 corner = glm::dvec3(chunk.cell) * layer.chunkSide();
            if (distanceTo({corner, corner + layer.chunkSide()}, view.camera.eye) > 1.01 * view.detail.fadeEnd)
                continue;
            // Clang 14 cannot compile the subrange that equal_range returns.
            const auto key = chunkKey(index, chunk.cell);
            reference.compareChunk(
                file, layer, chunk,
                {std::ranges::lower_bound(drawn, key, {}, chunkOf), std::ranges::upper_bound(drawn, key, {}, chunkOf)});
        }
    }
    reference.differences.extra = drawn.size() - reference.matched;
    return reference.differences;
}

} // namespace grassbake
