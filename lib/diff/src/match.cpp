#include "match.h"

namespace grassbake::diffing {
namespace {

constexpr uint32_t kNoRoot = UINT32_MAX;

/// With a tolerance, the normal may also have been rounded the other way.
bool alike(const Root& a, const Root& b, double tolerance) {
    if (tolerance == 0)
        return a == b;
    const auto near = [&](double p, double q) { return std::abs(p - q) <= tolerance; };
    const auto normalNear = [&](int shift) {
        return std::abs(static_cast<int>(a.shape.y >> shift & 127) - static_cast<int>(b.shape.y >> shift & 127)) <= 1;
    };
    return near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z) && a.color == b.color && a.shape.x == b.shape.x &&
           glsl::rootSizeCode(a.shape) == glsl::rootSizeCode(b.shape) && normalNear(18) && normalNear(25);
}

void clearTable(std::vector<uint32_t>& table, size_t entries) {
    table.assign(std::bit_ceil(8 * entries + 1), kNoRoot); // sparse, since a collision costs a missed branch
}

/// The slot that holds the entry at `place`, or else the empty slot where it belongs.
template <class PlaceOf>
uint32_t& slotFor(std::vector<uint32_t>& table, glm::dvec3 place, const PlaceOf& placeOf) {
    const auto fold = [](double value) {
        return std::bit_cast<uint64_t>(value) ^ std::bit_cast<uint64_t>(value) >> 32;
    };
    uint64_t slot = (fold(place.x) * 0x9E3779B97F4A7C15 + fold(place.y) * 0x165667B19E3779F9 +
                     fold(place.z) * 0xC2B2AE3D27D4EB4F) >>
                    32;
    for (;; ++slot) {
        uint32_t& entry = table[slot & (table.size() - 1)];
        if (entry == kNoRoot || placeOf(entry) == place)
            return entry;
    }
}

} // namespace

void Matcher::matchInPlace() {
    if (roots[0].empty() || roots[1].empty())
        return;
    for (size_t side = 0; side < 2; ++side) {
        next_[side].resize(roots[side].size());
        paired_[side].assign(roots[side].size(), 0);
    }
    const auto oldPlace = [&](uint32_t index) { return glm::dvec3(roots[0][index].x, 0, roots[0][index].z); };
    clearTable(table_, roots[0].size());
    for (uint32_t index = 0; index < roots[0].size(); ++index)
        next_[0][index] = std::exchange(slotFor(table_, oldPlace(index), oldPlace), index);

    partners_.assign(roots[0].size(), kNoRoot);
    for (uint32_t index = 0; index < roots[1].size(); ++index)
        if (const uint32_t old = slotFor(table_, {roots[1][index].x, 0, roots[1][index].z}, oldPlace); old != kNoRoot)
            next_[1][index] = std::exchange(partners_[old], index);

    for (uint32_t old = 0; old < roots[0].size(); ++old) {
        const uint32_t partner = partners_[old];
        if (partner == kNoRoot)
            continue;
        if (next_[0][old] == kNoRoot && next_[1][partner] == kNoRoot)
            pair({old, partner});
        else
            matchVertical({old, partner});
    }
    removePaired();
}

void Matcher::matchVertical(Both<uint32_t> first) {
    for (size_t side = 0; side < 2; ++side) {
        vertical_[side].clear();
        for (uint32_t index = first[side]; index != kNoRoot; index = next_[side][index])
            vertical_[side].push_back(index);
        std::ranges::sort(vertical_[side], [&](uint32_t a, uint32_t b) { return roots[side][a] < roots[side][b]; });
    }
    // Each pass walks both sides in order of height, and pairs the remaining roots that it accepts.
    const auto climb = [&](const auto& accepts) {
        for (size_t old = 0, now = 0; old < vertical_[0].size() && now < vertical_[1].size();) {
            const Both<uint32_t> index{vertical_[0][old], vertical_[1][now]};
            if (accepts(roots[0][index[0]], roots[1][index[1]])) {
                pair(index);
                ++old;
                ++now;
            } else {
                ++(roots[0][index[0]] < roots[1][index[1]] ? old : now);
            }
        }
        for (size_t side = 0; side < 2; ++side)
            std::erase_if(vertical_[side], [&](uint32_t index) { return paired_[side][index] != 0; });
    };
    climb(std::equal_to());
    climb([&](const Root& a, const Root& b) { return alike(a, b, tolerance_); });
    climb([](const Root&, const Root&) { return true; });
}

