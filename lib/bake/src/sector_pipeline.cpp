#include "sector_pipeline.h"

#include "base/per_thread.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace grassbake {

void bakeInOrder(const LayerPlan& plan, const LayerIndex& index, double thinning, size_t count,
                 const std::function<Window(size_t)>& columnsOf, const Consume& consume) {
    struct Task {
        size_t number = 0;
        BakedColumns baked;
        std::function<void()> rest;
    };
    std::vector<Task> ring(static_cast<size_t>(3 * tbb::this_task_arena::max_concurrency()));
    RootFinder roots(plan.rootPlans);
    tbb::enumerable_thread_specific<ColumnBaker> bakers(std::cref(plan), std::cref(index), std::ref(roots), thinning);
    size_t next = 0;
    const auto start = [&](tbb::flow_control& flow) {
        if (next == count)
            flow.stop();
        Task* const task = &ring[next % ring.size()];
        task->number = next++;
        return task;
    };
    const auto stage = [](tbb::filter_mode mode, auto work) {
        return tbb::make_filter<Task*, Task*>(mode, [work](Task* task) {
            work(*task);
            return task;
        });
    };
    using enum tbb::filter_mode;
    tbb::parallel_pipeline(
        ring.size(),
        tbb::make_filter<void, Task*>(serial_in_order, start) & stage(parallel, [&](Task& task) {
            bakers.local().bake(columnsOf(task.number), task.baked);
        }) & stage(serial_in_order, [&](Task& task) {
            task.rest = consume(task.number, task.baked);
        }) & stage(parallel, [](Task& task) {
            if (task.rest)
                task.rest();
        }) & tbb::make_filter<Task*, void>(serial_in_order, [](Task*) {})); // so that the ring's next slot is free
}

LayerReport bakeSectors(const LayerPlan& plan, const LayerIndex& index, std::span<const glm::ivec2> sectors,
                        double thinning, const Consume& consume) {
    LayerReport report{.name = plan.info.name};
    uint64_t roots = 0;
    Removed removed{};
    bakeInOrder(
        plan, index, thinning, sectors.size(),
        [&](size_t number) { return Window::ofCell(sectors[number], plan.sectorBits - plan.grid.chunkBits); },
        [&](size_t number, const BakedColumns& baked) {
            for (const Chunk& chunk : baked.chunks.chunks())
                roots += chunk.rootCount;
            report.chunks += baked.chunks.chunks().size();
            std::ranges::transform(removed, baked.removed, removed.begin(), std::plus());
            return consume(number, baked);
        });
    const auto toBlades = [&](double thinnedRoots) {
        return static_cast<uint64_t>(std::llround(thinnedRoots / thinning)) * plan.info.tuftBlades;
    };
    report.blades = toBlades(static_cast<double>(roots));
    std::ranges::transform(removed, report.removed.begin(), toBlades);
    return report;
}

} // namespace grassbake
