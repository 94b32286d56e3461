#include "map_overlay.h"

#include "map_overlay_state.h"

#include <glm/ext/matrix_transform.hpp>
#include <map_overlay.frag.h>
#include <map_overlay.vert.h>

#include <bit>

namespace grassbake::viewer {
namespace {

constexpr std::array kMapBindings{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
/// A larger map is shown by every second texel, or every third, so that painting stays quick.
constexpr uint32_t kLargestShownMap = 2048;

struct MapVertex {
    glm::vec3 position;
    glm::vec2 uv;
};

/// The pages of one kind that are loaded, as one map from above. It has a rim of unpainted texels, which carries on.
MapLookup mapOfPaint(const Paint& paint, PaintKind kind) {
    constexpr size_t kPageSide = Paint::kPageTexels - 1;
    Box<2, int> places;
    for (const auto& [place, page] : paint.pages)
        if (place.kind == kind && page.image.pixels)
            places.include(glm::ivec2(place.x, place.z));
    if (places.empty())
        places.include(glm::ivec2(0));
    const glm::u64vec2 pages(places.max - places.min + 1);
    const size_t side = std::bit_floor(std::clamp<size_t>(kLargestShownMap / std::max(pages.x, pages.y), 1, kPageSide));
    const size_t stride = kPageSide / side;

    const glm::uvec2 size(glm::min(pages * side, uint64_t{kLargestShownMap}) + uint64_t{2});
    const Image map = Image::allocate(size.x, size.y, 1, SampleType::U8);
    std::fill_n(map.pixels.get(), size_t{size.x} * size.y,
                std::byte(paint.bare && kind == PaintKind::Density ? 0 : Paint::kNeutral));
    for (const auto& [place, page] : paint.pages) {
        const glm::u64vec2 corner = glm::u64vec2(glm::ivec2(place.x, place.z) - places.min) * side + uint64_t{1};
        if (place.kind != kind || !page.image.pixels || std::max(corner.x, corner.y) > kLargestShownMap)
            continue;
        const size_t channels = page.image.channels;
        for (size_t y = 0; y < side; ++y) {
            const std::byte* last = page.image.pixels.get() + (y * stride * Paint::kPageTexels + 1) * channels - 1;
            std::byte* out = map.pixels.get() + (corner.y + y) * size.x + corner.x;
            for (size_t x = 0; x < side; ++x) // colour is shown by its alpha
                out[x] = kind == PaintKind::Color ? std::byte{Paint::kNeutral} | last[x * stride * channels] >> 1
                                                  : last[x * stride];
        }
    }
    const double texel = paint.pageSize / static_cast<double>(side);
    const glm::dvec2 start = glm::dvec2(places.min) * paint.pageSize - 1.5 * texel;
    return {.rect = Rect{start, start + glm::dvec2(size) * texel}, .images = {map}};
}

} // namespace

MapOverlay::MapOverlay(const Device& device, const RenderTarget& target) : device_(device) {
    const gpu::Context& gpu = device.gpu();
    setLayout_ = gpu.createSets(kMapBindings, 1).layout;
    layout_ = gpu.createLayout({setLayout_});
    pipeline_ = gpu.createPipeline({.layout = layout_,
                                    .target = target,
                                    .shaders = {{VK_SHADER_STAGE_VERTEX_BIT, spirv_map_overlay_vert},
                                                {VK_SHADER_STAGE_FRAGMENT_BIT, spirv_map_overlay_frag}},
                                    .vertexStride = sizeof(MapVertex),
                                    .attributes = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(MapVertex, position)},
                                                   {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(MapVertex, uv)}},
                                    .writesDepth = false,
                                    .blends = true});
}

