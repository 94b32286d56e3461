#pragma once

// The settings of each placement rule. A rule gives a factor from 0 to 1. With `invert` that becomes one minus itself,
// and `strength` then says how far it may lower the density: 1 is all the way, and 0 not at all.

#include "bake/sources.h"

#include <cmath>
#include <map>

namespace grassbake {

/// Keeps grass away from a shape. Lines and outlines lie on the ground, so `clearance` and `depth` are for meshes.
struct Blocker {
    ShapeSource shape;
    double clearance = 2; ///< metres above the ground within which it blocks
    double depth = 0.05;  ///< metres below it, since a road draped on terrain dips under it here and there
    double margin = 0;    ///< metres of bare ground around it
    double soft = 0;      ///< metres past the margin over which the grass comes back
    double strength = 1;
};

/// Grows a layer at some distance from a shape. With several, it grows within the `max` of any and beyond the `min` of
/// all, as if they were one shape. Those that are inverted multiply.
struct Near {
    ShapeSource shape;
    double clearance = HUGE_VAL; ///< as a Blocker's
    double depth = HUGE_VAL;
    double margin = 0; ///< metres by which the shape is widened
    double min = 0;    ///< metres, as in a SoftRange
    std::optional<double> max;
    double soft = 0;
    bool invert = false;
    double strength = 1;

    /// With neither end, the layer grows on the shape itself.
    [[nodiscard]] double furthest() const { return max.value_or(min > 0 ? HUGE_VAL : 0); }
};

/// Full density from `min` to `max`, falling to none over `soft` beyond each.
template <class Quantity>
struct SoftRange {
    double min = -HUGE_VAL;
    double max = HUGE_VAL;
    double soft = 0;
    bool invert = false;
    double strength = 1;
};

using SlopeRange = SoftRange<struct SlopeDegrees>; ///< of the smooth normal
using AltitudeRange = SoftRange<struct AltitudeMetres>;

struct VertexColorFactor {
    Channel channel = Channel::Red;
    Remap remap;
    uint32_t set = 0;
    double strength = 1;
};

/// Patches fixed to the world.
struct Noise {
    double size = 10;      ///< metres across a patch
    double coverage = 0.5; ///< the share of the ground that patches cover
    double soft = 0.2;     ///< the share of the ground that lies in their soft edges
    std::string name;      ///< among Recipe::noises. It decides the patches, which are otherwise the layer's own.
    bool invert = false;
    double strength = 1;
};

/// Straight rows, fixed to the world.
struct RowPattern {
    double spacing = 0.5;  ///< metres from the middle of one to the next
    double bearing = 0;    ///< degrees along which they run: 0 toward -Z, and 90 toward +X
    double coverage = 0.5; ///< the share of the ground that they cover
    double soft = 0.2;     ///< the share of the ground that lies in their soft edges
    double offset = 0;     ///< metres to the right of the origin at which one lies
    bool invert = false;
    double strength = 1;
};

/// Gives way to another layer: to its factors, or with a `radius` to its roots. Factors that are avoided add up.
struct Avoid {
    std::string layer;
    double radius = 0; ///< metres
    double soft = 0;   ///< metres past the radius over which the grass comes back
    bool invert = false;
    double strength = 1;

    [[nodiscard]] bool isOfRoots() const { return radius + soft > 0; }
};

enum class PaintKind { Density, Size, Color };

/// A layer's own maps, in square pages that are fixed to the world and exist only where something was painted.
///
/// A page has a texel on each of its edges, which its neighbour has too. Columns run along +X and rows along +Z. A
/// density or size page is one U8 channel: kNeutral leaves the value as the rules give it, 0 takes it to the least and
/// 255 to the most. A colour page is U8 sRGB with alpha, and is laid over the colour that the tips would have.
struct Paint {
    static constexpr uint32_t kPageTexels = 513;
    static constexpr uint8_t kNeutral = 128;

    struct Place {
        PaintKind kind;
        int x; ///< it starts at this many page sizes from the origin
        int z;

        auto operator<=>(const Place&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
    };
    struct Page {
        std::filesystem::path file;
        Image image; ///< loaded; in a Portion, only those near it
    };

    std::filesystem::path folder; ///< may be empty while there is no page
    bool bare = false;            ///< a missing density page is 0, and not neutral
    double pageSize = 64;         ///< metres, a power of two

    std::map<Place, Page> pages; ///< listed by findTiles()

    [[nodiscard]] bool has(PaintKind kind) const {
        const auto first = pages.lower_bound({kind, INT32_MIN, INT32_MIN});
        return first != pages.end() && first->first.kind == kind;
    }
};

} // namespace grassbake
