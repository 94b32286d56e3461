#include "format/c_support.h"

#include <grassbake/blade.h>
#include <grassbake/glsl/thinning.h>
#include <grassbake/tree.h>

#include <array>
#include <bit>
#include <cstring>

namespace grassbake {
namespace {

static_assert(sizeof(GrassbakeBlade) == sizeof(ColoredBlade) &&
              offsetof(GrassbakeBlade, up) == offsetof(ColoredBlade, up) &&
              offsetof(GrassbakeBlade, facing) == offsetof(ColoredBlade, facing) &&
              offsetof(GrassbakeBlade, color) == offsetof(ColoredBlade, color) &&
              offsetof(GrassbakeBlade, height) == offsetof(ColoredBlade, height) &&
              offsetof(GrassbakeBlade, forward) == offsetof(ColoredBlade, forward));

static_assert(sizeof(GrassbakePlantVertex) == sizeof(glsl::PlantVertex) &&
              offsetof(GrassbakePlantVertex, normal) == offsetof(glsl::PlantVertex, normal) &&
              offsetof(GrassbakePlantVertex, uv) == offsetof(glsl::PlantVertex, uv) &&
              offsetof(GrassbakePlantVertex, color) == offsetof(glsl::PlantVertex, color) &&
              offsetof(GrassbakePlantVertex, material) == offsetof(glsl::PlantVertex, material));
static_assert(GRASSBAKE_WRAP_CLAMP == static_cast<int>(Wrap::Clamp) &&
              GRASSBAKE_WRAP_REPEAT == static_cast<int>(Wrap::Repeat) &&
              GRASSBAKE_WRAP_MIRROR == static_cast<int>(Wrap::Mirror));

const Layer& layerAt(const GrassbakeFile* file, uint32_t index) {
    require(file != nullptr, "the file is null");
    return itemAt(file->reader.layers(), index, "layer");
}

const Chunk& chunkAt(const Layer& layer, uint32_t index) {
    return itemAt(layer.chunks, index, "chunk");
}

const Plant& plantAt(const GrassbakeFile* file, uint32_t layer, uint32_t index) {
    return *itemAt(layerAt(file, layer).plants, index, "plant").plant;
}

GrassbakeBox aroundBlades(const Layer& layer, const WorldBox& roots, uint32_t maxSize) {
    const double reach = glsl::bladeReach(layer.look, layer.longest(layer.look), layer.tuftBlades, maxSize, 1);
    const glm::dvec3 min = roots.min - reach;
    const glm::dvec3 max = roots.max + reach;
    return {{min.x, min.y, min.z}, {max.x, max.y, max.z}};
}

template <class Accepts>
void findChunks(const Layer& layer, const Accepts& accepts, uint32_t* chunks, uint32_t capacity, uint32_t& count) {
    require(chunks != nullptr || capacity == 0, "the chunk buffer is null");
    queryTree(
        layer, [&](const WorldBox& roots, uint32_t maxSize) { return accepts(aroundBlades(layer, roots, maxSize)); },
        [&](uint32_t index) {
            if (count < capacity)
                chunks[count] = index;
            ++count;
        });
}

bool overlap(const GrassbakeBox& a, const GrassbakeBox& b) {
    for (int axis = 0; axis < 3; ++axis)
        if (!(a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis]))
            return false;
    return true;
}

bool reachesInside(const GrassbakeBox& box, const GrassbakePlane& plane) {
    double furthest = plane.distance;
    for (int axis = 0; axis < 3; ++axis)
        furthest += plane.normal[axis] * (plane.normal[axis] < 0 ? box.min[axis] : box.max[axis]);
    return furthest >= 0;
}

/// `plants` is empty, or as long as `out`.
void decodePrefix(const Reader& reader, const Layer& layer, const Chunk& chunk, std::span<ColoredBlade> out,
                  std::span<uint8_t> plants) {
    const size_t wholeTufts = out.size() / layer.tuftBlades;
    const size_t rest = out.size() % layer.tuftBlades;
    ChunkData data;
    reader.read(layer, chunk, data, static_cast<uint32_t>(wholeTufts + (rest > 0 ? 1 : 0)));
    const auto decode = [&](size_t first, size_t roots, ColoredBlade* blades, uint8_t* theirPlants) {
        const size_t count = roots * layer.tuftBlades;
        decodeBlades(layer, chunk, std::span(data.roots).subspan(first, roots),
                     layer.hasColor ? std::span(data.colors).subspan(first, roots) : std::span<PackedColor>(),
                     {blades, count}, {theirPlants, plants.empty() ? 0 : count});
    };
    decode(0, wholeTufts, out.data(), plants.data());
    if (rest > 0) {
        std::array<ColoredBlade, kMaxTuftBlades> tuft;
        std::array<uint8_t, kMaxTuftBlades> tuftPlants{};
        decode(wholeTufts, 1, tuft.data(), tuftPlants.data());
        std::copy_n(tuft.begin(), rest, out.last(rest).begin());
        if (!plants.empty())
            std::copy_n(tuftPlants.begin(), rest, plants.last(rest).begin());
    }
}

/// `plants` may be null. Returns the number of blades.
uint32_t decodeChunk(const GrassbakeFile* file, uint32_t layer, uint32_t chunk, GrassbakeBlade* blades, uint8_t* plants,
                     uint32_t capacity) {
    require(blades != nullptr || capacity == 0, "the blade buffer is null");
    const Layer& owner = layerAt(file, layer);
    const Chunk& source = chunkAt(owner, chunk);
    const uint32_t wanted = std::min(capacity, source.rootCount * owner.tuftBlades);
    decodePrefix(file->reader, owner, source, {reinterpret_cast<ColoredBlade*>(blades), wanted},
                 {plants, plants == nullptr ? 0 : wanted});
    return wanted;
}

} // namespace
} // namespace grassbake

