// The pattern, made as docs/format.md says. This is also the reference for lib/format/pattern.bin.

#include "by_hand.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace grassbake::test::by_hand {
namespace {

uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x21F0AAAD;
    bits = (bits ^ bits >> 15) * 0x735A2D97;
    return bits ^ bits >> 15;
}

constexpr int kGridBits = 12; ///< points are chosen among the places of a grid
constexpr int kGridSide = 1 << kGridBits;
constexpr int kPatchSide = 16; ///< the search for the furthest place goes by square patches of the grid
constexpr int kPatchesAcross = kGridSide / kPatchSide;

/// From a symmetric start the furthest places form a regular lattice, so the first few are the best of random tries.
constexpr uint32_t kRandomPoints = 24;
constexpr uint32_t kTriesForARandomPoint = 32;

/// Rounded up.
int squareRoot(int value) {
    int64_t root = 0;
    while (root * root < value)
        ++root;
    return static_cast<int>(root);
}

/// The squared distance from each place to the nearest point so far, around the torus.
class DistanceField {
public:
    DistanceField() : distances_(size_t{kGridSide} * kGridSide, kGridSide * kGridSide) {
        for (int patch = 0; patch < kPatchesAcross * kPatchesAcross; ++patch)
            patches_.emplace(INT32_MAX, scramble(static_cast<uint32_t>(patch)), patch);
    }

    int& at(Place place) {
        const int index = (place.v & (kGridSide - 1)) * kGridSide + (place.u & (kGridSide - 1));
        return distances_[static_cast<size_t>(index)];
    }

    /// `largest` is no less than any value in the field, which bounds the places that the point can change.
    void add(Place point, int largest) {
        const int reach = std::min(squareRoot(largest), kGridSide / 2);
        for (int dv = -reach; dv < reach; ++dv) {
            for (int du = -reach; du < reach; ++du) {
                int& distance = at({point.u + du, point.v + dv});
                distance = std::min(distance, du * du + dv * dv);
            }
        }
    }

    /// Distances only fall, so a patch is rechecked when its stale value reaches the top of the queue.
    Place furthest() {
        for (;;) {
            const auto [promised, tieBreak, patch] = patches_.top();
            const Place best = furthestIn(patch);
            if (at(best) == promised)
                return best;
            patches_.pop();
            patches_.emplace(at(best), scramble(tieBreak), patch);
        }
    }

private:
    Place furthestIn(int patch) {
        const Place corner{patch % kPatchesAcross * kPatchSide, patch / kPatchesAcross * kPatchSide};
        Place best = corner;
        int largest = 0;
        for (int v = corner.v; v < corner.v + kPatchSide; ++v) {
            const int* row = &at({corner.u, v});
            if (const int* place = std::max_element(row, row + kPatchSide); *place > largest) {
                largest = *place;
                best = {corner.u + static_cast<int>(place - row), v};
            }
        }
        return best;
    }

    std::vector<int> distances_;
    std::priority_queue<std::tuple<int, uint32_t, int>> patches_;
};

Place bestRandomPlace(DistanceField& field, uint32_t rank) {
    Place best{};
    for (uint32_t attempt = 0; attempt < kTriesForARandomPoint; ++attempt) {
        const uint32_t bits = scramble(1 + rank * kTriesForARandomPoint + attempt);
        const Place place{static_cast<int>(bits % kGridSide), static_cast<int>(bits >> (32 - kGridBits))};
        if (attempt == 0 || field.at(place) > field.at(best))
            best = place;
    }
    return best;
}

/// A point dead in the middle of a regular hole makes more regular holes, and they grow into crystals of another
/// density. Moving it by a twelfth of the hole's radius breaks them up.
Place nudged(Place centre, int radiusSquared, uint32_t rank) {
    const int reach = squareRoot(radiusSquared) / 12;
    for (uint32_t bits = scramble(~rank);; bits = scramble(bits + 1)) {
        const int du = static_cast<int>(bits & 0xFFFF) % (2 * reach + 1) - reach;
        const int dv = static_cast<int>(bits >> 16) % (2 * reach + 1) - reach;
        if (squareRoot(du * du + dv * dv) == reach)
            return {(centre.u + du) & (kGridSide - 1), (centre.v + dv) & (kGridSide - 1)};
    }
}

} // namespace

const std::vector<Place>& pattern() {
    static const std::vector<Place> kPattern = [] {
        std::vector<Place> points;
        DistanceField field;
        for (uint32_t rank = 0; rank < 1U << 18; ++rank) {
            const bool random = rank < kRandomPoints;
            const Place hole = random ? bestRandomPlace(field, rank) : field.furthest();
            points.push_back(nudged(hole, field.at(hole), rank));
            field.add(points.back(), random ? INT32_MAX : field.at(hole));
        }
        return points;
    }();
    return kPattern;
}

} // namespace grassbake::test::by_hand
