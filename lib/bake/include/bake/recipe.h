#pragma once

// Everything that decides a bake. Flags and recipe files both end up here; docs/recipe.md describes each setting.
// lib/recipe/src/keys.cpp has their ranges, which the baker relies on and does not check again.
// Members marked "loaded" hold what the files contain. loadInputs() fills them, and the baker reads no files.

#include "bake/rule_settings.h"
#include "scene/arrays.h"
#include "scene/exact_math.h"
#include "scene/heights.h"

#include <grassbake/format.h>

#include <set>

namespace grassbake {

/// The Y of the steepest unit normal that passes a slope limit. A face at the limit passes whatever its rounding.
[[nodiscard]] inline double lowestUp(double maxSlopeDegrees) {
    return cosSinDegrees(maxSlopeDegrees).x - 1e-9;
}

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
    std::filesystem::path color;    ///< an sRGB image, laid by its UVs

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
    /// Loaded if a layer takes the ground's colour: one a material, maybe empty, or a heightmap's `color`.
    std::vector<Image> textures;
};

/// A mesh that previews draw, and that neither grows nor blocks anything. No bake reads it.
struct Scenery {
    std::filesystem::path file;
    Placement placement;
    NameFilter names;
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
    std::vector<Near> near;
    std::vector<Avoid> avoid;
    std::optional<Paint> paint;
    std::optional<RowPattern> rows;
    std::vector<Blocker> blockers;

    std::optional<MapLookup> sizeMap;
    double taper = 0;      ///< 0 to 1: how much blades shrink as the factors thin them
    double minSize = 0.25; ///< the size where `sizeMap` is black, or a full taper ends
    std::optional<MapLookup> colorMap;
    bool colorFromGround = false; ///< the material's base colour and its texture
    std::optional<MapLookup> combMap;

    uint32_t tuftBlades = 1;
    std::optional<double> chunkSize; ///< metres, a power of two
    std::optional<double> tileSide;  ///< metres, a power of two
    std::vector<PlantSource> meshes;
    Look look = defaultLook();             ///< with `meshes`, its height is loaded unless it is stated
    std::set<std::string_view> statedLook; ///< the names of the fields that a recipe gave

    /// Degrees; steeper triangles are left out. The default gives way to a `slope` that asks for steeper ground.
    [[nodiscard]] double slopeLimit() const {
        constexpr double kUsual = 60;
        if (maxSlope || !slope || slope->invert)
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
    std::vector<uint32_t> blockerNumbers; ///< and each of Recipe::blockers'
    uint64_t placesDigest = 0;            ///< of where all the level's inputs lie, which decides the shards' runs
};

struct Recipe {
    std::vector<Ground> ground;
    std::vector<Blocker> blockers;
    std::vector<LayerRecipe> layers;
    std::optional<Rect> region; ///< keeps the roots with min ≤ (X, Z) < max
    std::optional<uint64_t> maxBlades;
    std::optional<uint64_t> maxBytes;

    std::vector<ShapeSource> shapes; ///< for rules to start from; never loaded, since each has its copy
    std::vector<Noise> noises;       ///< likewise
    std::vector<Scenery> scenery;

    InputArrays arrays;                              ///< a caller's, which are loaded in place of those files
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
