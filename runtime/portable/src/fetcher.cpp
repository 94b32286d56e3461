#include <grassbake/fetcher.h>
#include <grassbake/streamer.h>

#include <fmt/core.h>

#include <atomic>
#include <map>
#include <set>
#include <utility>

namespace grassbake {
namespace {

/// Bytes are fetched and kept in blocks.
constexpr uint64_t kBlockBytes = 512;
/// Longer ranges are split, so that they can be fetched side by side.
constexpr uint64_t kMostBlocksInRequest = 1024;
/// Frames for which a failure is remembered, an unread block is safe, and a wish that no read repeats stands.
constexpr uint64_t kPatience = 128;

} // namespace

struct Fetcher::File {
    struct Held {
        std::vector<std::byte> bytes;
        uint64_t lastRead;
    };
    struct Wish {
        uint64_t order;
        uint64_t lastRead;
    };
    struct Failure {
        std::string reason;
        uint64_t frame;
    };

    std::string name;
    std::optional<uint64_t> size; ///< known from the first answer
    // By block. One that is held is in none of the others.
    std::map<uint64_t, Held> held;
    std::map<uint64_t, Wish> wanted;
    std::set<uint64_t> requested;
    std::map<uint64_t, Failure> failed;
};

/// The mutex guards this and every File.
struct Fetcher::Shared {
    struct Request {
        std::weak_ptr<File> file;
        uint64_t firstBlock;
        uint64_t endBlock;
        uint64_t order;
    };

    [[nodiscard]] std::vector<std::shared_ptr<File>> liveFiles() {
        std::erase_if(files, [](const std::weak_ptr<File>& file) { return file.expired(); });
        std::vector<std::shared_ptr<File>> live;
        for (const std::weak_ptr<File>& file : files)
            if (std::shared_ptr<File> locked = file.lock())
                live.push_back(std::move(locked));
        return live;
    }

    /// Throws unless the blocks are all held, and notes those that are not.
    void require(File& file, uint64_t first, uint64_t end) {
        bool missing = false;
        for (uint64_t block = first; block < end; ++block) {
            if (const auto held = file.held.find(block); held != file.held.end()) {
                held->second.lastRead = frame;
                continue;
            }
            if (const auto failure = file.failed.find(block); failure != file.failed.end())
                throw Error("file-unreadable", fmt::format("{}: {}", file.name, failure->second.reason),
                            "Check the address and the server, and load the file again if it has changed.");
            missing = true;
        }
        if (!missing)
            return;
        for (uint64_t block = first; block < end; ++block)
            if (!file.held.contains(block) && !file.requested.contains(block))
                file.wanted.try_emplace(block, File::Wish{++wishes, 0}).first->second.lastRead = frame;
        throw Error(std::string(kPendingError), file.name + ": its bytes are on their way",
                    "Answer the fetcher's requests, and try again.");
    }

    /// Ends a request. Its blocks fail for the `reason`, unless that is empty.
    Request close(uint32_t id, const std::string& reason) {
        Request request = std::move(out.extract(id).mapped());
        answered = true;
        if (const std::shared_ptr<File> file = request.file.lock())
            for (uint64_t block = request.firstBlock; block < request.endBlock; ++block)
                if (file->requested.erase(block) != 0 && !reason.empty())
                    file->failed[block] = {reason, frame};
        return request;
    }

    [[nodiscard]] const Request& requestOf(uint32_t id) const {
        const auto found = out.find(id);
        if (found == out.end())
            throw std::invalid_argument("no request with that id is waiting for an answer");
        return found->second;
    }

    /// Leaves room, so that it is seldom needed.
    void dropUnread(std::span<const std::shared_ptr<File>> live, size_t blocks) const {
        std::vector<uint64_t> reads;
        for (const std::shared_ptr<File>& file : live)
            for (const auto& entry : file->held)
                reads.push_back(entry.second.lastRead);
        const size_t kept = keptBytes / kBlockBytes / 4 * 3;
        const auto newestDropped = reads.begin() + static_cast<ptrdiff_t>(blocks - kept - 1);
        std::ranges::nth_element(reads, newestDropped);
        for (const std::shared_ptr<File>& file : live)
            std::erase_if(file->held, [&](const auto& entry) {
                return entry.second.lastRead <= *newestDropped && entry.second.lastRead + kPatience < frame;
            });
    }

