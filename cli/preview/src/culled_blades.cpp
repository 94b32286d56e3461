#include "preview/culled_blades.h"

namespace grassbake {

std::vector<CulledBlade> readCulledBlades(const Device& device, const Grass& grass, uint32_t view) {
    glsl::CullResults results{};
    device.download(grass.culledBuffers(view).results, std::as_writable_bytes(std::span(&results, 1)));
    const glm::uvec4 counts = results.bladeCount;
    std::vector<glsl::DrawnBlade> records(counts.x + counts.y + counts.z + counts.w + results.drawnPlants);
    device.download(grass.culledBuffers(view).blades, std::as_writable_bytes(std::span(records)));
    std::vector<glsl::ResidentChunk> chunks(grass.statistics().residentChunks);
    device.download(grass.residentChunks(), std::as_writable_bytes(std::span(chunks)));

    std::vector<CulledBlade> blades;
    blades.reserve(records.size());
    for (const glsl::DrawnBlade& record : records) {
        const glsl::ResidentChunk& chunk = chunks.at(record.source & 0xFFFF);
        const Delivery::TileLayer& layer = grass.residentLayers()[chunk.layer];
        blades.push_back({record, layer.index, chunk.cell, layer.plant});
    }
    return blades;
}

} // namespace grassbake
