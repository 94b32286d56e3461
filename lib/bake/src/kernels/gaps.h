// The distance from probes to a shape. The probes of one vector search its tree together.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

/// From the origin to a segment.
HWY_INLINE Floats distanceSquared(Points from, Points to) {
    const Floats x = to.x - from.x;
    const Floats z = to.z - from.z;
    const Floats share = saturate(hn::Neg(from.x * x + from.z * z) / (x * x + z * z + splat(1e-12F)));
    const Floats nearX = from.x + x * share;
    const Floats nearZ = from.z + z * share;
    return nearX * nearX + nearZ * nearZ;
}

/// `start`, moved up a side that begins at height `low`, as far as `height`.
HWY_INLINE Points climb(Points start, const GapTriangle::Side& side, float low, Floats height) {
    const Floats share = saturate((height - splat(low)) * splat(side.perHeight));
    return {start.x + splat(side.across.x) * share, start.z + splat(side.across.y) * share};
}

/// Probes, and the heights between which a mesh counts for each.
struct Slabs {
    Points at;
    Floats floor;
    Floats ceiling;

    [[nodiscard]] HWY_INLINE auto reach(float low, float high) const {
        return hn::And(splat(high) >= floor, splat(low) <= ceiling);
    }

    [[nodiscard]] HWY_INLINE Floats distanceSquaredTo(const Box<3, float>& box) const {
        const Floats x = hn::Max(hn::Max(splat(box.min.x) - at.x, at.x - splat(box.max.x)), splat(0.0F));
        const Floats z = hn::Max(hn::Max(splat(box.min.z) - at.z, at.z - splat(box.max.z)), splat(0.0F));
        return x * x + z * z;
    }

    /// Whether a triangle may be nearer than the root of `limit`: it is at least as far as its corners are along the
    /// line of sight to the first. That rules out most of what its box does not, for a fifth of the work of measuring.
    [[nodiscard]] HWY_INLINE auto mayBeWithin(const GapTriangle& triangle, Floats limit) const {
        const Points sight{splat(triangle.lowest.x) - at.x, splat(triangle.lowest.y) - at.z};
        const auto alongSight = [&](glm::vec2 side) { return sight.x * splat(side.x) + sight.z * splat(side.y); };
        const Floats square = sight.x * sight.x + sight.z * sight.z;
        const Floats nearer =
            hn::Min(hn::Min(alongSight(triangle.longSide.across), alongSight(triangle.lowerSide.across)), splat(0.0F));
        const Floats along =
            hn::Max(square * splat(1 - GapTriangle::kRounding) + nearer - splat(triangle.rounding), splat(0.0F));
        return hn::And(along * along <= limit * square, limit > splat(0.0F));
    }

    [[nodiscard]] HWY_INLINE Floats distanceSquaredToLine(const GapTriangle& line) const {
        const Points start{splat(line.lowest.x) - at.x, splat(line.lowest.y) - at.z};
        return distanceSquared(start,
                               {start.x + splat(line.longSide.across.x), start.z + splat(line.longSide.across.y)});
    }

    /// Between two heights a triangle is a pentagon: two corners on its long side, three on the other.
    [[nodiscard]] HWY_INLINE Floats distanceSquaredTo(const GapTriangle& triangle) const {
        const glm::vec3 heights = triangle.heights;
        const Points lowest{splat(triangle.lowest.x) - at.x, splat(triangle.lowest.y) - at.z};
        const Points longStart = climb(lowest, triangle.longSide, heights.x, floor);
        const Points longEnd = climb(lowest, triangle.longSide, heights.x, ceiling);
        const Points lowerEnd = climb(lowest, triangle.lowerSide, heights.x, ceiling);
        const Points start =
            climb(climb(lowest, triangle.lowerSide, heights.x, floor), triangle.upperSide, heights.y, floor);
        const Points bend = climb(lowerEnd, triangle.upperSide, heights.y, floor);
        const Points finish = climb(lowerEnd, triangle.upperSide, heights.y, ceiling);
        return hn::Min(hn::Min(hn::Min(distanceSquared(longStart, longEnd), distanceSquared(longStart, start)),
                               hn::Min(distanceSquared(start, bend), distanceSquared(bend, finish))),
                       distanceSquared(finish, longEnd));
    }
};

