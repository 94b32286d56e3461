#include "screen.h"

#include "theme.h"

#include <grassbake/error.h>

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>

#include <algorithm>
#include <array>
#include <bit>

namespace grassbake::viewer {
namespace {

/// The picture and the panels hold sRGB values already, so the format must not encode them again.
VkSurfaceFormatKHR plainFormat(VkPhysicalDevice device, VkSurfaceKHR surface) {
    const auto formats = listAll<VkSurfaceFormatKHR>([&](uint32_t* count, auto items) {
        gpu::check(vkGetPhysicalDeviceSurfaceFormatsKHR(device, surface, count, items), "ask about the window");
    });
    for (const VkSurfaceFormatKHR& each : formats)
        if ((each.format == VK_FORMAT_B8G8R8A8_UNORM || each.format == VK_FORMAT_R8G8B8A8_UNORM) &&
            each.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
            return each;
    throw Error("no-window", "the display has no 8-bit sRGB format", "Set it to 24-bit colour.");
}

Error cannotPresent(const Device& device, std::string_view what) {
    return {"no-window", device.name() + " cannot " + std::string(what),
            "Name another device in GRASSBAKE_DEVICE, or draw pictures with grassbake render."};
}

/// Safe before the panels have started, and after a start that threw.
void stopPanels() {
    if (ImGui::GetIO().BackendRendererUserData != nullptr)
        ImGui_ImplVulkan_Shutdown();
}

VkOffset3D farCorner(VkExtent2D extent) {
    return {static_cast<int32_t>(extent.width), static_cast<int32_t>(extent.height), 1};
}

} // namespace

Screen::Screen(const Window& window, const Device& device, float uiScale)
    : window_(window), device_(device), uiScale_(uiScale) {
    const gpu::Context& gpu = device.gpu();
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    gpu::check(glfwCreateWindowSurface(gpu.instance, window.handle(), nullptr, &surface), "draw to the window");
    surface_ = {surface, [instance = gpu.instance](VkSurfaceKHR old) { vkDestroySurfaceKHR(instance, old, nullptr); }};
    VkBool32 presents = VK_FALSE;
    gpu::check(vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physicalDevice, device.queueFamily(), surface, &presents),
               "ask about the window");
    if (presents == VK_FALSE)
        throw cannotPresent(device, "draw to this window");
    format_ = plainFormat(gpu.physicalDevice, surface);
    createPass();
    acquired_ = gpu.create(vkCreateFence, vkDestroyFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForVulkan(window.handle(), true);
}

Screen::~Screen() {
    vkDeviceWaitIdle(device_.gpu().device);
    stopPanels();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Screen::createPass() {
    const VkAttachmentDescription color{.format = format_.format,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                        .initialLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                        .finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &reference};
    pass_ = device_.gpu().create(
        vkCreateRenderPass, vkDestroyRenderPass,
        VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &color, 1, &subpass});
}

void Screen::createSwapchain(VkExtent2D wanted) {
    const gpu::Context& gpu = device_.gpu();
    device_.waitIdle();
    targets_.clear();
    VkSurfaceCapabilitiesKHR can;
    gpu::check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu.physicalDevice, surface_.get(), &can),
               "ask about the window");
    if ((can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0)
        throw cannotPresent(device_, "copy a picture to this window");
    size_ = {std::clamp(wanted.width, can.minImageExtent.width, can.maxImageExtent.width),
             std::clamp(wanted.height, can.minImageExtent.height, can.maxImageExtent.height)};
    outOfDate_ = size_.width == 0 || size_.height == 0;
    if (outOfDate_)
        return;
    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface_.get(),
        .minImageCount = can.minImageCount,
        .imageFormat = format_.format,
        .imageColorSpace = format_.colorSpace,
        .imageExtent = size_,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(1U << std::countr_zero(can.supportedCompositeAlpha)),
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE,
        .oldSwapchain = swapchain_};
    swapchain_ = gpu.create(vkCreateSwapchainKHR, vkDestroySwapchainKHR, info);

    const auto images = listAll<VkImage>([&](uint32_t* count, auto items) {
        gpu::check(vkGetSwapchainImagesKHR(gpu.device, swapchain_, count, items), "draw to the window");
    });
    for (VkImage image : images) {
        Target& target = targets_.emplace_back(Target{image});
        target.view = gpu.create(vkCreateImageView, vkDestroyImageView,
                                 VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                                       .image = image,
                                                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                                       .format = format_.format,
                                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
        target.framebuffer =
            gpu.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                       VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_, 1,
                                               target.view.address(), size_.width, size_.height, 1});
    }
}

