#pragma once

// The files of a tile set on disk. docs/format.md has the layout.

#include "memo.h"

#include "bake/baker.h"

namespace grassbake {

/// What a tile was baked from, and what came of it. One is kept for each cell of the ground, in a file of its own, so
/// that edits in different tiles merge. It holds nothing that differs between machines.
struct TileRecord {
    uint64_t settings = 0; ///< digestOfSettings()
    uint64_t ground = 0;   ///< Baker::digestGround()
    uint64_t blockers = 0; ///< Baker::digestBlockers()
    uint64_t tile = 0;     ///< digestOf() the tile; 0 if nothing grew, and there is none
    uint64_t bytes = 0;
    std::vector<std::array<uint64_t, 2>> layers; ///< the blades and the chunks of each

    bool operator==(const TileRecord&) const = default;
};

/// Several threads, and the processes of other shards, may use one folder at once, each for cells of its own.
class SetFolder {
public:
    /// What TileRecord::tile would be for a tile that is damaged.
    static constexpr uint64_t kDamaged = 1;

    /// Changes nothing on disk. Throws Error if something other than a folder is there.
    explicit SetFolder(std::filesystem::path path);

    [[nodiscard]] std::filesystem::path tilePath(glm::ivec2 cell) const;
    /// Those that have a tile, a record or a mark, each once.
    [[nodiscard]] std::vector<glm::ivec2> cellsOnDisk() const;
    /// Nothing if it is missing, or cannot be understood, as after a merge conflict.
    [[nodiscard]] std::optional<TileRecord> readRecord(glm::ivec2 cell) const;
    [[nodiscard]] bool hasRecordFile(glm::ivec2 cell) const;
    /// The TileRecord::tile of what is on disk, once every checksum in it is verified. Throws Error for a file with a
    /// tile's name that no bake of a set wrote.
    [[nodiscard]] uint64_t digestTile(glm::ivec2 cell, Memo& memo) const;
    /// Spares the next digestTile() from reading a tile that was just written.
    void rememberTile(glm::ivec2 cell, uint64_t digest, Memo& memo) const;

    [[nodiscard]] std::optional<uint64_t> freeBytes() const;
    /// Makes the folder, if need be.
    void create() const;
    /// While any cell is marked, readers refuse the set.
    [[nodiscard]] bool isMarked(glm::ivec2 cell) const;
    void mark(glm::ivec2 cell) const;
    void unmark(glm::ivec2 cell) const;
    void writeRecord(glm::ivec2 cell, const TileRecord& record) const;
    void removeRecord(glm::ivec2 cell) const;
    void removeTile(glm::ivec2 cell) const;

    /// The bytes of the file of plants, which are none if there is no such file. Reading throws Error for a file of
    /// that name that no bake of a set wrote.
    [[nodiscard]] std::string readPlants() const;
    void writePlants(std::string_view bytes) const;

    /// Each shard keeps a memo of its own, and reads everyone's. A whole bake replaces them all.
    [[nodiscard]] std::vector<std::filesystem::path> memoFiles() const;
    void saveMemo(const Memo& memo, const BakeOptions& options) const;

private:
    std::filesystem::path path_;
    std::filesystem::path records_;
    std::filesystem::path memos_;
};

} // namespace grassbake
