#include "frame_state.h"
#include "ground.h"
#include "passes.h"
#include "patches.h"

#include <grassbake/baker.h>
#include <grassbake/tessellation.h>

#include <blade.frag.h>
#include <blade.geom.h>
#include <blade_depth.geom.h>
#include <equal.tese.h>
#include <fractional_even.tese.h>
#include <fractional_odd.tese.h>
#include <patch.frag.h>
#include <patch.tesc.h>
#include <patch.vert.h>

#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

namespace grassbake {
namespace {

constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr VkDescriptorType kSampler = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr std::array kGroupBindings{kStorage, kStorage, kStorage, kSampler, kSampler, kSampler};

/// Mesa's software device numbers a draw's tessellated vertices in 16 bits, and a patch can have 3,169.
constexpr uint32_t kSoftwarePatchesPerDraw = 20;

static_assert(static_cast<uint32_t>(FactorMode::Fixed) == glsl::kFactorFixed &&
              static_cast<uint32_t>(FactorMode::Screen) == glsl::kFactorScreen &&
              static_cast<uint32_t>(FactorMode::Distance) == glsl::kFactorDistance);

std::span<const uint32_t> evaluationShader(Partitioning partitioning) {
    if (partitioning == Partitioning::FractionalEven)
        return spirv_fractional_even_tese;
    if (partitioning == Partitioning::FractionalOdd)
        return spirv_fractional_odd_tese;
    return spirv_equal_tese; // for powers of two, the control shader rounds the factors
}

float factorValue(const TessellationSettings& settings) {
    const float value = settings.mode == FactorMode::Fixed    ? settings.factor
                        : settings.mode == FactorMode::Screen ? settings.edgePixels
                                                              : settings.edgeScale;
    if (!(value > 0 && value < HUGE_VALF))
        throw Error("bad-setting", fmt::format("a tessellation factor or scale is {}", value), "Keep it above 0.");
    return value;
}

/// Whether anything within `reach` of a box can be inside the planes. `toEye` places the box.
bool maybeInView(const glsl::ViewState& view, const glm::dmat4& toEye, const WorldBox& box, double reach) {
    return std::ranges::all_of(view.planes, [&](glm::dvec4 plane) {
        plane = plane * toEye;
        const glm::dvec3 furthest = glm::mix(box.min, box.max, glm::greaterThan(glm::dvec3(plane), glm::dvec3(0)));
        return glm::dot(plane, glm::dvec4(furthest, 1)) >= -reach;
    });
}

} // namespace

struct Tessellation::State {
    enum class Product { Blades, DisplacedGround, PlainGround };

    /// `recipe` has one layer.
    State(const Device& owner, Preview& preview, const Recipe& recipe, std::span<const Image> images)
        : device(owner), gpu(owner.gpu()), mainTarget(preview.mainTarget()), shadowTarget(preview.shadowTarget()),
          layer(Baker(recipe).layerInfo(0)), density(recipe.layers[0].density),
          patches(recipe, recipe.layers[0], layer.latticeStep(), images),
          vertices(device.upload(std::as_bytes(std::span(patches.vertices)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)),
          indices(device.upload(std::as_bytes(std::span(patches.triangles)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT)),
          frameBuffer(gpu.createBuffer(sizeof(glsl::PatchFrame), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)),
          counts(device.upload(gpu::bytesOf(TessellationCounts{}), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)),
          repeating(gpu.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT)),
          clamping(gpu.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)),
          white(device.upload(gpu::bytesOf(UINT32_MAX), {VK_FORMAT_R8G8B8A8_UNORM, {1, 1}})),
          sets(gpu.createSets(kGroupBindings, static_cast<uint32_t>(patches.groups.size()))),
          layout(gpu.createLayout({preview.grass().descriptorSetLayout(), sets.layout})) {
        std::vector<glsl::PatchPart> states;
        for (const PatchGroup& group : patches.groups)
            for (uint32_t role = 0; role < glsl::kRoleCount; ++role)
                states.emplace_back(group.state).role = role;
        parts = device.upload(std::as_bytes(std::span(states)), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);

        textures.resize(images.size());
        for (size_t index = 0; index < patches.groups.size(); ++index) {
            gpu::Binding color(3, white.view, clamping);
            if (const uint32_t material = patches.groups[index].material;
                material < images.size() && images[material].pixelCount() > 0) {
                if (textures[material].extent.width == 0)
                    textures[material] = uploadBaseColor(device, images[material]);
                color = {3, textures[material].view, patches.materials.at(material).repeat ? repeating : clamping};
            }
            gpu.write(sets.sets[index], {{0, frameBuffer}, {1, parts}, {2, counts}, color});
        }
        uploadMaps();
    }

