#pragma once

#include "stage.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <wall.vert.h>

namespace grassbake::test {

constexpr VkExtent2D kImageSize{192, 128};
constexpr VkFormat kColorFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;
constexpr VkImageLayout kColorLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout kDepthLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout kReadLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr VkViewport kWhole{0, 0, 192, 128, 0, 1};

inline bool reverses(const VkViewport& viewport) {
    return viewport.minDepth > viewport.maxDepth;
}

/// A lawn, seen under a wall by a host that has its own images and passes.
class Host : public testing::Test {
protected:
    Host() {
        grass.tiles().add(Reader(writeGrass({lawn()})));
        frame.eye = {0, 2, 9};
        frame.detail.bladePixels = 0;
        frame.focalPixels = focalPixels(kImageSize.height, 1);
        frame.views = {{glm::perspectiveRH_ZO(1.0F, 1.5F, 0.5F, 100.0F) *
                        glm::lookAt(glm::vec3(0), glm::vec3(0, -2, -7), glm::vec3(0, -1, 0))}};
        do {
            device().run([&](VkCommandBuffer commands) { grass.update(commands, frame); });
            grass.framesFinished();
        } while (grass.waitForStreaming());
    }

    [[nodiscard]] gpu::Texture createColor(uint32_t layers = 1) const {
        return gpu.createTexture({.format = kColorFormat,
                                  .extent = kImageSize,
                                  .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                  .layers = layers});
    }

    [[nodiscard]] gpu::Texture createDepth(uint32_t layers = 1) const {
        return gpu.createTexture({.format = kDepthFormat,
                                  .extent = kImageSize,
                                  .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                                  .layers = layers});
    }

    void setViewport(VkCommandBuffer commands, const VkViewport& viewport) const {
        const VkRect2D area{{}, kImageSize};
        gpu.vkCmdSetViewport(commands, 0, 1, &viewport);
        gpu.vkCmdSetScissor(commands, 0, 1, &area);
    }

    /// Clears the colours to blue. Depth is cleared to its farthest, or else kept, and is left ready to sample.
    void pass(VkCommandBuffer commands, const std::vector<const gpu::Texture*>& colors, const gpu::Texture& target,
              const VkViewport& viewport, bool clearsDepth, const std::function<void()>& draw) const {
        const auto attach = [&](const gpu::Texture& image, VkImageLayout layout, bool clears, VkClearValue value) {
            gpu.transition(commands, image, clears ? VK_IMAGE_LAYOUT_UNDEFINED : kReadLayout, layout);
            return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = image.view,
                                             .imageLayout = layout,
                                             .loadOp =
                                                 clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                                             .clearValue = value};
        };
        std::vector<VkRenderingAttachmentInfo> attached;
        attached.reserve(colors.size());
        for (const gpu::Texture* each : colors)
            attached.push_back(attach(*each, kColorLayout, true, kBlue));
        const VkRenderingAttachmentInfo depthUse =
            attach(target, kDepthLayout, clearsDepth, {.depthStencil = {reverses(viewport) ? 0.0F : 1.0F, 0}});
        const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                   .renderArea = {{}, kImageSize},
                                   .layerCount = 1,
                                   .viewMask = viewMask,
                                   .colorAttachmentCount = static_cast<uint32_t>(attached.size()),
                                   .pColorAttachments = attached.data(),
                                   .pDepthAttachment = &depthUse};
        gpu.vkCmdBeginRendering(commands, &info);
        setViewport(commands, viewport);
        draw();
        gpu.vkCmdEndRendering(commands);
        gpu.transition(commands, target, kDepthLayout, kReadLayout);
    }

    [[nodiscard]] gpu::Owned<VkPipeline> wallPipeline(VkPipelineLayout layout, bool reversedDepth) const {
        return gpu.createPipeline({.layout = layout,
                                   .target = {.depthFormat = kDepthFormat, .reversedDepth = reversedDepth},
                                   .shaders = {{VK_SHADER_STAGE_VERTEX_BIT, spirv_wall_vert}},
                                   .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP});
    }

    /// The wall hangs 4 m from the eye, and is off centre both ways.
    void recordWall(VkCommandBuffer commands, VkPipelineLayout layout, VkPipeline pipeline,
                    const glm::mat4& toClip) const {
        gpu.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        gpu.push(commands, layout, glm::scale(glm::translate(toClip, {-6, -1.4, -4}), {8, 3.5, 1}));
        gpu.vkCmdDraw(commands, 4, 1, 0, 0);
    }

    /// Fills `target` with the wall's depth.
    void drawWall(const gpu::Texture& target, const glm::mat4& toClip, const VkViewport& viewport) const {
        const gpu::Owned<VkPipelineLayout> layout = gpu.createLayout({});
        const gpu::Owned<VkPipeline> pipeline = wallPipeline(layout, reverses(viewport));
        device().run([&](VkCommandBuffer commands) {
            pass(commands, {}, target, viewport, true, [&] { recordWall(commands, layout, pipeline, toClip); });
        });
    }

    /// One frame. `record` draws the culled views.
    void drawFrame(const std::function<void(VkCommandBuffer)>& record) {
        device().run([&](VkCommandBuffer commands) {
            grass.update(commands, frame);
            for (uint32_t view = 0; view < frame.views.size(); ++view)
                grass.cull(commands, view);
            record(commands);
        });
        grass.framesFinished();
    }

    Image drawGrass(const VkViewport& viewport, bool clearsDepth) {
        const BladeMaterial material =
            grass.createMaterial({kColorFormat, kDepthFormat, VK_SAMPLE_COUNT_1_BIT, reverses(viewport)});
        drawFrame([&](VkCommandBuffer commands) {
            pass(commands, {&color}, depth, viewport, clearsDepth,
                 [&] { grass.draw(commands, 0, material, {frame.views[0].toClip}); });
        });
        return read(color);
    }

    [[nodiscard]] Image read(const gpu::Texture& texture, uint32_t layer = 0) const {
        Image image = Image::allocate(kImageSize.width, kImageSize.height, 3, SampleType::U8);
        const gpu::Buffer pixels = gpu.createBuffer(4 * image.pixelCount(), 0, gpu::Memory::Readback);
        device().run([&](VkCommandBuffer commands) {
            constexpr VkImageLayout kSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
            const VkBufferImageCopy all{.imageSubresource = {texture.aspect, 0, layer, 1},
                                        .imageExtent = {image.width, image.height, 1}};
            gpu.transition(commands, texture, kColorLayout, kSource);
            gpu.vkCmdCopyImageToBuffer(commands, texture.image, kSource, pixels, 1, &all);
            gpu.transition(commands, texture, kSource, kColorLayout);
        });
        for (size_t pixel = 0; pixel < image.pixelCount(); ++pixel)
            std::copy_n(&pixels.mapped[4 * pixel], 3, image.samples<std::byte>() + 3 * pixel);
        return image;
    }

    static constexpr VkClearValue kBlue{.color = {{0, 0, 1, 1}}};
    const gpu::Context& gpu = device().gpu();
    Grass grass{gpu, {.stream = {.poolBytes = 1 << 20, .chunks = 16}, .viewBlades = {8192, 8192}, .cutBytes = 4096}};
    const gpu::Texture color = createColor(), depth = createDepth();
    Frame frame;
    uint32_t viewMask = 0; ///< of every pass
};

} // namespace grassbake::test
