#pragma once

// Grass with nothing baked: the GPU tessellates the ground, and a geometry shader raises a blade from each triangle.
// docs/tessellation.md describes it.

#include "bake/recipe.h"
#include "preview/preview.h"

namespace grassbake {

/// How the tessellator turns a factor into cuts. The fractional kinds slide vertices in; the others jump.
enum class Partitioning { Integer, FractionalEven, FractionalOdd, PowerOfTwo };
/// By Partitioning.
inline constexpr std::array kPartitioningNames{"integer", "fractional-even", "fractional-odd", "power-of-two"};

/// What decides an edge's factor. Screen and Distance stop at the layer's density.
enum class FactorMode { Fixed, Screen, Distance };

struct TessellationSettings {
    Partitioning partitioning = Partitioning::Integer;
    FactorMode mode = FactorMode::Distance;
    float factor = 8;          ///< Fixed: 1 to 64
    float edgePixels = 6;      ///< Screen: the factor is an edge's length on screen over this
    float edgeScale = 0.06F;   ///< Distance: the factor is an edge's length over this × √distance, in metres
    bool tintsGround = true;   ///< as Shot::tintsGround
    bool countsBlades = false; ///< for Tessellation::counts(), at some cost in speed
};

/// The one number that a FactorMode takes. `render`'s flags and the viewer's slider follow from these.
struct FactorField {
    const char* name;
    float TessellationSettings::*member;
    double min; ///< the flag's range
    double max;
    float sliderMin;
    float sliderMax;
    const char* flag;
    const char* valueName;
    const char* help;
};

/// By FactorMode.
inline constexpr std::array<FactorField, 3> kFactorFields{{
    {"Factor", &TessellationSettings::factor, 1, 64, 1, 64, "--factor", "N",
     "Every edge has this factor, from 1 to 64"},
    {"Edge pixels", &TessellationSettings::edgePixels, 0.01, 1e5, 0.5F, 100, "--edge-pixels", "PIXELS",
     "An edge's factor is its length on screen over this"},
    {"Edge scale", &TessellationSettings::edgeScale, 1e-4, 1e4, 0.005F, 2, "--edge-scale", "S",
     "An edge's factor is its length over this × the root of its distance"},
}};

[[nodiscard]] inline const FactorField& factorField(FactorMode mode) {
    return kFactorFields[static_cast<size_t>(mode)];
}

struct Patches;
class PatchDrawer;

/// One layer of a recipe, and the ground under it. Show it with Preview::setGuest(), with no tiles open. It takes the
/// layer's look, density, slope limit, names and first visibility map, and each ground's displacement.
class Tessellation final : public Guest {
public:
    /// `recipe` is loaded, and `textures` are those of its groundOf(). Neither need outlive the call.
    /// Throws Error if the device lacks the stages, and for what the baker would refuse.
    Tessellation(const Device& device, Preview& preview, const Recipe& recipe, size_t layer = 0,
                 std::span<const Image> textures = {});
    ~Tessellation() override;

    /// Throws the constructor's Error unless `hasStages`, which is Device::hasTessellation().
    static void requireStages(bool hasStages, std::string_view deviceName);
    /// The recipe's keys that a bake of `layer` would follow and this technique does not.
    [[nodiscard]] static std::vector<std::string> ignoredSettings(const Recipe& recipe, size_t layer);

    /// Uploads the maps again, after their pixels, which it shares with the recipe, were painted.
    void refreshMaps();

    /// Footing::height() at an X and Z.
    [[nodiscard]] double groundHeightAt(glm::dvec2 place) const;
    /// What the camera drew in the last frame, if that counted blades.
    [[nodiscard]] ViewStatistics counts() const;

    void prepare(const Pass& pass) override;
    void draw(const Pass& pass) override;
    [[nodiscard]] WorldBox grassBounds() const override;
    [[nodiscard]] WorldBox groundBounds() const override;
    void drawGround(const Pass& pass) override;

    // These may change from frame to frame. The last two start as the layer's.
    TessellationSettings settings;
    Look look{};
    double density = 0; ///< blades a square metre

private:
    std::unique_ptr<const Patches> patches_;
    std::unique_ptr<PatchDrawer> drawer_;
};

} // namespace grassbake
