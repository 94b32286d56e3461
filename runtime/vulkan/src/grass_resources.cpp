#include "grass_resources.h"

#include <blade.frag.h>
#include <blade.vert.h>
#include <blade_depth.vert.h>
#include <blade_plain.frag.h>
#include <blade_plain.vert.h>
#include <cull_blades.comp.h>
#include <cull_chunks.comp.h>
#include <pose_blades.comp.h>
#include <pyramid.comp.h>
#include <pyramid_multisampled.comp.h>
#include <upload.comp.h>

#include <cstring>
#include <future>

namespace grassbake {
namespace {

/// The numbers that the shaders use.
enum BindingIndex : uint32_t {
    kFrameBinding,
    kViewBinding,
    kTramplersBinding,
    kWindBinding,
    kNearShadowBinding,
    kWideShadowBinding,
    kLayersBinding,
    kBladesBinding,
    kResultsBinding,
    kChunksBinding,
    kPageListBinding,
    kPoolBinding,
    kQueueBinding,
    kMasksBinding,
    kSumsBinding,
    kPyramidBinding,
    kCutTableBinding,
    kCutCellsBinding,
    kStagingBinding,
    kOccludersBinding,
    kReadbackBinding,
    kBindingCount
};

/// Each descriptor set has a place in the readback buffer, at the coarsest alignment that a device may ask for.
size_t readbackOffset(size_t set) {
    static_assert(sizeof(glsl::CullResults) <= 256);
    return 256 * set;
}

/// For each level in turn, the triangles of one run of blades.
std::vector<uint16_t> runIndices() {
    std::vector<uint16_t> indices;
    for (uint32_t level = 0; level < glsl::kLevelCount; ++level)
        for (uint32_t blade = 0; blade < glsl::kRunBlades; ++blade)
            for (uint32_t first = 0; first + 1 < 2 * glsl::levelSegments(level); ++first)
                for (const uint32_t corner : {first + first % 2, first + 1 - first % 2, first + 2})
                    indices.push_back(static_cast<uint16_t>(glsl::vertexCode(level, blade, corner)));
    return indices;
}

} // namespace

GrassResources::GrassResources(const gpu::Context& gpu, const GrassLimits& limits, size_t cutTableBytes)
    : placeholder_(gpu.createTexture({VK_FORMAT_D16_UNORM, {1, 1}, VK_IMAGE_USAGE_SAMPLED_BIT})),
      nearest_(gpu.createSampler(VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)),
      repeating_(gpu.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT)),
      comparing_(gpu.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, true)) {
    createBuffers(gpu, limits, cutTableBytes);
    createSets(gpu, limits.framesInFlight);
    layout = gpu.createLayout({sets.layout});

    // With a cold driver cache, compiling these is most of the time to the first picture.
    const std::pair<gpu::Owned<VkPipeline>&, std::span<const uint32_t>> pipelines[] = {
        {upload, spirv_upload_comp},
        {buildPyramid, spirv_pyramid_comp},
        {buildPyramidMultisampled, spirv_pyramid_multisampled_comp},
        {cullChunks, spirv_cull_chunks_comp},
        {cullBlades, spirv_cull_blades_comp},
        {poseBlades, spirv_pose_blades_comp}};
    std::vector<std::future<void>> jobs;
    for (const auto& pipeline : pipelines)
        jobs.push_back(
            std::async(std::launch::async, [&] { pipeline.first = gpu.createPipeline(layout, pipeline.second); }));
    for (std::future<void>& job : jobs)
        job.get();
}

