#include "os.h"

#include "base/shell.h"

#include <grassbake/error.h>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace grassbake {

const CommandShell kSystemShell = CommandShell::Posix;

namespace os {

namespace fs = std::filesystem;

std::error_code lastError() {
    return {errno, std::system_category()};
}

int64_t mostOpenFiles() {
    return ::sysconf(_SC_OPEN_MAX);
}

size_t shareLength(const fs::path& /*path*/) {
    return 0;
}

fs::path absolute(const fs::path& path) {
    std::error_code error;
    const fs::path full = fs::absolute(path, error);
    return error ? path : full;
}

fs::path canonical(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return error ? path : real;
}

fs::path openable(const fs::path& path) {
    return path;
}

bool isSameName(const fs::path& one, const fs::path& other) {
    return one == other;
}

fs::file_status statusOf(const fs::path& path, std::error_code& error) {
    return fs::status(path, error);
}

std::optional<fs::path> linkTarget(const fs::path& path) {
    std::error_code noLink;
    const fs::path target = fs::read_symlink(path, noLink);
    return noLink ? std::nullopt : std::optional(path.parent_path() / target);
}

bool equivalent(const fs::path& one, const fs::path& other) {
    std::error_code missing;
    return fs::equivalent(one, other, missing);
}

std::vector<std::string> list(const fs::path& folder, std::error_code& error) {
    std::vector<std::string> names;
    for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error))
        names.push_back(toUtf8(entry->path().filename()));
    return names;
}

std::optional<uint64_t> freeBytes(const fs::path& folder) {
    std::error_code unknown;
    const fs::space_info disk = fs::space(folder, unknown);
    return unknown || disk.capacity == 0 ? std::nullopt : std::optional<uint64_t>(disk.available);
}

Handle openToRead(const fs::path& path) {
    return ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

Handle openLocked(const fs::path& path) {
    const Handle file = ::open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (file == kNoHandle || ::flock(file, LOCK_EX | LOCK_NB) == 0)
        return file;
    ::close(file);
    return kNoHandle;
}

Handle createNew(const fs::path& path) {
    return ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

bool keep(Handle /*created*/) {
    return true;
}

int64_t sizeOf(Handle file) {
    return ::lseek(file, 0, SEEK_END);
}

FileStamp stampOf(const fs::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0)
        return {};
    const auto nanoseconds = [](timespec time) { return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec; };
#ifdef __APPLE__
    const auto [written, changed] = std::pair(status.st_mtimespec, status.st_ctimespec);
#else
    const auto [written, changed] = std::pair(status.st_mtim, status.st_ctim);
#endif
    return {static_cast<uint64_t>(status.st_size), status.st_ino, nanoseconds(written), nanoseconds(changed)};
}

int64_t readSome(Handle file, uint64_t offset, std::byte* out, size_t size) {
    return ::pread(file, out, size, static_cast<off_t>(offset));
}

int64_t writeSome(Handle file, uint64_t offset, const std::byte* bytes, size_t size) {
    return ::pwrite(file, bytes, size, static_cast<off_t>(offset));
}

void copyAccess(const fs::path& model, Handle file) {
    struct stat status {};
    if (::stat(model.c_str(), &status) != 0)
        return;
    ::fchmod(file, status.st_mode & ~mode_t{S_IFMT});
    // Only root may give a file away, but any member of a group may give it to that group.
    for (const uid_t owner : {status.st_uid, static_cast<uid_t>(-1)})
        if (::fchown(file, owner, status.st_gid) == 0)
            return;
}

bool sync(Handle file) {
    return ::fsync(file) == 0;
}

void syncFolder(const fs::path& folder) {
    if (const Handle handle = openToRead(folder); handle != kNoHandle) {
        ::fsync(handle);
        ::close(handle);
    }
}

void close(Handle file) {
    ::close(file);
}

bool makeFolder(const fs::path& path) {
    return ::mkdir(path.c_str(), 0777) == 0;
}

bool rename(const fs::path& from, const fs::path& to) {
    return ::rename(from.c_str(), to.c_str()) == 0;
}

bool remove(const fs::path::value_type* path) {
    return ::unlink(path) == 0;
}

#ifdef __linux__

namespace {

/// The only way for a user without privileges to refer to a nameless file.
const char* const kOpenFiles = "/proc/self/fd/";

} // namespace

Handle createNameless(const fs::path& folder) {
    return ::access(kOpenFiles, X_OK) == 0 ? ::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666) : kNoHandle;
}

bool giveName(Handle nameless, const fs::path& path) {
    const std::string source = kOpenFiles + std::to_string(nameless);
    return ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void startSync(Handle file, uint64_t size) {
    ::sync_file_range(file, 0, static_cast<off_t>(size), SYNC_FILE_RANGE_WRITE); // sync() reports any failure
}

#else

Handle createNameless(const fs::path& /*folder*/) {
    return kNoHandle;
}

bool giveName(Handle /*nameless*/, const fs::path& /*path*/) {
    return false;
}

void startSync(Handle /*file*/, uint64_t /*size*/) {}

#endif

} // namespace os
} // namespace grassbake
