#include "os.h"

#include "base/shell.h"

#include <grassbake/error.h>

#include <windows.h>

#include <array>
#include <cstring>

namespace grassbake {

const CommandShell kSystemShell = CommandShell::Windows;

namespace os {

namespace fs = std::filesystem;

namespace {

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::wstring_view kLongPrefix = LR"(\\?\)";
constexpr std::wstring_view kLongSharePrefix = LR"(\\?\UNC\)";

/// The system's errors, with messages in UTF-8 whatever the program's code page.
class Errors final : public std::error_category {
public:
    [[nodiscard]] const char* name() const noexcept override { return "windows"; }

    [[nodiscard]] std::string message(int code) const override {
        std::array<wchar_t, 512> text{};
        const DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                                            static_cast<DWORD>(code), 0, text.data(), DWORD{text.size()}, nullptr);
        const std::wstring_view message(text.data(), length);
        return length == 0 ? "error " + std::to_string(code)
                           : toUtf8(message.substr(0, message.find_last_not_of(L". \r\n") + 1));
    }
};

/// A file or a folder, opened to ask about it or to rename it. Closing it keeps the last error.
struct Opened {
    explicit Opened(const fs::path& path, DWORD access = FILE_READ_ATTRIBUTES)
        : handle(CreateFileW(openable(path).c_str(), access, kShareAll, nullptr, OPEN_EXISTING,
                             FILE_FLAG_BACKUP_SEMANTICS, nullptr)) {}
    ~Opened() {
        const DWORD error = GetLastError();
        if (handle != kNoHandle)
            CloseHandle(handle);
        SetLastError(error);
    }
    Opened(const Opened&) = delete;
    Opened& operator=(const Opened&) = delete;

    [[nodiscard]] bool describe(BY_HANDLE_FILE_INFORMATION& info) const {
        return handle != kNoHandle && GetFileInformationByHandle(handle, &info) != 0;
    }

