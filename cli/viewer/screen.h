#pragma once

#include "window.h"

namespace grassbake::viewer {

/// Puts a picture in the window, with Dear ImGui's panels over it. One frame is in flight at a time, so what is on
/// screen is never more than a frame behind the brush.
class Screen {
public:
    /// `uiScale` multiplies the display's own.
    Screen(const Window& window, const Device& device, float uiScale);
    ~Screen();
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    /// Follows the window's size and scale, and begins a frame of panels. False while there is nothing to draw into.
    [[nodiscard]] bool begin();
    [[nodiscard]] VkExtent2D size() const { return size_; }
    /// `picture` is as Preview::picture() leaves it, and is stretched to fit.
    void present(const gpu::Texture& picture);

private:
    struct Target {
        VkImage image;
        gpu::Owned<VkImageView> view;
        gpu::Owned<VkFramebuffer> framebuffer;
    };

    void createPass();
    void createSwapchain(VkExtent2D wanted);
    void startPanels(float scale);
    void record(VkCommandBuffer commands, const gpu::Texture& picture, const Target& target) const;

    const Window& window_;
    const Device& device_;
    float uiScale_;
    float panelScale_ = 0; ///< 0 until the panels have started
    std::shared_ptr<VkSurfaceKHR_T> surface_;
    VkSurfaceFormatKHR format_{};
    gpu::Owned<VkRenderPass> pass_;
    gpu::Owned<VkFence> acquired_;
    gpu::Owned<VkDescriptorPool> pool_;
    gpu::Owned<VkSwapchainKHR> swapchain_;
    std::vector<Target> targets_;
    VkExtent2D size_{};
    bool outOfDate_ = true;
};

} // namespace grassbake::viewer
