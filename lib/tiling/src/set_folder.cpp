#include "set_folder.h"

#include "bake/digests.h"
#include "base/checksum.h"
#include "base/file_stamp.h"
#include "base/paths.h"
#include "diff/diff.h"
#include "format/skip_plant.h"
#include "tiling/set_baker.h"

#include <grassbake/file.h>
#include <grassbake/tile_set.h>

#include <fmt/core.h>

#include <fstream>

namespace grassbake {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TileRecord, settings, ground, blockers, tile, bytes, layers)

namespace {

Error cannotChange(const fs::path& path, std::error_code cause) {
    return {"file-unwritable", fmt::format("{}: cannot change this: {}", toUtf8(path), cause.message()),
            "Check that the folder is writable and has room, and bake again."};
}

/// With no sync and no rename. Each of these small files is either marked while it is written, or is a mark.
void writeText(const fs::path& path, std::string_view text) {
    requireReplaceable(path);
    if (std::ofstream file(systemPath(path), std::ios::binary); !(file << text << std::flush))
        throw cannotChange(path, {errno, std::generic_category()});
}

void removeFile(const fs::path& path) {
    requireReplaceable(path);
    if (const std::error_code error = deleteFile(path))
        throw cannotChange(path, error);
}

uint64_t questionAboutTile(glm::ivec2 cell, const FileStamp& stamp) {
    return Digest().addRange(std::string_view("tile")).add(cell, stamp).value();
}

} // namespace

SetFolder::SetFolder(fs::path path)
    : path_(std::move(path)), records_(path_ / kSetRecordsFolder), memos_(records_ / "local") {
    if (isThere(path_) && !isFolder(path_))
        throw Error("output-exists", toUtf8(path_) + ": a tile set is a folder, and this is a file",
                    "Choose another name for the output, or leave out --tile-size.");
}

fs::path SetFolder::tilePath(glm::ivec2 cell) const {
    return path_ / tileFileName(cell);
}

std::vector<glm::ivec2> SetFolder::cellsOnDisk() const {
    std::set<glm::ivec2, decltype(&columnPrecedes)> cells(columnPrecedes);
    const auto addCells = [&](std::span<const std::string> names, std::string_view extension) {
        for (const std::string& name : names)
            if (const std::optional<glm::ivec2> cell = tileCellOf(name, extension))
                cells.insert(*cell);
    };
    addCells(listFolderIfThere(path_), ".grass");
    const std::vector<std::string> records = listFolderIfThere(records_);
    addCells(records, kRecordExtension);
    addCells(records, kPendingExtension);
    return {cells.begin(), cells.end()};
}

