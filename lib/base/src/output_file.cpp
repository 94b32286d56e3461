#include "os.h"

#include "base/paths.h"

#include <grassbake/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <random>

namespace grassbake {
namespace {

namespace fs = std::filesystem;

Error cannotWrite(const fs::path& path, const std::string& cause) {
    return {"file-unwritable", fmt::format("{}: cannot write the file: {}", toUtf8(path), cause),
            "Check that the folder exists, is writable and has room. Any previous file is untouched."};
}

/// Names of the open temporary files, in a form that a signal handler may read.
std::array<std::atomic<const fs::path::value_type*>, 16> openTemporaries;

void replaceOpenTemporary(const fs::path::value_type* from, const fs::path::value_type* to) {
    for (auto& slot : openTemporaries)
        if (const auto* expected = from; slot.compare_exchange_strong(expected, to))
            return;
}

} // namespace

TemporaryName::TemporaryName(fs::path neighbour) : path_(std::move(neighbour)) {
    path_.replace_filename(fmt::format(".grassbake-{:08x}{:08x}.tmp", std::random_device()(), std::random_device()()));
    replaceOpenTemporary(nullptr, path_.c_str());
}

TemporaryName::~TemporaryName() {
    os::remove(path_.c_str());
    replaceOpenTemporary(path_.c_str(), nullptr);
}

void removeTemporaries() {
    for (const auto& slot : openTemporaries)
        if (const auto* path = slot.load())
            os::remove(path);
}

struct OutputFile::Temporary {
    explicit Temporary(fs::path finalPath) : destination(std::move(finalPath)), name(destination) {}
    ~Temporary() { close(); }
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;

    void close() {
        if (handle != os::kNoHandle)
            os::close(handle);
        handle = os::kNoHandle;
    }

    fs::path destination;
    TemporaryName name;
    os::Handle handle = os::kNoHandle;
    bool isNameless = false; ///< it is linked as `name` just before the final rename
    std::atomic<uint64_t> size = 0;
};

fs::path destinationOf(const fs::path& path) {
    constexpr int kMostLinks = 40;
    fs::path destination = absolutePath(path);
    // Link by link, since fs::canonical() needs the file to exist.
    for (int links = 0; const std::optional<fs::path> target = os::linkTarget(destination); ++links) {
        if (links == kMostLinks)
            throw cannotWrite(path, "its symbolic links form a loop");
        destination = *target;
    }
    return destination;
}

bool sameOutput(const fs::path& one, const fs::path& other) {
    return os::isSameName(resolvedPath(destinationOf(one)), resolvedPath(destinationOf(other)));
}

void requireReplaceable(const fs::path& path) {
    std::error_code missing;
    const fs::file_status status = os::statusOf(path, missing);
    if (!fs::exists(status))
        return;
    if (!fs::is_regular_file(status)) // renaming over a device or a pipe would replace it
        throw cannotWrite(path, "it is not a regular file");
    if ((status.permissions() & fs::perms::owner_write) == fs::perms::none)
        throw Error("output-read-only", toUtf8(path) + ": the file is read-only",
                    "Check it out or lock it in version control, or make it writable.");
}

OutputFile::OutputFile(const fs::path& path) : path_(path) {
    requireReplaceable(path);
    temporary_ = std::make_unique<Temporary>(destinationOf(path));
    temporary_->handle = os::createNameless(temporary_->destination.parent_path());
    temporary_->isNameless = temporary_->handle != os::kNoHandle;
    if (!temporary_->isNameless)
        temporary_->handle = os::createNew(temporary_->name.path());
    if (temporary_->handle == os::kNoHandle)
        throw cannotWrite(path, os::lastError().message());
    os::copyAccess(path, temporary_->handle);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(uint64_t offset, std::span<const std::byte> bytes) {
    // The disk works while the program does, so that commit() has little left to wait for. It stays a step behind,
    // where no write is still to come.
    constexpr uint64_t kSyncStep = 4U << 20;
    const uint64_t end = offset + bytes.size();
    if (end / kSyncStep > offset / kSyncStep && offset >= kSyncStep)
        os::startSync(temporary_->handle, offset / kSyncStep * kSyncStep);
    for (uint64_t size = temporary_->size; size < end && !temporary_->size.compare_exchange_weak(size, end);) {
    }
    while (!bytes.empty()) {
        const int64_t done =
            os::writeSome(temporary_->handle, offset, bytes.data(), std::min(bytes.size(), os::kLargestTransfer));
        if (done <= 0)
            throw cannotWrite(path_, os::lastError().message());
        offset += static_cast<uint64_t>(done);
        bytes = bytes.subspan(static_cast<size_t>(done));
    }
}

std::optional<uint64_t> OutputFile::freeBytes() const {
    return freeBytesIn(temporary_->destination.parent_path());
}

std::optional<uint64_t> freeBytesIn(const fs::path& folder) {
    return os::freeBytes(folder);
}

uint64_t OutputFile::size() const {
    return temporary_->size;
}

void OutputFile::commit() {
    requireReplaceable(path_); // it may have been locked during a long bake
    const os::Handle handle = temporary_->handle;
    if (!os::keep(handle) || !os::sync(handle) ||
        (temporary_->isNameless && !os::giveName(handle, temporary_->name.path())))
        throw cannotWrite(path_, os::lastError().message());
    temporary_->close();
    if (const std::error_code error = renameFile(temporary_->name.path(), temporary_->destination))
        throw cannotWrite(path_, error.message());
    os::syncFolder(temporary_->destination.parent_path());
}

} // namespace grassbake
