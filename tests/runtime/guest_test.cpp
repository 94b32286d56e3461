// The runtime takes its memory and its threads from the host.

#include "host.h"

#include <atomic>
#include <deque>
#include <set>

namespace grassbake::test {
namespace {

constexpr uint32_t kBlades = 8192;

/// A second runtime beside the fixture's, on the same device as the host describes it.
class GuestOf : public Host {
protected:
    [[nodiscard]] static GrassLimits smallLimits() {
        return {.stream = {.poolBytes = 1 << 20, .chunks = 16}, .viewBlades = {kBlades}, .cutBytes = 4096};
    }

    Image drawWith(Grass& guest) {
        guest.tiles().add(Reader(writeGrass({lawn()})));
        const BladeMaterial material = guest.createMaterial({kColorFormat, kDepthFormat});
        do {
            device().run([&](VkCommandBuffer commands) {
                guest.update(commands, frame);
                guest.cull(commands, 0);
                pass(commands, {&color}, depth, kWhole, true,
                     [&] { guest.draw(commands, 0, material, {frame.views[0].toClip}); });
            });
            guest.framesFinished();
        } while (guest.waitForStreaming());
        return read(color);
    }

    HostDevice host = gpu;
};

TEST_F(GuestOf, AllMemoryComesFromTheHostAtItsOffsetsAndGoesBack) {
    std::set<VkDeviceMemory> lent;
    size_t lentBytes = 0;
    host.allocateMemory = [&](const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                              VkMemoryPropertyFlags) {
        VkPhysicalDeviceMemoryProperties types;
        gpu.vkGetPhysicalDeviceMemoryProperties(gpu.physicalDevice, &types);
        MemoryBlock block{.offset = 3 * needs.alignment};
        VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, block.offset + needs.size};
        while ((needs.memoryTypeBits >> info.memoryTypeIndex & 1) == 0 ||
               (types.memoryTypes[info.memoryTypeIndex].propertyFlags & required) != required)
            ++info.memoryTypeIndex;
        gpu::check(gpu.vkAllocateMemory(gpu.device, &info, nullptr, &block.memory), "lend memory");
        if ((required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0)
            gpu::check(gpu.vkMapMemory(gpu.device, block.memory, block.offset, needs.size, 0, &block.mapped), "map it");
        lent.insert(block.memory);
        lentBytes += needs.size;
        return block;
    };
    host.freeMemory = [&](const MemoryBlock& block) {
        EXPECT_EQ(lent.erase(block.memory), 1U);
        gpu.vkFreeMemory(gpu.device, block.memory, nullptr);
    };
    {
        Grass guest(host, smallLimits());
        EXPECT_EQ(differingPixels(drawWith(guest), drawGrass(kWhole, true)), 0U);
        EXPECT_GE(lentBytes, guest.statistics().allocatedBytes);
    }
    EXPECT_TRUE(lent.empty());

    host.allocateMemory = [](auto...) { return MemoryBlock(); };
    EXPECT_THAT(errorOf([&] { Grass(host, smallLimits()); }), testing::HasSubstr("too little memory"));
}

#ifndef _WIN32 // Wine ignores the callbacks, and Windows has no aligned_alloc
TEST_F(GuestOf, TheDriverAllocatesThroughTheHostsCallbacks) {
    struct Counts {
        std::atomic<int> made = 0;
        std::atomic<int> freed = 0;
    } counts;
    const VkAllocationCallbacks callbacks{.pUserData = &counts,
                                          .pfnAllocation =
                                              [](void* user, size_t size, size_t alignment, VkSystemAllocationScope) {
                                                  ++static_cast<Counts*>(user)->made;
                                                  return std::aligned_alloc(alignment, (size + alignment - 1) /
                                                                                           alignment * alignment);
                                              },
                                          .pfnReallocation =
                                              [](void* user, void* old, size_t size, size_t, VkSystemAllocationScope) {
                                                  static_cast<Counts*>(user)->made += old == nullptr ? 1 : 0;
                                                  return std::realloc(old, size);
                                              },
                                          .pfnFree =
                                              [](void* user, void* memory) {
                                                  static_cast<Counts*>(user)->freed += memory == nullptr ? 0 : 1;
                                                  std::free(memory);
                                              }};
    host.allocationCallbacks = &callbacks;
    {
        Grass guest(host, smallLimits());
        EXPECT_GT(meanColor(drawWith(guest)).g, 0.002);
    }
    EXPECT_GT(counts.made, 10);
    EXPECT_EQ(counts.freed, counts.made);
}
#endif

TEST_F(GuestOf, StreamingRunsOnlyInTheJobsThatTheHostRuns) {
    std::deque<std::function<void()>> jobs;
    host.runJob = [&](std::function<void()> job) { jobs.push_back(std::move(job)); };
    {
        Grass guest(host, smallLimits());
        guest.tiles().add(Reader(writeGrass({lawn()})));
        const auto residentAfterFrames = [&](bool runsJobs) {
            for (int count = 0; count < 4; ++count) {
                device().run([&](VkCommandBuffer commands) { guest.update(commands, frame); });
                while (runsJobs && !jobs.empty())
                    std::exchange(jobs, {}).front()();
                EXPECT_LE(jobs.size(), 1U);
            }
            return guest.statistics().residentBlades;
        };
        EXPECT_EQ(residentAfterFrames(false), 0U);
        EXPECT_EQ(residentAfterFrames(true), lawn().roots.size());
        guest.tiles().add(Reader(writeGrass({lawn()})));
    }
    ASSERT_EQ(jobs.size(), 1U);
    jobs.front()(); // too late, and harmless
}

TEST_F(GuestOf, AJobMayRunAtOnceOnTheCallingThread) {
    host.runJob = [](const std::function<void()>& job) { job(); };
    Grass guest(host, smallLimits());
    EXPECT_EQ(differingPixels(drawWith(guest), drawGrass(kWhole, true)), 0U);
}

} // namespace
} // namespace grassbake::test