MapOverlay::MeshBuffers MapOverlay::upload(const Mesh& mesh) const {
    const glm::dvec3 origin = mesh.positions.front();
    std::vector<MapVertex> vertices(mesh.positions.size());
    for (size_t index = 0; index < vertices.size(); ++index)
        vertices[index] = {mesh.positions[index] - origin, mesh.uv(map_.uvSet, index)};
    return {origin, device_.upload(std::as_bytes(std::span(vertices)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT),
            device_.upload(std::as_bytes(std::span(mesh.triangles)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT)};
}

gpu::Texture MapOverlay::upload(const Image& map) const {
    if (!map.pixels)
        return device_.upload(gpu::bytesOf(uint8_t{255}), {VK_FORMAT_R8_UNORM, {1, 1}});
    const uint32_t stride = (std::max(map.width, map.height) + kLargestShownMap - 1) / kLargestShownMap;
    const VkExtent2D extent{(map.width + stride - 1) / stride, (map.height + stride - 1) / stride};
    const size_t step = sampleBytes(map.type);
    std::vector<std::byte> texels(size_t{extent.width} * extent.height);
    std::byte* out = texels.data();
    for (size_t y = 0; y < map.height; y += stride) {
        const std::byte* highBytes = map.pixels.get() + y * map.width * step + step - 1;
        for (size_t x = 0, width = map.width; x < width; x += stride)
            *out++ = highBytes[x * step];
    }
    return device_.upload(texels, {VK_FORMAT_R8_UNORM, extent});
}

void MapOverlay::follow(const Session& session, PaintTarget target) {
    if (const auto now = std::tuple(session.revision(), target.layer, target.map, target.kind);
        std::exchange(shown_, now) == now)
        return;
    placed_.clear();
    const Recipe& recipe = session.recipe();
    if (target.layer >= recipe.layers.size())
        return;
    const LayerRecipe& layer = recipe.layers[target.layer];
    isPaint_ = target.map >= layer.visibility.size();
    MapLookup map = isPaint_ ? mapOfPaint(layer.paint.value_or(Paint()), target.kind) : layer.visibility[target.map];
    if (isPaint_)
        map.images = std::vector(recipe.ground.size(), map.images.front());
    if (ground_ != session.ground() || map.uvSet != map_.uvSet)
        meshes_.clear();
    ground_ = session.ground();
    map_ = map;

    textures_.clear();
    sampler_ = device_.gpu().createSampler(VK_FILTER_LINEAR, map.repeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                                                        : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    sets_ = device_.gpu().createSets(kMapBindings, static_cast<uint32_t>(map.images.size()));
    std::map<const std::byte*, size_t> textureOf;
    const Scene& scene = ground_->terrain.scene();
    for (const auto& [part, ground] : ground_->terrain.partsOf(recipe, target.layer)) {
        const uint32_t mesh = scene.instances[part].mesh;
        if (scene.meshes[mesh].triangles.empty())
            continue;
        if (!meshes_.contains(mesh))
            meshes_[mesh] = upload(scene.meshes[mesh]);
        const auto [texture, isNew] = textureOf.try_emplace(map.images[ground].pixels.get(), textures_.size());
        if (isNew)
            device_.gpu().write(sets_.sets[texture->second],
                                {{0, textures_.emplace_back(upload(map.images[ground])).view, sampler_}});
        placed_.push_back({part, texture->second, projectionOf(map, map.images[ground], recipe.ground[ground])});
    }
}

void MapOverlay::draw(const Pass& pass) {
    const gpu::Context& gpu = device_.gpu();
    glsl::MapDraw constants{.remap = map_.remap.scaleAndOffset(), .isPaint = isPaint_ ? 1.0F : 0.0F};
    gpu.vkCmdBindPipeline(pass.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    for (const Placed& placed : placed_) {
        const Scene& scene = ground_->terrain.scene();
        const Instance& instance = scene.instances[placed.part];
        const MeshBuffers& mesh = meshes_.at(instance.mesh);
        const glm::dmat4 toWorld = glm::translate(instance.toWorld, mesh.origin);
        constants.toClip = glm::dmat4(pass.camera.toClip) * (glm::translate(glm::dmat4(1), -pass.frame.eye) * toWorld);
        // A projection is affine, so a step along each axis tells all of it.
        const glm::dvec3 origin = toWorld[3];
        const glm::dvec2 start = placed.projection(origin, {0, 0});
        const auto step = [&](glm::dvec3 position, glm::dvec2 uv) {
            return placed.projection(origin + position, uv) - start;
        };
        const glm::dmat2x4 rows =
            glm::transpose(glm::dmat4x2(step(toWorld[0], {}), step(toWorld[1], {}), step(toWorld[2], {}), start));
        const glm::dmat2 uvRows = glm::transpose(glm::dmat2(step({}, {1, 0}), step({}, {0, 1})));
        constants.toU = rows[0];
        constants.toV = rows[1];
        constants.fromUvs = glm::dvec4(uvRows[0], uvRows[1]);
        const VkDeviceSize offset = 0;
        gpu.push(pass.commands, layout_, constants);
        gpu.vkCmdBindDescriptorSets(pass.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1,
                                    &sets_.sets[placed.texture], 0, nullptr);
        gpu.vkCmdBindVertexBuffers(pass.commands, 0, 1, mesh.vertices.handle.address(), &offset);
        gpu.vkCmdBindIndexBuffer(pass.commands, mesh.indices, 0, VK_INDEX_TYPE_UINT32);
        gpu.vkCmdDrawIndexed(pass.commands, static_cast<uint32_t>(3 * scene.meshes[instance.mesh].triangles.size()), 1,
                             0, 0, 0);
    }
}

} // namespace grassbake::viewer
