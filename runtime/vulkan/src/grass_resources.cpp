#include "grass_resources.h"

#include "views.h"

#include <grassbake/glsl/bindings.h>

#include <cull_blades.comp.h>
#include <cull_chunks.comp.h>
#include <list_draws.comp.h>
#include <order_blades.comp.h>
#include <pose_blades.comp.h>
#include <pyramid.comp+multisampled.h>
#include <pyramid.comp.h>
#include <upload.comp.h>

#include <cstring>

namespace grassbake {

static_assert(glsl::kGrassPoolBinding - glsl::kGrassLayersBinding == kGrassStorageBuffers);

GrassResources::GrassResources(const HostDevice& device, const GrassLimits& limits, size_t cutTableBytes)
    : gpu_(device), stagingLayout_(limits.stream), pageListOffset_(limits.stream.poolBytes / kPageBytes * kPageBytes),
      cutTableBytes_(cutTableBytes), placeholder_(gpu_.createTexture({.format = VK_FORMAT_D16_UNORM,
                                                                      .extent = {1, 1},
                                                                      .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                                                                      .name = "grass: no image"})),
      nearest_(gpu_.createSampler(VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)),
      repeating_(gpu_.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT)),
      comparing_(gpu_.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, true)) {
    const VkPhysicalDeviceLimits& most = gpu_.properties.limits;
    gpu_.requireLimit("maxPerStageDescriptorStorageBuffers", most.maxPerStageDescriptorStorageBuffers,
                      glsl::kGrassOccludersBinding - glsl::kGrassLayersBinding);
    createBuffers(limits);
    createSets(limits.framesInFlight);
    layout_ = gpu_.createLayout({sets_.layout});
    uploadLayout_ = gpu_.createLayout({uploadSet_.layout});
    gpu_.name<VkPipelineLayout>(VK_OBJECT_TYPE_PIPELINE_LAYOUT, layout_, "grass");
    for (VkSampler sampler : {*nearest_.address(), *repeating_.address(), *comparing_.address()})
        gpu_.name(VK_OBJECT_TYPE_SAMPLER, sampler, "grass");

    const auto start = [&](gpu::Owned<VkPipeline>& pipeline, std::span<const uint32_t> shader, const char* name) {
        VkPipelineLayout layout = &pipeline == &upload_ ? uploadLayout_ : layout_;
        return std::async(launch(), [=, this, &pipeline] { pipeline = gpu_.createPipeline(layout, shader, name); });
    };
    std::array jobs{start(upload_, spirv_upload_comp, "grass: upload"),
                    start(buildPyramid_, spirv_pyramid_comp, "grass: pyramid"),
                    start(buildPyramidMultisampled_, spirv_pyramid_comp_multisampled, "grass: multisampled pyramid"),
                    start(cullChunks_, spirv_cull_chunks_comp, "grass: cull chunks"),
                    start(cullBlades_, spirv_cull_blades_comp, "grass: cull blades"),
                    start(orderBlades_, spirv_order_blades_comp, "grass: order blades"),
                    start(listDraws_, spirv_list_draws_comp, "grass: list draws"),
                    start(poseBlades_, spirv_pose_blades_comp, "grass: pose blades")};
    for (std::future<void>& job : jobs)
        job.get();
}

std::vector<uint16_t> GrassResources::runIndices() {
    std::vector<uint16_t> indices;
    for (uint32_t draw = 0; draw <= glsl::kFarDraw; ++draw)
        for (uint32_t blade = 0; blade < glsl::kRunBlades; ++blade)
            for (uint32_t first = 0; first + 1 < 2 * glsl::lodSegments(std::min(draw, glsl::kLodCount - 1)); ++first)
                for (const uint32_t corner : {first + first % 2, first + 1 - first % 2, first + 2})
                    indices.push_back(static_cast<uint16_t>(glsl::vertexCode(draw, blade, corner)));
    return indices;
}

size_t GrassResources::setIndex(uint32_t slot, uint32_t view) const {
    if (view >= views_.size())
        throw std::out_of_range("GrassLimits::viewBlades has no entry for this view");
    return slot * views_.size() + view;
}