    size_t keptBytes = 0;
    std::mutex mutex;
    std::vector<std::weak_ptr<File>> files;
    std::map<uint32_t, Request> out;
    uint32_t lastId = 0;
    uint64_t wishes = 0;
    uint64_t frame = 0;
    bool answered = false; ///< since the last frame
    /// What openFile() and openSet() have fetched so far, by name. Only the host's thread uses it.
    std::map<std::string, std::shared_ptr<Folder>> opening;
};

/// A file, for one Reader.
class Fetcher::Source final : public ByteSource {
public:
    Source(std::weak_ptr<Shared> shared, std::shared_ptr<File> file, uint64_t size)
        : shared_(std::move(shared)), file_(std::move(file)), size_(size) {}

    [[nodiscard]] std::string name() const override { return file_->name; }
    [[nodiscard]] uint64_t size() const override { return size_; }

    void read(uint64_t offset, std::span<std::byte> out) const override {
        const std::shared_ptr<Shared> shared = shared_.lock();
        if (!shared)
            throw Error("file-unreadable", name() + ": its fetcher is gone", "Close the file before its renderer.");
        // A Reader goes from the header to the directory, which it reads in pieces to the end of the file. Asking for
        // all of it saves a round trip for each piece.
        const uint64_t end = offset > 0 && !reachedDirectory_.exchange(true) ? size_ : offset + out.size();
        const std::lock_guard lock(shared->mutex);
        shared->require(*file_, offset / kBlockBytes, (end + kBlockBytes - 1) / kBlockBytes);
        while (!out.empty()) {
            const auto block = std::span(file_->held.at(offset / kBlockBytes).bytes).subspan(offset % kBlockBytes);
            const size_t count = std::min(block.size(), out.size());
            std::copy_n(block.begin(), count, out.begin());
            out = out.subspan(count);
            offset += count;
        }
    }

private:
    std::weak_ptr<Shared> shared_;
    std::shared_ptr<File> file_;
    uint64_t size_;
    mutable std::atomic<bool> reachedDirectory_ = false;
};

/// The files of one opening: a single one, or those of a set.
struct Fetcher::Folder {
    [[nodiscard]] std::shared_ptr<const ByteSource> open(const std::string& name) {
        const std::shared_ptr<Shared> locked = shared.lock();
        if (!locked)
            throw Error("file-unreadable", name + ": its fetcher is gone", "Close the set before its renderer.");
        const std::lock_guard lock(locked->mutex);
        std::shared_ptr<File>& file = files[name];
        if (!file)
            locked->files.push_back(file = std::make_shared<File>(File{name}));
        if (!file->size)
            locked->require(*file, 0, 1);
        return std::make_shared<Source>(shared, file, file->size.value_or(0));
    }

