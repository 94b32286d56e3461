#pragma once

// The system calls, in os_posix.cpp and os_windows.cpp. Each reports failure through its result and lastError().

#include "base/file_stamp.h"

#include <grassbake/file.h>

namespace grassbake::os {

#ifdef _WIN32
using Handle = void*;
inline const Handle kNoHandle = reinterpret_cast<Handle>(intptr_t{-1});
#else
using Handle = int;
constexpr Handle kNoHandle = -1;
#endif

/// The most that one read or write may ask for.
constexpr size_t kLargestTransfer = size_t{1} << 30;

[[nodiscard]] std::error_code lastError();

/// That the process may have at once.
[[nodiscard]] int64_t mostOpenFiles();

/// The length of the \\server\share with which `path` starts, or 0.
[[nodiscard]] size_t shareLength(const std::filesystem::path& path);
/// These three give `path` back if they fail.
[[nodiscard]] std::filesystem::path absolute(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path canonical(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path openable(const std::filesystem::path& path);
/// Windows ignores letter case.
[[nodiscard]] bool isSameName(const std::filesystem::path& one, const std::filesystem::path& other);

[[nodiscard]] std::filesystem::file_status statusOf(const std::filesystem::path& path, std::error_code& error);
/// Nothing if `path` is not a link.
[[nodiscard]] std::optional<std::filesystem::path> linkTarget(const std::filesystem::path& path);
[[nodiscard]] bool equivalent(const std::filesystem::path& one, const std::filesystem::path& other);
[[nodiscard]] std::vector<std::string> list(const std::filesystem::path& folder, std::error_code& error);
/// Nothing if it is unknown, as on some network drives.
[[nodiscard]] std::optional<uint64_t> freeBytes(const std::filesystem::path& folder);

[[nodiscard]] Handle openToRead(const std::filesystem::path& path);
/// Makes the file if it is missing. Fails while anyone else has it open in this way.
[[nodiscard]] Handle openLocked(const std::filesystem::path& path);
/// On Windows the file vanishes when it is closed or the process ends, unless keep() is called.
[[nodiscard]] Handle createNew(const std::filesystem::path& path);
[[nodiscard]] bool keep(Handle created);
[[nodiscard]] int64_t sizeOf(Handle file);
[[nodiscard]] FileStamp stampOf(const std::filesystem::path& path);
[[nodiscard]] int64_t readSome(Handle file, uint64_t offset, std::byte* out, size_t size);
[[nodiscard]] int64_t writeSome(Handle file, uint64_t offset, const std::byte* bytes, size_t size);
/// Gives `file` the permissions, owner and group of `model`, if that exists, as far as the system allows.
void copyAccess(const std::filesystem::path& model, Handle file);
/// Starts sending the first `size` bytes to the disk, and does not wait. Only Linux can.
void startSync(Handle file, uint64_t size);
[[nodiscard]] bool sync(Handle file);
/// Makes a rename in `folder` outlast a power cut, where the file system can.
void syncFolder(const std::filesystem::path& folder);
void close(Handle file);
[[nodiscard]] bool makeFolder(const std::filesystem::path& path);
/// Replaces `to`, even while it is open.
[[nodiscard]] bool rename(const std::filesystem::path& from, const std::filesystem::path& to);
/// Safe in a signal handler.
bool remove(const std::filesystem::path::value_type* path);

/// A file with no name yet, which vanishes however the process ends. Only Linux has them, and not on network drives.
[[nodiscard]] Handle createNameless(const std::filesystem::path& folder);
[[nodiscard]] bool giveName(Handle nameless, const std::filesystem::path& path);

} // namespace grassbake::os
