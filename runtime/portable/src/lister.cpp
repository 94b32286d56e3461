#include "lister.h"

#include "draw_meshes.h"

#include <grassbake/glsl/thinning.h>

#include <bit>

namespace grassbake {
namespace glsl {
namespace {

/// The shaders' own rules for one view.
struct Selection {
    const FrameState& grassFrame;
    const ViewState& grassView;

#include <grassbake/glsl/ranges.h>
#include <grassbake/glsl/selection.h>
};

} // namespace
} // namespace glsl

namespace {

using glsl::LayerState;
using glsl::ResidentChunk;

constexpr uint32_t kRunRoots = 1U << glsl::kSlotRunBits;
constexpr uint32_t kPageRoots = glsl::kPageWords / 2;
/// The finest LOD of blades that is drawn in runs. For plants it is that of their splats.
constexpr uint32_t kFinestRunLod = 2;
/// So many of a chunk's first roots, which are spread over all of it, stand for the rest.
constexpr uint32_t kSampledRoots = 12;
/// Where less than this share of a chunk's runs would be drawn, its blades are tested one by one.
constexpr float kLeastYieldOfRuns = 0.5F;

class Lister {
public:
    Lister(const ResidentGrass& grass, const ListedView& view, Table& table)
        : grass_(grass), view_(view), table_(table), rules_{grass.frame, view.state},
          layerTexels_(grass.layers.size()) {
        for (const glsl::TramplerState& press : grass.presses) {
            pressedLow_ = glm::min(pressedLow_, press.centre - press.radius);
            pressedHigh_ = glm::max(pressedHigh_, press.centre + press.radius);
        }
    }

    void list(const ResidentChunk& chunk) {
        const LayerState& layer = grass_.layers[chunk.layer];
        const glm::vec3 low = rules_.latticePosition(chunk, layer, chunk.bounds & 0xFFFFU);
        const glm::vec3 high = rules_.latticePosition(chunk, layer, chunk.bounds >> 16U);
        const float nearest = 0.9999F * glm::length(glm::clamp(glm::vec3(0), low, high));
        if (layer.tuftBlades == 0 || nearest >= view_.reach || !castsShadow(layer, nearest))
            return;
        const float furthest = glm::length(glm::max(-low, high));
        const float widest = rules_.thinningAt(chunk, layer, furthest, -high.y).widening;
        const float reach = glsl::bladeReach(layer.look, layer.longestBlade, layer.tuftBlades, chunk.maxSize, widest) +
                            glsl::jitterReach(furthest, grass_.frame.focalPixels);
        if (!inFrustum(0.5F * (low + high), 0.5F * (high - low), reach))
            return;

        const bool isNear = rules_.lodAt(layer, rules_.detailRange(layer, nearest), 0) < finestRunLod(layer);
        float rankLimit = rules_.thinningAt(chunk, layer, nearest, -low.y).threshold;
        Sample sample;
        if (!isNear) {
            sample = sampleOf(chunk, layer, nearest, reach);
            // Close by, the roots nearest the eye may be far above every sample.
            const bool samplesSuffice = 2 * nearest > furthest - nearest;
            rankLimit = std::min(rankLimit * sample.unhidden, samplesSuffice ? 1.1F * sample.highest : HUGE_VALF);
        }
        const double all = static_cast<double>(chunk.rootCount) * layer.tuftBlades;
        const auto blades = static_cast<uint32_t>(
            std::clamp<double>(std::ceil(rankLimit * all - chunk.rankOffset), 0, chunk.bladeLimit));
        if (blades == 0)
            return;

        const bool inRuns = !isNear && !isWorthTesting(layer, blades, sample.drawn * all);
        if (!table_.hasRoomFor(inRuns ? blades / kRunRoots + layer.tuftBlades : blades)) {
            counts.dropped += blades;
            return;
        }
        const Prefix prefix{chunk, layer, blades, addRecord(chunk, layer, rankLimit, low, high),
                            rules_.detailRange(layer, glm::length(0.5F * (low + high)))};
        if (inRuns)
            listRuns(prefix);
        else
            listEach(prefix, isNear, reach);
    }

    ListedCounts counts;

private:
    struct Prefix {
        const ResidentChunk& chunk;
        const LayerState& layer;
        uint32_t blades;
        uint32_t texel;    ///< of the chunk's record
        float detailRange; ///< of the chunk's centre
    };
    /// Up to a page of blades, on roots in a row.
    struct Batch {
        uint32_t firstRoot;
        uint32_t count;
        uint32_t member;
        std::span<const uint32_t> words; ///< of its roots

        [[nodiscard]] glm::uvec2 root(size_t index) const { return {words[2 * index], words[2 * index + 1]}; }
    };
    /// What some roots say about their chunk.
    struct Sample {
        float highest = 0;  ///< threshold
        float unhidden = 0; ///< the greatest glsl::unhiddenShare(), or 1 where that does not apply
        float drawn = 0;    ///< the share of all its blades
    };

    static uint32_t finestRunLod(const LayerState& layer) { return layer.kind == 0 ? kFinestRunLod : glsl::kSplatLod; }

