#include "ground/root_sample.h"

#include <grassbake/tree.h>

namespace grassbake {

RootSample::RootSample(std::span<const Reader> from, const WorldBox& window, double count) : files(from) {
    const auto meets = [&](const WorldBox& box, uint32_t) { return box.meets(window); };
    double roots = 0;
    double densest = 0;
    for (size_t file = 0; file < files.size(); ++file) {
        for (size_t index = 0; index < files[file].layers().size(); ++index) {
            const Layer& layer = files[file].layers()[index];
            double layerRoots = 0;
            double area = 1e-4;
            queryTree(layer, meets, [&](uint32_t chunk) {
                parts.push_back({file, index, &layer, &layer.chunks[chunk]});
                const WorldBox box = layer.toWorld(layer.bounds(layer.chunks[chunk]));
                bounds.include(box.within(window));
                layerRoots += layer.chunks[chunk].rootCount;
                area += (box.max.x - box.min.x) * (box.max.z - box.min.z);
            });
            roots += layerRoots;
            densest = std::max(densest, layerRoots / area);
        }
    }
    if (roots > 0) {
        share = std::min(1.0, count / roots);
        spacing = 1 / std::sqrt(densest * share);
    }
}

bool RootSample::read(const std::function<void(const Part&, const ChunkData&)>& visit) const {
    ChunkData data;
    bool whole = true;
    for (const Part& part : parts) {
        try {
            files[part.fileIndex].read(*part.layer, *part.chunk, data,
                                       static_cast<uint32_t>(std::ceil(share * part.chunk->rootCount)));
        } catch (const std::exception&) {
            whole = false;
            continue;
        }
        visit(part, data);
    }
    return whole;
}

} // namespace grassbake
