#include "frame_timer.h"

namespace grassbake {

FrameTimer::FrameTimer(const gpu::Context& gpu, uint32_t framesInFlight)
    : gpu_(gpu), pool_(gpu.create(gpu.vkCreateQueryPool, gpu.vkDestroyQueryPool,
                                  VkQueryPoolCreateInfo{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                                        VK_QUERY_TYPE_TIMESTAMP, framesInFlight * kMarkCount})),
      cpu_(framesInFlight) {}

void FrameTimer::begin(VkCommandBuffer commands) {
    slot_ = (slot_ + 1) % static_cast<uint32_t>(cpu_.size());
    frameFinished(); // the one whose slot this frame takes
    gpu_.vkCmdResetQueryPool(commands, pool_, slot_ * kMarkCount, kMarkCount);
    mark(commands, Start);
}

void FrameTimer::mark(VkCommandBuffer commands, Mark mark) const {
    gpu_.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, timestamp(mark).query);
}

void FrameTimer::frameFinished() {
    const double cpu = std::exchange(cpu_[slot_], 0);
    std::array<uint64_t, kMarkCount> ticks{};
    if (cpu == 0 || gpu_.vkGetQueryPoolResults(gpu_.device, pool_, slot_ * kMarkCount, kMarkCount, sizeof(ticks),
                                               ticks.data(), sizeof(uint64_t), VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
        return;
    const auto between = [&](Mark from, Mark to) {
        return static_cast<double>(std::max(ticks[from], ticks[to]) - ticks[from]) *
               gpu_.properties.limits.timestampPeriod / 1e6;
    };
    times_ = {.cpu = cpu,
              .upload = between(Start, Uploaded),
              .cull = between(Uploaded, Prepared) + between(BeforeCull, Picked),
              .pose = between(Picked, Posed),
              .draw = between(BeforeDraw, Drawn),
              .shadow = between(BeforeShadow, Shadowed),
              .whole = between(Start, End)};
}

} // namespace grassbake
