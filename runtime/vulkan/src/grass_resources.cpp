#include "grass_resources.h"

#include <grassbake/glsl/bindings.h>

#include <blade.frag.h>
#include <blade.vert.h>
#include <blade_depth.vert.h>
#include <blade_folded.frag.h>
#include <blade_folded.vert.h>
#include <blade_plain.frag.h>
#include <blade_plain.vert.h>
#include <cull_blades.comp.h>
#include <cull_chunks.comp.h>
#include <cut_out.frag.h>
#include <cut_out.vert.h>
#include <cut_out_depth.frag.h>
#include <list_draws.comp.h>
#include <plant.frag.h>
#include <plant.vert.h>
#include <plant_depth.vert.h>
#include <pose_blades.comp.h>
#include <pyramid.comp.h>
#include <pyramid_multisampled.comp.h>
#include <upload.comp.h>

#include <array>
#include <cstring>
#include <future>

namespace grassbake {
namespace {

constexpr std::array kUniformBindings{glsl::kGrassFrameBinding, glsl::kGrassViewBinding, glsl::kGrassTramplersBinding};
constexpr std::array kImageBindings{glsl::kGrassWindBinding, glsl::kGrassNearShadowBinding,
                                    glsl::kGrassWideShadowBinding, glsl::kGrassPlantAtlasBinding,
                                    glsl::kGrassOccludersBinding};
static_assert(glsl::kGrassBindingCount - kUniformBindings.size() - kImageBindings.size() == kGrassStorageBuffers);

} // namespace

GrassResources::GrassResources(const HostDevice& device, const GrassLimits& limits, size_t cutTableBytes)
    : gpu_(device), stagingLayout_(limits.stream),
      placeholder_(gpu_.createTexture({VK_FORMAT_D16_UNORM, {1, 1}, VK_IMAGE_USAGE_SAMPLED_BIT})),
      nearest_(gpu_.createSampler(VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)),
      repeating_(gpu_.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT)),
      comparing_(gpu_.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, true)) {
    // These are the two limits that Vulkan's minimums leave short.
    const VkPhysicalDeviceLimits& most = gpu_.properties.limits;
    gpu_.requireLimit("maxPerStageDescriptorStorageBuffers", most.maxPerStageDescriptorStorageBuffers,
                      kGrassStorageBuffers);
    gpu_.requireLimit("maxComputeWorkGroupInvocations", most.maxComputeWorkGroupInvocations,
                      glsl::kPyramidGroupSide * glsl::kPyramidGroupSide);
    createBuffers(limits, cutTableBytes);
    createSets(limits.framesInFlight);
    layout_ = gpu_.createLayout({sets_.layout});

    // With a cold driver cache, compiling these is most of the time to the first picture.
    const std::pair<gpu::Owned<VkPipeline>&, std::span<const uint32_t>> pipelines[] = {
        {upload_, spirv_upload_comp},
        {buildPyramid_, spirv_pyramid_comp},
        {buildPyramidMultisampled_, spirv_pyramid_multisampled_comp},
        {cullChunks_, spirv_cull_chunks_comp},
        {cullBlades_, spirv_cull_blades_comp},
        {poseBlades_, spirv_pose_blades_comp},
        {listDraws_, spirv_list_draws_comp}};
    std::vector<std::future<void>> jobs;
    for (const auto& pipeline : pipelines)
        jobs.push_back(
            std::async(std::launch::async, [&] { pipeline.first = gpu_.createPipeline(layout_, pipeline.second); }));
    for (std::future<void>& job : jobs)
        job.get();
}

std::vector<uint16_t> GrassResources::runIndices() {
    std::vector<uint16_t> indices;
    for (uint32_t lod = 0; lod < glsl::kLodCount; ++lod)
        for (uint32_t blade = 0; blade < glsl::kRunBlades; ++blade)
            for (uint32_t first = 0; first + 1 < 2 * glsl::lodSegments(lod); ++first)
                for (const uint32_t corner : {first + first % 2, first + 1 - first % 2, first + 2})
                    indices.push_back(static_cast<uint16_t>(glsl::vertexCode(lod, blade, corner)));
    return indices;
}