std::optional<TileRecord> SetFolder::readRecord(glm::ivec2 cell) const {
    try {
        std::ifstream file(systemPath(records_ / tileFileName(cell, kRecordExtension)), std::ios::binary);
        return file ? std::optional(nlohmann::json::parse(file).get<TileRecord>()) : std::nullopt;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

bool SetFolder::hasRecordFile(glm::ivec2 cell) const {
    return isThere(records_ / tileFileName(cell, kRecordExtension));
}

uint64_t SetFolder::digestTile(glm::ivec2 cell, Memo& memo) const {
    const fs::path path = tilePath(cell);
    const FileStamp stamp = stampOf(path);
    if (stamp == FileStamp())
        return 0;
    if (const std::optional<uint64_t> known = memo.find<uint64_t>(questionAboutTile(cell, stamp)))
        return *known;
    const std::optional<TileRecord> record = readRecord(cell);
    bool isOwn = record ? record->tile != 0 : hasRecordFile(cell); // a merge conflict may have spoilt both
    try {
        const Reader tile(openFile(path), skipPlant);
        isOwn = tile.directory().tile && tile.directory().tile->cell == cell;
        if (isOwn) {
            verifyChunks(tile);
            memo.add(questionAboutTile(cell, stamp), digestOf(tile.directory()));
            return digestOf(tile.directory());
        }
    } catch (const Error& error) {
        if (!isThere(path)) // another shard has just removed it
            return 0;
        if (error.id() != kInvalidFileError)
            throw;
    }
    if (!isOwn)
        throw Error("output-exists", toUtf8(path) + ": this file has a tile's name, but is not that tile of a set",
                    "Move it out of the folder, or give it another name.");
    return kDamaged;
}

void SetFolder::rememberTile(glm::ivec2 cell, uint64_t digest, Memo& memo) const {
    memo.add(questionAboutTile(cell, stampOf(tilePath(cell))), digest);
}

std::optional<uint64_t> SetFolder::freeBytes() const {
    return freeBytesIn(isThere(path_) ? path_ : normalPath(absolutePath(path_ / "..")));
}

void SetFolder::create() const {
    for (const fs::path& folder : {path_, records_, memos_})
        if (const std::error_code error = makeFolder(folder))
            throw cannotChange(folder, error);
    // Git is to leave the memos out, and to show the tiles' changes without those of their records.
    for (const auto& [path, text] :
         {std::pair(memos_ / ".gitignore", "*\n"), std::pair(records_ / ".gitattributes", "* -text -diff\n")})
        if (stampOf(path).size == 0)
            writeText(path, text);
}

bool SetFolder::isMarked(glm::ivec2 cell) const {
    return isThere(records_ / tileFileName(cell, kPendingExtension));
}

void SetFolder::mark(glm::ivec2 cell) const {
    writeText(records_ / tileFileName(cell, kPendingExtension), "");
}

void SetFolder::unmark(glm::ivec2 cell) const {
    removeFile(records_ / tileFileName(cell, kPendingExtension));
}

void SetFolder::writeRecord(glm::ivec2 cell, const TileRecord& record) const {
    writeText(records_ / tileFileName(cell, kRecordExtension), nlohmann::json(record).dump() + "\n");
}

void SetFolder::removeRecord(glm::ivec2 cell) const {
    removeFile(records_ / tileFileName(cell, kRecordExtension));
}

void SetFolder::removeTile(glm::ivec2 cell) const {
    removeFile(tilePath(cell));
}

std::string SetFolder::readPlants() const {
    const fs::path path = path_ / kSetPlantsFile;
    if (!isThere(path))
        return "";
    const std::shared_ptr<const ByteSource> file = openFile(path);
    bool isOwn = isThere(records_); // if it is damaged
    try {
        isOwn = Reader(file).layers().empty();
    } catch (const Error& error) {
        if (error.id() != kInvalidFileError)
            throw;
    }
    if (!isOwn)
        throw Error("output-exists", toUtf8(path) + ": this file has the name of a set's plants, but is something else",
                    "Move it out of the folder, or give it another name.");
    return file->size() > 0 ? readWhole(*file) : "damaged";
}

void SetFolder::writePlants(std::string_view bytes) const {
    bytes.empty() ? removeFile(path_ / kSetPlantsFile) : writeWhole(path_ / kSetPlantsFile, bytes);
}

std::vector<fs::path> SetFolder::memoFiles() const {
    std::vector<fs::path> files;
    for (const std::string& name : listFolderIfThere(memos_))
        if (name.starts_with("memo"))
            files.push_back(memos_ / pathFromUtf8(name));
    return files;
}

void SetFolder::saveMemo(const Memo& memo, const BakeOptions& options) const {
    const bool isWhole = options.shardCount <= 1;
    const fs::path own = memos_ / (isWhole ? "memo" : fmt::format("memo-{}", options.shardIndex));
    try {
        create();
        memo.save(own);
        for (const fs::path& file : memoFiles())
            if (isWhole && file != own)
                removeFile(file);
    } catch (const Error&) { // it only saves time
        return;
    }
}

void requireRecordedTiles(const fs::path& folder) {
    const TileSet finished(folder);
    const SetFolder set(folder);
    for (const glm::ivec2 cell : set.cellsOnDisk()) {
        const fs::path path = set.tilePath(cell);
        const auto unfinished = [&](const char* cause) { return mismatchedSet(toUtf8(path) + ": " + cause); };
        if (!set.hasRecordFile(cell)) // as a game ships it
            continue;
        const std::optional<TileRecord> record = set.readRecord(cell);
        if (!record)
            throw unfinished("the record of this tile is damaged");
        if (record->tile != (isThere(path) ? digestOf(Reader(openFile(path), skipPlant).directory()) : 0))
            throw unfinished(isThere(path) ? "this is not the tile that was last baked" : "this tile is missing");
    }
}

} // namespace grassbake
