// The pipelines of the built-in material.

#include "material.h"

#include "grass_resources.h"

#include <blade.frag+motion.h>
#include <blade.frag.h>
#include <blade.vert+motion+multiview.h>
#include <blade.vert+motion.h>
#include <blade.vert+multiview.h>
#include <blade.vert.h>
#include <plant.frag+motion.h>
#include <plant.frag.h>
#include <plant.vert+motion+multiview.h>
#include <plant.vert+motion.h>
#include <plant.vert+multiview.h>
#include <plant.vert.h>
#include <plant_depth.frag.h>

namespace grassbake {
namespace {

using Spirv = std::span<const uint32_t>;

/// Each stage without motion, and with it.
struct Variants {
    Spirv vertex[2];
    Spirv multiviewVertex[2];
    Spirv fragment[2];
};
constexpr Variants kBladeShaders{{spirv_blade_vert, spirv_blade_vert_motion},
                                 {spirv_blade_vert_multiview, spirv_blade_vert_motion_multiview},
                                 {spirv_blade_frag, spirv_blade_frag_motion}};
constexpr Variants kPlantShaders{{spirv_plant_vert, spirv_plant_vert_motion},
                                 {spirv_plant_vert_multiview, spirv_plant_vert_motion_multiview},
                                 {spirv_plant_frag, spirv_plant_frag_motion}};

/// An output's location cannot be a specialisation constant, so this changes its decoration.
std::vector<uint32_t> withMotionAt(Spirv fragment, uint32_t attachment) {
    constexpr size_t kHeaderWords = 5;
    constexpr uint32_t kDecorateWithOneOperand = 4U << 16 | 71;
    constexpr uint32_t kLocation = 30;
    std::vector words(fragment.begin(), fragment.end());
    for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16)
        if (words[at] == kDecorateWithOneOperand && words[at + 2] == kLocation &&
            words[at + 3] == glsl::kMotionLocation)
            words[at + 3] = attachment;
    return words;
}

} // namespace

BladeMaterial GrassResources::createMaterial(const RenderTarget& target) const {
    const bool hasColor = target.colorFormat != VK_FORMAT_UNDEFINED;
    if (target.motionAttachment > (hasColor ? std::min<size_t>(target.otherColorFormats.size(), 31) : 0) ||
        target.viewMask > 0b11)
        throw Error("render-target", "a render target's motion attachment or view mask is out of range",
                    "Give a colour format, list the motion's among otherColorFormats, and use the first two views.");
    const size_t moves = target.motionAttachment > 0 ? 1 : 0;
    const auto build = [&](const Variants* shaders, uint32_t kind, Spirv fragment, const char* name) {
        const std::vector<uint32_t> moved = withMotionAt(fragment, target.motionAttachment);
        gpu::GraphicsPipelineInfo info{
            .layout = layout_,
            .target = target,
            .shaders = {{VK_SHADER_STAGE_VERTEX_BIT,
                         (target.viewMask != 0 ? shaders->multiviewVertex : shaders->vertex)[moves],
                         {kind}}},
            .alphaToCoverage = kind == glsl::kCutOut,
            .writtenColors = 1U | 1U << target.motionAttachment,
            .name = name};
        if (!fragment.empty())
            info.shaders.push_back({VK_SHADER_STAGE_FRAGMENT_BIT,
                                    moved,
                                    {kind, std::bit_cast<uint32_t>(target.motionScale[0]),
                                     std::bit_cast<uint32_t>(target.motionScale[1])}});
        return gpu_.createPipeline(info);
    };
    const auto start = [&](const Variants& shaders, uint32_t kind, const char* name, Spirv depthFragment = {}) {
        return std::async(launch(), build, &shaders, hasColor ? kind : glsl::kDepthAlone,
                          hasColor ? shaders.fragment[moves] : depthFragment, name);
    };
    std::array jobs{start(kBladeShaders, glsl::kUnshadowed, "grass: blades"),
                    start(kPlantShaders, glsl::kSolidPlant, "grass: plants"),
                    start(kPlantShaders, glsl::kCutOut, "grass: cut-out plants", spirv_plant_depth_frag)};
    BladeMaterial material{.isMultiview = target.viewMask != 0};
    if (hasColor) {
        auto shadowed = start(kBladeShaders, glsl::kShadowed, "grass: shadowed blades");
        material.folded = start(kBladeShaders, glsl::kFolded, "grass: folded blades").get();
        material.shadowed = shadowed.get();
    }
    material.plain = jobs[0].get();
    material.plants = jobs[1].get();
    material.cutOutPlants = jobs[2].get();
    return material;
}

} // namespace grassbake
