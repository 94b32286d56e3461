#include "level.h"

#include <grassbake/portable.h>
#include <grassbake/portable_api.h>

#include <glm/gtc/type_ptr.hpp>

struct GrassbakePortable {
    grassbake::PortableGrass grass;
    GrassbakeLevel level{grass.tiles(), grass.cuts()};
    // What the last results point to.
    std::vector<GrassbakeDraw> draws{};
    std::vector<GrassbakePageRows> changedRows{};
    std::vector<grassbake::FetchRequest> requests{};
};

namespace grassbake {
namespace {

static_assert(GRASSBAKE_TABLE_WIDTH == PortableLists::kTableWidth && GRASSBAKE_PAGES_SIDE == PortableLists::kPagesSide);

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
constexpr bool kCanStartThreads = false;
#else
constexpr bool kCanStartThreads = true;
#endif

PortableGrass portableWith(const GrassbakePortableOptions& options) {
    require(options.runJob == nullptr || !options.hasNoThreads, "runJob and hasNoThreads exclude each other");
    PortableLimits limits{.stream = fromC(options.stream)};
    setUnlessZero(limits.cutBytes, options.cutBytes);
    setUnlessZero(limits.fetchedBytes, options.fetchedBytes);
    setUnlessZero(limits.testedBlades, options.testedBlades);
    JobRunner runJob = jobRunnerOf(options.runJob, options.user);
    if (!runJob && (options.hasNoThreads || !kCanStartThreads))
        runJob = [](const std::function<void()>& job) { job(); };
    return PortableGrass(limits, std::move(runJob));
}

PortableFrame portableFrameOf(const GrassbakePortableFrame& frame) {
    const Focus focus = focusOf(frame.conditions);
    return {conditionsOf(frame.conditions),
            fromC(frame.conditions.wind, false),
            focus.eye,
            focus.focalPixels,
            glm::make_mat4(frame.toClip),
            frame.margin,
            frame.shadowDistance};
}

GrassbakeDraw toC(const PortableDraw& draw) {
    const int flags = (draw.isPlant ? GRASSBAKE_DRAW_PLANT : 0) | (draw.isShadow ? GRASSBAKE_DRAW_SHADOW : 0) |
                      (draw.cutsOut ? GRASSBAKE_DRAW_CUTS_OUT : 0);
    return {draw.indices.data(),         countOf(draw.indices), draw.vertexCount, draw.instanceCount, draw.id, draw.lod,
            static_cast<uint32_t>(flags)};
}

template <class Texel>
const uint8_t* firstByteOf(std::span<const Texel> texels) {
    return static_cast<const uint8_t*>(static_cast<const void*>(texels.data()));
}

/// `open` gives a Reader or a TileSet, or nothing yet.
template <class Open>
void loadFetched(GrassbakePortable* grass, GrassbakeTile* tile, bool* isLoaded, const Open& open) {
    bool& loaded = cleared(isLoaded);
    require(tile != nullptr, "the tile's pointer is null");
    if (auto opened = open(given(grass).grass.fetcher())) {
        load(&grass->level, std::move(*opened), tile);
        loaded = true;
    }
}

} // namespace
} // namespace grassbake

using namespace grassbake;

GrassbakeStatus grassbakePortableCreate(const GrassbakePortableOptions* options, GrassbakePortable** grass) {
    return guarded([&] {
        GrassbakePortable*& created = cleared(grass);
        created = new GrassbakePortable{portableWith(options == nullptr ? GrassbakePortableOptions{} : *options)};
    });
}

void grassbakePortableDestroy(GrassbakePortable* grass) {
    delete grass;
}

GrassbakeLevel* grassbakePortableLevel(GrassbakePortable* grass) {
    return grass == nullptr ? nullptr : &grass->level;
}

GrassbakeStatus grassbakePortableUpdate(GrassbakePortable* grass, const GrassbakePortableFrame* frame,
                                        GrassbakeLists* out) {
    return guarded([&] {
        GrassbakeLists& result = cleared(out);
        const PortableLists& lists = given(grass).grass.update(portableFrameOf(given(frame)));
        grass->draws.clear();
        for (const PortableDraw& draw : lists.draws)
            grass->draws.push_back(toC(draw));
        grass->changedRows.clear();
        for (const PageRows rows : lists.changedRows)
            grass->changedRows.push_back(std::bit_cast<GrassbakePageRows>(rows));
        result = {.draws = grass->draws.data(),
                  .table = glm::value_ptr(lists.table.front()),
                  .pages = firstByteOf(lists.pages),
                  .changedRows = grass->changedRows.data(),
                  .atlas = firstByteOf(lists.atlas),
                  .drawCount = countOf(lists.draws),
                  .tableHeight = lists.tableHeight,
                  .tableRows = lists.tableRows,
                  .pageLayers = lists.pageLayers,
                  .changedRowsCount = countOf(lists.changedRows),
                  .atlasWidth = lists.atlasSize.x,
                  .atlasHeight = lists.atlasSize.y,
                  .atlasBytes = countOf(std::as_bytes(lists.atlas)),
                  .plantsChanged = lists.plantsChanged,
                  .filling = grass->grass.statistics().filling};
    });
}

GrassbakeStatus grassbakePortableWaitForStreaming(GrassbakePortable* grass, bool* needsMore) {
    return guarded([&] {
        bool& more = cleared(needsMore);
        more = given(grass).grass.waitForStreaming();
    });
}

GrassbakeStatus grassbakePortableGetStatistics(GrassbakePortable* grass, GrassbakePortableStatistics* out) {
    return guarded([&] {
        GrassbakePortableStatistics& info = cleared(out);
        const PortableStatistics& source = given(grass).grass.statistics();
        info = {source.storedBlades, source.residentBlades, source.listedBlades, source.droppedBlades,
                source.triangles,    source.textureBytes,   source.densityScale, source.drawDistance};
    });
}

GrassbakeStatus grassbakePortableFetchTile(GrassbakePortable* grass, const char* name, GrassbakeTile* tile,
                                           bool* isLoaded) {
    return guarded(
        [&] { loadFetched(grass, tile, isLoaded, [&](Fetcher& fetcher) { return fetcher.openFile(&given(name)); }); });
}

GrassbakeStatus grassbakePortableFetchSet(GrassbakePortable* grass, const char* name, const char* const* fileNames,
                                          uint32_t fileCount, GrassbakeTile* tile, bool* isLoaded) {
    return guarded([&] {
        loadFetched(grass, tile, isLoaded,
                    [&](Fetcher& fetcher) { return fetcher.openSet(&given(name), namesOf(fileNames, fileCount)); });
    });
}

GrassbakeStatus grassbakePortableTakeRequests(GrassbakePortable* grass, uint32_t gap, GrassbakeRequest* requests,
                                              uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        uint32_t& written = cleared(count);
        const std::span room = given(requests, capacity);
        given(grass).requests = given(grass).grass.fetcher().takeRequests(capacity, gap);
        for (const FetchRequest& request : grass->requests)
            room[written++] = {request.offset, request.size, request.id, request.file.c_str()};
    });
}

GrassbakeStatus grassbakePortableSupply(GrassbakePortable* grass, uint32_t request, uint64_t fileSize,
                                        const void* bytes, size_t count) {
    return guarded([&] {
        given(grass).grass.fetcher().supply(request, fileSize, given(static_cast<const std::byte*>(bytes), count));
    });
}

GrassbakeStatus grassbakePortableFail(GrassbakePortable* grass, uint32_t request, const char* reason) {
    return guarded([&] { given(grass).grass.fetcher().fail(request, reason == nullptr ? "" : reason); });
}
