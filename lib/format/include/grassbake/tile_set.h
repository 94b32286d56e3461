#pragma once

// A level that is kept as a folder of .grass files, one for each square of a grid. docs/format.md has the layout.

#include <grassbake/reader.h>

namespace grassbake {

/// The id of the Error for a set whose bake has not finished, or whose tiles come from different bakes.
constexpr std::string_view kUnfinishedSetError = "set-unfinished";

/// The Error with that id for a set whose files do not belong together.
[[nodiscard]] Error mismatchedSet(const std::string& cause);

/// A .grass file with no layers, which holds the plants of all the set's tiles. A set without plants has none.
constexpr std::string_view kSetPlantsFile = "set-plants.grass";

/// Where in a set the baker keeps its records. A game need not ship it.
constexpr std::string_view kSetRecordsFolder = ".grassbake";
constexpr std::string_view kRecordExtension = ".json";
/// While a file in that folder has this extension, the set is unfinished.
constexpr std::string_view kPendingExtension = ".pending";

/// Such as "x3_z-1.grass".
[[nodiscard]] std::string tileFileName(glm::ivec2 cell, std::string_view extension = ".grass");
/// Nothing for a name that tileFileName() does not give.
[[nodiscard]] std::optional<glm::ivec2> tileCellOf(std::string_view fileName, std::string_view extension = ".grass");

/// Knows which tiles there are, and holds none of them open. Several threads may use it at once.
class TileSet {
public:
    using Open = std::function<std::shared_ptr<const ByteSource>(const std::string& fileName)>;

    /// Lists the folder, and reads one tile's directory. Throws Error if it holds no set, or an unfinished one.
    explicit TileSet(const std::filesystem::path& folder);
    /// For tiles in a pak file. Other names than tiles' and kSetPlantsFile are passed over. `open` may be called from
    /// any thread.
    TileSet(std::string name, std::span<const std::string> fileNames, Open open);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Metres; 0 for a set without grass.
    [[nodiscard]] double tileSize() const { return tileSize_; }
    /// Those that have a tile, in the order of columnPrecedes().
    [[nodiscard]] std::span<const glm::ivec2> cells() const { return cells_; }
    /// Those whose square comes within `radius` metres of a world X and Z.
    [[nodiscard]] std::vector<glm::ivec2> cellsWithin(glm::dvec2 place, double radius) const;

    /// A file with the layers of every tile, and no grass.
    [[nodiscard]] Reader outline() const { return Reader(outline_); }
    /// Throws Error if the tile is damaged, or does not belong in the set.
    [[nodiscard]] Reader open(glm::ivec2 cell) const { return checked(open_(tileFileName(cell)), cell); }
    /// The same set with only some of its cells(), which are in their order.
    [[nodiscard]] TileSet only(std::vector<glm::ivec2> cells) const;
    /// The whole set as one .grass file. It reads every tile's directory, and leaves the roots on disk.
    [[nodiscard]] std::shared_ptr<const ByteSource> joined() const;

private:
    [[nodiscard]] Reader withPlants(const std::shared_ptr<const ByteSource>& tile) const;
    [[nodiscard]] Reader checked(const std::shared_ptr<const ByteSource>& source, glm::ivec2 cell) const;

    std::string name_;
    Open open_;
    std::vector<glm::ivec2> cells_;
    std::string firstTile_; ///< which gave the size and the layers
    double tileSize_ = 0;
    std::vector<LayerInfo> layers_;
    std::vector<std::shared_ptr<const Plant>> plants_;
    std::shared_ptr<MemoryFile> outline_ = std::make_shared<MemoryFile>();
};

/// For a Reader of the file at `path`, should that be a tile whose set has plants.
[[nodiscard]] FindPlant plantsBeside(const std::filesystem::path& path);

/// A file as it is, or the tile set in a folder as TileSet::joined().
[[nodiscard]] std::shared_ptr<const ByteSource> openGrass(const std::filesystem::path& path);

} // namespace grassbake
