#pragma once

// Everything that decides a bake. Flags and recipe files both end up here; docs/recipe.md describes each setting.
// lib/recipe/src/keys.cpp has their ranges, which the baker relies on and does not check again.
// Members marked "loaded" hold what the files contain. loadInputs() fills them, and the baker reads no files.

#include "scene/exact_math.h"
#include "scene/heights.h"
#include "scene/scene.h"

#include <grassbake/format.h>

#include <cmath>
#include <map>
#include <optional>
#include <set>

namespace grassbake {

/// A rectangle of world X and Z, in metres.
struct Rect {
    glm::dvec2 min{0};
    glm::dvec2 max{0};
};

enum class UpAxis { Y, Z };

/// Applied after a file's own transforms and units, in the order of the members.
struct Placement {
    std::optional<UpAxis> up; ///< Y by default
    glm::dvec3 scale{1};
    glm::dvec3 rotate{0}; ///< degrees about X, then Y, then Z
    glm::dvec3 translate{0};

    [[nodiscard]] glm::dmat4 matrix() const;
};

/// Picks parts of a scene by the name of their node, any node above it, their mesh or their material.
/// Patterns ignore letter case and may use * and ?.
struct NameFilter {
    std::vector<std::string> include; ///< empty: everything
    std::vector<std::string> exclude;

    bool operator==(const NameFilter&) const = default;
};

/// Stretches values so that `low` becomes 0 and `high` 1, clamps them, and then inverts them if asked.
struct Remap {
    double low = 0;
    double high = 1;
    bool invert = false;

    /// The value that becomes 1, and how far above the value that becomes 0 it lies.
    [[nodiscard]] double full() const { return invert ? low : high; }
    [[nodiscard]] double width() const { return invert ? low - high : high - low; }
    /// For shaders: a value becomes clamp(value × x + y, 0, 1).
    [[nodiscard]] glm::dvec2 scaleAndOffset() const {
        const double scale = glm::clamp(1 / width(), -1e6, 1e6);
        return {scale, 1 - full() * scale};
    }
};

/// The Y of the steepest unit normal that passes a slope limit. A face at the limit passes whatever its rounding.
[[nodiscard]] inline double lowestUp(double maxSlopeDegrees) {
    return cosSinDegrees(maxSlopeDegrees).x - 1e-9;
}

/// An image and how it lies on the ground.
struct MapLookup {
    std::filesystem::path file; ///< one file for all ground, or
    std::string name;           ///< a key of each Ground::maps
    std::optional<Channel> channel;
    uint32_t uvSet = 0;
    std::optional<Rect> rect; ///< project from above instead of using UVs; the image's top left is at `min`
    bool repeat = false;
    bool edgeCarriesOn = false; ///< with neither this nor `repeat`, ground whose UVs lie outside the image is refused
    Remap remap;

    /// Loaded, one for each ground: a one-channel U8 or U16 image, or for a colour map the image as it is stored.
    std::vector<Image> images;
};

/// Whose conventions a heightmap and its maps follow: axes, row order, sample positions and height coding.
enum class TerrainSource { Image, Unity, Unreal };

/// How a cell is split, as seen in the image: from its top left corner, or from its bottom left.
enum class Diagonal { Falling, Rising };

/// What is left unset follows from the file or from `from`. What a raw file cannot say about itself is in `raw*`.
struct Heightmap {
    std::optional<glm::dvec2> size; ///< metres from the first sample to the last, in X and Z
    glm::ivec2 tile{0};             ///< its place in a grid: so many sizes along its own X and Z
    std::optional<double> heightScale;
    double heightOffset = 0;
    std::optional<TerrainSource> from; ///< an image by default
    bool flipX = false;                ///< an image's flips also turn the UVs, so that maps stay with their heights
    bool flipZ = false;
    std::optional<Diagonal> diagonal;
    std::optional<Channel> channel;
    std::optional<double> noData; ///< a stored value that marks a void
    glm::uvec2 rawSize{0};        ///< samples; 0 for a square file
    std::optional<SampleType> rawType;
    bool rawBigEndian = false;
    std::optional<MapLookup> holes; ///< no ground where it is darker than half; `images` holds this ground's alone

    Image heights;        ///< loaded: one channel
    HeightsHeader header; ///< loaded
};

/// Moves roots along the ground's normal by (map - midpoint) × strength.
struct Displacement {
    MapLookup map;       ///< `images` holds this ground's image alone
    double strength = 1; ///< metres
    double midpoint = 0.5;
};

struct Ground {
    std::filesystem::path file;
    Placement placement;
    NameFilter names;
    std::optional<Heightmap> heightmap; ///< set if `file` is one
    std::map<std::string, std::filesystem::path> maps;
    std::optional<Displacement> displacement;

    /// In a Portion: it grows nothing, and has no maps loaded. It only lends its rim, or the parts that block.
    bool isNeighbour = false;

    std::shared_ptr<const Scene> scene; ///< loaded, unless it is a heightmap
    std::vector<Image> textures;        ///< loaded if a layer takes the ground's colour: one a material, maybe empty
};

/// Keeps grass away from a mesh.
struct Blocker {
    std::filesystem::path file; ///< if empty, `names` picks parts of the ground, which then grow nothing themselves
    Placement placement;
    NameFilter names;
    double clearance = 2; ///< metres above the ground within which it blocks
    double depth = 0.05;  ///< metres below it, since a road draped on terrain dips under it here and there
    double margin = 0;    ///< metres of bare ground around it
    double soft = 0;      ///< metres past the margin over which the grass comes back

