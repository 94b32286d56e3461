#pragma once

#include <grassbake/streamer.h>

namespace grassbake {

using Tiles = std::vector<std::shared_ptr<const Tile>>;

/// Holds open those files of tile sets that are near the eye. One thread at a time.
class OpenFiles {
public:
    /// `tiles`, with each set replaced by a Tile for each of its files within `radius` metres of `eye`. Those have the
    /// set's id, opening and looks. A file that fails to open adds to `errors` once, and is left until retry().
    [[nodiscard]] Tiles within(const Tiles& tiles, glm::dvec3 eye, double radius, std::vector<Error>& errors);

    [[nodiscard]] bool hasFailures() const;
    void retry();

private:
    struct File {
        std::optional<Reader> reader;
        bool failed = false;
        bool reported = false;
    };

    std::map<std::tuple<uint64_t, int, int>, File> files_; ///< by Tile::opening and cell
};

/// The file that a set has at `cell`: the one among `open`, which OpenFiles::within() gave, or else a new Reader.
[[nodiscard]] Reader fileOfSet(const Tile& set, glm::ivec2 cell, const Tiles& open);

/// Whether it is a kPendingError.
[[nodiscard]] bool isPending(const std::exception& error);
/// Any exception from reading `source` as an Error, since a host's own ByteSource may throw anything.
[[nodiscard]] Error readError(const std::string& source, const std::exception& error);

} // namespace grassbake