void Screen::startPanels(float scale) {
    const gpu::Context& gpu = device_.gpu();
    device_.waitIdle();
    stopPanels();
    panelScale_ = scale;
    glm::ivec2 units;
    glfwGetWindowSize(window_.handle(), &units.x, &units.y);
    applyTheme(scale, static_cast<float>(size_.width) / static_cast<float>(std::max(units.x, 1)));

    // For the font's textures. Versions of Dear ImGui differ in the types that they use.
    constexpr uint32_t kEach = 8;
    const std::array<VkDescriptorPoolSize, 3> sizes{{{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kEach},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, kEach},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLER, kEach}}};
    pool_ = gpu.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                       VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr,
                                                  VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                                  kEach * sizes.size(), sizes.size(), sizes.data()});
    ImGui_ImplVulkan_InitInfo info{.Instance = gpu.instance,
                                   .PhysicalDevice = gpu.physicalDevice,
                                   .Device = gpu.device,
                                   .QueueFamily = device_.queueFamily(),
                                   .Queue = device_.queue(),
                                   .DescriptorPool = pool_,
                                   .MinImageCount = 2,
                                   .ImageCount = 2,
                                   .CheckVkResultFn = [](VkResult result) { gpu::check(result, "draw the panels"); }};
#if IMGUI_VERSION_NUM < 19030
    ImGui_ImplVulkan_Init(&info, pass_);
#elif IMGUI_VERSION_NUM < 19240
    info.RenderPass = pass_;
    ImGui_ImplVulkan_Init(&info);
#else
    info.PipelineInfoMain.RenderPass = pass_;
    ImGui_ImplVulkan_Init(&info);
#endif
#if IMGUI_VERSION_NUM < 19000 // later versions upload the font themselves
    device_.run([](VkCommandBuffer commands) { ImGui_ImplVulkan_CreateFontsTexture(commands); });
    ImGui_ImplVulkan_DestroyFontUploadObjects();
#endif
}

bool Screen::begin() {
    const VkExtent2D wanted = window_.pixels();
    if (wanted.width == 0 || wanted.height == 0)
        return false;
    if (outOfDate_ || wanted.width != size_.width || wanted.height != size_.height)
        createSwapchain(wanted);
    if (outOfDate_)
        return false;
    if (const float scale = uiScale_ * window_.contentScale(); scale != panelScale_)
        startPanels(scale);
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    return true;
}

void Screen::record(VkCommandBuffer commands, const gpu::Texture& picture, const Target& target) const {
    const gpu::Context& gpu = device_.gpu();
    const gpu::Texture borrowed{.image = {gpu, target.image, [](VkDevice, VkImage, const VkAllocationCallbacks*) {}},
                                .aspect = VK_IMAGE_ASPECT_COLOR_BIT};
    constexpr VkImageSubresourceLayers kColor{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit blit{kColor, {{}, farCorner(picture.extent)}, kColor, {{}, farCorner(size_)}};
    gpu.transition(commands, borrowed, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdBlitImage(commands, picture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target.image,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit, VK_FILTER_LINEAR);
    gpu.transition(commands, borrowed, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);

    const VkRenderPassBeginInfo begin{
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, target.framebuffer, {{}, size_}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    // While the window is being resized, the panels can be laid out for another size than the swapchain's.
    ImDrawData& panels = *ImGui::GetDrawData();
    if (panels.DisplaySize.x > 0 && panels.DisplaySize.y > 0)
        panels.FramebufferScale = {(static_cast<float>(size_.width) + 0.01F) / panels.DisplaySize.x,
                                   (static_cast<float>(size_.height) + 0.01F) / panels.DisplaySize.y};
    ImGui_ImplVulkan_RenderDrawData(&panels, commands);
    vkCmdEndRenderPass(commands);
    gpu.transition(commands, borrowed, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

void Screen::present(const gpu::Texture& picture) {
    ImGui::Render();
    VkDevice device = device_.gpu().device;
    const auto succeeded = [&](VkResult result) {
        const bool stale = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
        outOfDate_ = outOfDate_ || stale;
        gpu::check(stale ? VK_SUCCESS : result, "show a frame");
        return result != VK_ERROR_OUT_OF_DATE_KHR;
    };
    uint32_t index = 0;
    if (!succeeded(vkAcquireNextImageKHR(device, swapchain_, UINT64_MAX, VK_NULL_HANDLE, acquired_, &index)))
        return;
    gpu::check(vkWaitForFences(device, 1, acquired_.address(), VK_TRUE, UINT64_MAX), "wait for the window");
    gpu::check(vkResetFences(device, 1, acquired_.address()), "wait for the window");
    device_.run([&](VkCommandBuffer commands) { record(commands, picture, targets_[index]); });
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .swapchainCount = 1,
                                .pSwapchains = swapchain_.address(),
                                .pImageIndices = &index};
    succeeded(vkQueuePresentKHR(device_.queue(), &info));
}

} // namespace grassbake::viewer