    std::shared_ptr<const Scene> scene; ///< loaded
};

/// Full density from `min` to `max`, falling to none over `soft` beyond each.
template <class Quantity>
struct SoftRange {
    double min = -HUGE_VAL;
    double max = HUGE_VAL;
    double soft = 0;
};

using SlopeRange = SoftRange<struct SlopeDegrees>; ///< of the smooth normal
using AltitudeRange = SoftRange<struct AltitudeMetres>;

struct VertexColorFactor {
    Channel channel = Channel::Red;
    Remap remap;
    uint32_t set = 0;
};

/// Patches fixed to the world.
struct Noise {
    double size = 10;      ///< metres across a patch
    double coverage = 0.5; ///< the share of the ground that patches cover
    double soft = 0.2;     ///< the share of the ground that lies in their soft edges
};

/// A mesh that a layer grows in place of blades.
struct PlantSource {
    std::filesystem::path file;
    double weight = 1; ///< how often it grows, beside the layer's other meshes
    Placement placement;
    NameFilter names;

    std::shared_ptr<const Plant> plant;           ///< loaded
    std::vector<std::filesystem::path> sideFiles; ///< loaded: others that were read for it, such as textures
};

/// One kind of grass or plant.
struct LayerRecipe {
    /// The species file that its settings started from, and then any that that one started from.
    std::vector<std::filesystem::path> species;
    std::string name = "grass";
    double density = 40; ///< blades a square metre, before the factors below
    uint64_t seed = 0;
    std::optional<double> maxSlope; ///< see slopeLimit()
    NameFilter names;               ///< narrows the ground for this layer

    // The placement rules, which rules.h lists.
    std::vector<MapLookup> visibility;
    std::optional<VertexColorFactor> vertexColor;
    std::optional<SlopeRange> slope;
    std::optional<AltitudeRange> altitude;
    std::optional<Noise> noise;

    std::optional<MapLookup> sizeMap;
    double taper = 0;      ///< 0 to 1: how much blades shrink as the factors thin them
    double minSize = 0.25; ///< the size where `sizeMap` is black, or a full taper ends
    std::optional<MapLookup> colorMap;
    bool colorFromGround = false; ///< the material's base colour and its texture

    uint32_t tuftBlades = 1;
    std::optional<double> chunkSize; ///< metres, a power of two
    std::optional<double> tileSide;  ///< metres, a power of two
    std::vector<PlantSource> meshes;
    Look look = defaultLook();             ///< with `meshes`, its height is loaded unless it is stated
    std::set<std::string_view> statedLook; ///< the names of the fields that a recipe gave

    /// Degrees; steeper triangles are left out. The default gives way to a `slope` that asks for steeper ground.
    [[nodiscard]] double slopeLimit() const {
        constexpr double kUsual = 60;
        if (maxSlope || !slope)
            return maxSlope.value_or(kUsual);
        if (slope->max == HUGE_VAL && slope->min <= 0) // it asks for nothing
            return kUsual;
        if (slope->max == HUGE_VAL) // an open end takes in walls, but not ceilings
            return slope->min < 90 ? 90 : 180;
        return slope->max + slope->soft > kUsual ? 180 : kUsual;
    }
};

/// The squares of a grid from `first` up to but not including `end`, in the order of columnPrecedes().
struct CellRun {
    double side = 1; ///< metres, a power of two
    glm::i64vec2 first{INT32_MIN};
    glm::i64vec2 end{INT32_MAX};

    [[nodiscard]] bool holds(glm::dvec2 place) const {
        const glm::i64vec2 cell(glm::floor(place / side));
        return !columnPrecedes(cell, first) && columnPrecedes(cell, end);
    }
};

/// Marks a recipe that was cut down to the inputs near some of a level's ground, and says what is known of the rest.
struct Portion {
    Rect area;                  ///< around what is to be baked
    std::optional<CellRun> run; ///< if set, only the columns whose lowest corner it holds are baked
    bool hasAllGround = false;
    bool assumesAxes = false;             ///< assumesAxes() of the whole level
    std::vector<uint32_t> groundNumbers;  ///< each ground's index in the whole level's recipe
    std::vector<uint32_t> blockerNumbers; ///< and each blocker's
    uint64_t placesDigest = 0;            ///< of where all the level's inputs lie, which decides the shards' runs
};

struct Recipe {
    std::vector<Ground> ground;
    std::vector<Blocker> blockers;
    std::vector<LayerRecipe> layers;
    std::optional<Rect> region; ///< keeps the roots with min ≤ (X, Z) < max
    std::optional<uint64_t> maxBlades;
    std::optional<uint64_t> maxBytes;

    std::set<std::filesystem::path> searchedFolders; ///< loaded: a new file in one of these may be a new tile
    std::optional<double> tileSize;                  ///< metres, a power of two, if it is baked as a tile set
    double densityScale = 1;                         ///< the share of every layer's blades to keep, up to 1
    std::optional<Portion> portion;

    [[nodiscard]] bool hasAllGround() const { return !portion || portion->hasAllGround; }
};

/// Whether a heightmap is laid out as an image only because nothing says otherwise.
[[nodiscard]] bool assumesAxes(const Recipe& recipe);

/// Calls visit(map) for a ground's holes and displacement, each of which has one image.
template <class SomeGround, class Visit>
void forEachOwnMap(SomeGround& ground, const Visit& visit) {
    if (ground.heightmap && ground.heightmap->holes)
        visit(*ground.heightmap->holes);
    if (ground.displacement)
        visit(ground.displacement->map);
}

} // namespace grassbake
