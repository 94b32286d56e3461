#include "os.h"

#include "base/paths.h"

#include <grassbake/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

namespace grassbake {
namespace {

namespace fs = std::filesystem;

Error cannotRead(const fs::path& path, const std::string& cause) {
    return {"file-unreadable", fmt::format("{}: cannot read the file: {}", toUtf8(path), cause),
            "Check the path and its permissions."};
}

std::atomic<int> openFileCount = 0;

class DiskFile final : public ByteSource {
public:
    explicit DiskFile(fs::path path) : path_(std::move(path)) {
        std::error_code error;
        if (!is_regular_file(os::statusOf(path_, error)))
            throw cannotRead(path_, error ? error.message() : "it is not a regular file");
        handle_ = os::openToRead(path_);
        if (handle_ == os::kNoHandle)
            throw cannotRead(path_, os::lastError().message());
        size_ = static_cast<uint64_t>(std::max<int64_t>(os::sizeOf(handle_), 0));
        ++openFileCount;
    }
    ~DiskFile() override {
        os::close(handle_);
        --openFileCount;
    }
    DiskFile(const DiskFile&) = delete;
    DiskFile& operator=(const DiskFile&) = delete;

    [[nodiscard]] std::string name() const override { return toUtf8(path_); }
    [[nodiscard]] uint64_t size() const override { return size_; }

    void read(uint64_t offset, std::span<std::byte> out) const override {
        while (!out.empty()) {
            const int64_t done = os::readSome(handle_, offset, out.data(), std::min(out.size(), os::kLargestTransfer));
            if (done <= 0)
                throw cannotRead(path_, done < 0 ? os::lastError().message() : "it shrank while it was open");
            offset += static_cast<uint64_t>(done);
            out = out.subspan(static_cast<size_t>(done));
        }
    }

private:
    fs::path path_;
    os::Handle handle_ = os::kNoHandle;
    uint64_t size_ = 0;
};

class ReopenedFile final : public ByteSource {
public:
    explicit ReopenedFile(std::filesystem::path path) : path_(std::move(path)), size_(openFile(path_)->size()) {}

    [[nodiscard]] std::string name() const override { return toUtf8(path_); }
    [[nodiscard]] uint64_t size() const override { return size_; }
    void read(uint64_t offset, std::span<std::byte> out) const override { openFile(path_)->read(offset, out); }

private:
    std::filesystem::path path_;
    uint64_t size_;
};

} // namespace

std::shared_ptr<const ByteSource> openFile(const fs::path& path) {
    return std::make_shared<DiskFile>(path);
}

std::shared_ptr<const ByteSource> openOneOfMany(const fs::path& path) {
    const int64_t mostKeptOpen = std::min<int64_t>(os::mostOpenFiles() / 8, 256);
    return openFileCount < mostKeptOpen ? openFile(path) : std::make_shared<ReopenedFile>(path);
}

std::vector<std::string> listFolder(const fs::path& folder) {
    std::error_code error;
    std::vector<std::string> names = listFolder(folder, error);
    if (error)
        throw cannotRead(folder, error.message());
    return names;
}

std::vector<std::string> listFolderIfThere(const fs::path& folder) {
    return isFolder(folder) ? listFolder(folder) : std::vector<std::string>();
}

} // namespace grassbake
