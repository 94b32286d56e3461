#include "baseline.h"

#include <grassbake/blade.h>
#include <grassbake/glsl/thinning.h>

#include <baseline.frag.h>
#include <glm/gtc/matrix_access.hpp>

#include <numeric>

namespace grassbake::bench {
namespace {

constexpr uint32_t kLargestDispatch = 65535 * 128;
constexpr size_t kMostVisibleBlades = 24'000'000;

struct LayerConstants {
    Look look;
    float latticeStep;
    uint32_t salt;
    float reach;
};

struct PassConstants {
    glm::mat4 toClip;
    glm::vec3 eye;
    uint32_t first;
    uint32_t count;
};

} // namespace

Field::Field(const Reader& file) : layer(file.layers().at(0)), bounds(file.directory().worldBounds()) {
    if (file.layers().size() != 1 || layer.tuftBlades != 1 || layer.hasColor)
        throw Error("usage", "the baselines draw one layer, without tufts or colour",
                    "Bake the scene with flags alone.");
    reach = glsl::bladeReach(layer.look, glsl::longestBlade(layer.look), 1, glsl::kRootFullSize, 1);
    roots.reserve(file.directory().bladeCount());
    ChunkData data;
    for (const Chunk& chunk : file.layers()[0].chunks) {
        file.read(layer, chunk, data);
        const BladeDecoder decode(layer, chunk);
        for (const PackedRoot root : data.roots)
            roots.push_back({decode.position(root), root.y});
    }
}

Cells::Cells(const Field& field, glm::uvec3 counts, glm::vec3 size)
    : indices(field.roots.size()), starts(counts.x * counts.y * counts.z + 1), boxes(starts.size() - 1) {
    const auto cellOf = [&, corner = glm::vec3(field.bounds.min)](const PlainRoot& root) {
        const glm::uvec3 cell = glm::min(glm::uvec3((root.position - corner) / size), counts - 1U);
        return (cell.y * counts.z + cell.z) * counts.x + cell.x;
    };
    for (const PlainRoot& root : field.roots) {
        ++starts[cellOf(root)];
        boxes[cellOf(root)].include({root.position - field.reach, root.position + field.reach});
    }
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    std::vector<uint32_t> next = starts;
    for (uint32_t index = 0; index < field.roots.size(); ++index)
        indices[next[cellOf(field.roots[index])]++] = index;
}

Sight::Sight(const Frame& frame) : eye_(frame.eye), range_(frame.detail.fadeEnd) {
    const auto row = [&](int index) { return glm::row(frame.views[0].toClip, index); };
    planes_ = {row(3) + row(0), row(3) - row(0), row(3) + row(1), row(3) - row(1)};
}

bool Sight::sees(const Box& box) const {
    const glm::vec3 nearest = glm::clamp(eye_, box.min, box.max) - eye_;
    if (box.empty() || glm::dot(nearest, nearest) > range_ * range_)
        return false;
    const glm::vec4 centre((box.min + box.max) * 0.5F - eye_, 1);
    return std::ranges::all_of(planes_, [&](glm::vec4 plane) {
        return glm::dot(plane, centre) + glm::dot(glm::abs(glm::vec3(plane)), box.max - box.min) * 0.5F >= 0;
    });
}

Baseline::Baseline(const Device& device, Preview& preview, const Field& field, const Technique& technique,
                   std::span<const std::byte> roots)
    : device_(device), emptyDraw_(technique.emptyDraw) {
    constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    constexpr VkBufferUsageFlags kStorageUse = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    const gpu::Context& gpu = device.gpu();
    capacity_ = static_cast<uint32_t>(std::min(
        {field.roots.size(), kMostVisibleBlades, gpu.properties.limits.maxStorageBufferRange / technique.outputBytes}));
    const LayerConstants constants{field.layer.look, static_cast<float>(field.layer.latticeStep()), field.layer.salt,
                                   field.reach};
    layer_ = device.upload(gpu::bytesOf(constants), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    roots_ = device.upload(roots, kStorageUse);
    draw_ = gpu.createBuffer(sizeof(emptyDraw_), kStorageUse | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    output_ = gpu.createBuffer(capacity_ * technique.outputBytes, kStorageUse);

    set_ = gpu.createSets(std::array{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, kStorage, kStorage, kStorage, kStorage}, 1);
    gpu.write(set_.sets[0],
              {{0, layer_, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}, {1, roots_}, {2, draw_}, {3, output_}, {4, roots_}});
    layout_ = gpu.createLayout({preview.grass().descriptorSetLayout(), set_.layout});
    cullPipeline_ = gpu.createPipeline(layout_, technique.cull);
    drawPipeline_ = gpu.createPipeline(
        {layout_,
         preview.mainTarget(),
         {{VK_SHADER_STAGE_VERTEX_BIT, technique.vertex}, {VK_SHADER_STAGE_FRAGMENT_BIT, spirv_baseline_frag}},
         technique.topology});
}

void Baseline::bind(const Pass& pass, VkPipelineBindPoint point, VkPipeline pipeline) const {
    const std::array sets{pass.grassSet, set_.sets[0]};
    device_.gpu().vkCmdBindPipeline(pass.commands, point, pipeline);
    device_.gpu().vkCmdBindDescriptorSets(pass.commands, point, layout_, 0, sets.size(), sets.data(), 0, nullptr);
}

void Baseline::beginCull(const Pass& pass) const {
    device_.gpu().update(pass.commands, draw_, gpu::bytesOf(emptyDraw_));
    device_.gpu().barrier(pass.commands, gpu::kTransfer, gpu::kCompute);
    bind(pass, VK_PIPELINE_BIND_POINT_COMPUTE, cullPipeline_);
}

void Baseline::dispatch(const Pass& pass, uint32_t first, uint32_t count) const {
    for (uint32_t done = 0; done < count; done += kLargestDispatch) {
        const uint32_t now = std::min(count - done, kLargestDispatch);
        device_.gpu().push(pass.commands, layout_,
                           PassConstants{pass.camera.toClip, pass.frame.eye, first + done, now});
        device_.gpu().vkCmdDispatch(pass.commands, (now + 127) / 128, 1, 1);
    }
}

void Baseline::endCull(const Pass& pass) const {
    device_.gpu().barrier(pass.commands, gpu::kCompute, gpu::kAnyAccess);
}

void Baseline::draw(const Pass& pass) {
    bind(pass, VK_PIPELINE_BIND_POINT_GRAPHICS, drawPipeline_);
    device_.gpu().push(pass.commands, layout_, PassConstants{pass.camera.toClip, pass.frame.eye});
    device_.gpu().vkCmdDrawIndirect(pass.commands, draw_, 0, 1, 0);
}

VkDrawIndirectCommand Baseline::lastDraw() const {
    VkDrawIndirectCommand command{};
    device_.download(draw_, std::as_writable_bytes(std::span(&command, 1)));
    return command;
}

} // namespace grassbake::bench
