#include "doubled_roots.h"

namespace grassbake {
namespace {

constexpr double kWidestGap = 0.05; ///< metres; further apart, two surfaces are floors of their own
/// On a wall, roots of one surface can share X and Z. Below this Y of the normal, a double has the same height too.
constexpr float kWallNormalY = 0.25F;

} // namespace

DoubledRoots::DoubledRoots(const Grid& grid)
    : chunkBits_(grid.chunkBits), widestGap_(std::max<int64_t>(floorToInt(kWidestGap * grid.stepsPerMetre), 1)) {}

size_t DoubledRoots::remove(GrownRoots& grown) {
    findCrowded({grown.roots.data(), grown.count});
    covered_.clear();
    for (size_t at = 0; at < crowded_.size(); ++at) {
        stack_.push_back(static_cast<uint32_t>(crowded_[at]));
        if (at + 1 == crowded_.size() || crowded_[at + 1] >> 32 != crowded_[at] >> 32) {
            findCovered(grown);
            stack_.clear();
        }
    }
    std::ranges::sort(covered_, std::greater());
    for (const uint32_t index : covered_) {
        --grown.count;
        grown.forEachArray(!grown.colors.empty(), [&](auto& array) { array[index] = array[grown.count]; });
    }
    return covered_.size();
}

void DoubledRoots::findCrowded(std::span<const PackedRoot> roots) {
    const auto cellOf = [shift = std::max(chunkBits_ - kCellBits, 0)](PackedRoot root) {
        const glm::uvec3 position = glsl::rootPosition(root);
        return position.z >> shift << kCellBits | position.x >> shift;
    };
    crowded_.clear();
    occupied_.reset();
    bool anyShared = false;
    for (const PackedRoot root : roots) {
        const uint32_t cell = cellOf(root);
        if (occupied_[cell])
            anyShared = shared_[cell] = true;
        occupied_[cell] = true;
    }
    if (!anyShared)
        return;
    for (uint64_t index = 0; index < roots.size(); ++index) {
        const glm::u64vec3 position = glsl::rootPosition(roots[index]);
        if (shared_[cellOf(roots[index])])
            crowded_.push_back((position.z << glsl::kRootPositionBits | position.x) << 32 | index);
    }
    shared_.reset();
    sort_(crowded_.data(), crowded_.size(), hwy::SortAscending());
}

void DoubledRoots::findCovered(const GrownRoots& grown) {
    const auto heightOf = [&](uint32_t index) { // in lattice steps
        return grown.cellYs[index] * (int64_t{1} << chunkBits_) + glsl::rootPosition(grown.roots[index]).y;
    };
    std::ranges::sort(stack_, [&](uint32_t a, uint32_t b) {
        return heightOf(a) != heightOf(b) ? heightOf(a) > heightOf(b) : grown.tieBreak(a) < grown.tieBreak(b);
    });
    for (size_t lower = 1; lower < stack_.size(); ++lower) {
        const auto gapTo = [&](size_t upper) { return heightOf(stack_[upper]) - heightOf(stack_[lower]); };
        for (size_t upper = lower; upper-- > 0 && gapTo(upper) <= widestGap_;) {
            const glm::vec3 normal = glsl::rootNormal(grown.roots[stack_[lower]]);
            const bool samePoint = std::abs(normal.y) >= kWallNormalY || gapTo(upper) <= 1;
            if (samePoint && glm::dot(normal, glsl::rootNormal(grown.roots[stack_[upper]])) > 0) {
                covered_.push_back(stack_[lower]);
                break;
            }
        }
    }
}

} // namespace grassbake