size_t GrassResources::setIndex(uint32_t slot, uint32_t view) const {
    if (view >= views_.size())
        throw std::out_of_range("GrassLimits::viewBlades has no entry for this view");
    return slot * views_.size() + view;
}

void GrassResources::createBuffers(const GrassLimits& limits, size_t cutTableBytes) {
    constexpr VkBufferUsageFlags kUniform = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    constexpr VkBufferUsageFlags kStorage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    constexpr VkBufferUsageFlags kIndirect = kStorage | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    const auto make = [&](size_t size, VkBufferUsageFlags usage, gpu::Memory memory = gpu::Memory::Device) {
        allocatedBytes_ += size;
        return gpu_.createBuffer(size, usage, memory);
    };
    const StreamLimits& stream = limits.stream;
    const size_t batches = stream.batches();

    constants_ =
        make(viewStateOffset(limits.viewBlades.size()) + stream.chunks * sizeof(glsl::LayerState), kUniform | kStorage);
    tramplers_ = make(glsl::kMaxTramplers * sizeof(glsl::TramplerState), kUniform);
    staging_ = make(stagingLayout_.size * (limits.framesInFlight + 1), kStorage, gpu::Memory::Upload);
    chunks_ = make(stagingLayout_.pageList, kStorage);
    pageList_ = make(stagingLayout_.targets - stagingLayout_.pageList, kStorage);
    pool_ = make(stream.poolBytes, kStorage);
    cutTable_ = make(cutTableBytes, kStorage);
    cutCells_ = make(limits.cutBytes, kStorage);
    masks_ = make(batches * glsl::kLodCount * glsl::kBatchBlades / 8, kStorage);
    sums_ = make((stream.chunks / glsl::kBinChunks + 1) * (glsl::kBinChunks + 1) * sizeof(glm::uvec4), kStorage);
    pyramid_ = make(sizeof(float) * glsl::kPyramidWidth * glsl::kPyramidHeight * 4 / 3, kStorage);
    indices_ = make(runIndices().size() * sizeof(uint16_t), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    readback_ = make(limits.framesInFlight * limits.viewBlades.size() * kAlignment, kStorage, gpu::Memory::Readback);
    std::ranges::fill(readback_.mapped, std::byte{0});
    for (const uint32_t blades : limits.viewBlades)
        views_.push_back({.queue = make(sizeof(QueueHead) + batches * sizeof(glm::uvec2), kIndirect),
                          .blades = make(blades * sizeof(glsl::DrawnBlade), kStorage),
                          .results = make(sizeof(glsl::CullResults) +
                                              sizeof(glsl::PlantDraw) * glsl::kMaxResidentPlants * glsl::kLodCount,
                                          kIndirect)});
}

void GrassResources::createSets(uint32_t framesInFlight) {
    constexpr VkDescriptorType kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    std::vector<VkDescriptorType> types(glsl::kGrassBindingCount, kStorage);
    for (const uint32_t binding : kUniformBindings)
        types[binding] = kUniform;
    for (const uint32_t binding : kImageBindings)
        types[binding] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    sets_ = gpu_.createSets(types, framesInFlight * static_cast<uint32_t>(views_.size()));

    for (size_t index = 0; index < sets_.sets.size(); ++index) {
        const size_t view = index % views_.size();
        gpu_.write(sets_.sets[index],
                   {{glsl::kGrassFrameBinding, constants_, kUniform, 0, sizeof(glsl::FrameState)},
                    {glsl::kGrassViewBinding, constants_, kUniform, viewStateOffset(view), sizeof(glsl::ViewState)},
                    {glsl::kGrassTramplersBinding, tramplers_, kUniform},
                    {glsl::kGrassLayersBinding, constants_, kStorage, viewStateOffset(views_.size())},
                    {glsl::kGrassBladesBinding, views_[view].blades},
                    {glsl::kGrassResultsBinding, views_[view].results},
                    {glsl::kGrassChunksBinding, chunks_},
                    {glsl::kGrassPageListBinding, pageList_},
                    {glsl::kGrassPoolBinding, pool_},
                    {glsl::kGrassQueueBinding, views_[view].queue},
                    {glsl::kGrassMasksBinding, masks_},
                    {glsl::kGrassSumsBinding, sums_},
                    {glsl::kGrassPyramidBinding, pyramid_},
                    {glsl::kGrassCutTableBinding, cutTable_},
                    {glsl::kGrassCutCellsBinding, cutCells_},
                    {glsl::kGrassStagingBinding, staging_},
                    {glsl::kGrassReadbackBinding, readback_, kStorage, index * kAlignment, sizeof(glsl::CullResults)}});
    }
}

BladeMaterial GrassResources::createMaterial(const RenderTarget& target) const {
    const auto start = [&](std::span<const uint32_t> vertex, std::span<const uint32_t> fragment = {},
                           bool alphaToCoverage = false) {
        gpu::GraphicsPipelineInfo info{.layout = layout_,
                                       .target = target,
                                       .shaders = {{VK_SHADER_STAGE_VERTEX_BIT, vertex}},
                                       .alphaToCoverage = alphaToCoverage};
        if (!fragment.empty())
            info.shaders.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, fragment});
        return std::async(std::launch::async, [this, info] { return gpu_.createPipeline(info); });
    };
    if (target.colorFormat == VK_FORMAT_UNDEFINED) {
        std::array jobs{start(spirv_blade_depth_vert), start(spirv_plant_depth_vert),
                        start(spirv_plant_depth_vert, spirv_cut_out_depth_frag)};
        return {.plain = jobs[0].get(), .plants = jobs[1].get(), .cutOutPlants = jobs[2].get()};
    }
    std::array jobs{start(spirv_blade_plain_vert, spirv_blade_plain_frag), start(spirv_blade_vert, spirv_blade_frag),
                    start(spirv_blade_folded_vert, spirv_blade_folded_frag), start(spirv_plant_vert, spirv_plant_frag),
                    start(spirv_cut_out_vert, spirv_cut_out_frag, true)};
    return {jobs[0].get(), jobs[1].get(), jobs[2].get(), jobs[3].get(), jobs[4].get()};
}

