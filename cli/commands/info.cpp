#include "command.h"

#include "base/file_stamp.h"
#include "base/paths.h"
#include "base/text.h"
#include "export/look_json.h"
#include "format/skip_plant.h"

#include <grassbake/tile_set.h>

#include <fmt/format.h>

namespace grassbake::cli {
namespace {

Json boundsJson(const WorldBox& box) {
    if (box.empty())
        return nullptr;
    return {{"min", {box.min.x, box.min.y, box.min.z}}, {"max", {box.max.x, box.max.y, box.max.z}}};
}

std::string boundsText(const WorldBox& box) {
    if (box.empty())
        return "none";
    return fmt::format("({:.3f}, {:.3f}, {:.3f}) to ({:.3f}, {:.3f}, {:.3f})", box.min.x, box.min.y, box.min.z,
                       box.max.x, box.max.y, box.max.z);
}

/// The number of nodes at each tier, from the chunks up.
std::vector<size_t> nodesByTier(const Layer& layer) {
    std::vector<size_t> counts{layer.chunks.size()};
    for (const TreeNode& node : layer.tree.nodes) {
        counts.resize(std::max<size_t>(counts.size(), node.tier + 1U));
        ++counts[node.tier];
    }
    return counts;
}

/// `plant` is null for a tile that is away from its set.
Json plantJson(uint64_t digest, const Plant* plant) {
    Json json{{"digest", fmt::format("{:016x}", digest)}};
    if (plant == nullptr)
        return json;
    json["modelled_height"] = Json::parse(fmt::to_string(plant->bounds.height));
    for (const PlantMesh& lod : plant->lods)
        json["triangles"].push_back(lod.triangles.size());
    json["textures"] = Json::array();
    for (const PlantTexture& texture : plant->textures)
        json["textures"].push_back({texture.width, texture.height});
    return json;
}

std::string plantText(const Json& plant) {
    if (!plant.contains("triangles"))
        return plant["digest"].get<std::string>() + ", kept in its tile set";
    std::string text =
        fmt::format("modelled {:.3g} m tall, LODs of {} triangles", plant["modelled_height"].get<double>(),
                    fmt::join(plant["triangles"].get<std::vector<size_t>>(), ", "));
    for (const Json& size : plant["textures"])
        text += fmt::format(", a texture of {}", fmt::join(size.get<std::vector<size_t>>(), " × "));
    return text;
}

Json plantsJson(const Layer& layer) {
    Json plants = Json::array();
    for (const LayerPlant& grown : layer.plants) {
        plants.push_back(plantJson(grown.digest, grown.plant.get()));
        plants.back()["share"] = grown.share();
    }
    return plants;
}

Json layerJson(const Layer& layer) {
    return {{"name", layer.name},
            {"blades", layer.bladeCount()},
            {"roots", layer.rootCount()},
            {"chunks", layer.chunks.size()},
            {"chunk_size", layer.chunkSide()},
            {"lattice_step", layer.latticeStep()},
            {"has_color", layer.hasColor},
            {"bounds", boundsJson(layer.worldBounds())},
            {"tree", {{"top_nodes", layer.tree.topCount}, {"nodes_by_level", nodesByTier(layer)}}},
            {"settings", layer.settings},
            {"plants", plantsJson(layer)},
            {"look", Json::parse(lookJsonText(layer.look))}};
}

std::string layerText(const Layer& layer) {
    std::string text = fmt::format("\nlayer \"{}\"\n", printable(layer.name));
    const auto row = [&](std::string_view label, const std::string& value) {
        text += fmt::format("  {:<18} {}\n", printable(label), printable(value));
    };
    row("blades", countText(layer.bladeCount()));
    if (layer.tuftBlades > 1)
        row("roots", countText(layer.rootCount()));
    row("bounds", boundsText(layer.worldBounds()));
    row("chunks", fmt::format("{} of {} m, on a {:.3g} mm lattice", countText(layer.chunks.size()), layer.chunkSide(),
                              layer.latticeStep() * 1000));
    const std::vector<size_t> tiers = nodesByTier(layer);
    for (size_t tier = 1; tier < tiers.size(); ++tier)
        row(fmt::format("level {} ({})", tier, tier % 2 == 1 ? "oct" : "quad"), countText(tiers[tier]));
    for (const auto& [key, value] : layer.settings)
        row(key, value);
    for (const Json& plant : plantsJson(layer))
        row("plant", fmt::format("{:.3g}% of the layer, {}", 100 * plant["share"].get<double>(), plantText(plant)));
    for (const LookField& field : lookFields())
        row(field.name, fmt::format("{:.4g}", fmt::join(field.in(layer.look), " ")));
    return text;
}

uint64_t bytesOfTiles(const TileSet& set, const std::filesystem::path& folder) {
    uint64_t bytes = stampOf(folder / kSetPlantsFile).size;
    for (const glm::ivec2 cell : set.cells())
        bytes += stampOf(folder / tileFileName(cell)).size;
    return bytes;
}

/// Git passes a copy of a tile, which has no plants beside it.
Reader openAlone(const std::filesystem::path& path) {
    try {
        return Reader(path);
    } catch (const Error& error) {
        if (error.id() != kUnfinishedSetError)
            throw;
        return Reader(openGrass(path), skipPlant);
    }
}

Outcome showInfo(const std::string& path) {
    const std::filesystem::path place = pathFromUtf8(path);
    std::optional<TileSet> set;
    if (isFolder(place))
        set.emplace(place);
    const Reader file = set ? Reader(set->joined()) : openAlone(place);
    const Directory& directory = file.directory();
    const uint64_t blades = directory.bladeCount();
    const uint64_t bytes = set ? bytesOfTiles(*set, place) : file.source().size();
    const double bytesPerBlade = static_cast<double>(bytes) / static_cast<double>(std::max<uint64_t>(blades, 1));

    Outcome outcome;
    outcome.json = {{"format_version", file.directory().version},
                    {"blades", blades},
                    {"bytes", bytes},
                    {"bytes_per_blade", blades > 0 ? Json(bytesPerBlade) : Json()},
                    {"bounds", boundsJson(directory.worldBounds())},
                    {"shard", nullptr},
                    {"tiles", nullptr},
                    {"layers", Json::array()},
                    {"plants", Json::array()}};
    outcome.result = fmt::format("{}: {} blades in {}", printable(path), countText(blades), sizeText(bytes));
    if (blades > 0)
        outcome.result += fmt::format(", {:.2f} bytes a blade", bytesPerBlade);
    if (const auto& shard = directory.shard) {
        outcome.json["shard"] = {{"index", shard->index}, {"count", shard->count}};
        outcome.result += fmt::format(" (shard {} of {})", shard->index, shard->count);
    }
    if (set) {
        outcome.json["tiles"] = {{"count", set->cells().size()}, {"size", set->tileSize()}};
        outcome.result += fmt::format(" ({} tiles of {} m)", countText(set->cells().size()), set->tileSize());
    }
    outcome.result += fmt::format("\nbounds: {}\n", boundsText(directory.worldBounds()));
    for (const Layer& layer : directory.layers) {
        outcome.json["layers"].push_back(layerJson(layer));
        outcome.result += layerText(layer);
    }
    for (const auto& plant : directory.plants) {
        outcome.json["plants"].push_back(plantJson(plant->digest, plant.get()));
        if (directory.layers.empty())
            outcome.result += fmt::format("plant: {}\n", plantText(outcome.json["plants"].back()));
    }
    return outcome;
}

} // namespace

Run defineInfo(CLI::App& app) {
    auto path = std::make_shared<std::string>();
    app.add_option("FILE", *path, "A .grass file, or a tile set's folder")->required();
    return [path] { return showInfo(*path); };
}

} // namespace grassbake::cli