void GrassResources::createBuffers(const gpu::Context& gpu, const GrassLimits& limits, size_t cutTableBytes) {
    constexpr VkBufferUsageFlags kUniform = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    constexpr VkBufferUsageFlags kStorage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    constexpr VkBufferUsageFlags kIndirect = kStorage | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    const auto make = [&](size_t size, VkBufferUsageFlags usage, gpu::Memory memory = gpu::Memory::Device) {
        allocatedBytes += size;
        return gpu.createBuffer(size, usage, memory);
    };
    const StreamLimits& stream = limits.stream;
    const SlotLayout slot(stream);
    const size_t batches = stream.batches();

    constants = make(viewStateOffset(limits.viewBlades.size()) + kMaxResidentLayers * sizeof(glsl::LayerState),
                     kUniform | kStorage);
    tramplers = make(glsl::kMaxTramplers * sizeof(glsl::TramplerState), kUniform);
    staging = make(slot.size * (limits.framesInFlight + 1), kStorage, gpu::Memory::Upload);
    chunks = make(slot.pageList, kStorage);
    pageList = make(slot.targets - slot.pageList, kStorage);
    pool = make(stream.poolBytes, kStorage);
    cutTable = make(cutTableBytes, kStorage);
    cutCells = make(limits.cutBytes, kStorage);
    masks = make(batches * glsl::kLevelCount * glsl::kBatchBlades / 8, kStorage);
    sums = make((stream.chunks / glsl::kBinChunks + 1) * (glsl::kBinChunks + 1) * sizeof(glm::uvec4), kStorage);
    pyramid = make(sizeof(float) * glsl::kPyramidWidth * glsl::kPyramidHeight * 4 / 3, kStorage);
    indices = make(runIndices().size() * sizeof(uint16_t), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    readback = make(readbackOffset(limits.framesInFlight * limits.viewBlades.size()), kStorage, gpu::Memory::Readback);
    std::ranges::fill(readback.mapped, std::byte{0});
    for (const uint32_t blades : limits.viewBlades)
        views.push_back({.queue = make(sizeof(QueueHead) + batches * sizeof(glm::uvec2), kIndirect),
                         .blades = make(blades * sizeof(glsl::DrawnBlade), kStorage),
                         .results = make(sizeof(glsl::CullResults), kIndirect)});
}

void GrassResources::createSets(const gpu::Context& gpu, uint32_t framesInFlight) {
    constexpr VkDescriptorType kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    std::vector<VkDescriptorType> types(kBindingCount, kStorage);
    for (const uint32_t binding : {kFrameBinding, kViewBinding, kTramplersBinding})
        types[binding] = kUniform;
    for (const uint32_t binding : {kWindBinding, kNearShadowBinding, kWideShadowBinding, kOccludersBinding})
        types[binding] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    sets = gpu.createSets(types, framesInFlight * static_cast<uint32_t>(views.size()));

    for (size_t index = 0; index < sets.sets.size(); ++index) {
        const ViewBuffers& view = views[index % views.size()];
        gpu.write(sets.sets[index],
                  {{kFrameBinding, constants, kUniform, 0, sizeof(glsl::FrameState)},
                   {kViewBinding, constants, kUniform, viewStateOffset(index % views.size()), sizeof(glsl::ViewState)},
                   {kTramplersBinding, tramplers, kUniform},
                   {kLayersBinding, constants, kStorage, viewStateOffset(views.size())},
                   {kBladesBinding, view.blades},
                   {kResultsBinding, view.results},
                   {kChunksBinding, chunks},
                   {kPageListBinding, pageList},
                   {kPoolBinding, pool},
                   {kQueueBinding, view.queue},
                   {kMasksBinding, masks},
                   {kSumsBinding, sums},
                   {kPyramidBinding, pyramid},
                   {kCutTableBinding, cutTable},
                   {kCutCellsBinding, cutCells},
                   {kStagingBinding, staging},
                   {kReadbackBinding, readback, kStorage, readbackOffset(index), sizeof(glsl::CullResults)}});
    }
}

void GrassResources::initialise(const gpu::Context& gpu, VkCommandBuffer commands) const {
    const std::vector<uint16_t> triangles = runIndices();
    gpu.update(commands, indices, std::as_bytes(std::span(triangles)));
    for (const ViewBuffers& view : views)
        gpu.update(commands, view.results, gpu::bytesOf(glsl::CullResults{}));
    gpu.transition(commands, placeholder_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

void GrassResources::bindImages(const gpu::Context& gpu, const Frame& frame, uint32_t frameSlot, uint32_t view) const {
    const auto given = [&](VkImageView image) { return image == VK_NULL_HANDLE ? placeholder_.view : image; };
    const Occluders occluders = view < frame.views.size() ? frame.views[view].occluders : Occluders{};
    gpu.write(set(frameSlot, view),
              {{kWindBinding, given(frame.wind.texture), frame.wind.texture == VK_NULL_HANDLE ? nearest_ : repeating_},
               {kNearShadowBinding, given(frame.nearShadow.depth), comparing_},
               {kWideShadowBinding, given(frame.wideShadow.depth), comparing_},
               {kOccludersBinding, given(occluders.depth), nearest_}});
}

glsl::CullResults GrassResources::takeResults(uint32_t frameSlot, uint32_t view) const {
    const std::span bytes = readback.mapped.subspan(readbackOffset(frameSlot * views.size() + view));
    glsl::CullResults results;
    std::memcpy(&results, bytes.data(), sizeof(results));
    std::memset(bytes.data(), 0, sizeof(results));
    return results;
}

BladeMaterial GrassResources::createMaterial(const gpu::Context& gpu, const RenderTarget& target) const {
    constexpr VkShaderStageFlagBits kVertex = VK_SHADER_STAGE_VERTEX_BIT;
    constexpr VkShaderStageFlagBits kFragment = VK_SHADER_STAGE_FRAGMENT_BIT;
    if (target.colorFormat == VK_FORMAT_UNDEFINED)
        return {gpu.createPipeline({layout, target, {{kVertex, spirv_blade_depth_vert}}})};
    return {
        gpu.createPipeline({layout, target, {{kVertex, spirv_blade_plain_vert}, {kFragment, spirv_blade_plain_frag}}}),
        gpu.createPipeline({layout, target, {{kVertex, spirv_blade_vert}, {kFragment, spirv_blade_frag}}})};
}

} // namespace grassbake