using namespace grassbake;

GrassbakeStatus grassbakeOpen(const char* path, GrassbakeFile** file) {
    return guarded([&] {
        GrassbakeFile*& opened = cleared(file);
        require(path != nullptr, "the path is null");
        opened = new GrassbakeFile{Reader(pathFromUtf8(path))};
    });
}

GrassbakeStatus grassbakeOpenMemory(const void* bytes, size_t size, GrassbakeFile** file) {
    return guarded([&] {
        GrassbakeFile*& opened = cleared(file);
        require(bytes != nullptr || size == 0, "the bytes are null");
        const std::span contents(static_cast<const std::byte*>(bytes), size);
        opened = new GrassbakeFile{Reader(std::make_shared<BorrowedBytes>(contents))};
    });
}

void grassbakeClose(GrassbakeFile* file) {
    delete file;
}

uint32_t grassbakeLayerCount(const GrassbakeFile* file) {
    return file == nullptr ? 0 : countOf(file->reader.layers());
}

GrassbakeStatus grassbakeGetLayer(const GrassbakeFile* file, uint32_t layer, GrassbakeLayer* out) {
    return guarded([&] {
        GrassbakeLayer& info = cleared(out);
        const Layer& source = layerAt(file, layer);
        info.name = source.name.c_str();
        info.bladeCount = source.bladeCount();
        info.bounds = aroundBlades(source, source.worldBounds(), glsl::kRootFullSize);
        info.chunkCount = countOf(source.chunks);
        for (const Chunk& chunk : source.chunks)
            info.maxChunkBlades = std::max(info.maxChunkBlades, chunk.rootCount * source.tuftBlades);
        info.tuftBlades = source.tuftBlades;
        info.curve = source.look.curve;
        std::memcpy(info.rootColor, &source.look.rootColor, sizeof(info.rootColor));
    });
}

GrassbakeStatus grassbakeGetChunk(const GrassbakeFile* file, uint32_t layer, uint32_t chunk, GrassbakeChunk* out) {
    return guarded([&] {
        GrassbakeChunk& info = cleared(out);
        const Layer& owner = layerAt(file, layer);
        const Chunk& source = chunkAt(owner, chunk);
        info = {aroundBlades(owner, owner.toWorld(owner.bounds(source)), source.maxSize), source.checksum,
                source.rootCount * owner.tuftBlades};
    });
}

GrassbakeStatus grassbakeQueryBox(const GrassbakeFile* file, uint32_t layer, const GrassbakeBox* box, uint32_t* chunks,
                                  uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        uint32_t& found = cleared(count);
        require(box != nullptr, "the box is null");
        const auto accepts = [&](const GrassbakeBox& bounds) { return overlap(bounds, *box); };
        findChunks(layerAt(file, layer), accepts, chunks, capacity, found);
    });
}

GrassbakeStatus grassbakeQueryFrustum(const GrassbakeFile* file, uint32_t layer, const GrassbakePlane* planes,
                                      uint32_t planeCount, uint32_t* chunks, uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        uint32_t& found = cleared(count);
        require(planes != nullptr || planeCount == 0, "the planes are null");
        const auto accepts = [&](const GrassbakeBox& bounds) {
            return std::all_of(planes, planes + planeCount,
                               [&](const GrassbakePlane& plane) { return reachesInside(bounds, plane); });
        };
        findChunks(layerAt(file, layer), accepts, chunks, capacity, found);
    });
}

GrassbakeStatus grassbakeDecode(const GrassbakeFile* file, uint32_t layer, uint32_t chunk, GrassbakeBlade* blades,
                                uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        uint32_t& decoded = cleared(count);
        decoded = decodeChunk(file, layer, chunk, blades, nullptr, capacity);
    });
}

