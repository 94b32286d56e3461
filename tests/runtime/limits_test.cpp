#include "stage.h"

#include "common/posix.h"

#include <glm/ext/matrix_clip_space.hpp>

namespace grassbake::test {
namespace {

using testing::HasSubstr;
using Limits = Stage;

TEST_F(Limits, ThoseOutOfRangeAreRefused) {
    const uint32_t largestView = device().gpu().properties.limits.maxStorageBufferRange / sizeof(glsl::DrawnBlade);
    for (const GrassLimits& limits : {GrassLimits{.stream = {.blades = UINT32_MAX}},
                                      {.viewBlades = {}},
                                      {.viewBlades = {largestView + 1}},
                                      {.cutBytes = 0},
                                      {.cutBytes = (size_t{512} << 20) + 1},
                                      {.framesInFlight = 0},
                                      {.framesInFlight = 9}})
        EXPECT_THAT(errorOf([&] { const Grass refused(device().gpu(), limits); }), HasSubstr("runtime-limits"));
}

TEST_F(Limits, NonsenseInAFrameIsRefused) {
    const Shot sound = shot;
    for (float* number : {&shot.detail.fadeEnd, &shot.detail.bladePixels, &shot.wind.strength, &shot.wind.speed}) {
        *number = NAN;
        EXPECT_THAT(errorOf([&] { preview.draw(shot); }), HasSubstr("frame-invalid"));
        shot = sound;
    }
}

TEST_F(Limits, AViewThatTheyDoNotHaveIsRefused) {
    EXPECT_THROW(static_cast<void>(grass.descriptorSet(2)), std::out_of_range);
    EXPECT_THROW(static_cast<void>(grass.culledBuffers(2)), std::out_of_range);
}

TEST_F(Limits, APictureLargerThanTheDevicesImagesIsRefusedAndTheOldOneKept) {
    const uint32_t tooLong = device().gpu().properties.limits.maxImageDimension2D + 1;
    for (const VkExtent2D size : {VkExtent2D{tooLong, 1}, {1, tooLong}, {0, 1}})
        EXPECT_THAT(errorOf([&] { preview.resize(size); }), HasSubstr("picture-size"));
    EXPECT_EQ(picture().width, kSize.width);
}

TEST_F(Limits, AGroundTextureOfAnyWidthIsReduced) {
    GroundPart ground = squareGround({-8, 0, -8}, 16);
    Image& halves = ground.textures.emplace_back(Image::allocate(100'000, 1, 3, SampleType::U8));
    for (uint32_t x = 0; x < halves.width; ++x)
        halves.samples<glm::u8vec3>()[x] = x < halves.width / 2 ? glm::u8vec3(255, 0, 0) : glm::u8vec3(0, 0, 255);
    preview.setGround(ground);
    for (const double x : {-4.0, 4.0}) {
        shot.camera = {{x, 2, 0}, {x, 0, 0}};
        const glm::dvec3 color = meanColor(picture());
        EXPECT_GT(x < 0 ? color.r - color.b : color.b - color.r, 0.5) << x;
    }
}

/// How the shared device's properties are misreported to a Grass that looks its functions up through lesserDevice().
void (*lessen)(VkPhysicalDeviceProperties&) = nullptr;

VKAPI_ATTR void VKAPI_CALL lesserProperties(VkPhysicalDevice, VkPhysicalDeviceProperties* properties) {
    lessen(*properties = device().gpu().properties);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL lesserDevice(VkInstance instance, const char* name) {
    return std::string_view(name) == "vkGetPhysicalDeviceProperties"
               ? reinterpret_cast<PFN_vkVoidFunction>(lesserProperties)
               : device().gpu().getInstanceProcAddr(instance, name);
}

TEST(LesserDevice, IsRefusedByTheLimitThatItLacks) {
    using Properties = VkPhysicalDeviceProperties;
    HostDevice host = device().gpu();
    host.getInstanceProcAddr = lesserDevice;
    const auto outcome = [&](void (*change)(Properties&)) {
        lessen = change;
        return errorOf([&] { const Grass grass(host); });
    };
    EXPECT_THAT(outcome([](Properties& its) { its.limits.maxPerStageDescriptorStorageBuffers = 7; }),
                HasSubstr("maxPerStageDescriptorStorageBuffers of 7, and 8 is needed"));
    EXPECT_THAT(outcome([](Properties& its) { its.apiVersion = VK_API_VERSION_1_1; }), HasSubstr("Vulkan 1.2"));
    EXPECT_EQ(outcome([](Properties& its) {
                  its.limits.maxPerStageDescriptorStorageBuffers = 8;
                  its.limits.maxComputeWorkGroupInvocations = 128;
              }),
              "no error");
}

TEST(LesserDevice, CullsAndSortsAlikeWithTheSmallestWorkgroups) {
    HostDevice host = device().gpu();
    host.getInstanceProcAddr = lesserDevice;
    const auto bladesWith = [&](void (*change)(VkPhysicalDeviceProperties&)) {
        lessen = change;
        Grass grass(host, {.viewBlades = {8192}});
        grass.tiles().add(Reader(writeGrass({lawn()})));
        Frame frame;
        frame.eye = {0, 2, 9};
        frame.views = {{glm::perspectiveRH_ZO(1.0F, 1.5F, 0.5F, 100.0F)}};
        do {
            device().run([&](VkCommandBuffer commands) {
                grass.update(commands, frame);
                grass.cull(commands, 0);
            });
            grass.framesFinished();
        } while (grass.waitForStreaming());
        std::vector<uint32_t> order;
        std::ranges::transform(readPosedBlades(grass), std::back_inserter(order), &PosedBlade::index);
        return order;
    };
    const std::vector<uint32_t> usual = bladesWith([](VkPhysicalDeviceProperties&) {});
    ASSERT_GT(usual.size(), 2000U);
    EXPECT_EQ(bladesWith([](auto& its) { its.limits.maxComputeWorkGroupInvocations = 128; }), usual);
}

/// A device of a test's own, whose functions and properties it can replace.
class AlteredDevice : public testing::Test {
protected:
    const Device own{{.validation = isPosix()}};
    gpu::Context& gpu = const_cast<gpu::Context&>(own.gpu());
    const PreviewOptions options{.size = {32, 18}, .shadowSize = 64, .limits = {.viewBlades = {8192, 8192}}};
};

TEST_F(AlteredDevice, WithoutAFormatOrItsSamplesThePreviewIsRefused) {
    gpu.vkGetPhysicalDeviceImageFormatProperties = [](VkPhysicalDevice, VkFormat format, auto, auto, auto, auto,
                                                      VkImageFormatProperties* most) {
        *most = {.maxExtent = {4096, 4096, 1}, .sampleCounts = VK_SAMPLE_COUNT_1_BIT};
        return format == VK_FORMAT_D32_SFLOAT ? VK_ERROR_FORMAT_NOT_SUPPORTED : VK_SUCCESS;
    };
    EXPECT_THAT(errorOf([&] { const Preview preview(own, options); }), HasSubstr("with 4 samples a pixel"));
    EXPECT_THAT(errorOf([&] { const Preview preview(own, {.multisampling = false}); }), HasSubstr("VkFormat 126"));
}

TEST_F(AlteredDevice, WithoutTimestampsThePreviewDrawsAndWritesNone) {
    gpu.vkGetPhysicalDeviceQueueFamilyProperties = [](VkPhysicalDevice, uint32_t* count, VkQueueFamilyProperties*) {
        *count = 16;
    };
    gpu.vkCmdWriteTimestamp = [](auto...) { ADD_FAILURE() << "a timestamp was written"; };
    Preview preview(own, options);
    preview.grass().tiles().add(Reader(writeGrass({lawn()})));
    preview.settle({});
    EXPECT_GT(preview.grass().statistics().views[0].drawnBlades, 0U);
    EXPECT_GT(preview.times().cpu, 0);
    EXPECT_EQ(preview.times().whole, 0);
}

TEST_F(AlteredDevice, ALossIsThrownAndEverythingCanStillBeDestroyed) {
    Preview preview(own, options);
    preview.grass().tiles().add(Reader(writeGrass({lawn()})));
    preview.settle({});
    gpu.vkQueueSubmit = [](auto...) { return VK_ERROR_DEVICE_LOST; };
    gpu.vkDeviceWaitIdle = [](auto...) { return VK_ERROR_DEVICE_LOST; };
    EXPECT_THAT(errorOf([&] { preview.draw({}); }), HasSubstr("vulkan-lost"));
}

/// What the validation layer finds left over when a device is destroyed after `use`.
std::string leftoversOf(const std::function<void(const Device&)>& use) {
    auto own = std::make_unique<Device>(DeviceOptions{.validation = true});
    use(*own);
    testing::internal::CaptureStderr();
    own.reset();
    return testing::internal::GetCapturedStderr();
}

TEST(VulkanObjects, AreAllDestroyedAndTheirMemoryFreed) {
    if (!isPosix())
        GTEST_SKIP() << "it needs the validation layer";
    const auto drawEverything = [](const Device& own) {
        Preview preview(own, {.size = {32, 18}, .shadowSize = 64, .limits = {.viewBlades = {8192, 8192}}});
        const GroundPart ground = squareGround({-8, 0, -8}, 16);
        preview.setGround(ground);
        preview.grass().tiles().add(Reader(writeGrass({lawn()})));
        preview.grass().cut({});
        preview.settle({.lines = {{{0, 0, 0}, {0, 1, -3}, {1, 1, 1}}}});
        EXPECT_GT(preview.grass().statistics().views[1].drawnBlades, 0U);
        preview.resize({16, 9});
        preview.setGround(ground);
        // This one fails with half of its buffers made.
        EXPECT_THROW(Grass(own.gpu(), {.viewBlades = {1, UINT32_MAX}}), Error);
    };
    EXPECT_EQ(leftoversOf(drawEverything), "");

    const auto forgetMemory = [](const Device& own) {
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, 256, 0};
        VkDeviceMemory memory = VK_NULL_HANDLE;
        gpu::check(own.gpu().vkAllocateMemory(own.gpu().device, &info, nullptr, &memory), "allocate");
    };
    EXPECT_THAT(leftoversOf(forgetMemory), HasSubstr("has not been destroyed"));
}

} // namespace
} // namespace grassbake::test
