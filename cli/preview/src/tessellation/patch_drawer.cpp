#include "patch_drawer.h"

#include "passes.h"
#include "shadows.h"

#include <blade.frag.h>
#include <blade.geom.h>
#include <blade_depth.geom.h>
#include <equal.tese.h>
#include <fmt/core.h>
#include <fractional_even.tese.h>
#include <fractional_odd.tese.h>
#include <glm/ext/matrix_transform.hpp>
#include <patch.frag.h>
#include <patch.tesc.h>
#include <patch.vert.h>

namespace grassbake {
namespace {

constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr VkDescriptorType kSampler = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr std::array kGroupBindings{kStorage, kStorage, kStorage, kSampler, kSampler, kSampler};

/// Mesa's software device numbers a draw's tessellated vertices in 16 bits, and a patch can have 3,169.
constexpr uint32_t kSoftwarePatchesPerDraw = 20;

/// What the geometry shader counts.
struct TessellationCounts {
    uint32_t blades = 0;
    uint32_t triangles = 0;
};

std::span<const uint32_t> evaluationShader(Partitioning partitioning) {
    if (partitioning == Partitioning::FractionalEven)
        return spirv_fractional_even_tese;
    if (partitioning == Partitioning::FractionalOdd)
        return spirv_fractional_odd_tese;
    return spirv_equal_tese; // for powers of two, the control shader rounds the factors
}

} // namespace

PatchDrawer::PatchDrawer(const Device& device, Preview& preview, const Patches& patches,
                         std::span<const Image> textures)
    : device_(device), gpu_(device.gpu()), patches_(patches), target_(preview.mainTarget()),
      vertices_(device_.upload(std::as_bytes(std::span(patches_.vertices)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)),
      indices_(device_.upload(std::as_bytes(std::span(patches_.triangles)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT)),
      frameBuffer_(gpu_.createBuffer(sizeof(glsl::PatchFrame), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)),
      counts_(device_.upload(gpu::bytesOf(TessellationCounts{}), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)),
      textures_(device), sets_(gpu_.createSets(kGroupBindings, static_cast<uint32_t>(patches_.groups.size()))) {
    gpu_.requireLimit("maxPerStageDescriptorStorageBuffers", gpu_.properties.limits.maxPerStageDescriptorStorageBuffers,
                      kGrassStorageBuffers + static_cast<uint32_t>(std::ranges::count(kGroupBindings, kStorage)));
    requireIndicesFor(gpu_, patches_.vertices.size());
    layout_ = gpu_.createLayout({preview.grass().descriptorSetLayout(), sets_.layout});

    std::vector<glsl::PatchPart> states;
    for (const PatchGroup& group : patches_.groups)
        for (uint32_t role = 0; role < glsl::kRoleCount; ++role)
            states.emplace_back(group.state).role = role;
    parts_ = device_.upload(std::as_bytes(std::span(states)), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);

    textures_.set(patches_.materials, textures);
    for (size_t index = 0; index < patches_.groups.size(); ++index)
        gpu_.write(sets_.sets[index], {{glsl::kPatchFrameBinding, frameBuffer_},
                                       {glsl::kPartsBinding, parts_},
                                       {glsl::kCountsBinding, counts_},
                                       textures_.baseColor(glsl::kBaseColorBinding, patches_.groups[index].material)});
    uploadMaps();
}

void PatchDrawer::uploadMaps() {
    std::map<const std::byte*, gpu::Texture> uploaded; // grounds often share one image
    const auto bindingOf = [&](uint32_t binding, const PatchMap& map) {
        const Image& image = map.image;
        if (image.pixelCount() == 0)
            return textures_.white(binding);
        if (const uint32_t largest = gpu_.properties.limits.maxImageDimension2D;
            std::max(image.width, image.height) > largest)
            throw Error("map-too-large",
                        fmt::format("a map of {} × {} does not fit {}", image.width, image.height, device_.name()),
                        fmt::format("Keep each side within {}, or bake the grass.", largest));
        const auto [texture, isNew] = uploaded.try_emplace(image.pixels.get());
        if (isNew)
            texture->second =
                device_.upload({image.pixels.get(), image.byteSize()},
                               {.format = image.type == SampleType::U8 ? VK_FORMAT_R8_UNORM : VK_FORMAT_R16_UNORM,
                                .extent = {image.width, image.height},
                                .features = VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT});
        return gpu::Binding(binding, texture->second.view, textures_.sampler(map.repeats ? Wrap::Repeat : Wrap::Clamp));
    };
    for (size_t index = 0; index < patches_.groups.size(); ++index)
        gpu_.write(sets_.sets[index],
                   {bindingOf(glsl::kVisibilityBinding, patches_.maps[patches_.groups[index].visibility]),
                    bindingOf(glsl::kDisplacementBinding, patches_.maps[patches_.groups[index].displacement])});
    maps_ = std::move(uploaded);
}

VkPipeline PatchDrawer::pipeline(Product product, bool isShadow) {
    const bool tessellates = product != Product::PlainGround;
    const Partitioning partitioning = tessellates ? partitioning_ : Partitioning::Integer;
    gpu::Owned<VkPipeline>& known = pipelines_[{product, partitioning, isShadow}];
    if (known != VK_NULL_HANDLE)
        return known;

    gpu::GraphicsPipelineInfo info{.layout = layout_,
                                   .target = isShadow ? ShadowMaps::kTarget : target_,
                                   .shaders = {{VK_SHADER_STAGE_VERTEX_BIT, spirv_patch_vert}},
                                   .vertexStride = sizeof(PatchVertex),
                                   .attributes = groundAttributes()};
    info.attributes.push_back({4, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(PatchVertex, mapUvs)});
    using Spirv = std::span<const uint32_t>;
    if (tessellates) {
        info.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
        info.shaders.push_back({VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, spirv_patch_tesc});
        info.shaders.push_back({VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, evaluationShader(partitioning)});
    }
    if (product == Product::Blades)
        info.shaders.push_back(
            {VK_SHADER_STAGE_GEOMETRY_BIT, isShadow ? Spirv(spirv_blade_depth_geom) : Spirv(spirv_blade_geom)});
    if (!isShadow)
        info.shaders.push_back({VK_SHADER_STAGE_FRAGMENT_BIT,
                                product == Product::Blades ? Spirv(spirv_blade_frag) : Spirv(spirv_patch_frag)});
    known = gpu_.createPipeline(info);
    return known;
}

void PatchDrawer::draw(const Guest::Pass& pass, uint32_t role, const View& view) {
    const VkDeviceSize offset = 0;
    gpu_.vkCmdBindVertexBuffers(pass.commands, 0, 1, vertices_.handle.address(), &offset);
    gpu_.vkCmdBindIndexBuffer(pass.commands, indices_, 0, VK_INDEX_TYPE_UINT32);
    for (uint32_t index = 0; index < patches_.groups.size(); ++index) {
        const PatchGroup& group = patches_.groups[index];
        const Product product = role == glsl::kRoleBlades   ? Product::Blades
                                : group.state.strength != 0 ? Product::DisplacedGround
                                                            : Product::PlainGround;
        if (product == Product::Blades && !group.grows)
            continue;
        bindGraphics(gpu_, pass.commands, pipeline(product, pass.isShadow), layout_,
                     {pass.grassSet, sets_.sets[index]});
        for (const glm::dmat4& placement : group.placements) {
            const glm::dmat4 toEye = glm::translate(glm::dmat4(1), -pass.frame.eye) * placement;
            gpu_.push(pass.commands, layout_,
                      glsl::PatchDraw{pass.camera.toClip, glm::transpose(glm::dmat4x3(toEye)),
                                      index * glsl::kRoleCount + role});
            drawClusters(pass, group, product, view, toEye);
        }
    }
}

void PatchDrawer::drawClusters(const Guest::Pass& pass, const PatchGroup& group, Product product, const View& view,
                               const glm::dmat4& toEye) const {
    const bool splitsDraws =
        product != Product::PlainGround && gpu_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const bool blades = product == Product::Blades;
    const float fadeEnd = pass.frame.detail.fadeEnd;
    const double moved = glsl::furthestDisplacement(group.state);
    const glm::dmat4 toClip = glm::dmat4(view.toClip) * toEye;
    const double reach = moved + (blades ? glsl::reachWithin(frame_.layer, fadeEnd) : 0);
    for (const GroundCluster& cluster : group.clusters) {
        if ((view.culls && !maybeInPicture(toClip, cluster.bounds, reach)) ||
            (blades && distanceTo(cluster.bounds, pass.frame.eye - group.centre) > fadeEnd + moved))
            continue;
        const uint32_t perDraw = splitsDraws ? 3 * kSoftwarePatchesPerDraw : cluster.indexCount;
        for (uint32_t done = 0; done < cluster.indexCount; done += perDraw)
            gpu_.vkCmdDrawIndexed(pass.commands, std::min(perDraw, cluster.indexCount - done), 1,
                                  cluster.firstIndex + done, group.firstVertex, 0);
    }
}

void PatchDrawer::prepare(VkCommandBuffer commands, const glsl::PatchFrame& frame, Partitioning partitioning) {
    frame_ = frame;
    partitioning_ = partitioning;
    gpu_.barrier(commands, gpu::kAnyAccess, gpu::kTransfer);
    gpu_.update(commands, frameBuffer_, gpu::bytesOf(frame));
    gpu_.update(commands, counts_, gpu::bytesOf(TessellationCounts{}));
    gpu_.barrier(commands, gpu::kTransfer, gpu::kAnyAccess);
}

ViewStatistics PatchDrawer::counts() const {
    TessellationCounts counts;
    device_.download(counts_, std::as_writable_bytes(std::span(&counts, 1)));
    return {.drawnBlades = counts.blades, .triangles = counts.triangles};
}

} // namespace grassbake
