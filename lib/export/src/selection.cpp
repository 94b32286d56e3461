#include "selection.h"

#include <grassbake/blade.h>
#include <grassbake/glsl/thinning.h>

#include <fmt/format.h>

#include <bitset>

namespace grassbake::exporting {
namespace {

void requireExportable(const Reader& file, const ExportOptions& options) {
    if (const std::optional<Shard>& shard = file.directory().shard)
        throw Error("shard-unmerged",
                    fmt::format("{}: this is shard {} of {}, and not a finished bake", file.source().name(),
                                shard->index, shard->count),
                    "Join the shards with grassbake merge, and export the result.");
    const auto assumedAxes = [](const Layer& layer) {
        return layer.settings.contains(std::string(kAssumedAxesSetting));
    };
    if (options.preset == ExportPreset::Unity && std::ranges::any_of(file.layers(), assumedAxes))
        throw Error(
            "heightmap-axes-assumed",
            file.source().name() + ": its heightmap was laid out as an image, which is not where Unity puts a terrain",
            "Bake it again with --from unity (\"from\" in a recipe), or with --from image to keep it as it lies.");
}

void requireLayer(const Reader& file, const std::string& name) {
    std::vector<std::string> known;
    for (const Layer& layer : file.layers()) {
        if (layer.name == name)
            return;
        known.push_back('"' + layer.name + '"');
    }
    throw Error("layer-unknown", fmt::format("{}: there is no layer \"{}\"", file.source().name(), name),
                fmt::format("Choose among {}.", fmt::join(known, ", ")));
}

/// A larger fraction only adds roots.
uint32_t thinnedCount(const Chunk& chunk, double fraction) {
    return std::min(chunk.rootCount, static_cast<uint32_t>(chunk.rootCount * fraction + ditherOf(chunk)));
}

} // namespace

double ditherOf(const Chunk& chunk) {
    return std::ldexp(glsl::hashPlace(glm::uvec2(chunk.cell.x, chunk.cell.z), static_cast<uint32_t>(chunk.cell.y)),
                      -32);
}

uint64_t Excerpt::bladesOn(std::span<const PackedRoot> roots) const {
    if (!plant)
        return roots.size() * layer->tuftBlades;
    const BladeDecoder decoder(*layer, *chunk);
    uint64_t count = 0;
    for (const PackedRoot root : roots)
        for (uint32_t member = 0; member < layer->tuftBlades; ++member)
            count += decoder.plant(layer->plants, root, member) == *plant ? 1U : 0U;
    return count;
}

Selection::Selection(const Reader& file, const ExportOptions& options, PlantOrder plantOrder)
    : file_(file), region_(options.region) {
    requireExportable(file, options);
    if (!(options.fraction > 0 && options.fraction <= 1))
        throw Error("fraction-range", fmt::format("--fraction is {}", options.fraction),
                    "Give a share above 0 and at most 1, such as 0.25.");
    if (!glm::all(glm::lessThan(region_.min, region_.max)))
        throw Error("region-empty", "--region has no area", "Give X0 Z0 X1 Z1, with X0 below X1 and Z0 below Z1.");
    for (const std::string& name : options.layers)
        requireLayer(file, name);
    for (const Layer& layer : file.layers()) {
        if (options.layers.empty() || std::ranges::count(options.layers, layer.name) > 0) {
            layers_.push_back(&layer);
            addExcerpts(layer, options, plantOrder);
        }
    }
}

void Selection::addExcerpts(const Layer& layer, const ExportOptions& options, PlantOrder plantOrder) {
    const bool widens = options.widen && layer.plants.empty();
    const auto widening = static_cast<float>(widens ? std::min(1 / options.fraction, double{glsl::kMaxWidening}) : 1);
    for (const Chunk& chunk : layer.chunks) {
        const WorldBox bounds = layer.toWorld(layer.bounds(chunk));
        if (glm::any(glm::lessThan(bounds.max, region_.min)) || !glm::all(glm::lessThan(bounds.min, region_.max)))
            continue;
        Excerpt excerpt{&layer, &chunk, layers_.size() - 1, thinnedCount(chunk, options.fraction)};
        excerpt.widening = widening;
        if (plantOrder == PlantOrder::Apart && layer.plants.size() > 1) {
            addEachPlant(excerpt);
            continue;
        }
        excerpt.rootCount = contains(bounds) ? excerpt.prefix : static_cast<uint32_t>(read(excerpt).roots.size());
        excerpt.bladeCount = uint64_t{excerpt.rootCount} * layer.tuftBlades;
        add(excerpt);
    }
}

void Selection::addEachPlant(const Excerpt& whole) {
    const Layer& layer = *whole.layer;
    const BladeDecoder decoder(layer, *whole.chunk);
    std::vector<Excerpt> apart(layer.plants.size(), whole);
    for (const PackedRoot root : read(whole).roots) {
        std::bitset<kMaxLayerPlants> grown;
        for (uint32_t member = 0; member < layer.tuftBlades; ++member) {
            const size_t plant = decoder.plant(layer.plants, root, member);
            ++apart[plant].bladeCount;
            apart[plant].rootCount += grown[plant] ? 0U : 1U;
            grown[plant] = true;
        }
    }
    for (size_t plant = 0; plant < apart.size(); ++plant) {
        apart[plant].plant = static_cast<uint8_t>(plant);
        add(apart[plant]);
    }
}

void Selection::add(Excerpt excerpt) {
    if (excerpt.rootCount == 0)
        return;
    excerpt.firstBlade = bladeCount_;
    bladeCount_ += excerpt.bladeCount;
    excerpts_.push_back(excerpt);
}

bool Selection::contains(glm::dvec3 point) const {
    return glm::all(glm::lessThanEqual(region_.min, point)) && glm::all(glm::lessThan(point, region_.max));
}

ChunkData Selection::read(const Excerpt& excerpt) const {
    const Layer& layer = *excerpt.layer;
    ChunkData data;
    file_.read(layer, *excerpt.chunk, data, excerpt.prefix);
    const bool isInside = contains(excerpt.bounds());
    if (isInside && !excerpt.plant)
        return data;

    const BladeDecoder decoder(layer, *excerpt.chunk);
    ChunkData taken;
    for (size_t index = 0; index < data.roots.size(); ++index) {
        const PackedRoot root = data.roots[index];
        if (!(isInside || contains(decoder.position(root))) || excerpt.bladesOn({&root, 1}) == 0)
            continue;
        taken.roots.push_back(root);
        if (layer.hasColor)
            taken.colors.push_back(data.colors[index]);
    }
    return taken;
}

Error tooManyBlades(const Selection& selection, const std::filesystem::path& output, std::string_view limit,
                    double fittingShare) {
    return {"export-too-large",
            fmt::format("{}: the export has {} blades, but {}", toUtf8(output),
                        fmt::group_digits(selection.bladeCount()), limit),
            fmt::format("Shrink it to under {:.2g}% with --fraction, --region or --layer, or export matrices to a "
                        ".json file, which has no limit.",
                        95 * fittingShare)};
}

} // namespace grassbake::exporting
