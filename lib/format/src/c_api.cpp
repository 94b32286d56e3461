#include <grassbake/blade.h>
#include <grassbake/c_api.h>
#include <grassbake/glsl/thinning.h>
#include <grassbake/tile_set.h>
#include <grassbake/tree.h>

#include <array>
#include <cstdio>
#include <cstring>

struct GrassbakeFile {
    grassbake::Reader reader;
};

namespace grassbake {
namespace {

static_assert(sizeof(GrassbakeBlade) == sizeof(ColoredBlade) &&
              offsetof(GrassbakeBlade, up) == offsetof(ColoredBlade, up) &&
              offsetof(GrassbakeBlade, facing) == offsetof(ColoredBlade, facing) &&
              offsetof(GrassbakeBlade, color) == offsetof(ColoredBlade, color) &&
              offsetof(GrassbakeBlade, height) == offsetof(ColoredBlade, height) &&
              offsetof(GrassbakeBlade, forward) == offsetof(ColoredBlade, forward));

/// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 4096> lastError;

GrassbakeStatus fail(GrassbakeStatus status, const char* cause, const char* remedy) {
    std::snprintf(lastError.data(), lastError.size(), "%s. %s", cause, remedy);
    return status;
}

/// No exception crosses into C.
template <class Action>
GrassbakeStatus guarded(const Action& action) {
    try {
        action();
        return GRASSBAKE_OK;
    } catch (const Error& error) {
        const GrassbakeStatus status = error.id() == kInvalidFileError || error.id() == kUnfinishedSetError
                                           ? GRASSBAKE_INVALID_FILE
                                       : error.id() == "grass-too-new" ? GRASSBAKE_TOO_NEW
                                                                       : GRASSBAKE_UNREADABLE;
        return fail(status, error.what(), error.remedy().c_str());
    } catch (const std::bad_alloc&) {
        return fail(GRASSBAKE_OUT_OF_MEMORY, "there is not enough memory", "Free some, and try again.");
    } catch (const std::exception& error) {
        return fail(GRASSBAKE_BAD_ARGUMENT, error.what(), "Check the call against grassbake/c_api.h.");
    }
}

void require(bool condition, const char* cause) {
    if (!condition)
        throw std::invalid_argument(cause);
}

/// Sets an output to zero, so that it is defined whatever fails later.
template <class Value>
Value& cleared(Value* out) {
    require(out != nullptr, "an output pointer is null");
    return *out = {};
}

const Layer& layerAt(const GrassbakeFile* file, uint32_t index) {
    require(file != nullptr, "the file is null");
    require(index < file->reader.layers().size(), "the layer index is out of range");
    return file->reader.layers()[index];
}

const Chunk& chunkAt(const Layer& layer, uint32_t index) {
    require(index < layer.chunks.size(), "the chunk index is out of range");
    return layer.chunks[index];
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

void decodePrefix(const Reader& reader, const Layer& layer, const Chunk& chunk, std::span<ColoredBlade> out) {
    const size_t wholeTufts = out.size() / layer.tuftBlades;
    const size_t rest = out.size() % layer.tuftBlades;
    ChunkData data;
    reader.read(layer, chunk, data, static_cast<uint32_t>(wholeTufts + (rest > 0 ? 1 : 0)));
    const auto decode = [&](size_t first, size_t roots, ColoredBlade* blades) {
        decodeBlades(layer, chunk, std::span(data.roots).subspan(first, roots),
                     layer.hasColor ? std::span(data.colors).subspan(first, roots) : std::span<PackedColor>(),
                     {blades, roots * layer.tuftBlades});
    };
    decode(0, wholeTufts, out.data());
    if (rest > 0) {
        std::array<ColoredBlade, kMaxTuftBlades> tuft;
        decode(wholeTufts, 1, tuft.data());
        std::copy_n(tuft.begin(), rest, out.last(rest).begin());
    }
}

} // namespace
} // namespace grassbake

using namespace grassbake;

const char* grassbakeLastError() {
    return lastError.data();
}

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
    return file == nullptr ? 0 : static_cast<uint32_t>(file->reader.layers().size());
}

GrassbakeStatus grassbakeGetLayer(const GrassbakeFile* file, uint32_t layer, GrassbakeLayer* out) {
    return guarded([&] {
        GrassbakeLayer& info = cleared(out);
        const Layer& source = layerAt(file, layer);
        info.name = source.name.c_str();
        info.bladeCount = source.bladeCount();
        info.bounds = aroundBlades(source, source.worldBounds(), glsl::kRootFullSize);
        info.chunkCount = static_cast<uint32_t>(source.chunks.size());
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
        require(blades != nullptr || capacity == 0, "the blade buffer is null");
        const Layer& owner = layerAt(file, layer);
        const Chunk& source = chunkAt(owner, chunk);
        const uint32_t wanted = std::min(capacity, source.rootCount * owner.tuftBlades);
        decodePrefix(file->reader, owner, source, {reinterpret_cast<ColoredBlade*>(blades), wanted});
        decoded = wanted;
    });
}
