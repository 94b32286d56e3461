#pragma once

// Everything that decides a bake. Flags and recipe files both end up here; docs/recipe.md describes each setting.
// Members marked "loaded" hold what the files contain. loadInputs() fills them, and the baker reads no files.

#include <grassbake/image.h>
#include <grassbake/look.h>
#include <grassbake/scene.h>

#include <cmath>
#include <map>
#include <optional>

namespace grassbake {

constexpr double kMinDensity = 1e-9;
constexpr double kMaxDensity = 1e6;

/// A rectangle of world X and Z, in metres.
struct Rect {
    glm::dvec2 min{0};
    glm::dvec2 max{0};
};

enum class UpAxis { Y, Z };

/// Applied after a file's own transforms and units, in the order of the members.
struct Placement {
    UpAxis up = UpAxis::Y;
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
};

/// Stretches values so that `low` becomes 0 and `high` 1, clamps them, and then inverts them if asked.
struct Remap {
    double low = 0;
    double high = 1;
    bool invert = false;
};

/// An image and how it lies on the ground.
struct MapLookup {
    std::filesystem::path file; ///< one file for all ground, or
    std::string name;           ///< a key of each Ground::maps
    std::optional<Channel> channel;
    uint32_t uvSet = 0;
    std::optional<Rect> rect; ///< project from above instead of using UVs; the image's top left is at `min`
    bool repeat = false;
    Remap remap;

    /// Loaded, one for each ground: a one-channel U8 or U16 image, or for a colour map the image as it is stored.
    std::vector<Image> images;
};

/// What a headerless .r16, .r32 or .raw file cannot say about itself is in `raw*`.
struct Heightmap {
    std::optional<glm::dvec2> size; ///< metres from the first sample to the last, in X and Z; required
    double heightScale = 1;
    double heightOffset = 0;
    bool flipX = false; ///< flips also turn the UVs, so that maps stay with their heights
    bool flipZ = false;
    glm::uvec2 rawSize{0}; ///< samples; 0 for a square file
    std::optional<SampleType> rawType;
    bool rawBigEndian = false;
    std::filesystem::path holesFile; ///< a map over the whole heightmap: no ground where it is darker than half
    std::optional<Channel> holesChannel;

    Image heights; ///< loaded: one channel
    Image holes;   ///< loaded: one channel, U8 or U16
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

    std::shared_ptr<const Scene> scene; ///< loaded, unless it is a heightmap
    std::vector<Image> textures;        ///< loaded if a layer takes the ground's colour: one a material, maybe empty
};

/// Keeps grass away from a mesh.
struct Blocker {
    std::filesystem::path file; ///< if empty, `names` picks parts of the ground, which then grow nothing themselves
    Placement placement;
    NameFilter names;
    double clearance = 2; ///< metres above the ground within which it blocks
    double margin = 0;    ///< metres of bare ground around it
    double soft = 0;      ///< metres past the margin over which the grass comes back

    std::shared_ptr<const Scene> scene; ///< loaded
};

/// Full density from `min` to `max`, falling to none over `soft` beyond each.
struct SoftRange {
    double min = -HUGE_VAL;
    double max = HUGE_VAL;
    double soft = 0;
};

struct VertexColorFactor {
    Channel channel = Channel::Red;
    Remap remap;
};

/// Patches fixed to the world.
struct Noise {
    double size = 10;      ///< metres across a patch
    double coverage = 0.5; ///< the share of the ground that patches cover
    double soft = 0.2;     ///< the share of the ground that lies in their soft edges
};

/// One species.
struct LayerRecipe {
    std::string name = "grass";
    double density = 40; ///< blades a square metre, before the factors below
    uint64_t seed = 0;
    double maxSlope = 60; ///< degrees; steeper triangles are left out
    NameFilter names;     ///< narrows the ground for this layer

    std::vector<MapLookup> visibility;
    std::optional<VertexColorFactor> vertexColor;
    std::optional<SoftRange> slope;    ///< degrees, of the smooth normal
    std::optional<SoftRange> altitude; ///< metres
    std::optional<Noise> noise;

    std::optional<MapLookup> sizeMap;
    double taper = 0;      ///< 0 to 1: how much blades shrink as the factors thin them
    double minSize = 0.25; ///< the size where `sizeMap` is black, or a full taper ends
    std::optional<MapLookup> colorMap;
    bool colorFromGround = false; ///< the material's base colour and its texture

    uint32_t tuftBlades = 1;
    std::optional<double> chunkSize; ///< metres, a power of two
    std::optional<double> tileSide;  ///< metres, a power of two
    Look look = defaultLook();
};

struct Recipe {
    std::vector<Ground> ground;
    std::vector<Blocker> blockers;
    std::vector<LayerRecipe> layers;
    std::optional<Rect> region; ///< keeps the roots with min ≤ (X, Z) < max
    std::optional<uint64_t> maxBlades;
    std::optional<uint64_t> maxBytes;
};

} // namespace grassbake
