#include "picture.h"

#include "passes.h"

#include <fmt/core.h>
#include <glm/gtc/packing.hpp>
#include <tone_map.frag.h>

namespace grassbake {
namespace {

constexpr VkFormat kFinishedFormat = VK_FORMAT_R8G8B8A8_UNORM;

struct ToneMapConstants {
    float exposure;
    uint32_t supersampling;
};

RenderTarget targetFor(const PreviewOptions& options) {
    RenderTarget target{VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_D32_SFLOAT, VK_SAMPLE_COUNT_1_BIT, true};
    if (options.motion) {
        target.otherColorFormats = {VK_FORMAT_R16G16_SFLOAT};
        target.motionAttachment = 1;
    } else if (options.multisampling) {
        target.samples = VK_SAMPLE_COUNT_4_BIT;
    }
    return target;
}

} // namespace

Picture::Picture(const Device& device, const PreviewOptions& options)
    : device_(device), gpu_(device.gpu()), target_(targetFor(options)),
      supersampling_(options.motion ? 1 : options.supersampling),
      sampler_(gpu_.createSampler(VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)),
      set_(gpu_.createSets(std::array{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}, 1)),
      layout_(gpu_.createLayout({set_.layout})),
      toneMap_(screenPipeline(gpu_, layout_, {kFinishedFormat}, spirv_tone_map_frag)) {
    resize(options.size);
}

void Picture::resize(VkExtent2D size) {
    const uint32_t largest = device_.largestTarget() / std::max(supersampling_, 1U);
    if (supersampling_ == 0 || size.width == 0 || size.height == 0 || size.width > largest || size.height > largest)
        throw Error("picture-size",
                    fmt::format("{} cannot draw a picture of {} × {}", device_.name(), size.width, size.height),
                    fmt::format("Keep each side from 1 to {}.", largest));

    constexpr VkImageUsageFlags kColor = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const VkExtent2D drawn{size.width * supersampling_, size.height * supersampling_};
    if (multisamples())
        samples_ = gpu_.createTexture({target_.colorFormat, drawn, kColor, target_.samples});
    const VkImageUsageFlags readable = motion() != nullptr ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT : 0;
    if (motion() != nullptr)
        motion_ = gpu_.createTexture({target_.otherColorFormats[0], drawn, kColor | readable});
    depth_ = gpu_.createTexture({target_.depthFormat, drawn, kSampledDepth | readable, target_.samples});
    radiance_ = gpu_.createTexture({target_.colorFormat, drawn, kColor | VK_IMAGE_USAGE_SAMPLED_BIT});
    finished_ = gpu_.createTexture({kFinishedFormat, size, kColor | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    gpu_.write(set_.sets[0], {{0, radiance_.view, sampler_}});
}

void Picture::beginFirstPass(VkCommandBuffer commands) const {
    if (multisamples())
        gpu_.transition(commands, samples_, kUndefined, kColorTarget);
    if (motion() != nullptr)
        gpu_.transition(commands, motion_, kUndefined, kColorTarget);
    gpu_.transition(commands, radiance_, kUndefined, kColorTarget);
    gpu_.transition(commands, depth_, kUndefined, kDepthTarget);
    beginPass(gpu_, commands, {.color = &color(), .motion = motion(), .depth = &depth_, .clearDepth = 0});
}

void Picture::endFirstPass(VkCommandBuffer commands) const {
    gpu_.vkCmdEndRendering(commands);
    gpu_.transition(commands, depth_, kDepthTarget, kSampled);
}

void Picture::beginSecondPass(VkCommandBuffer commands) const {
    gpu_.transition(commands, depth_, kSampled, kDepthTarget);
    gpu_.barrier(commands, gpu::kAnyAccess, gpu::kAnyAccess);
    beginPass(
        gpu_, commands,
        {.color = &color(), .resolved = multisamples() ? &radiance_ : nullptr, .motion = motion(), .depth = &depth_});
}

void Picture::finish(VkCommandBuffer commands, float exposure) const {
    gpu_.vkCmdEndRendering(commands);
    gpu_.transition(commands, radiance_, kColorTarget, kSampled);
    gpu_.transition(commands, finished_, kUndefined, kColorTarget);
    beginPass(gpu_, commands, {.color = &finished_, .clearDepth = 0});
    bindGraphics(gpu_, commands, toneMap_, layout_, set_.sets);
    gpu_.push(commands, layout_, ToneMapConstants{exposure, supersampling_});
    gpu_.vkCmdDraw(commands, 3, 1, 0, 0);
    gpu_.vkCmdEndRendering(commands);
    gpu_.transition(commands, finished_, kColorTarget, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

gpu::Buffer Picture::download(const gpu::Texture& texture, VkImageLayout layout) const {
    constexpr VkImageLayout kSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const auto [width, height] = texture.extent;
    const VkBufferImageCopy region{.imageSubresource = {texture.aspect, 0, 0, 1}, .imageExtent = {width, height, 1}};
    gpu::Buffer texels = gpu_.createBuffer(size_t{4} * width * height, 0, gpu::Memory::Readback);
    device_.run([&](VkCommandBuffer commands) {
        gpu_.transition(commands, texture, layout, kSource);
        gpu_.vkCmdCopyImageToBuffer(commands, texture.image, kSource, texels, 1, &region);
        gpu_.transition(commands, texture, kSource, layout);
    });
    return texels;
}

Image Picture::readMotion(const glm::dmat4& toClipBefore, bool cameraAlone) const {
    if (motion() == nullptr)
        throw std::logic_error("the preview was made without motion vectors");
    const gpu::Buffer drawn = download(motion_, kColorTarget);
    const gpu::Buffer depths = download(depth_, kDepthTarget);
    Image image = Image::allocate(motion_.extent.width, motion_.extent.height, 2, SampleType::F32);
    const glm::dvec2 size(image.width, image.height);
    for (size_t pixel = 0; pixel < image.pixelCount(); ++pixel) {
        glm::dvec2 back = glm::unpackHalf2x16(reinterpret_cast<const uint32_t*>(drawn.mapped.data())[pixel]);
        if (cameraAlone || back.x == kNoMotion) { // ground and sky
            const glm::dvec2 now = (glm::dvec2(pixel % image.width, pixel / image.width) + 0.5) / size * 2.0 - 1.0;
            const glm::dvec4 before =
                toClipBefore * glm::dvec4(now, reinterpret_cast<const float*>(depths.mapped.data())[pixel], 1);
            back = (glm::dvec2(before) / std::max(before.w, 1e-9) - now) / 2.0;
        }
        image.samples<glm::vec2>()[pixel] = -back * size;
    }
    return image;
}

Image Picture::read() const {
    Image image = Image::allocate(finished_.extent.width, finished_.extent.height, 3, SampleType::U8);
    const gpu::Buffer pixels = download(finished_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    for (size_t pixel = 0; pixel < image.pixelCount(); ++pixel)
        std::copy_n(&pixels.mapped[4 * pixel], 3, image.samples<std::byte>() + 3 * pixel);
    return image;
}

} // namespace grassbake
