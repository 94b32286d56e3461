#pragma once

// Pairs up the roots of two files within one square of ground. Swapping the files gives the same pairs.

#include "diff/diff.h"

#include <array>

namespace grassbake::diffing {

/// On average. Each costs time and memory.
constexpr size_t kMaxRootsWithinReach = 128;

/// A root in world coordinates, independent of any chunk or lattice.
struct Root {
    double x; ///< metres, and exact
    double z;
    double y;
    PackedRoot shape; ///< the stored root with its position cleared
    PackedColor color;
    uint32_t index; ///< in its chunk

    [[nodiscard]] auto key() const { return std::tie(x, z, y, shape.x, shape.y, color); }
    bool operator==(const Root& other) const { return key() == other.key(); }
    bool operator<(const Root& other) const { return key() < other.key(); }
};

/// A value for the old file, and one for the new.
template <class Value>
using Both = std::array<Value, 2>;

using Roots = std::vector<Root>;

/// Each match function moves the roots that it pairs out of `roots`, and appends to `alikePairs` or `unlikePairs`.
/// One matcher serves many squares, so that its memory is reused.
class Matcher {
public:
    explicit Matcher(double tolerance) : tolerance_(tolerance) {}

    /// Pairs roots with the same X and Z. Among several on one vertical, those that are alike pair first.
    void matchInPlace();

    /// Pairs roots whose X and Z differ by at most `reach`: those that are alike first, and then the nearest.
    /// Returns false if each root has hundreds of others within reach.
    [[nodiscard]] bool matchNearby(double reach);

    Both<Roots> roots;
    std::vector<glm::dvec2> alikePairs;                   ///< the midpoint of each, in X and Z
    std::vector<std::pair<glm::dvec2, Root>> unlikePairs; ///< the same, with the new file's root

private:
    struct Candidate {
        bool unlike;
        double distance;
        Both<uint32_t> index;
    };

    /// Which pairs are candidates. Distances are in metres.
    struct Search {
        double across;            ///< along each of X and Z
        double radius = HUGE_VAL; ///< in space
        bool onlyAlike = false;
        size_t mostLooksPerRoot;
    };

    void matchVertical(Both<uint32_t> first);
    /// Returns false if it had to look at more pairs than the search allows.
    [[nodiscard]] bool findCandidates(const Search& search);
    void pairCandidates();
    void pair(Both<uint32_t> index);
    void removePaired();

    double tolerance_;
    std::vector<uint32_t> table_;      ///< open addressing; the first old root of each place or cell
    std::vector<uint32_t> partners_;   ///< for that old root, the first new root of its place
    Both<std::vector<uint32_t>> next_; ///< the next root of the same place or cell
    Both<std::vector<uint8_t>> paired_;
    Both<std::vector<uint32_t>> vertical_;
    std::vector<glm::dvec3> cells_; ///< of each old root
    std::vector<Candidate> candidates_;
};

} // namespace grassbake::diffing