bool Matcher::matchNearby(double reach) {
    constexpr size_t kFewLooks = 2;
    if (roots[0].empty() || roots[1].empty())
        return true;
    if (findCandidates({.across = reach, .mostLooksPerRoot = kFewLooks})) {
        pairCandidates();
        return true;
    }
    // Nearer pairs come first, so a radius that doubles finds the same ones. Most roots are paired while it is small,
    // and those that are left are sparse.
    WorldBox bounds;
    for (const Roots& side : roots)
        for (const Root& root : side)
            bounds.include(glm::dvec3(root.x, root.y, root.z));
    const glm::dvec3 sides = bounds.max - bounds.min;
    const double largestFace = std::max({sides.x * sides.z, sides.x * sides.y, sides.y * sides.z});
    const double spacing = std::sqrt(largestFace / static_cast<double>(std::max(roots[0].size(), roots[1].size())));
    for (const bool onlyAlike : {true, false}) {
        const double furthest = glm::length(glm::dvec3(reach, onlyAlike ? reach : sides.y, reach));
        for (double radius = std::max(spacing, reach / 1024) / 2; !roots[0].empty() && !roots[1].empty(); radius *= 2) {
            if (!findCandidates({std::min(radius, reach), radius, onlyAlike, kMaxRootsWithinReach}))
                return false;
            pairCandidates();
            if (radius > furthest)
                break;
        }
    }
    return true;
}

void Matcher::pairCandidates() {
    // Ties go by the roots themselves and not by their side, which keeps the result symmetric.
    std::ranges::sort(candidates_, [&](const Candidate& a, const Candidate& b) {
        if (a.unlike != b.unlike || a.distance != b.distance)
            return std::tie(a.unlike, a.distance) < std::tie(b.unlike, b.distance);
        return std::minmax(roots[0][a.index[0]], roots[1][a.index[1]]) <
               std::minmax(roots[0][b.index[0]], roots[1][b.index[1]]);
    });
    for (size_t side = 0; side < 2; ++side)
        paired_[side].assign(roots[side].size(), 0);
    for (const Candidate& candidate : candidates_)
        if (paired_[0][candidate.index[0]] == 0 && paired_[1][candidate.index[1]] == 0)
            pair(candidate.index);
    removePaired();
}

bool Matcher::findCandidates(const Search& search) {
    // Cells are a few times as wide as the search, so that most roots need to look in only one or two.
    const auto cellsPerMetreFor = [](double reach) { return 0.25 / std::exp2(std::floor(std::log2(reach))); };
    const bool isFlat = search.radius == HUGE_VAL;
    const glm::dvec3 reach(search.across, isFlat ? 0 : search.radius, search.across);
    const glm::dvec3 cellsPerMetre(cellsPerMetreFor(reach.x), isFlat ? 0 : cellsPerMetreFor(reach.y),
                                   cellsPerMetreFor(reach.z));
    const auto placeOf = [](const Root& root) { return glm::dvec3(root.x, root.y, root.z); };
    const auto cellAt = [&](glm::dvec3 place) { return glm::floor(place * cellsPerMetre) + 0.0; };
    cells_.resize(roots[0].size());
    const auto oldCell = [&](uint32_t index) { return cells_[index]; };
    clearTable(table_, roots[0].size());
    next_[0].resize(roots[0].size());
    for (uint32_t index = 0; index < roots[0].size(); ++index) {
        cells_[index] = cellAt(placeOf(roots[0][index]));
        next_[0][index] = std::exchange(slotFor(table_, cells_[index], oldCell), index);
    }

    candidates_.clear();
    size_t looks = 0;
    const size_t mostLooks = search.mostLooksPerRoot * (roots[0].size() + roots[1].size());
    const auto lookIn = [&](glm::dvec3 cell, uint32_t index) {
        const Root& root = roots[1][index];
        for (uint32_t old = slotFor(table_, cell, oldCell); old != kNoRoot; old = next_[0][old]) {
            const glm::dvec3 apart = placeOf(root) - placeOf(roots[0][old]);
            const double distance = glm::dot(apart, apart);
            if (std::max(std::abs(apart.x), std::abs(apart.z)) > search.across ||
                distance > search.radius * search.radius)
                continue;
            ++looks;
            if (const bool unlike = !alike(roots[0][old], root, tolerance_); !(unlike && search.onlyAlike))
                candidates_.push_back({unlike, distance, {old, index}});
        }
    };
    for (uint32_t index = 0; index < roots[1].size() && looks <= mostLooks; ++index) {
        const glm::dvec3 low = cellAt(placeOf(roots[1][index]) - reach);
        const glm::dvec3 high = cellAt(placeOf(roots[1][index]) + reach);
        for (int corner = 0; corner < 8; ++corner)
            if (const glm::bvec3 isHigh(corner & 1, corner & 2, corner & 4); !glm::any(isHigh && glm::equal(low, high)))
                lookIn(glm::mix(low, high, isHigh), index);
    }
    return looks <= mostLooks;
}

void Matcher::pair(Both<uint32_t> index) {
    const Root& old = roots[0][index[0]];
    const Root& now = roots[1][index[1]];
    paired_[0][index[0]] = paired_[1][index[1]] = 1;
    const glm::dvec2 place((old.x + now.x) / 2, (old.z + now.z) / 2);
    if (alike(old, now, tolerance_))
        alikePairs.push_back(place);
    else
        unlikePairs.emplace_back(place, now);
}

void Matcher::removePaired() {
    for (size_t side = 0; side < 2; ++side) {
        size_t kept = 0;
        for (size_t index = 0; index < roots[side].size(); ++index) {
            roots[side][kept] = roots[side][index];
            kept += 1U - paired_[side][index];
        }
        roots[side].resize(kept);
    }
}

} // namespace grassbake::diffing
