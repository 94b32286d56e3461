#pragma once

#include <cstdint>
#include <filesystem>

namespace grassbake {

/// What a file or folder was like at one moment. All is zero for one that is missing.
struct FileStamp {
    uint64_t size = 0;
    uint64_t identity = 0; ///< the inode's number, or the like
    int64_t written = 0;   ///< nanoseconds since 1970; a copy may keep it
    int64_t changed = 0;   ///< likewise, but only the system sets it

    bool operator==(const FileStamp&) const = default;
};

[[nodiscard]] FileStamp stampOf(const std::filesystem::path& path);

/// A file system's clock moves in ticks, and a second write within one leaves the stamp as it was. This waits until the
/// tick of `stamp` is over, so that whatever is read afterwards holds for as long as the stamp does.
void waitOutTick(const FileStamp& stamp);

} // namespace grassbake