void GrassResources::bindImages(const Frame& frame, const PlantStore* plants, uint32_t slot) const {
    const auto given = [&](VkImageView image) { return image == VK_NULL_HANDLE ? placeholder_.view : image; };
    VkSampler windSampler = frame.wind.texture == VK_NULL_HANDLE ? nearest_ : repeating_;
    VkImageView atlas = plants != nullptr ? plants->atlas.view : VkImageView{VK_NULL_HANDLE};
    for (uint32_t view = 0; view < std::max<size_t>(frame.views.size(), 1); ++view) { // uploads use the first set
        const Occluders occluders = view < frame.views.size() ? frame.views[view].occluders : Occluders{};
        gpu_.write(set(slot, view),
                   {{glsl::kGrassWindBinding, given(frame.wind.texture), windSampler},
                    {glsl::kGrassNearShadowBinding, given(frame.nearShadow.depth), comparing_},
                    {glsl::kGrassWideShadowBinding, given(frame.wideShadow.depth), comparing_},
                    {glsl::kGrassPlantsBinding, plants != nullptr ? plants->records : pool_},
                    {glsl::kGrassPlantAtlasBinding, given(atlas), atlas == VK_NULL_HANDLE ? nearest_ : repeating_},
                    {glsl::kGrassOccludersBinding, given(occluders.depth), nearest_}});
    }
}

glsl::CullResults GrassResources::takeResults(uint32_t slot, uint32_t view) const {
    std::byte* const bytes = &readback_.mapped[setIndex(slot, view) * kAlignment];
    glsl::CullResults results;
    std::memcpy(&results, bytes, sizeof(results));
    std::memset(bytes, 0, sizeof(results));
    return results;
}

} // namespace grassbake
