#include "base/paths.h"
#include "format/spliced_file.h"

#include <grassbake/file.h>
#include <grassbake/tile_set.h>
#include <grassbake/writer.h>

#include <fmt/core.h>

#include <charconv>

namespace grassbake {
namespace {

namespace fs = std::filesystem;

bool anyIsOfTile(std::span<const std::string> names, std::string_view extension) {
    return std::ranges::any_of(names, [&](const std::string& name) { return tileCellOf(name, extension).has_value(); });
}

std::vector<std::string> namesInFinishedSet(const fs::path& folder) {
    const std::vector<std::string> records = listFolderIfThere(folder / kSetRecordsFolder);
    if (anyIsOfTile(records, kPendingExtension))
        throw Error(std::string(kUnfinishedSetError), toUtf8(folder) + ": the bake of this tile set has not finished",
                    "Wait for it, or run it again. If it was split into shards, all of them must run.");
    std::vector<std::string> names = listFolder(folder);
    if (!anyIsOfTile(names, ".grass") && !anyIsOfTile(records, kRecordExtension))
        throw Error("file-unreadable", toUtf8(folder) + ": this folder is not a tile set",
                    "Give a .grass file, or a folder that bake --tile-size wrote.");
    return names;
}

/// Whether all of a layer's chunks lie in a tile. A tile is an aligned square, so its columns are one run of the order.
bool liesWithin(const Layer& layer, const TilePlace& place) {
    const auto isInside = [&](const Chunk& chunk) {
        return glm::floor(glm::dvec2(chunk.cell.x, chunk.cell.z) * layer.chunkSide() / place.size) ==
               glm::dvec2(place.cell);
    };
    return layer.chunks.empty() ||
           (layer.chunkSide() <= place.size && isInside(layer.chunks.front()) && isInside(layer.chunks.back()));
}

std::shared_ptr<const Plant> plantOfSet(std::span<const std::shared_ptr<const Plant>> plants, uint64_t digest,
                                        const std::string& tile) {
    const auto found = std::ranges::find(plants, digest, &Plant::digest);
    if (found == plants.end())
        throw mismatchedSet(
            fmt::format("{}: the set's {} is missing, or lacks a plant of this tile", tile, kSetPlantsFile));
    return *found;
}

} // namespace

Error mismatchedSet(const std::string& cause) {
    return {std::string(kUnfinishedSetError), cause,
            "Bake the set again, which mends it after a merge or a copy that was cut short."};
}

std::string tileFileName(glm::ivec2 cell, std::string_view extension) {
    return fmt::format("x{}_z{}{}", cell.x, cell.y, extension);
}

std::optional<glm::ivec2> tileCellOf(std::string_view fileName, std::string_view extension) {
    const auto numberAfter = [&](std::string_view prefix) {
        int number = 0;
        if (const size_t at = fileName.find(prefix); at != std::string_view::npos)
            std::from_chars(fileName.data() + at + prefix.size(), fileName.data() + fileName.size(), number);
        return number;
    };
    const glm::ivec2 cell(numberAfter("x"), numberAfter("_z"));
    return fileName == tileFileName(cell, extension) ? std::optional(cell) : std::nullopt;
}

TileSet::TileSet(const fs::path& folder)
    : TileSet(toUtf8(folder), namesInFinishedSet(folder),
              [folder](const std::string& fileName) { return openOneOfMany(folder / fileName); }) {}

TileSet::TileSet(std::string name, std::span<const std::string> fileNames, Open open)
    : name_(std::move(name)), open_(std::move(open)) {
    for (const std::string& fileName : fileNames)
        if (const std::optional<glm::ivec2> cell = tileCellOf(fileName))
            cells_.push_back(*cell);
    std::ranges::sort(cells_, columnPrecedes);
    if (std::ranges::count(fileNames, kSetPlantsFile) != 0)
        plants_ = Reader(open_(std::string(kSetPlantsFile))).directory().plants;

    Writer writer(*outline_);
    if (!cells_.empty()) {
        firstTile_ = tileFileName(cells_.front());
        const Reader first = withPlants(open_(firstTile_));
        tileSize_ = first.directory().tile.value_or(TilePlace{}).size;
        for (const LayerInfo& layer : first.layers())
            writer.beginLayer(layers_.emplace_back(layer));
    }
    writer.finish();
}

std::vector<glm::ivec2> TileSet::cellsWithin(glm::dvec2 place, double radius) const {
    std::vector<glm::ivec2> within;
    std::ranges::copy_if(cells_, std::back_inserter(within), [&](glm::dvec2 cell) {
        return glm::distance(place, glm::clamp(place, cell * tileSize_, (cell + 1.0) * tileSize_)) <= radius;
    });
    return within;
}

TileSet TileSet::only(std::vector<glm::ivec2> cells) const {
    TileSet some = *this;
    some.cells_ = std::move(cells);
    return some;
}

Reader TileSet::withPlants(const std::shared_ptr<const ByteSource>& tile) const {
    return Reader(tile, [&](uint64_t digest) { return plantOfSet(plants_, digest, tile->name()); });
}

Reader TileSet::checked(const std::shared_ptr<const ByteSource>& source, glm::ivec2 cell) const {
    Reader tile = withPlants(source);
    const TilePlace place{cell, tileSize_};
    if (tile.directory().tile != place || !std::ranges::equal(tile.layers(), layers_, sameLayerInfo) ||
        !std::ranges::all_of(tile.layers(), [&](const Layer& layer) { return liesWithin(layer, place); }))
        throw mismatchedSet(fmt::format("{}: this tile and {} come from different bakes", source->name(), firstTile_));
    return tile;
}

std::shared_ptr<const ByteSource> TileSet::joined() const {
    std::vector<std::pair<std::shared_ptr<const ByteSource>, Reader>> tiles;
    for (const glm::ivec2 cell : cells_) {
        const std::shared_ptr<const ByteSource> source = open_(tileFileName(cell));
        tiles.emplace_back(source, checked(source, cell));
    }
    const auto file = std::make_shared<SplicedFile>(name_);
    Writer writer(*file);
    for (size_t layer = 0; layer < layers_.size(); ++layer) {
        writer.beginLayer(layers_[layer]);
        for (const auto& [source, tile] : tiles)
            if (const std::span<const Chunk> chunks = tile.layers()[layer].chunks; !chunks.empty())
                file->borrow(writer.place(chunks), source, chunks.front().offset,
                             chunkBytes(chunks, layers_[layer].hasColor));
    }
    writer.finish();
    return file;
}

FindPlant plantsBeside(const fs::path& path) {
    return [path, plants = std::vector<std::shared_ptr<const Plant>>()](uint64_t digest) mutable {
        const fs::path file = path.parent_path() / kSetPlantsFile;
        if (plants.empty() && isThere(file))
            plants = Reader(openFile(file)).directory().plants;
        return plantOfSet(plants, digest, toUtf8(path));
    };
}

std::shared_ptr<const ByteSource> openGrass(const fs::path& path) {
    return isFolder(path) ? TileSet(path).joined() : openOneOfMany(path);
}

} // namespace grassbake
