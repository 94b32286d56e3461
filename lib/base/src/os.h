#pragma once

// The system calls. Each reports failure through its result and lastError().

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

[[nodiscard]] Handle openToRead(const std::filesystem::path& path);
[[nodiscard]] Handle createNew(const std::filesystem::path& path);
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
/// Safe in a signal handler.
void remove(const std::filesystem::path::value_type* path);

/// A file with no name yet, which vanishes however the process ends. Only Linux has them, and not on network drives.
[[nodiscard]] Handle createNameless(const std::filesystem::path& folder);
[[nodiscard]] bool giveName(Handle nameless, const std::filesystem::path& path);

} // namespace grassbake::os