    void uploadMaps() {
        std::map<const std::byte*, gpu::Texture> uploaded; // grounds often share one image
        const auto bindingOf = [&](uint32_t binding, const PatchMap& map) {
            const Image& image = map.image;
            if (image.pixelCount() == 0)
                return gpu::Binding(binding, white.view, clamping);
            if (const uint32_t largest = gpu.properties.limits.maxImageDimension2D;
                std::max(image.width, image.height) > largest)
                throw Error("map-too-large",
                            fmt::format("a map of {} × {} does not fit {}", image.width, image.height, device.name()),
                            fmt::format("Keep each side within {}, or bake the grass.", largest));
            const auto [texture, isNew] = uploaded.try_emplace(image.pixels.get());
            if (isNew)
                texture->second =
                    device.upload({image.pixels.get(), image.byteSize()},
                                  {image.type == SampleType::U8 ? VK_FORMAT_R8_UNORM : VK_FORMAT_R16_UNORM,
                                   {image.width, image.height}});
            return gpu::Binding(binding, texture->second.view, map.repeats ? repeating : clamping);
        };
        device.waitIdle();
        for (size_t index = 0; index < patches.groups.size(); ++index)
            gpu.write(sets.sets[index], {bindingOf(4, patches.maps[patches.groups[index].visibility]),
                                         bindingOf(5, patches.maps[patches.groups[index].displacement])});
        maps = std::move(uploaded);
    }

