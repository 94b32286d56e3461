#pragma once

#include "ground/ground.h"
#include "preview/device.h"
#include "preview/lines.h"
#include "recipe/preview_settings.h"

#include <grassbake/grass.h>

namespace grassbake {

/// More geometry, drawn after the grass in the main pass and the near shadow pass. Its shaders can include the
/// runtime's GLSL if it binds `grassSet`, whose layout is Grass::descriptorSetLayout().
class Guest {
public:
    struct Pass {
        VkCommandBuffer commands;
        const Frame& frame;
        VkDescriptorSet grassSet;
        DrawCamera camera; ///< frame.views[0].toClip is that of the cull camera
        bool isShadow;     ///< drawing into a shadow map, and otherwise into Preview::mainTarget()
    };

    virtual ~Guest() = default;
    /// Called once a frame, outside any render pass, with the main pass's set and camera.
    virtual void prepare(const Pass&) {}
    /// The viewport and scissor are set.
    virtual void draw(const Pass& pass) = 0;

    /// Around the guest's own blades.
    [[nodiscard]] virtual WorldBox grassBounds() const { return {}; }
    /// Around the guest's own ground, which the preview then draws in place of that from setGround().
    /// The scenery stays.
    [[nodiscard]] virtual WorldBox groundBounds() const { return {}; }
    /// Before the grass in the main pass, and into the wide shadow map, which is kept until the sun moves.
    virtual void drawGround(const Pass&) {}
};

/// Everything that decides one picture, apart from the grass and the ground.
struct Shot : Environment {
    Camera camera;
    /// Streams, thins and culls for this camera instead, so that the result can be seen from outside.
    std::optional<Camera> cullCamera;
    bool culling = true;
    bool occlusion = true; ///< by the ground; off under a cullCamera
    bool shadows = true;
    bool tintsGround = true; ///< gives the ground the colour of the grass on it, which carries it past the fade
    uint32_t finestLod = 0;
    float exposure = 1;
    Guest* overlay = nullptr; ///< only its draw() is called, in the main pass, after all the grass
    std::vector<Line> lines;
};

/// Wind, sun, haze and detail as `render` and grassview both set them, so that they draw the same picture. `subject`
/// is the box around the grass.
[[nodiscard]] Shot shotWith(const PreviewSettings& settings, const Camera& camera, const WorldBox& subject);

struct PreviewOptions {
    VkExtent2D size{1280, 720};
    bool multisampling = true;  ///< four samples
    uint32_t supersampling = 1; ///< draws this many times as wide and high, and averages
    uint32_t shadowSize = 2048;
    /// The preview's first view is the camera's and its second the sun's.
    GrassLimits limits{.stream = {.poolBytes = size_t{96} << 20,
                                  .uploadBytes = size_t{4} << 20,
                                  .chunks = kMaxResidentChunks,
                                  .blades = 1U << 24},
                       .viewBlades = {2560U << 10, 1U << 20}};
    /// Also draws motion vectors, for Preview::readMotion(). It takes one sample a pixel.
    bool motion = false;
};

/// Milliseconds of one frame. A guest's work counts with the grass's. Those on the GPU are 0 if it has no timestamps.
struct FrameTimes {
    double cpu = 0; ///< in the calls to Grass
    double upload = 0;
    double cull = 0; ///< building the depth pyramid and picking the camera's blades
    double pose = 0;
    double draw = 0;
    double shadow = 0; ///< culling, posing and drawing for the sun
    double whole = 0;  ///< on the GPU, with ground, sky and tone mapping
};

/// A small host for Grass: ground, sky, shadows, overlays and tone mapping, drawn into a picture of its own.
/// It waits for each frame, so no frame is in flight between calls.
class Preview {
public:
    explicit Preview(const Device& device, const PreviewOptions& options = {});
    ~Preview();
    Preview(const Preview&) = delete;
    Preview& operator=(const Preview&) = delete;

    [[nodiscard]] Grass& grass();
    void setGround(const GroundPart& ground);
    /// Around the blades of the open tiles and of the guest, or if there are none, around the ground.
    [[nodiscard]] WorldBox subject() const;
    void resize(VkExtent2D size);

    /// Null for none. It must outlive the frames that it is drawn in. Set it again if its ground changes shape.
    void setGuest(Guest* guest);
    [[nodiscard]] RenderTarget mainTarget() const;

    /// Draws one frame, with whatever has streamed in so far.
    void draw(const Shot& shot);
    /// Waits until all that the shot needs has streamed in, and then draws it. The same calls give the same picture.
    void settle(const Shot& shot);

    /// The last frame: sRGB values in VK_FORMAT_R8G8B8A8_UNORM, in VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL.
    [[nodiscard]] const gpu::Texture& picture() const;
    /// The last frame, as 8-bit RGB.
    [[nodiscard]] Image readPicture() const;
    /// For each pixel of the last frame, how many it has moved right and down since the one before, as two floats. With
    /// `cameraAlone`, as if the grass stood still. It needs PreviewOptions::motion.
    [[nodiscard]] Image readMotion(bool cameraAlone = false) const;
    /// Of the last frame.
    [[nodiscard]] const FrameTimes& times() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace grassbake
