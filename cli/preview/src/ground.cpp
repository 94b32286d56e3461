#include "ground.h"

#include "passes.h"
#include "shadows.h"

#include <ground.frag.h>
#include <ground.vert.h>
#include <scenery.frag.h>
#include <scenery_depth.frag.h>

namespace grassbake {
namespace {

constexpr VkDescriptorType kTexture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr std::array kSceneBindings{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, kTexture, kTexture, kTexture, kTexture};

} // namespace

GroundDrawer::GroundDrawer(const Device& device, VkDescriptorSetLayout grassLayout, const RenderTarget& target)
    : device_(device), target_(target), ground_{{device, MeshUse::Ground}}, scenery_{{device, MeshUse::Scenery}} {
    const gpu::Context& gpu = device.gpu();
    nearest_ = gpu.createSampler(VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    sceneSet_ = gpu.createSets(kSceneBindings, 1);
    materialLayout_ = gpu.createSets(GroundMeshes::kMaterialBindings, 1).layout;
    layout_ = gpu.createLayout({grassLayout, sceneSet_.layout, materialLayout_});
    state_ = gpu.createBuffer(sizeof(glsl::GroundState), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    gpu.write(sceneSet_.sets[0], {{glsl::kGroundBinding, state_, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}});
    for (uint32_t index = 0; index < covers_.size(); ++index)
        setCover(index, {});
}

glsl::GroundState groundState(glm::dvec3 origin, glm::vec3 viewer, float bladeHeight) {
    return {.viewer = viewer, .bladeHeight = bladeHeight, .noiseOffset = glm::mod(origin, double{glsl::kSoilRepeat})};
}

void GroundDrawer::set(const GroundPart& ground) {
    fill(MeshUse::Ground, ground);
    fill(MeshUse::Scenery, ground.scenery ? *ground.scenery : GroundPart());
}

void GroundDrawer::fill(MeshUse use, const GroundPart& part) {
    const bool isScenery = use == MeshUse::Scenery;
    Batch& batch = isScenery ? scenery_ : ground_;
    batch.meshes.set(part);
    if (batch.shaded != VK_NULL_HANDLE || batch.meshes.bounds().empty())
        return;

    const gpu::Shader vertex{VK_SHADER_STAGE_VERTEX_BIT, spirv_ground_vert};
    gpu::GraphicsPipelineInfo info{.layout = layout_,
                                   .target = ShadowMaps::kTarget,
                                   .shaders = {vertex},
                                   .vertexStride = sizeof(GroundVertex),
                                   .attributes = groundAttributes()};
    if (isScenery)
        info.shaders.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, spirv_scenery_depth_frag});
    batch.depthOnly = device_.gpu().createPipeline(info);
    using Spirv = std::span<const uint32_t>;
    info.target = target_;
    info.shaders = {vertex,
                    {VK_SHADER_STAGE_FRAGMENT_BIT, isScenery ? Spirv(spirv_scenery_frag) : Spirv(spirv_ground_frag)}};
    info.alphaToCoverage = isScenery;
    batch.shaded = device_.gpu().createPipeline(info);
}

WorldBox GroundDrawer::withNearScenery(const WorldBox& ground) const {
    constexpr double kTallTree = 40; // metres
    if (ground.empty())
        return ground;
    WorldBox both = ground;
    both.include(
        scenery_.meshes.boundsWithin(ground.widened(kTallTree + 0.05 * glm::distance(ground.min, ground.max))));
    return both;
}

void GroundDrawer::setCover(uint32_t index, CoverMap map) {
    Cover& cover = covers_[index];
    const VkExtent2D extent{map.size.x, map.size.y};
    cover.colors = device_.upload(std::as_bytes(std::span(map.colors)), {VK_FORMAT_R8G8B8A8_UNORM, extent});
    cover.extents = device_.upload(std::as_bytes(std::span(map.extents)), {VK_FORMAT_R32G32B32A32_SFLOAT, extent});
    cover.map = {map.origin, map.texelSize, map.size, map.bladeHeight, {}, {}};
    device_.gpu().write(sceneSet_.sets[0], {{glsl::kCoverColorsBinding + index, cover.colors.view,
                                             ground_.meshes.textures().sampler(Wrap::Clamp)},
                                            {glsl::kCoverExtentsBinding + index, cover.extents.view, nearest_}});
}

void GroundDrawer::followCover(std::span<const std::shared_ptr<const Tile>> tiles, glm::dvec3 eye, bool waits) {
    constexpr double kFineEnough = 0.45; // metres a texel
    if (bounds().empty())
        return;
    if (std::optional<CoverMap> map = covers_[0].mapper.poll(tiles, std::nullopt, waits))
        setCover(0, std::move(*map));
    if (covers_[0].map.texelSize <= kFineEnough)
        tiles = {}; // empties the near map
    if (std::optional<CoverMap> map = covers_[1].mapper.poll(tiles, eye, waits))
        setCover(1, std::move(*map));
}

void GroundDrawer::update(VkCommandBuffer commands, glm::dvec3 origin, glm::vec3 viewer, bool tinted) {
    origin_ = origin;
    glsl::GroundState state = groundState(origin, viewer, tinted ? covers_[0].map.bladeHeight : 0);
    for (size_t index = 0; index < covers_.size(); ++index)
        state.covers[index] = glm::vec4(covers_[index].map.origin - origin, covers_[index].map.texelSize);
    device_.gpu().update(commands, state_, gpu::bytesOf(state));
}

void GroundDrawer::draw(MeshUse use, VkCommandBuffer commands, VkDescriptorSet grassSet, const glm::dmat4& toClip,
                        bool depthOnly) const {
    const Batch& batch = use == MeshUse::Scenery ? scenery_ : ground_;
    if (batch.meshes.bounds().empty())
        return;
    bindGraphics(device_.gpu(), commands, depthOnly ? batch.depthOnly : batch.shaded, layout_,
                 {grassSet, sceneSet_.sets[0]});
    batch.meshes.draw(commands, layout_, toClip, origin_);
}

} // namespace grassbake
