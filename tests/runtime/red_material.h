#pragma once

#include "stage.h"

#include <own_material.frag.h>

namespace grassbake::test {

/// A host's own material, which draws in red. The runtime's set comes after `hostSets`.
class RedMaterial : public Guest {
public:
    using Draw = void (Grass::*)(VkCommandBuffer, uint32_t) const;

    RedMaterial(Preview& preview, std::span<const uint32_t> vertexShader, Draw drawIndirect,
                std::vector<VkDescriptorSetLayout> hostSets = {})
        : grass_(preview.grass()), drawIndirect_(drawIndirect), grassSet_(static_cast<uint32_t>(hostSets.size())) {
        hostSets.push_back(grass_.descriptorSetLayout());
        layout_ = gpu_.createLayout(hostSets);
        pipeline_ = gpu_.createPipeline(
            {layout_,
             preview.mainTarget(),
             {{VK_SHADER_STAGE_VERTEX_BIT, vertexShader}, {VK_SHADER_STAGE_FRAGMENT_BIT, spirv_own_material_frag}}});
    }

    void draw(const Pass& pass) override {
        gpu_.vkCmdBindPipeline(pass.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
        gpu_.vkCmdBindDescriptorSets(pass.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, grassSet_, 1,
                                     &pass.grassSet, 0, nullptr);
        gpu_.push(pass.commands, layout_, pass.camera.toClip);
        (grass_.*drawIndirect_)(pass.commands, 0);
    }

private:
    const gpu::Context& gpu_ = device().gpu();
    const Grass& grass_;
    Draw drawIndirect_;
    uint32_t grassSet_;
    gpu::Owned<VkPipelineLayout> layout_;
    gpu::Owned<VkPipeline> pipeline_;
};

} // namespace grassbake::test
