#include "ground.h"

#include "passes.h"
#include "shadows.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>
#include <ground.frag.h>
#include <ground.vert.h>

namespace grassbake {
namespace {

constexpr VkDescriptorType kTexture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr std::array kSceneBindings{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, kTexture, kTexture, kTexture, kTexture};
constexpr std::array kMaterialBindings{kTexture};
constexpr uint32_t kLargestTexture = 4096;

VkSamplerAddressMode addressMode(Wrap wrap) {
    return wrap == Wrap::Clamp    ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
           : wrap == Wrap::Mirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
                                  : VK_SAMPLER_ADDRESS_MODE_REPEAT;
}

gpu::Texture uploadBaseColor(const Device& device, const Image& image) {
    const uint32_t stride = (std::max(image.width, image.height) + kLargestTexture - 1) / kLargestTexture;
    const VkExtent2D extent{(image.width + stride - 1) / stride, (image.height + stride - 1) / stride};
    std::vector<uint32_t> texels;
    texels.reserve(size_t{extent.width} * extent.height);
    const size_t step = image.channels < 3 ? 0 : 1;
    for (size_t y = 0; y < image.height; y += stride) {
        for (size_t x = 0; x < image.width; x += stride) {
            const size_t first = (y * image.width + x) * image.channels;
            texels.push_back(glm::packUnorm4x8(
                glm::dvec4(image.value(first), image.value(first + step), image.value(first + 2 * step), 1)));
        }
    }
    const auto mips = static_cast<uint32_t>(std::bit_width(std::max(extent.width, extent.height)));
    return device.upload(std::as_bytes(std::span(texels)),
                         {.format = VK_FORMAT_R8G8B8A8_SRGB, .extent = extent, .mips = mips});
}

} // namespace

GroundTextures::GroundTextures(const Device& device)
    : device_(device), white_(device.upload(gpu::bytesOf(UINT32_MAX), {VK_FORMAT_R8G8B8A8_UNORM, {1, 1}})) {}

void GroundTextures::set(std::span<const Material> materials, std::span<const Image> images) {
    byMaterial_.clear();
    for (size_t index = 0; index < std::min(images.size(), materials.size()); ++index)
        if (images[index].pixelCount() > 0)
            byMaterial_[index] = {uploadBaseColor(device_, images[index]), sampler(materials[index].wrap)};
}

gpu::Binding GroundTextures::baseColor(uint32_t binding, size_t material) {
    if (!byMaterial_.contains(material))
        return white(binding);
    const auto& [texture, wrapping] = byMaterial_[material];
    return {binding, texture.view, wrapping};
}

VkSampler GroundTextures::sampler(std::array<Wrap, 2> alongUAndV) {
    gpu::Owned<VkSampler>& made = samplers_[alongUAndV];
    if (made == VK_NULL_HANDLE)
        made = device_.gpu().createSampler(VK_FILTER_LINEAR, addressMode(alongUAndV[0]), addressMode(alongUAndV[1]));
    return made;
}

GroundDrawer::GroundDrawer(const Device& device, VkDescriptorSetLayout grassLayout, const RenderTarget& target)
    : device_(device), target_(target), textures_(device) {
    const gpu::Context& gpu = device.gpu();
    nearest_ = gpu.createSampler(VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    sceneSet_ = gpu.createSets(kSceneBindings, 1);
    materialLayout_ = gpu.createSets(kMaterialBindings, 1).layout;
    layout_ = gpu.createLayout({grassLayout, sceneSet_.layout, materialLayout_});
    state_ = gpu.createBuffer(sizeof(glsl::GroundState), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    gpu.write(sceneSet_.sets[0], {{glsl::kGroundBinding, state_, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}});
    for (uint32_t index = 0; index < covers_.size(); ++index)
        setCover(index, {});
}

std::vector<VkVertexInputAttributeDescription> groundAttributes() {
    return {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(GroundVertex, position)},
            {1, 0, VK_FORMAT_R8G8B8A8_SNORM, offsetof(GroundVertex, normal)},
            {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(GroundVertex, uv)},
            {3, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(GroundVertex, color)}};
}

void requireIndicesFor(const gpu::Context& gpu, size_t vertices) {
    gpu.requireLimit("maxDrawIndexedIndexValue", gpu.properties.limits.maxDrawIndexedIndexValue,
                     std::max<size_t>(vertices, 1) - 1);
}

glsl::GroundState groundState(glm::dvec3 origin, glm::vec3 viewer, float bladeHeight) {
    return {.viewer = viewer, .bladeHeight = bladeHeight, .noiseOffset = glm::mod(origin, double{glsl::kSoilRepeat})};
}

void GroundDrawer::set(const GroundPart& ground) {
    meshes_.clear();
    bounds_ = {};
    if (!ground.scene)
        return;

    const gpu::Context& gpu = device_.gpu();
    const Scene& scene = *ground.scene;
    textures_.set(scene.materials, ground.textures);
    materialSets_ = gpu.createSets(kMaterialBindings, static_cast<uint32_t>(scene.materials.size() + 1));
    for (size_t material = 0; material < materialSets_.sets.size(); ++material)
        gpu.write(materialSets_.sets[material], {textures_.baseColor(0, material)});

    GroundGeometry geometry;
    for (const Mesh& mesh : scene.meshes) {
        requireIndicesFor(gpu, mesh.positions.size());
        meshes_.push_back(geometry.add(mesh, scene.materials, ground.textures));
    }
    instances_ = scene.instances;
    for (Instance& instance : instances_) {
        const GroundMesh& mesh = meshes_[instance.mesh];
        instance.toWorld = glm::translate(instance.toWorld, mesh.centre);
        for (const GroundCluster& cluster : mesh.clusters)
            bounds_.include(transformed(cluster.bounds, instance.toWorld));
    }
    vertices_ = device_.upload(std::as_bytes(std::span(geometry.vertices)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    indices_ = device_.upload(std::as_bytes(std::span(geometry.triangles)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);

    if (shaded_ == VK_NULL_HANDLE && !bounds_.empty())
        createPipelines();
}

void GroundDrawer::createPipelines() {
    gpu::GraphicsPipelineInfo info{.layout = layout_,
                                   .target = ShadowMaps::kTarget,
                                   .shaders = {{VK_SHADER_STAGE_VERTEX_BIT, spirv_ground_vert}},
                                   .vertexStride = sizeof(GroundVertex),
                                   .attributes = groundAttributes()};
    depthOnly_ = device_.gpu().createPipeline(info);
    info.target = target_;
    info.shaders.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, spirv_ground_frag});
    shaded_ = device_.gpu().createPipeline(info);
}

void GroundDrawer::setCover(uint32_t index, CoverMap map) {
    Cover& cover = covers_[index];
    const VkExtent2D extent{map.size.x, map.size.y};
    cover.colors = device_.upload(std::as_bytes(std::span(map.colors)), {VK_FORMAT_R8G8B8A8_UNORM, extent});
    cover.extents = device_.upload(std::as_bytes(std::span(map.extents)), {VK_FORMAT_R32G32B32A32_SFLOAT, extent});
    cover.map = {map.origin, map.texelSize, map.size, map.bladeHeight, {}, {}};
    device_.gpu().write(sceneSet_.sets[0],
                        {{glsl::kCoverColorsBinding + index, cover.colors.view, textures_.sampler(Wrap::Clamp)},
                         {glsl::kCoverExtentsBinding + index, cover.extents.view, nearest_}});
}

void GroundDrawer::followCover(std::span<const std::shared_ptr<const Tile>> tiles, glm::dvec3 eye, bool waits) {
    constexpr double kFineEnough = 0.45; // metres a texel
    if (bounds_.empty())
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

void GroundDrawer::draw(VkCommandBuffer commands, VkDescriptorSet grassSet, const glm::dmat4& toClip,
                        bool depthOnly) const {
    if (bounds_.empty())
        return;
    const gpu::Context& gpu = device_.gpu();
    const VkDeviceSize offset = 0;
    bindGraphics(gpu, commands, depthOnly ? depthOnly_ : shaded_, layout_, {grassSet, sceneSet_.sets[0]});
    gpu.vkCmdBindVertexBuffers(commands, 0, 1, vertices_.handle.address(), &offset);
    gpu.vkCmdBindIndexBuffer(commands, indices_, 0, VK_INDEX_TYPE_UINT32);
    for (const Instance& instance : instances_) {
        const GroundMesh& mesh = meshes_[instance.mesh];
        VkDescriptorSet material = materialSets_.sets[std::min<size_t>(mesh.material, materialSets_.sets.size() - 1)];
        const glm::dmat4 toOrigin = glm::translate(glm::dmat4(1), -origin_) * instance.toWorld;
        const glm::dmat4 meshToClip = toClip * toOrigin;
        bool bound = false;
        for (const GroundCluster& cluster : mesh.clusters) {
            if (!maybeInPicture(meshToClip, cluster.bounds))
                continue;
            if (!std::exchange(bound, true)) {
                gpu.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 2, 1, &material, 0,
                                            nullptr);
                gpu.push(commands, layout_,
                         glsl::GroundDraw{toClip, glm::transpose(glm::dmat4x3(toOrigin)), mesh.color});
            }
            gpu.vkCmdDrawIndexed(commands, cluster.indexCount, 1, cluster.firstIndex, mesh.firstVertex, 0);
        }
    }
}

} // namespace grassbake