    std::weak_ptr<Shared> shared;
    std::map<std::string, std::shared_ptr<File>> files;
};

Fetcher::Fetcher(size_t keptBytes) : shared_(std::make_shared<Shared>()) {
    shared_->keptBytes = keptBytes;
}

template <class Open>
auto Fetcher::tryOpening(const std::string& name, const Open& open) {
    std::shared_ptr<Folder>& entry = shared_->opening[name];
    const std::shared_ptr<Folder> folder = entry ? entry : std::make_shared<Folder>(Folder{shared_});
    shared_->opening.erase(name);
    std::optional<decltype(open(folder))> opened;
    try {
        opened.emplace(open(folder));
    } catch (const Error& error) {
        if (error.id() != kPendingError)
            throw;
        shared_->opening[name] = folder;
    }
    return opened;
}

std::optional<Reader> Fetcher::openFile(const std::string& name) {
    return tryOpening(name, [&](const std::shared_ptr<Folder>& folder) { return Reader(folder->open(name)); });
}

std::optional<TileSet> Fetcher::openSet(const std::string& name, std::span<const std::string> fileNames) {
    return tryOpening(name, [&](const std::shared_ptr<Folder>& folder) {
        return TileSet(name, fileNames,
                       [folder, name](const std::string& fileName) { return folder->open(name + "/" + fileName); });
    });
}

std::vector<FetchRequest> Fetcher::takeRequests(size_t most, uint32_t gap) {
    const std::lock_guard lock(shared_->mutex);
    const std::vector<std::shared_ptr<File>> live = shared_->liveFiles();
    std::vector<Shared::Request> ranges;
    for (const std::shared_ptr<File>& file : live) {
        const size_t before = ranges.size();
        for (const auto& [block, wish] : file->wanted) {
            if (ranges.size() == before || (block - ranges.back().endBlock) * kBlockBytes > gap ||
                block - ranges.back().firstBlock >= kMostBlocksInRequest)
                ranges.push_back({file, block, block, wish.order});
            ranges.back().endBlock = block + 1;
            ranges.back().order = std::min(ranges.back().order, wish.order);
        }
    }
    std::ranges::sort(ranges, {}, &Shared::Request::order);
    ranges.resize(std::min(ranges.size(), most));

    std::vector<FetchRequest> requests;
    for (const Shared::Request& range : ranges) {
        const std::shared_ptr<File> file = range.file.lock();
        for (uint64_t block = range.firstBlock; block < range.endBlock; ++block) {
            file->wanted.erase(block);
            if (!file->held.contains(block))
                file->requested.insert(block);
        }
        const uint64_t offset = range.firstBlock * kBlockBytes;
        const uint64_t end = std::min(range.endBlock * kBlockBytes, file->size.value_or(UINT64_MAX));
        shared_->out[++shared_->lastId] = range;
        requests.push_back({shared_->lastId, file->name, offset, static_cast<uint32_t>(end - offset)});
    }
    return requests;
}

void Fetcher::supply(uint32_t id, uint64_t fileSize, std::span<const std::byte> bytes) {
    const std::lock_guard lock(shared_->mutex);
    const Shared::Request request = shared_->requestOf(id);
    const std::shared_ptr<File> file = request.file.lock();
    const uint64_t expected =
        std::min(request.endBlock * kBlockBytes, fileSize) - std::min(request.firstBlock * kBlockBytes, fileSize);
    std::string fault;
    if (file && file->size.value_or(fileSize) != fileSize)
        fault = fmt::format("it had {} bytes, and now has {}", file->size.value_or(0), fileSize);
    else if (bytes.size() != expected)
        fault = fmt::format("a request for {} of its bytes was answered with {}", expected, bytes.size());
    shared_->close(id, fault);
    if (!file || !fault.empty())
        return;
    file->size = fileSize;
    for (uint64_t block = request.firstBlock; !bytes.empty(); ++block) {
        const std::span part = bytes.first(std::min<size_t>(bytes.size(), kBlockBytes));
        file->held[block] = {{part.begin(), part.end()}, shared_->frame};
        file->wanted.erase(block);
        file->failed.erase(block);
        bytes = bytes.subspan(part.size());
    }
}

void Fetcher::fail(uint32_t id, const std::string& reason) {
    const std::lock_guard lock(shared_->mutex);
    static_cast<void>(shared_->requestOf(id));
    shared_->close(id, reason.empty() ? "it could not be fetched" : reason);
}

bool Fetcher::waiting() const {
    const std::lock_guard lock(shared_->mutex);
    return shared_->answered || !shared_->out.empty() ||
           std::ranges::any_of(shared_->liveFiles(), [](const auto& file) { return !file->wanted.empty(); });
}

size_t Fetcher::heldBytes() const {
    const std::lock_guard lock(shared_->mutex);
    size_t blocks = 0;
    for (const std::shared_ptr<File>& file : shared_->liveFiles())
        blocks += file->held.size();
    return blocks * kBlockBytes;
}

bool Fetcher::advance() {
    Shared& shared = *shared_;
    const std::lock_guard lock(shared.mutex);
    bool retries = std::exchange(shared.answered, false);
    const uint64_t frame = ++shared.frame;
    if (frame % (kPatience / 4) != 0)
        return retries;

    for (const auto& [name, folder] : shared.opening) // their directories stay, however long the rest takes
        for (const auto& [fileName, file] : folder->files)
            for (auto& entry : file->held)
                entry.second.lastRead = frame;
    const std::vector<std::shared_ptr<File>> live = shared.liveFiles();
    size_t blocks = 0;
    for (const std::shared_ptr<File>& file : live) {
        std::erase_if(file->failed, [&](const auto& entry) { return entry.second.frame + kPatience < frame; });
        // The eye may have left those behind. The retry brings back the ones that are still needed.
        if (std::erase_if(file->wanted, [&](const auto& entry) { return entry.second.lastRead + kPatience < frame; }))
            retries = true;
        blocks += file->held.size();
    }
    if (blocks * kBlockBytes > shared.keptBytes)
        shared.dropUnread(live, blocks);
    return retries;
}

} // namespace grassbake
