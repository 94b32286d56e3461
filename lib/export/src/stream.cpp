#include "stream.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace grassbake::exporting {
namespace {

constexpr size_t kBatchBlades = 1U << 12; // enough to pay for a task and a write, few enough to stay in cache
constexpr uint32_t kMaxSliceBlades = 1U << 15;
constexpr int kMaxBatchesInFlight = 16;

struct Batch {
    std::vector<Slice> slices;
    std::vector<Buffer> streams;
};

} // namespace

void streamSlices(const Selection& selection, ByteSink& sink, std::vector<uint64_t> streamOffsets,
                  const EncodeSlice& encode) {
    // Batches leave in the order they entered, so the ring's next slot is always free.
    std::vector<Batch> ring(
        static_cast<size_t>(std::min(2 * tbb::this_task_arena::max_concurrency(), kMaxBatchesInFlight)));
    size_t started = 0;
    std::span<const Excerpt> rest = selection.excerpts();
    Slice latest;

    const auto nextSlice = [&] {
        const Excerpt& excerpt = rest.front();
        if (latest.excerpt != &excerpt)
            latest = {.excerpt = &excerpt,
                      .data = std::make_shared<ChunkData>(selection.read(excerpt)),
                      .firstBlade = excerpt.firstBlade};
        latest.firstBlade += latest.bladeCount;
        latest.begin = latest.end;
        latest.end = std::min(excerpt.rootCount, latest.begin + kMaxSliceBlades / excerpt.layer->tuftBlades);
        latest.bladeCount = excerpt.bladesOn(std::span(latest.data->roots).first(latest.end).subspan(latest.begin));
        if (latest.end == excerpt.rootCount)
            rest = rest.subspan(1);
        return latest;
    };
    const auto readBatch = [&](tbb::flow_control& flow) {
        Batch* batch = &ring[started++ % ring.size()];
        if (rest.empty())
            flow.stop();
        for (size_t blades = 0; blades < kBatchBlades && !rest.empty();)
            blades += batch->slices.emplace_back(nextSlice()).bladeCount;
        return batch;
    };
    const auto encodeBatch = [&](Batch* batch) {
        batch->streams.resize(streamOffsets.size());
        for (const Slice& slice : batch->slices)
            encode(slice, batch->streams);
        batch->slices.clear();
        return batch;
    };
    const auto writeBatch = [&](Batch* batch) {
        for (size_t index = 0; index < streamOffsets.size(); ++index) {
            Buffer& stream = batch->streams[index];
            if (stream.bytes().empty())
                continue;
            sink.write(streamOffsets[index], stream.bytes());
            streamOffsets[index] += stream.bytes().size();
            stream.clear();
        }
    };
    tbb::parallel_pipeline(ring.size(),
                           tbb::make_filter<void, Batch*>(tbb::filter_mode::serial_in_order, readBatch) &
                               tbb::make_filter<Batch*, Batch*>(tbb::filter_mode::parallel, encodeBatch) &
                               tbb::make_filter<Batch*, void>(tbb::filter_mode::serial_in_order, writeBatch));
}

} // namespace grassbake::exporting
