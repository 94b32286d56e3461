#include "mapped_writer.h"

#include <grassbake/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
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

void removeTemporariesAndEnd(int signal) {
    for (const auto& slot : openTemporaries)
        if (const auto* path = slot.load())
            os::remove(path);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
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
    bool isNameless = false; ///< it takes `name` only on its way into place
    bool livesInMemory = false;
    std::mutex writing;
    MappedWriter mapped;
};

OutputFile::OutputFile(const fs::path& path) : path_(path) {
    std::error_code error;
    const fs::file_status previous = fs::status(path, error);
    // Renaming over a device or a pipe would replace it.
    if (fs::exists(previous) && !fs::is_regular_file(previous))
        throw cannotWrite(path, "it is not a regular file");
    // Resolving a path fails if another process removes its file meanwhile, so only a link is resolved.
    const fs::path destination =
        fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : fs::absolute(path, error);
    if (error)
        throw cannotWrite(path, error.message());

    temporary_ = std::make_unique<Temporary>(destination);
    temporary_->handle = os::createNameless(fs::absolute(destination, error).parent_path());
    temporary_->isNameless = temporary_->handle != os::kNoHandle;
    if (!temporary_->isNameless)
        temporary_->handle = os::createNew(temporary_->name.path());
    if (temporary_->handle == os::kNoHandle)
        throw cannotWrite(path, os::lastError().message());
    if (fs::exists(previous))
        os::setPermissions(temporary_->handle, previous.permissions());
    temporary_->livesInMemory = os::livesInMemory(temporary_->handle);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(uint64_t offset, std::span<const std::byte> bytes) {
    temporary_->mapped.expect(offset + bytes.size());
    std::unique_lock turn(temporary_->writing, std::defer_lock);
    if (temporary_->livesInMemory && !turn.try_lock() && temporary_->mapped.write(temporary_->handle, offset, bytes))
        return;
    while (!bytes.empty()) {
        const int64_t done =
            os::writeSome(temporary_->handle, offset, bytes.data(), std::min(bytes.size(), os::kLargestTransfer));
        if (done <= 0)
            throw cannotWrite(path_, os::lastError().message());
        offset += static_cast<uint64_t>(done);
        bytes = bytes.subspan(static_cast<size_t>(done));
    }
}

uint64_t OutputFile::size() const {
    return temporary_->mapped.end();
}

void OutputFile::commit() {
    const os::Handle handle = temporary_->handle;
    if ((temporary_->mapped.wasUsed() && !os::resize(handle, size())) || !os::sync(handle) ||
        (temporary_->isNameless && !os::giveName(handle, temporary_->name.path())))
        throw cannotWrite(path_, os::lastError().message());
    temporary_->close();
    std::error_code error;
    fs::rename(temporary_->name.path(), temporary_->destination, error);
    if (error)
        throw cannotWrite(path_, error.message());
}

void removeTemporariesOnInterrupt() {
    for (const int signal : os::interruptSignals())
        if (std::signal(signal, removeTemporariesAndEnd) == SIG_IGN)
            std::signal(signal, SIG_IGN); // under nohup, or in a background job
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN); // a file size limit then fails the write, as a full disk does
#endif
}

} // namespace grassbake