    /// False in a shadow view for blades that have narrowed away.
    bool castsShadow(const LayerState& layer, float range) {
        return view_.state.narrowsShadows == 0 ||
               rules_.shadowWidth(rules_.distantness(glsl::mergingHeight(layer.look), range)) > 0;
    }

    [[nodiscard]] bool inFrustum(glm::vec3 centre, glm::vec3 halfSize, float reach) const {
        const glsl::EyeState& eye = view_.state.eyes[0];
        return std::all_of(eye.planes, eye.planes + eye.planeCount, [&](glm::vec4 plane) {
            const glm::vec3 normal(plane);
            return glm::dot(normal, centre) + plane.w + glm::dot(glm::abs(normal), halfSize) + reach + view_.margin >=
                   0;
        });
    }

    /// Page `page` of the group that holds a root.
    [[nodiscard]] uint32_t pageOf(const ResidentChunk& chunk, const LayerState& layer, uint32_t root,
                                  uint32_t page) const {
        return grass_.pageList[chunk.firstPage + root / glsl::kGroupRoots * layer.groupPages + page];
    }

    [[nodiscard]] uint32_t rootPage(const ResidentChunk& chunk, const LayerState& layer, uint32_t root) const {
        return pageOf(chunk, layer, root, root % glsl::kGroupRoots / kPageRoots);
    }

    /// The whole page that holds a root.
    [[nodiscard]] std::span<const uint32_t> wordsOfPage(const ResidentChunk& chunk, const LayerState& layer,
                                                        uint32_t root) const {
        return grass_.pool.subspan(size_t{rootPage(chunk, layer, root)} * glsl::kPageWords, glsl::kPageWords);
    }

    Sample sampleOf(const ResidentChunk& chunk, const LayerState& layer, float nearest, float reach) {
        const bool hides = layer.kind == 0 && view_.state.isShadow == 0;
        const Batch first{0, std::min(kSampledRoots, chunk.rootCount), 0, wordsOfPage(chunk, layer, 0)};
        Sample sample;
        for (uint32_t index = 0; index < first.count; ++index) {
            const glm::uvec2 root = first.root(index);
            const glm::vec3 position = rules_.latticePosition(chunk, layer, glsl::rootPosition(root));
            const float threshold = rules_.thinningOf(chunk, layer, root, position).threshold;
            sample.highest = std::max(sample.highest, threshold);
            if (sample.unhidden < 1)
                sample.unhidden =
                    hides ? std::max(sample.unhidden, rules_.unhiddenShareOf(chunk, layer, root, position, nearest))
                          : 1;
            if (inFrustum(position, glm::vec3(0), reach))
                sample.drawn += std::min(threshold, 1.0F) / static_cast<float>(first.count);
        }
        if (layer.kind != 0)
            sample.drawn *= static_cast<float>(layer.picks.y - layer.picks.x) / glsl::kPlantPicks;
        return sample;
    }

    bool isWorthTesting(const LayerState& layer, uint32_t blades, double drawn) {
        uint32_t& tested = layer.kind == 0 ? testedBlades_ : testedPlants_;
        const uint32_t inRuns = (blades + kRunRoots - 1) / kRunRoots * kRunRoots;
        if (drawn >= double{kLeastYieldOfRuns} * inRuns || blades > grass_.testedBlades - tested)
            return false;
        tested += blades;
        return true;
    }

    uint32_t addRecord(const ResidentChunk& chunk, const LayerState& layer, float rankLimit, glm::vec3 low,
                       glm::vec3 high) {
        low -= layer.look.tuftRadius;
        high += layer.look.tuftRadius;
        presses_.clear();
        if (glm::all(glm::lessThan(low, pressedHigh_)) && glm::all(glm::lessThan(pressedLow_, high)))
            std::ranges::copy_if(grass_.presses, std::back_inserter(presses_), [&](const glsl::TramplerState& press) {
                return glm::distance(press.centre, glm::clamp(press.centre, low, high)) < press.radius;
            });
        uint32_t& layerTexel = layerTexels_[chunk.layer];
        if (layerTexel == 0)
            layerTexel = table_.addLayer(layer);
        return table_.addChunk(chunk, layerTexel, rankLimit, presses_);
    }

    void addSlot(const Prefix& prefix, uint32_t lod, bool inRuns, uint32_t root, uint32_t member) {
        const LayerState& layer = prefix.layer;
        table_.addSlot(drawId(layer.kind, lod, inRuns, view_.state.isShadow != 0), prefix.texel,
                       rootPage(prefix.chunk, layer, root), pageOf(prefix.chunk, layer, root, layer.groupPages - 1),
                       root, member);
    }

    /// Each run changes LOD at a distance of its own, and its roots are spread over the chunk, so no edge shows.
    uint32_t lodOfRun(const Prefix& prefix, uint32_t root, uint32_t member) {
        return std::max(rules_.lodAt(prefix.layer, prefix.detailRange, root / kRunRoots + member),
                        finestRunLod(prefix.layer));
    }

