#include "os.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace grassbake::os {

namespace fs = std::filesystem;

#ifdef _WIN32

namespace {

OVERLAPPED at(uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
}

} // namespace

std::error_code lastError() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

int64_t mostOpenFiles() {
    return 1 << 24;
}

Handle openToRead(const fs::path& path) {
    return CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                       FILE_ATTRIBUTE_NORMAL, nullptr);
}

Handle createNew(const fs::path& path) {
    return CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_DELETE, nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL,
                       nullptr);
}

int64_t sizeOf(Handle file) {
    LARGE_INTEGER size;
    return GetFileSizeEx(file, &size) ? size.QuadPart : -1;
}

FileStamp stampOf(const fs::path& path) {
    const Handle file =
        CreateFileW(path.c_str(), FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    FILE_BASIC_INFO times;
    BY_HANDLE_FILE_INFORMATION info;
    const bool known = GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof(times)) &&
                       GetFileInformationByHandle(file, &info);
    close(file);
    if (!known)
        return {};
    const auto since1970 = [](LARGE_INTEGER time) { return (time.QuadPart - 116'444'736'000'000'000) * 100; };
    return {uint64_t{info.nFileSizeHigh} << 32 | info.nFileSizeLow,
            uint64_t{info.nFileIndexHigh} << 32 | info.nFileIndexLow, since1970(times.LastWriteTime),
            since1970(times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime)};
}

int64_t readSome(Handle file, uint64_t offset, std::byte* out, size_t size) {
    OVERLAPPED place = at(offset);
    DWORD done = 0;
    return ReadFile(file, out, static_cast<DWORD>(size), &done, &place) ? int64_t{done} : -1;
}

int64_t writeSome(Handle file, uint64_t offset, const std::byte* bytes, size_t size) {
    OVERLAPPED place = at(offset);
    DWORD done = 0;
    return WriteFile(file, bytes, static_cast<DWORD>(size), &done, &place) ? int64_t{done} : -1;
}

void copyAccess(const fs::path& /*model*/, Handle /*file*/) {} // a new file takes its folder's

bool sync(Handle file) {
    return FlushFileBuffers(file) != 0;
}

void syncFolder(const fs::path& /*folder*/) {}

void close(Handle file) {
    CloseHandle(file);
}

void remove(const fs::path::value_type* path) {
    DeleteFileW(path);
}

#else

std::error_code lastError() {
    return {errno, std::system_category()};
}

int64_t mostOpenFiles() {
    return ::sysconf(_SC_OPEN_MAX);
}

Handle openToRead(const fs::path& path) {
    return ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

Handle createNew(const fs::path& path) {
    return ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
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

void remove(const fs::path::value_type* path) {
    ::unlink(path);
}

#endif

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

} // namespace grassbake::os
