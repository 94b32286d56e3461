#pragma once

// What a host says about a frame on any graphics API: time, detail, wind, light and tramplers.

#include <grassbake/detail.h>
#include <grassbake/glsl/state.h>

namespace grassbake {

/// A field over the world's X and Z that scrolls with time. It may change from frame to frame: gusts go on from where
/// they are. `Texture` is the graphics API's handle.
template <class Texture>
struct BasicWind {
    glm::vec2 direction{0.8F, 0.6F}; ///< toward which it blows, in X and Z
    float strength = 0.45F;          ///< 1 is a stiff breeze
    float speed = 3;                 ///< at which gusts travel, in metres a second
    float scale = 7;                 ///< metres across a gust, or across the texture
    /// Takes the place of the noise. Red and green give the push along X and Z, with none at a half.
    Texture texture{};
};

/// Presses a blade at distance d from its centre away by strength × (1 - d / radius)², where 1 lays it flat.
struct Trampler {
    glm::dvec3 centre{0};
    float radius = 1;
    float strength = 4;
};

/// Colours are linear, and 1 lights a white surface to white.
struct Light {
    glm::vec3 toSun{-0.76F, 0.56F, -0.33F};
    glm::vec3 sunColor{2.3F, 2.0F, 1.5F};
    glm::vec3 skyColor{0.52F, 0.66F, 0.85F};
    glm::vec3 hazeColor{0.62F, 0.80F, 1.02F};
    float hazeDensity = 0.0003F; ///< per metre
};

enum class DebugView : uint32_t {
    None = glsl::kDebugNone,
    Level = glsl::kDebugLod, ///< red, yellow, green and blue, from the finest geometry to one triangle
    Chunk = glsl::kDebugChunk,
    Mask = glsl::kDebugMask, ///< plain white
};

/// The settings of a frame that hold no handle of a graphics API.
struct Conditions {
    double seconds = 0;
    Detail detail;
    Light light;
    std::vector<Trampler> tramplers; ///< of more than glsl::kMaxTramplers, the nearest to the eye count
    DebugView debugView = DebugView::None;
    float recoverySeconds = 4; ///< that trampled grass takes to stand up again; with 0 there are no trails
};

} // namespace grassbake