    void listRuns(const Prefix& prefix) {
        const uint32_t roots = prefix.chunk.rootCount;
        for (uint32_t member = 0, first = 0; first < prefix.blades; ++member, first += roots)
            for (uint32_t root = 0; root < std::min(roots, prefix.blades - first); root += kRunRoots)
                addSlot(prefix, lodOfRun(prefix, root, member), true, root, member);
        counts.listed += prefix.blades;
    }

    /// A bit for each blade that is within `reach` of the frustum. Roots are in random order, so a branch for each
    /// would be mispredicted, and these loops vectorise.
    uint32_t inFrustum(const Prefix& prefix, const Batch& batch, float reach) {
        std::array<std::array<float, kPageRoots>, 3> positions;
        for (size_t index = 0; index < kPageRoots; ++index) {
            const glm::vec3 position =
                rules_.latticePosition(prefix.chunk, prefix.layer, glsl::rootPosition(batch.root(index)));
            positions[0][index] = position.x;
            positions[1][index] = position.y;
            positions[2][index] = position.z;
        }
        std::array<float, kPageRoots> inside;
        inside.fill(HUGE_VALF);
        const glsl::EyeState& eye = view_.state.eyes[0];
        for (const glm::vec4 plane : std::span(eye.planes, eye.planeCount))
            for (size_t index = 0; index < kPageRoots; ++index)
                inside[index] = std::min(inside[index], plane.x * positions[0][index] + plane.y * positions[1][index] +
                                                            plane.z * positions[2][index] + plane.w);
        uint32_t bits = 0;
        for (uint32_t index = 0; index < batch.count; ++index)
            bits |= static_cast<uint32_t>(inside[index] + reach + view_.margin >= 0) << index;
        return bits;
    }

    /// Those of the blades in `bits` for which keeps(index in the chunk, root) is true.
    template <class Keeps>
    static uint32_t filtered(const Prefix& prefix, const Batch& batch, uint32_t bits, const Keeps& keeps) {
        const uint32_t first = batch.member * prefix.chunk.rootCount + batch.firstRoot;
        uint32_t kept = 0;
        for (; bits != 0; bits &= bits - 1) {
            const auto index = static_cast<uint32_t>(std::countr_zero(bits));
            kept |= static_cast<uint32_t>(keeps(first + index, batch.root(index))) << index;
        }
        return kept;
    }

    /// Unless the chunk `isNear`, its blades keep the LODs of their runs, so that nothing shows when it changes over.
    void listBatch(const Prefix& prefix, const Batch& batch, bool isNear, float reach) {
        const ResidentChunk& chunk = prefix.chunk;
        const LayerState& layer = prefix.layer;
        const auto positionOf = [&](glm::uvec2 root) {
            return rules_.latticePosition(chunk, layer, glsl::rootPosition(root));
        };
        uint32_t bits = inFrustum(prefix, batch, reach);
        if (layer.kind != 0)
            bits = filtered(prefix, batch, bits,
                            [&](uint32_t blade, glm::uvec2 root) { return rules_.growsOn(chunk, layer, blade, root); });
        bits = filtered(prefix, batch, bits, [&](uint32_t blade, glm::uvec2 root) {
            return glsl::bladeRank(blade, chunk.rootCount * layer.tuftBlades, chunk.rankOffset) <
                   rules_.thinningOf(chunk, layer, root, positionOf(root)).threshold;
        });
        for (; bits != 0; bits &= bits - 1) {
            const auto index = static_cast<uint32_t>(std::countr_zero(bits));
            const glm::uvec2 root = batch.root(index);
            const uint32_t lod =
                isNear ? rules_.lodAt(layer, rules_.detailRange(layer, glm::length(positionOf(root))), root.x)
                       : lodOfRun(prefix, batch.firstRoot + index, batch.member);
            addSlot(prefix, lod, false, batch.firstRoot + index, batch.member);
            ++counts.listed;
        }
    }

    void listEach(const Prefix& prefix, bool isNear, float reach) {
        const uint32_t roots = prefix.chunk.rootCount;
        for (uint32_t member = 0, first = 0; first < prefix.blades; ++member, first += roots) {
            const uint32_t end = std::min(roots, prefix.blades - first);
            for (uint32_t root = 0; root < end; root += kPageRoots)
                listBatch(
                    prefix,
                    {root, std::min(kPageRoots, end - root), member, wordsOfPage(prefix.chunk, prefix.layer, root)},
                    isNear, reach);
        }
    }

    const ResidentGrass& grass_;
    const ListedView& view_;
    Table& table_;
    glsl::Selection rules_;
    std::vector<uint32_t> layerTexels_; ///< 0 for a layer that is not in the table yet
    uint32_t testedBlades_ = 0;
    uint32_t testedPlants_ = 0;
    glm::vec3 pressedLow_{HUGE_VALF}; ///< the box around all the presses
    glm::vec3 pressedHigh_{-HUGE_VALF};
    std::vector<glsl::TramplerState> presses_; ///< of one chunk
};

} // namespace

ListedCounts listBlades(const ResidentGrass& grass, const ListedView& view, Table& table) {
    Lister lister(grass, view, table);
    for (const ResidentChunk& chunk : grass.chunks)
        lister.list(chunk);
    return lister.counts;
}

} // namespace grassbake