    /// Each is built when it is first needed.
    VkPipeline pipeline(Product product, bool isShadow) {
        const bool tessellates = product != Product::PlainGround;
        const Partitioning partitioning = tessellates ? settings.partitioning : Partitioning::Integer;
        gpu::Owned<VkPipeline>& known = pipelines[{product, partitioning, isShadow}];
        if (known != VK_NULL_HANDLE)
            return known;

        gpu::GraphicsPipelineInfo info{.layout = layout,
                                       .target = isShadow ? shadowTarget : mainTarget,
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
        known = gpu.createPipeline(info);
        return known;
    }

    /// `view` culls whole clusters here. The shaders cull patches by the pass's own set.
    void drawGroups(const Pass& pass, uint32_t role, const View& view) {
        const VkDeviceSize offset = 0;
        gpu.vkCmdBindVertexBuffers(pass.commands, 0, 1, vertices.handle.address(), &offset);
        gpu.vkCmdBindIndexBuffer(pass.commands, indices, 0, VK_INDEX_TYPE_UINT32);
        const glsl::ViewState planes = viewState(view, 0);
        for (uint32_t index = 0; index < patches.groups.size(); ++index) {
            const PatchGroup& group = patches.groups[index];
            const Product product = role == glsl::kRoleBlades   ? Product::Blades
                                    : group.state.strength != 0 ? Product::DisplacedGround
                                                                : Product::PlainGround;
            if (product == Product::Blades && !group.grows)
                continue;
            bindGraphics(gpu, pass.commands, pipeline(product, pass.isShadow), layout,
                         {pass.grassSet, sets.sets[index]});
            for (const glm::dmat4& placement : group.placements) {
                const glm::dmat4 toEye = glm::translate(glm::dmat4(1), -pass.frame.eye) * placement;
                gpu.push(pass.commands, layout,
                         glsl::PatchDraw{pass.camera.toClip, glm::transpose(glm::dmat4x3(toEye)),
                                         index * glsl::kRoleCount + role});
                drawClusters(pass, group, product, planes, toEye);
            }
        }
    }

    void drawClusters(const Pass& pass, const PatchGroup& group, Product product, const glsl::ViewState& planes,
                      const glm::dmat4& toEye) const {
        const bool inPieces =
            product != Product::PlainGround && gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
        const bool blades = product == Product::Blades;
        const float fadeEnd = pass.frame.detail.fadeEnd;
        const double moved = glsl::furthestDisplacement(group.state);
        const double reach = moved + (blades ? glsl::reachWithin(frame.layer, fadeEnd) : 0);
        for (const GroundCluster& cluster : group.clusters) {
            if (!maybeInView(planes, toEye, cluster.bounds, reach) ||
                (blades && distanceTo(cluster.bounds, pass.frame.eye - group.centre) > fadeEnd + moved))
                continue;
            const uint32_t piece = inPieces ? 3 * kSoftwarePatchesPerDraw : cluster.indexCount;
            for (uint32_t done = 0; done < cluster.indexCount; done += piece)
                gpu.vkCmdDrawIndexed(pass.commands, std::min(piece, cluster.indexCount - done), 1,
                                     cluster.firstIndex + done, group.firstVertex, 0);
        }
    }

    const Device& device;
    const gpu::Context& gpu;
    const RenderTarget mainTarget, shadowTarget;
    TessellationSettings settings;
    LayerInfo layer; ///< as a bake would have it, so that clumps and patches fall in the same places
    double density;
    const Patches patches;
    glsl::PatchFrame frame{};

    gpu::Buffer vertices, indices, frameBuffer, counts, parts;
    gpu::Owned<VkSampler> repeating, clamping;
    gpu::Texture white;
    std::vector<gpu::Texture> textures;
    std::map<const std::byte*, gpu::Texture> maps;
    gpu::DescriptorSets sets; ///< one for each group
    gpu::Owned<VkPipelineLayout> layout;
    std::map<std::tuple<Product, Partitioning, bool>, gpu::Owned<VkPipeline>> pipelines;
};

Tessellation::Tessellation(const Device& device, Preview& preview, const Recipe& recipe, size_t layer,
                           std::span<const Image> textures) {
    requireStages(device.hasTessellation(), device.name());
    if (layer >= recipe.layers.size())
        throw Error("usage", fmt::format("the recipe has no layer {}", layer), "Layers count from 0.");
    Recipe alone = recipe;
    alone.layers = {recipe.layers[layer]};
    state_ = std::make_unique<State>(device, preview, alone, textures);
}

Tessellation::~Tessellation() = default;

void Tessellation::requireStages(bool hasStages, std::string_view deviceName) {
    if (!hasStages)
        throw Error("no-tessellation",
                    fmt::format("{} lacks the tessellation and geometry shaders that this technique needs", deviceName),
                    "Bake the grass and preview the .grass file, or name another device in GRASSBAKE_DEVICE.");
}

std::vector<std::string> Tessellation::ignoredSettings(const Recipe& recipe, size_t layerIndex) {
    const LayerRecipe& layer = recipe.layers.at(layerIndex);
    std::vector<std::string> keys;
    for (const auto& [key, used] : {std::pair("visibility maps after the first", layer.visibility.size() > 1),
                                    {"vertex_color", layer.vertexColor.has_value()},
                                    {"slope", layer.slope.has_value()},
                                    {"altitude", layer.altitude.has_value()},
                                    {"noise", layer.noise.has_value()},
                                    {"size_map", layer.sizeMap.has_value()},
                                    {"taper", layer.taper > 0},
                                    {"color_map", layer.colorMap.has_value()},
                                    {"color_from_ground", layer.colorFromGround},
                                    {"tuft_blades", layer.tuftBlades > 1},
                                    {"blockers", !recipe.blockers.empty()},
                                    {"region", recipe.region.has_value()}})
        if (used)
            keys.emplace_back(key);
    return keys;
}

TessellationSettings& Tessellation::settings() {
    return state_->settings;
}

void Tessellation::setLook(const Look& look) {
    state_->layer.look = look;
}

void Tessellation::setDensity(double density) {
    state_->density = density;
}

void Tessellation::refreshMaps() {
    state_->uploadMaps();
}

double Tessellation::groundHeightAt(glm::dvec2 place) const {
    return state_->patches.heightAt(place);
}

WorldBox Tessellation::grassBounds() const {
    const double reach = glsl::longestBlade(state_->layer.look);
    return {state_->patches.rootBounds.min - reach, state_->patches.rootBounds.max + reach};
}

size_t Tessellation::patchCount() const {
    return state_->patches.growingTriangles;
}

TessellationCounts Tessellation::counts() const {
    TessellationCounts counts;
    state_->device.waitIdle();
    state_->device.download(state_->counts, std::as_writable_bytes(std::span(&counts, 1)));
    return counts;
}

void Tessellation::prepare(const Pass& pass) {
    State& state = *state_;
    const TessellationSettings& settings = state.settings;
    state.frame = {
        .layer = layerState(pass.frame, state.layer, state.layer.look, 1),
        .ground = groundState(pass.frame.eye, pass.camera.position, settings.tintsGround ? state.layer.look.height : 0),
        .factorMode = static_cast<uint32_t>(settings.mode),
        .factorValue = factorValue(settings),
        .powersOfTwo = settings.partitioning == Partitioning::PowerOfTwo,
        .density = static_cast<float>(state.density),
        .countsBlades = settings.countsBlades};
    state.gpu.barrier(pass.commands, gpu::kAnyAccess, gpu::kTransfer);
    state.gpu.update(pass.commands, state.frameBuffer, gpu::bytesOf(state.frame));
    state.gpu.update(pass.commands, state.counts, gpu::bytesOf(TessellationCounts{}));
    state.gpu.barrier(pass.commands, gpu::kTransfer, gpu::kAnyAccess);
}

void Tessellation::draw(const Pass& pass) {
    state_->drawGroups(pass, glsl::kRoleBlades, pass.frame.views[pass.isShadow ? 1 : 0]);
}

WorldBox Tessellation::groundBounds() const {
    return state_->patches.bounds;
}

void Tessellation::drawGround(const Pass& pass) {
    // The set's planes are the cull camera's. Ground is drawn whole for the sun, and for a camera that looks on.
    const View& culled = pass.frame.views.front();
    const uint32_t role = pass.isShadow                         ? glsl::kRoleGroundShadow
                          : pass.camera.toClip == culled.toClip ? glsl::kRoleGround
                                                                : glsl::kRoleWholeGround;
    state_->drawGroups(pass, role, {.toClip = pass.camera.toClip, .culls = culled.culls});
}

} // namespace grassbake