GrassbakeStatus grassbakeDecodeWithPlants(const GrassbakeFile* file, uint32_t layer, uint32_t chunk,
                                          GrassbakeBlade* blades, uint8_t* plants, uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        uint32_t& decoded = cleared(count);
        require(plants != nullptr || capacity == 0, "the plant buffer is null");
        decoded = decodeChunk(file, layer, chunk, blades, plants, capacity);
    });
}

GrassbakeStatus grassbakeGetPlantCount(const GrassbakeFile* file, uint32_t layer, uint32_t* count) {
    return guarded([&] {
        uint32_t& plants = cleared(count);
        plants = countOf(layerAt(file, layer).plants);
    });
}

GrassbakeStatus grassbakeGetPlant(const GrassbakeFile* file, uint32_t layer, uint32_t plant, GrassbakePlant* out) {
    return guarded([&] {
        GrassbakePlant& info = cleared(out);
        const LayerPlant& grown = itemAt(layerAt(file, layer).plants, plant, "plant");
        const Plant& source = *grown.plant;
        info = {source.digest,        grown.share(),        source.bounds.height,      source.bounds.depth,
                source.bounds.radius, countOf(source.lods), countOf(source.materials), countOf(source.textures)};
    });
}

GrassbakeStatus grassbakeGetPlantLod(const GrassbakeFile* file, uint32_t layer, uint32_t plant, uint32_t lod,
                                     GrassbakePlantLod* out) {
    return guarded([&] {
        GrassbakePlantLod& info = cleared(out);
        const PlantMesh& mesh = itemAt(plantAt(file, layer, plant).lods, lod, "LOD");
        info = {countOf(mesh.vertices), 3 * countOf(mesh.triangles), mesh.error};
    });
}

GrassbakeStatus grassbakeGetPlantMaterial(const GrassbakeFile* file, uint32_t layer, uint32_t plant, uint32_t material,
                                          GrassbakePlantMaterial* out) {
    return guarded([&] {
        GrassbakePlantMaterial& info = cleared(out);
        const PlantMaterial& source = itemAt(plantAt(file, layer, plant).materials, material, "material");
        info = {source.name.c_str(),
                {source.color.r, source.color.g, source.color.b},
                source.texture == PlantMaterial::kNoTexture ? -1 : static_cast<int32_t>(source.texture),
                {static_cast<uint32_t>(source.wrap[0]), static_cast<uint32_t>(source.wrap[1])},
                source.alphaCutoff};
    });
}

GrassbakeStatus grassbakeGetPlantTexture(const GrassbakeFile* file, uint32_t layer, uint32_t plant, uint32_t texture,
                                         GrassbakePlantTexture* out) {
    return guarded([&] {
        GrassbakePlantTexture& info = cleared(out);
        const PlantTexture& source = itemAt(plantAt(file, layer, plant).textures, texture, "texture");
        info = {source.width, source.height};
    });
}

GrassbakeStatus grassbakeDecodePlantLod(const GrassbakeFile* file, uint32_t layer, uint32_t plant, uint32_t lod,
                                        GrassbakePlantVertex* vertices, uint32_t vertexCapacity, uint32_t* indices,
                                        uint32_t indexCapacity) {
    return guarded([&] {
        const Plant& source = plantAt(file, layer, plant);
        const PlantMesh& mesh = itemAt(source.lods, lod, "LOD");
        require(vertices != nullptr && vertexCapacity >= mesh.vertices.size(),
                "the vertex buffer is null or too small");
        require(indices != nullptr && indexCapacity >= 3 * mesh.triangles.size(),
                "the index buffer is null or too small");
        std::ranges::transform(mesh.vertices, vertices, [&](PackedPlantVertex packed) {
            return std::bit_cast<GrassbakePlantVertex>(glsl::unpackPlantVertex(packed, source.bounds));
        });
        for (const glm::u16vec3 corners : mesh.triangles)
            indices = std::copy_n(std::array{corners.x, corners.y, corners.z}.begin(), 3, indices);
    });
}

GrassbakeStatus grassbakeDecodePlantTexture(const GrassbakeFile* file, uint32_t layer, uint32_t plant, uint32_t texture,
                                            uint8_t* rgba, uint32_t capacity) {
    return guarded([&] {
        const PlantTexture& source = itemAt(plantAt(file, layer, plant).textures, texture, "texture");
        const size_t bytes = sizeof(glm::u8vec4) * source.width * source.height;
        require(rgba != nullptr && capacity >= bytes, "the texel buffer is null or too small");
        std::memcpy(rgba, source.texels().data(), bytes);
    });
}