void GrassResources::createBuffers(const GrassLimits& limits) {
    constexpr VkBufferUsageFlags kStorage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    constexpr VkBufferUsageFlags kIndirect = kStorage | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    const auto make = [&](const char* name, size_t size, VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                          gpu::Memory memory = gpu::Memory::Device) {
        allocatedBytes_ += size;
        return gpu_.createBuffer(size, usage, memory, name);
    };
    const size_t views = limits.viewBlades.size();
    const size_t batches = limits.stream.batches();

    constants_ = make("grass: constants", viewStateOffset(views) + limits.stream.chunks * sizeof(glsl::LayerState),
                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | kStorage);
    staging_ = make("grass: staging", stagingLayout_.size * (limits.framesInFlight + 1), kStorage, gpu::Memory::Upload);
    chunks_ = make("grass: chunks", stagingLayout_.pageList);
    pool_ = make("grass: pool", pageListOffset_ + stagingLayout_.targets - stagingLayout_.pageList);
    cuts_ = make("grass: cuts", cutTableBytes_ + limits.cutBytes);
    scratch_ = make("grass: scratch",
                    sizeof(ScratchHead) + sizeof(float) * glsl::kMaxEyes * glsl::kPyramidTexels +
                        sizeof(glm::uvec4) * (glsl::kBinSums + batches * (glsl::kBatchBlades / 32 + 1)),
                    kIndirect);
    indices_ = make("grass: indices", runIndices().size() * sizeof(uint16_t), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    readback_ =
        make("grass: readback", limits.framesInFlight * views * sizeof(glsl::CullResults), 0, gpu::Memory::Readback);
    std::ranges::fill(readback_.mapped, std::byte{0});
    for (const uint32_t blades : limits.viewBlades) {
        const size_t motionBytes = views_.size() < limits.motionViews ? sizeof(glm::uvec4) : 0;
        views_.push_back({make("grass: blades", blades * (sizeof(glsl::DrawnBlade) + motionBytes)),
                          make("grass: results", kBladeGroupsOffset + sizeof(glm::uvec4), kIndirect)});
    }
}

void GrassResources::createSets(uint32_t framesInFlight) {
    constexpr VkDescriptorType kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    std::vector<VkDescriptorType> types(glsl::kGrassWindBinding, kUniform);
    types.resize(glsl::kGrassLayersBinding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    types.resize(glsl::kGrassOccludersBinding, kStorage);
    types.resize(glsl::kGrassBindingCount, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    sets_ = gpu_.createSets(types, framesInFlight * static_cast<uint32_t>(views_.size()), glsl::kGrassPoolBinding);
    uploadSet_ = gpu_.createSets(std::array{kStorage, kStorage}, 1, 0);
    gpu_.write(uploadSet_.sets[0], {{0, pool_, kStorage, 0, pageListOffset_}, {1, staging_}});
    for (size_t index = 0; index < sets_.sets.size(); ++index) {
        const size_t view = index % views_.size();
        gpu_.name(VK_OBJECT_TYPE_DESCRIPTOR_SET, sets_.sets[index], "grass: view");
        gpu_.write(sets_.sets[index],
                   {{glsl::kGrassFrameBinding, constants_, kUniform, kFrameStateOffset, sizeof(glsl::FrameState)},
                    {glsl::kGrassViewBinding, constants_, kUniform, viewStateOffset(view), sizeof(glsl::ViewState)},
                    {glsl::kGrassTramplersBinding, constants_, kUniform, 0, kTramplersBytes},
                    {glsl::kGrassTramplersBeforeBinding, constants_, kUniform, kTramplersBytes, kTramplersBytes},
                    {glsl::kGrassLayersBinding, constants_, kStorage, viewStateOffset(views_.size())},
                    {glsl::kGrassBladesBinding, views_[view].blades},
                    {glsl::kGrassResultsBinding, views_[view].results},
                    {glsl::kGrassChunksBinding, chunks_},
                    {glsl::kGrassPoolBinding, pool_},
                    {glsl::kGrassScratchBinding, scratch_},
                    {glsl::kGrassCutsBinding, cuts_}});
    }
}

void GrassResources::bindImages(const Frame& frame, const PlantStore* plants, uint32_t slot) const {
    const auto image = [&](uint32_t binding, VkImageView view, VkSampler sampler) {
        // The placeholder is depth, which need not filter.
        return view != VK_NULL_HANDLE
                   ? gpu::Binding(binding, view, sampler)
                   : gpu::Binding(binding, placeholder_.view, sampler == comparing_ ? sampler : nearest_);
    };
    const std::span<const ShadowMap> shadows = pixelShadowsOf(frame);
    std::vector<gpu::Binding> common{{glsl::kGrassPlantsBinding, plants != nullptr ? plants->records : pool_},
                                     image(glsl::kGrassPlantAtlasBinding,
                                           plants != nullptr ? *plants->atlas.view.address() : VK_NULL_HANDLE,
                                           repeating_),
                                     image(glsl::kGrassWindBinding, frame.wind.texture, repeating_),
                                     image(glsl::kGrassWideShadowBinding, frame.wideShadow.depth, comparing_)};
    for (uint32_t index = 0; index < glsl::kMaxCascades; ++index)
        common.push_back(image(glsl::kGrassCascadesBinding + index,
                               index < shadows.size() ? shadows[index].depth : VK_NULL_HANDLE, comparing_));
    for (uint32_t index = 0; index < std::max<size_t>(frame.views.size(), 1); ++index) { // a host may bind the first
        const View view = index < frame.views.size() && occludes(frame.views[index]) ? frame.views[index] : View();
        gpu_.write(set(slot, index), common);
        gpu_.write(set(slot, index), {image(glsl::kGrassOccludersBinding, view.occluders.depth, nearest_),
                                      image(glsl::kGrassOccludersBinding + 1,
                                            view.secondEye ? view.secondEye->depth : view.occluders.depth, nearest_)});
    }
}

glsl::CullResults GrassResources::takeResults(uint32_t slot, uint32_t view) const {
    glsl::CullResults results;
    std::byte* const bytes = &readback_.mapped[setIndex(slot, view) * sizeof(results)];
    std::memcpy(&results, bytes, sizeof(results));
    std::memset(bytes, 0, sizeof(results));
    return results;
}

} // namespace grassbake
