#include "layer_comparison.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace grassbake {
namespace {

constexpr double kMaxTolerance = 10;

const Layer* findLayer(const Reader& file, const std::string& name) {
    const auto found = std::ranges::find(file.layers(), name, &Layer::name);
    return found == file.layers().end() ? nullptr : &*found;
}

/// The settings that the baker recorded, and the layer's own fields.
std::map<std::string, std::string> settingsOf(const Layer& layer) {
    std::map<std::string, std::string> settings = layer.settings;
    settings["chunk_size"] = fmt::format("{}", layer.chunkSide());
    settings["lattice_step"] = fmt::format("{}", layer.latticeStep());
    settings["tuft_blades"] = fmt::format("{}", layer.tuftBlades);
    settings["has_color"] = fmt::format("{}", layer.hasColor);
    for (size_t index = 0; const LayerPlant& each : layer.plants)
        settings[fmt::format("mesh[{}]", index++)] = fmt::format("{:016x}, {:.5g}%", each.digest, 100 * each.share());
    for (const LookField& field : lookFields())
        settings[fmt::format("look.{}", field.name)] = fmt::format("{}", fmt::join(field.in(layer.look), " "));
    return settings;
}

std::vector<SettingChange> changedSettings(const Layer& before, const Layer& after) {
    std::map<std::string, SettingChange> all;
    for (const auto& [name, value] : settingsOf(before))
        all[name].before = value;
    for (const auto& [name, value] : settingsOf(after))
        all[name].after = value;
    std::vector<SettingChange> changes;
    for (const auto& [name, values] : all)
        if (values.before != values.after)
            changes.push_back({name, values.before, values.after});
    return changes;
}

/// The file of a set's plants has no layers, so its plants are compared as the settings of one without blades.
Layer layerOfPlants(const Reader& file) {
    Layer layer;
    for (size_t index = 0; const auto& plant : file.directory().plants)
        layer.settings[fmt::format("plant[{}]", index++)] = fmt::format("{:016x}", plant->digest);
    return layer;
}

LayerDiff diffLayer(const Reader& before, const Reader& after, const Layer& named, const DiffOptions& options,
                    diffing::MapTally* map) {
    const Layer* old = findLayer(before, named.name);
    const Layer* now = findLayer(after, named.name);
    LayerDiff diff{.name = named.name};
    if (old != nullptr)
        diff.bladesBefore = old->bladeCount();
    if (now != nullptr)
        diff.bladesAfter = now->bladeCount();
    if (old != nullptr && now != nullptr)
        diff.settings = changedSettings(*old, *now);

    const Layer bare{static_cast<const LayerInfo&>(named), {}, {}};
    diff.regions =
        diffing::compareLayers({&before, &after}, {old != nullptr ? old : &bare, now != nullptr ? now : &bare}, options,
                               map, options.marks ? &diff.marks : nullptr);
    for (const ChangedRegion& region : diff.regions)
        diff.counts += region.counts;
    return diff;
}

} // namespace

void verifyChunks(const Reader& file) {
    constexpr size_t kChunksAtOnce = 16;
    for (const Layer& layer : file.layers()) {
        const auto verify = [&](const tbb::blocked_range<size_t>& range) {
            std::vector<std::byte> buffer;
            file.readStored(layer, std::span(layer.chunks).subspan(range.begin(), range.size()), buffer);
        };
        tbb::parallel_for(tbb::blocked_range<size_t>(0, layer.chunks.size(), kChunksAtOnce), verify,
                          tbb::simple_partitioner());
    }
}

void validateChunks(const Reader& file) {
    for (const Layer& layer : file.layers()) {
        tbb::parallel_for(tbb::blocked_range<size_t>(0, layer.chunks.size()), [&](const auto& range) {
            ChunkData scratch;
            for (size_t index = range.begin(); index < range.end(); ++index)
                file.validate(layer, layer.chunks[index], scratch);
        });
    }
}

DiffReport diffGrass(const Reader& before, const Reader& after, const DiffOptions& options) {
    if (!(options.tolerance >= 0 && options.tolerance <= kMaxTolerance))
        throw Error("tolerance-range", fmt::format("--tolerance is {}", options.tolerance),
                    fmt::format("Give a distance from 0 to {} metres.", kMaxTolerance));
    if (options.verifies) {
        verifyChunks(before);
        verifyChunks(after);
    }
    const auto map = options.map ? std::make_unique<diffing::MapTally>(before, after) : nullptr;

    DiffReport report{.bladesBefore = before.directory().bladeCount(), .bladesAfter = after.directory().bladeCount()};
    for (const Layer& layer : before.layers())
        report.layers.push_back(diffLayer(before, after, layer, options, map.get()));
    for (const Layer& layer : after.layers())
        if (findLayer(before, layer.name) == nullptr)
            report.layers.push_back(diffLayer(before, after, layer, options, map.get()));
    if (report.layers.empty())
        if (auto changes = changedSettings(layerOfPlants(before), layerOfPlants(after)); !changes.empty())
            report.layers.push_back(
                {.name = "plants", .bladesBefore = 0, .bladesAfter = 0, .settings = std::move(changes)});
    for (const LayerDiff& layer : report.layers)
        report.counts += layer.counts;
    if (map)
        report.map = map->finish(after);
    return report;
}

} // namespace grassbake
