#pragma once

#include <grassbake/tile_set.h>

namespace grassbake {

/// Bytes for the host to fetch, as by an HTTP range request.
struct FetchRequest {
    uint32_t id;
    std::string file; ///< the name given to openFile(), or a set's name, a slash and the file's
    uint64_t offset;
    uint32_t size; ///< in a file's first request, it may reach past the end
};

/// Reads files whose bytes come later, as in a browser. A read of bytes that are not here notes them and throws a
/// kPendingError. The host takes the requests, answers them in any order, and the read is tried again.
/// Call it from one thread at a time. Its files may be read from any.
class Fetcher {
public:
    static constexpr size_t kDefaultKeptBytes = size_t{8} << 20;

    /// Past `keptBytes`, the bytes that have gone unread for longest are dropped.
    explicit Fetcher(size_t keptBytes = kDefaultKeptBytes);

    /// Empty while its directory is on its way: answer the requests, and call again. Once it has given the file or
    /// thrown Error, another call fetches the file anew.
    [[nodiscard]] std::optional<Reader> openFile(const std::string& name);
    /// The same for a tile set, whose folder holds `fileNames`.
    [[nodiscard]] std::optional<TileSet> openSet(const std::string& name, std::span<const std::string> fileNames);

    /// Up to `most` requests, for the bytes that were wanted first. Ranges within `gap` bytes of each other are merged,
    /// so a larger gap gives fewer requests and more bytes. Each must be answered by supply() or fail().
    [[nodiscard]] std::vector<FetchRequest> takeRequests(size_t most, uint32_t gap);
    /// `bytes` are those of the request, up to the end of the file. Any other number of them, or a file whose size has
    /// changed, counts as a failure. An id that is not out throws std::invalid_argument, here and below.
    void supply(uint32_t id, uint64_t fileSize, std::span<const std::byte> bytes);
    /// Reads of the request's bytes throw an Error that gives `reason`. Streaming asks for them again later.
    void fail(uint32_t id, const std::string& reason);

    /// Whether any bytes are wanted, any request is out, or an answer has come since advance().
    [[nodiscard]] bool waiting() const;
    [[nodiscard]] size_t heldBytes() const;
    /// For the renderer to call once a frame. True if reads that could not be served are worth trying again.
    bool advance();

private:
    struct Shared;
    struct File;
    class Source;
    struct Folder;
    template <class Open>
    auto tryOpening(const std::string& name, const Open& open);

    std::shared_ptr<Shared> shared_;
};

} // namespace grassbake