/// The search for one vector of probes.
struct GapSearch {
    Slabs slabs;
    bool isLines;
    Floats reach; ///< these four are squared
    Floats margin;
    Floats gap;
    Floats limit; ///< only what is nearer matters

    HWY_INLINE void setGap(Floats found) {
        gap = found;
        limit = hn::IfThenZeroElse(found <= margin, hn::Min(found, reach));
    }

    [[nodiscard]] HWY_INLINE bool mayGainFrom(const Box<3, float>& box) const {
        return !hn::AllFalse(kF32, hn::And(slabs.distanceSquaredTo(box) < limit, slabs.reach(box.min.y, box.max.y)));
    }

    /// Returns whether the triangle is the nearest yet for any probe.
    HWY_INLINE bool measure(const GapTriangle& triangle) {
        const auto counts = slabs.reach(triangle.heights.x, triangle.heights.z);
        if (!isLines && hn::AllFalse(kF32, hn::And(counts, slabs.mayBeWithin(triangle, limit))))
            return false;
        const Floats distance = isLines ? slabs.distanceSquaredToLine(triangle) : slabs.distanceSquaredTo(triangle);
        const auto isNearer = hn::And(distance < gap, counts);
        setGap(hn::IfThenElse(isNearer, distance, gap));
        return !hn::AllFalse(kF32, isNearer);
    }
};

void measureGaps(GapTree& tree, const GapSettings& settings, Candidates& probes) {
    if (probes.count == 0)
        return;
    const glm::vec2 xs = rangeOf(probes[kProbeX], probes.count);
    const glm::vec2 zs = rangeOf(probes[kProbeZ], probes.count);
    const std::span<const uint32_t> starts = tree.nodesNear({{xs[0], zs[0]}, {xs[1], zs[1]}}, settings.reach);
    std::vector<uint32_t>& stack = tree.stack;
    std::optional<uint32_t> lastNearest; // a triangle that was near the probes before, and so starts these off well
    for (size_t at = 0; at < probes.count; at += hn::Lanes(kF32)) {
        const Floats y = load(probes[kProbeY] + at);
        const glm::vec3 place(probes[kProbeX][at], probes[kProbeZ][at], 1);
        GapSearch search{{{load(probes[kProbeX] + at), load(probes[kProbeZ] + at)},
                          y - splat(settings.below),
                          y + splat(settings.above)},
                         settings.isLines,
                         splat(settings.reach * settings.reach),
                         splat(settings.margin * settings.margin)};
        search.setGap(hn::IfThenElseZero(firstLanes(kF32, probes.count - at), load(probes[kProbeGapSquared] + at)));
        if (lastNearest)
            search.measure(tree.triangle(*lastNearest));

        for (stack.assign(starts.begin(), starts.end()); !stack.empty();) {
            uint32_t index = stack.back();
            stack.pop_back();
            while (search.mayGainFrom(tree[index].box)) {
                const GapTree::Node& node = tree.open(index);
                if (node.isLeaf) {
                    for (uint32_t triangle = node.first; triangle < node.first + node.count; ++triangle)
                        if (search.measure(tree.triangle(triangle)))
                            lastNearest = triangle;
                    break;
                }
                const uint32_t nearer = glm::dot(node.divider, place) > 0 ? 1 : 0;
                stack.push_back(node.first + (nearer ^ 1));
                index = node.first + nearer;
            }
        }
        hn::StoreU(search.gap, kF32, probes[kProbeGapSquared] + at);
    }
}

void measurePoint(glm::vec2 point, const uint32_t* starts, size_t cellCount, size_t rowCount, size_t rowStride,
                  Candidates& probes) {
    for (size_t row = 0; row < rowCount; ++row, starts += rowStride) {
        for (size_t at = starts[0], end = starts[cellCount]; at < end; at += hn::Lanes(kF32)) {
            const Floats x = load(probes[kProbeX] + at) - splat(point.x);
            const Floats z = load(probes[kProbeZ] + at) - splat(point.y);
            // Lanes past the end are the next cells' probes, and their distance is as true.
            hn::StoreU(hn::Min(load(probes[kProbeGapSquared] + at), x * x + z * z), kF32,
                       probes[kProbeGapSquared] + at);
        }
    }
}

} // namespace grassbake::kernels::HWY_NAMESPACE
