#include "ground_meshes.h"

#include "ground_state.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>

#include <utility>

namespace grassbake {
namespace {

constexpr uint32_t kLargestTexture = 4096;

VkSamplerAddressMode addressMode(Wrap wrap) {
    return wrap == Wrap::Clamp    ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
           : wrap == Wrap::Mirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
                                  : VK_SAMPLER_ADDRESS_MODE_REPEAT;
}

/// With `keepsAlpha` the colours are premultiplied, so that what is cut out does not darken the mips.
gpu::Texture uploadBaseColor(const Device& device, const Image& image, bool keepsAlpha) {
    const uint32_t stride = (std::max(image.width, image.height) + kLargestTexture - 1) / kLargestTexture;
    const VkExtent2D extent{(image.width + stride - 1) / stride, (image.height + stride - 1) / stride};
    std::vector<uint32_t> texels;
    texels.reserve(size_t{extent.width} * extent.height);
    const size_t step = image.channels < 3 ? 0 : 1;
    for (size_t y = 0; y < image.height; y += stride) {
        for (size_t x = 0; x < image.width; x += stride) {
            const size_t first = (y * image.width + x) * image.channels;
            const glm::dvec3 color(image.value(first), image.value(first + step), image.value(first + 2 * step));
            const double alpha = keepsAlpha ? image.value(first + image.channels - 1) : 1;
            const double encodedAlpha = alpha >= 1 ? 1 : alpha > 0 ? std::pow(alpha, 1 / 2.2) : 0;
            texels.push_back(glm::packUnorm4x8(glm::dvec4(color * encodedAlpha, alpha)));
        }
    }
    const auto mips = static_cast<uint32_t>(std::bit_width(std::max(extent.width, extent.height)));
    return device.upload(std::as_bytes(std::span(texels)),
                         {.format = VK_FORMAT_R8G8B8A8_SRGB, .extent = extent, .mips = mips});
}

bool cutsOut(const Material& material, const Image& image, MeshUse use) {
    return use == MeshUse::Scenery && material.alphaCutoff > 0 && image.channels % 2 == 0;
}

} // namespace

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

GroundTextures::GroundTextures(const Device& device)
    : device_(device), white_(device.upload(gpu::bytesOf(UINT32_MAX), {VK_FORMAT_R8G8B8A8_UNORM, {1, 1}})) {}

void GroundTextures::set(std::span<const Material> materials, std::span<const Image> images, MeshUse use) {
    byMaterial_.clear();
    uploaded_.clear();
    for (size_t index = 0; index < std::min(images.size(), materials.size()); ++index) {
        const Image& image = images[index];
        if (image.pixelCount() == 0)
            continue;
        const bool keepsAlpha = cutsOut(materials[index], image, use);
        const auto [texture, isNew] = uploaded_.try_emplace({image.pixels.get(), keepsAlpha});
        if (isNew)
            texture->second = uploadBaseColor(device_, image, keepsAlpha);
        byMaterial_[index] = {texture->second.view, sampler(materials[index].wrap)};
    }
}

gpu::Binding GroundTextures::baseColor(uint32_t binding, size_t material) {
    if (!byMaterial_.contains(material))
        return white(binding);
    const auto& [view, wrapping] = byMaterial_[material];
    return {binding, view, wrapping};
}

VkSampler GroundTextures::sampler(std::array<Wrap, 2> alongUAndV) {
    gpu::Owned<VkSampler>& made = samplers_[alongUAndV];
    if (made == VK_NULL_HANDLE)
        made = device_.gpu().createSampler(VK_FILTER_LINEAR, addressMode(alongUAndV[0]), addressMode(alongUAndV[1]));
    return made;
}

void GroundMeshes::set(const GroundPart& part) {
    meshes_.clear();
    instances_.clear();
    instanceBounds_.clear();
    bounds_ = {};
    if (!part.scene)
        return;

    const gpu::Context& gpu = device_.gpu();
    const Scene& scene = *part.scene;
    textures_.set(scene.materials, part.textures, use_);
    materialSets_ = gpu.createSets(kMaterialBindings, static_cast<uint32_t>(scene.materials.size() + 1));
    for (size_t material = 0; material < materialSets_.sets.size(); ++material)
        gpu.write(materialSets_.sets[material], {textures_.baseColor(0, material)});

    GroundGeometry geometry;
    for (const Mesh& mesh : scene.meshes) {
        requireIndicesFor(gpu, mesh.positions.size());
        GroundMesh& added = meshes_.emplace_back(geometry.add(mesh, scene.materials, part.textures));
        if (use_ == MeshUse::Scenery)
            added.color.w = scene.materials.at(mesh.material).alphaCutoff;
    }
    instances_ = scene.instances;
    for (Instance& instance : instances_) {
        const GroundMesh& mesh = meshes_[instance.mesh];
        instance.toWorld = glm::translate(instance.toWorld, mesh.centre);
        WorldBox& box = instanceBounds_.emplace_back();
        for (const GroundCluster& cluster : mesh.clusters)
            box.include(transformed(cluster.bounds, instance.toWorld));
        bounds_.include(box);
    }
    vertices_ = device_.upload(std::as_bytes(std::span(geometry.vertices)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    indices_ = device_.upload(std::as_bytes(std::span(geometry.triangles)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
}

WorldBox GroundMeshes::boundsWithin(const WorldBox& window) const {
    WorldBox inside;
    for (const WorldBox& box : instanceBounds_)
        if (box.meets(window))
            inside.include(box.within(window));
    return inside;
}

void GroundMeshes::draw(VkCommandBuffer commands, VkPipelineLayout layout, const glm::dmat4& toClip,
                        glm::dvec3 origin) const {
    const gpu::Context& gpu = device_.gpu();
    const VkDeviceSize offset = 0;
    gpu.vkCmdBindVertexBuffers(commands, 0, 1, vertices_.handle.address(), &offset);
    gpu.vkCmdBindIndexBuffer(commands, indices_, 0, VK_INDEX_TYPE_UINT32);
    for (const Instance& instance : instances_) {
        const GroundMesh& mesh = meshes_[instance.mesh];
        VkDescriptorSet material = materialSets_.sets[std::min<size_t>(mesh.material, materialSets_.sets.size() - 1)];
        const glm::dmat4 toOrigin = glm::translate(glm::dmat4(1), -origin) * instance.toWorld;
        const glm::dmat4 meshToClip = toClip * toOrigin;
        bool bound = false;
        for (const GroundCluster& cluster : mesh.clusters) {
            if (!maybeInPicture(meshToClip, cluster.bounds))
                continue;
            if (!std::exchange(bound, true)) {
                gpu.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 2, 1, &material, 0,
                                            nullptr);
                gpu.push(commands, layout,
                         glsl::GroundDraw{toClip, glm::transpose(glm::dmat4x3(toOrigin)), mesh.color});
            }
            gpu.vkCmdDrawIndexed(commands, cluster.indexCount, 1, cluster.firstIndex, mesh.firstVertex, 0);
        }
    }
}

} // namespace grassbake
