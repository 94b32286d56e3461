#pragma once

// Simplifying a mesh of separate leaves makes them vanish, and the plant goes bare. Leaving some of them out and
// enlarging the rest keeps its coverage and its colours.

#include "simplify.h"

namespace grassbake::plants {

class Foliage {
public:
    /// Splits the `patches` of `plant`, which outlives it, and simplifies each piece to 1 / `divisor` of its triangles.
    Foliage(const Plant& plant, std::span<const Patch> patches, size_t divisor);

    [[nodiscard]] size_t triangleCount() const { return triangleCount_; }

    /// About `share` of the pieces of each kind, spread over the plant, and enlarged to the area that all of them had.
    [[nodiscard]] PackedCorners thinned(float share) const;

private:
    struct Piece {
        PackedCorners corners;
        float area;     ///< once simplified
        uint64_t order; ///< along a curve through space
    };

    /// Pieces of about one colour and size, which can stand in for each other.
    struct Kind {
        std::vector<Piece> pieces;
        float area = 0; ///< as modelled
    };

    const glsl::PlantBounds& bounds_;
    std::vector<Kind> kinds_; ///< in order of material
    size_t triangleCount_ = 0;
};

} // namespace grassbake::plants