    const Handle handle;
};

/// The result of a call that takes a buffer and its size, and returns the size that it needs. Empty if it fails.
template <class Call>
std::wstring textFrom(const Call& call) {
    std::wstring text(call(nullptr, 0), L'\0');
    const DWORD length = text.empty() ? 0 : call(text.data(), static_cast<DWORD>(text.size()));
    text.resize(length < text.size() ? length : 0);
    return text;
}

std::wstring withLongPrefix(const fs::path& path) {
    const std::wstring full = os::absolute(path).native();
    if (full.starts_with(kLongPrefix) || full.starts_with(LR"(\\.\)"))
        return full;
    return shareLength(full) != 0 ? std::wstring(kLongSharePrefix) + full.substr(2) : std::wstring(kLongPrefix) + full;
}

OVERLAPPED at(uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
}

bool deleteOnClose(Handle file, bool deletes) {
    FILE_DISPOSITION_INFO disposition{deletes};
    return SetFileInformationByHandle(file, FileDispositionInfo, &disposition, sizeof(disposition)) != 0;
}

bool isInUse(DWORD error) {
    return error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION;
}

/// Virus scanners and indexers hold a file for a moment after it changes. This tries for a little over two seconds.
template <class Attempt>
bool retryWhileInUse(const Attempt& attempt) {
    for (DWORD milliseconds = 1; !attempt(); milliseconds *= 2) {
        if (!isInUse(GetLastError()) || milliseconds > 1024)
            return false;
        Sleep(milliseconds);
    }
    return true;
}

/// One step, after which those who have `to` open go on reading the old file. NTFS has it.
bool renameAsPosix(const fs::path& from, const fs::path& to) {
    const std::wstring name = withLongPrefix(to);
    const size_t nameBytes = name.size() * sizeof(wchar_t);
    std::vector<std::byte> buffer(sizeof(FILE_RENAME_INFO) + nameBytes);
    auto* const request = new (buffer.data()) FILE_RENAME_INFO{};
    request->Flags = FILE_RENAME_FLAG_REPLACE_IF_EXISTS | FILE_RENAME_FLAG_POSIX_SEMANTICS;
    request->FileNameLength = static_cast<DWORD>(nameBytes);
    std::memcpy(buffer.data() + offsetof(FILE_RENAME_INFO, FileName), name.data(), nameBytes);
    const Opened file(from, DELETE);
    return file.handle != kNoHandle &&
           SetFileInformationByHandle(file.handle, FileRenameInfoEx, request, static_cast<DWORD>(buffer.size())) != 0;
}

/// For shares, FAT and Wine. There an open file cannot be replaced, but it can be moved aside, and goes once it is
/// closed.
bool renameInSteps(const fs::path& from, const fs::path& to) {
    const auto move = [](const fs::path& source, const fs::path& target, DWORD flags = MOVEFILE_REPLACE_EXISTING) {
        return MoveFileExW(openable(source).c_str(), openable(target).c_str(), flags | MOVEFILE_WRITE_THROUGH) != 0;
    };
    if (move(from, to))
        return true;
    if (const DWORD error = GetLastError(); !isInUse(error) || Opened(from, DELETE).handle == kNoHandle)
        return false;

    const fs::path aside = fs::path(from) += ".old";
    if (!move(to, aside) && GetLastError() != ERROR_FILE_NOT_FOUND) // another writer may have moved it first
        return false;
    if (move(from, to)) {
        DeleteFileW(openable(aside).c_str());
        return true;
    }
    const DWORD error = GetLastError();
    // The old file goes back, unless another writer's is there by now.
    if (!retryWhileInUse([&] { return move(aside, to, 0); }) && GetLastError() == ERROR_ALREADY_EXISTS)
        DeleteFileW(openable(aside).c_str());
    SetLastError(error);
    return false;
}

} // namespace

std::error_code lastError() {
    static const Errors errors;
    return {static_cast<int>(GetLastError()), errors};
}

int64_t mostOpenFiles() {
    return 1 << 24;
}

size_t shareLength(const fs::path& path) {
    const std::wstring& text = path.native();
    constexpr const wchar_t* kSlashes = L"/\\";
    if (text.find_first_not_of(kSlashes) != 2)
        return 0;
    size_t end = 1;
    for (int names = text.starts_with(kLongSharePrefix) ? 4 : 2; names > 0 && end < text.size(); --names)
        end = std::min(text.find_first_of(kSlashes, end + 1), text.size());
    return end;
}

fs::path absolute(const fs::path& path) {
    const std::wstring full =
        textFrom([&](wchar_t* out, DWORD size) { return GetFullPathNameW(path.c_str(), size, out, nullptr); });
    return full.empty() ? path : fs::path(full);
}

fs::path canonical(const fs::path& path) {
    const Opened file(path);
    const std::wstring real =
        textFrom([&](wchar_t* out, DWORD size) { return GetFinalPathNameByHandleW(file.handle, out, size, 0); });
    if (real.starts_with(kLongSharePrefix))
        return LR"(\\)" + real.substr(kLongSharePrefix.size());
    return real.starts_with(kLongPrefix) ? fs::path(real.substr(kLongPrefix.size())) : path;
}

fs::path openable(const fs::path& path) {
    constexpr size_t kLongestPlain = MAX_PATH - 13; // a folder must leave room for an 8.3 name
    return os::absolute(path).native().size() <= kLongestPlain ? path : fs::path(withLongPrefix(path));
}

bool isSameName(const fs::path& one, const fs::path& other) {
    return CompareStringOrdinal(one.c_str(), -1, other.c_str(), -1, TRUE) == CSTR_EQUAL;
}

fs::file_status statusOf(const fs::path& path, std::error_code& error) {
    error.clear();
    const Opened file(path);
    if (file.handle != kNoHandle && GetFileType(file.handle) != FILE_TYPE_DISK)
        return fs::file_status(fs::file_type::character);
    BY_HANDLE_FILE_INFORMATION info;
    if (!file.describe(info)) {
        error = lastError();
        for (const int missing : {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_INVALID_NAME, ERROR_DELETE_PENDING})
            if (error.value() == missing)
                return fs::file_status(fs::file_type::not_found);
        return {};
    }
    const auto has = [&](DWORD attribute) { return (info.dwFileAttributes & attribute) != 0; };
    return fs::file_status(has(FILE_ATTRIBUTE_DIRECTORY) ? fs::file_type::directory : fs::file_type::regular,
                           has(FILE_ATTRIBUTE_READONLY) ? fs::perms::owner_read : fs::perms::owner_all);
}

std::optional<fs::path> linkTarget(const fs::path& path) {
    const DWORD attributes = GetFileAttributesW(openable(path).c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0)
        return std::nullopt;
    const fs::path target = os::canonical(path); // files in the cloud are reparse points too, and lead nowhere else
    return target == path ? std::nullopt : std::optional(target);
}

bool equivalent(const fs::path& one, const fs::path& other) {
    const std::array files{Opened(one), Opened(other)};
    BY_HANDLE_FILE_INFORMATION first;
    BY_HANDLE_FILE_INFORMATION second;
    if (!files[0].describe(first) || !files[1].describe(second))
        return false;
    if ((first.nFileIndexHigh | first.nFileIndexLow) == 0) // some shares number no files
        return isSameName(os::canonical(one), os::canonical(other));
    return first.dwVolumeSerialNumber == second.dwVolumeSerialNumber && first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

std::vector<std::string> list(const fs::path& folder, std::error_code& error) {
    std::vector<std::string> names;
    WIN32_FIND_DATAW entry;
    const Handle search = FindFirstFileW(openable(folder / "*").c_str(), &entry);
    for (bool more = search != kNoHandle; more; more = FindNextFileW(search, &entry) != 0)
        if (const std::wstring_view name = entry.cFileName; name != L"." && name != L"..")
            names.push_back(toUtf8(name));
    error = lastError();
    if (error.value() == ERROR_NO_MORE_FILES || error.value() == ERROR_FILE_NOT_FOUND) // an empty drive has no "."
        error.clear();
    FindClose(search);
    return names;
}

std::optional<uint64_t> freeBytes(const fs::path& folder) {
    ULARGE_INTEGER available;
    ULARGE_INTEGER capacity;
    const bool known = GetDiskFreeSpaceExW(openable(folder / "").c_str(), &available, &capacity, nullptr) != 0;
    return known && capacity.QuadPart != 0 ? std::optional<uint64_t>(available.QuadPart) : std::nullopt;
}

Handle openToRead(const fs::path& path) {
    return CreateFileW(openable(path).c_str(), GENERIC_READ, kShareAll, nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL,
                       nullptr);
}

Handle openLocked(const fs::path& path) {
    return CreateFileW(openable(path).c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
}

Handle createNew(const fs::path& path) {
    const Handle file = CreateFileW(openable(path).c_str(), GENERIC_WRITE | DELETE, FILE_SHARE_DELETE, nullptr,
                                    CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file != kNoHandle)
        deleteOnClose(file, true);
    return file;
}

bool keep(Handle created) {
    FILE_STANDARD_INFO info;
    return deleteOnClose(created, false) || // a share may refuse both requests
           (GetFileInformationByHandleEx(created, FileStandardInfo, &info, sizeof(info)) && !info.DeletePending);
}

int64_t sizeOf(Handle file) {
    LARGE_INTEGER size;
    return GetFileSizeEx(file, &size) ? size.QuadPart : -1;
}

FileStamp stampOf(const fs::path& path) {
    const Opened file(path);
    FILE_BASIC_INFO times;
    BY_HANDLE_FILE_INFORMATION info;
    if (!file.describe(info) || !GetFileInformationByHandleEx(file.handle, FileBasicInfo, &times, sizeof(times)))
        return {};
    const auto since1970 = [](LARGE_INTEGER time) { return (time.QuadPart - 116'444'736'000'000'000) * 100; };
    return {uint64_t{info.nFileSizeHigh} << 32 | info.nFileSizeLow,
            uint64_t{info.nFileIndexHigh} << 32 | info.nFileIndexLow, since1970(times.LastWriteTime),
            since1970(times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime)};
}

int64_t readSome(Handle file, uint64_t offset, std::byte* out, size_t size) {
    OVERLAPPED place = at(offset);
    DWORD done = 0;
    if (ReadFile(file, out, static_cast<DWORD>(size), &done, &place))
        return done;
    return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
}

int64_t writeSome(Handle file, uint64_t offset, const std::byte* bytes, size_t size) {
    OVERLAPPED place = at(offset);
    DWORD done = 0;
    return WriteFile(file, bytes, static_cast<DWORD>(size), &done, &place) ? int64_t{done} : -1;
}

void copyAccess(const fs::path& /*model*/, Handle /*file*/) {} // a new file takes its folder's

void startSync(Handle /*file*/, uint64_t /*size*/) {}

bool sync(Handle file) {
    return FlushFileBuffers(file) != 0;
}

void syncFolder(const fs::path& /*folder*/) {}

void close(Handle file) {
    CloseHandle(file);
}

bool makeFolder(const fs::path& path) {
    return CreateDirectoryW(openable(path).c_str(), nullptr) != 0;
}

bool rename(const fs::path& from, const fs::path& to) {
    return retryWhileInUse([&] { return renameAsPosix(from, to) || renameInSteps(from, to); });
}

bool remove(const fs::path::value_type* path) {
    const fs::path file = openable(path);
    // A file that is as good as deleted denies access, so only a clash of sharing is waited out.
    bool removed = false;
    retryWhileInUse(
        [&] { return (removed = DeleteFileW(file.c_str()) != 0) || GetLastError() == ERROR_ACCESS_DENIED; });
    return removed;
}

Handle createNameless(const fs::path& /*folder*/) {
    return kNoHandle;
}

bool giveName(Handle /*nameless*/, const fs::path& /*path*/) {
    return false;
}

} // namespace os
} // namespace grassbake
