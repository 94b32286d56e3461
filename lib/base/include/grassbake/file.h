#pragma once

// Files on disk, as byte sources and sinks.

#include <grassbake/byte_source.h>

#include <filesystem>
#include <string_view>

namespace grassbake {

/// Opens a file for reading, or throws Error. Replacing the file later does not disturb the returned source.
[[nodiscard]] std::shared_ptr<const ByteSource> openFile(const std::filesystem::path& path);

/// openFile(), for when there may be more files than a process can hold open. Once many are, each read opens its file
/// anew.
[[nodiscard]] std::shared_ptr<const ByteSource> openOneOfMany(const std::filesystem::path& path);

/// The names of what is in a folder, in no order. Throws Error.
[[nodiscard]] std::vector<std::string> listFolder(const std::filesystem::path& folder);
/// The same, but empty if there is no such folder.
[[nodiscard]] std::vector<std::string> listFolderIfThere(const std::filesystem::path& folder);

/// An unused name in the folder of `neighbour`. The destructor deletes the file at this path.
class TemporaryName {
public:
    explicit TemporaryName(std::filesystem::path neighbour);
    ~TemporaryName();
    TemporaryName(const TemporaryName&) = delete;
    TemporaryName& operator=(const TemporaryName&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Deletes the file of every live TemporaryName, and so of uncommitted OutputFiles too. Safe in a signal handler.
void removeTemporaries();

/// The absolute path of the file that writing to `path` makes or replaces. A link is followed, even one that dangles.
[[nodiscard]] std::filesystem::path destinationOf(const std::filesystem::path& path);

/// The room on a folder's disk, if that is known.
[[nodiscard]] std::optional<uint64_t> freeBytesIn(const std::filesystem::path& folder);

/// Whether two outputs, which need not exist yet, would be one file.
[[nodiscard]] bool sameOutput(const std::filesystem::path& one, const std::filesystem::path& other);

/// Throws Error if `path` is a folder, a device or a read-only file. Perforce and Git LFS lock a file by making it
/// read-only, so that counts for root too.
void requireReplaceable(const std::filesystem::path& path);

/// A file that takes the place of `path` whole or not at all. Until commit() the bytes go to a temporary file
/// in the same folder, which the destructor removes. Where the system allows, that has no name, so that even a killed
/// process leaves nothing. It goes to destinationOf(path), which must be replaceable, and keeps the previous file's
/// permissions, and its owner and group where the system allows.
class OutputFile final : public ByteSink {
public:
    explicit OutputFile(const std::filesystem::path& path);
    ~OutputFile() override;
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(uint64_t offset, std::span<const std::byte> bytes) override;
    [[nodiscard]] std::optional<uint64_t> freeBytes() const override;
    /// Writes after the furthest byte written so far.
    void append(std::span<const std::byte> bytes) { write(size(), bytes); }
    void append(std::string_view text) { append(std::as_bytes(std::span(text))); }
    [[nodiscard]] uint64_t size() const;

    /// Syncs the bytes to disk, renames the file into place, and syncs the folder.
    void commit();

private:
    struct Temporary;
    std::filesystem::path path_;
    std::unique_ptr<Temporary> temporary_;
};

/// Writes text or bytes, whole or not at all.
template <class Contents>
void writeWhole(const std::filesystem::path& path, const Contents& contents) {
    OutputFile file(path);
    file.append(contents);
    file.commit();
}

} // namespace grassbake
