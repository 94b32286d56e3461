#pragma once

// What std::filesystem does with paths, but right on Windows too. There, MinGW's takes \\server\share for a folder of
// the current drive, knows no links, and stops at 260 characters. None of these throws Error.

#include <filesystem>
#include <string>
#include <vector>

namespace grassbake {

/// `folder / name`, or `name` if that is absolute.
[[nodiscard]] std::filesystem::path pathFrom(const std::filesystem::path& folder, const std::filesystem::path& name);
[[nodiscard]] std::filesystem::path absolutePath(const std::filesystem::path& path);
/// Without "." and "..", by the text alone.
[[nodiscard]] std::filesystem::path normalPath(const std::filesystem::path& path);
/// Absolute and normal, with links followed as far as the path exists.
[[nodiscard]] std::filesystem::path resolvedPath(const std::filesystem::path& path);
/// The way from `folder` to `path`, both resolved. To another drive or share, it is absolute.
[[nodiscard]] std::filesystem::path relativePath(const std::filesystem::path& path,
                                                 const std::filesystem::path& folder);
/// The root, if there is one, and then each name. Joined with `/=`, they give `path` again.
[[nodiscard]] std::vector<std::filesystem::path> partsOf(const std::filesystem::path& path);
/// In UTF-8, with forward slashes on every system.
[[nodiscard]] std::string withSlashes(const std::filesystem::path& path);
/// What to give a stream or another library to open, however long `path` is. It is not for showing.
[[nodiscard]] std::filesystem::path systemPath(const std::filesystem::path& path);

/// These follow links, and are false for what cannot be reached.
[[nodiscard]] bool isThere(const std::filesystem::path& path);
[[nodiscard]] bool isFile(const std::filesystem::path& path);
[[nodiscard]] bool isFolder(const std::filesystem::path& path);
[[nodiscard]] bool isSameFile(const std::filesystem::path& one, const std::filesystem::path& other);
/// Known not to exist. What is in a forbidden folder is neither there nor missing.
[[nodiscard]] bool isMissing(const std::filesystem::path& path);
/// Whether `path` itself is a link, even one that dangles.
[[nodiscard]] bool isLink(const std::filesystem::path& path);

/// listFolder(), which sets `error` instead of throwing.
[[nodiscard]] std::vector<std::string> listFolder(const std::filesystem::path& folder, std::error_code& error);

/// It is no error if the folder is there already.
std::error_code makeFolder(const std::filesystem::path& folder);
/// With the folders above it.
std::error_code makeFolders(const std::filesystem::path& folder);
/// It is no error if the file is missing.
std::error_code deleteFile(const std::filesystem::path& path);
/// Replaces `to`, even while it is open.
std::error_code renameFile(const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace grassbake
