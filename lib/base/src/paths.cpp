#include "base/paths.h"

#include "os.h"

#include <grassbake/error.h>

#include <algorithm>

namespace grassbake {
namespace {

namespace fs = std::filesystem;

/// A path on a network share is its \\server\share and the rest, which std::filesystem can be trusted with.
struct SharePath {
    explicit SharePath(const fs::path& path)
        : share(path.native().substr(0, os::shareLength(path))), rest(path.native().substr(share.native().size())) {
        share.make_preferred();
        if (!share.empty() && rest.empty())
            rest = "/";
    }

    /// After the prefix of long paths, Windows takes only backslashes.
    [[nodiscard]] fs::path with(fs::path other) const {
        return share.empty() ? other : fs::path(share.native() + other.make_preferred().native());
    }

    fs::path share;
    fs::path rest;
};

fs::file_type typeOf(const fs::path& path) {
    std::error_code unknown;
    return os::statusOf(path, unknown).type();
}

} // namespace

fs::path pathFrom(const fs::path& folder, const fs::path& name) {
    if (os::shareLength(name) != 0 || name.has_root_name())
        return name;
    const SharePath start(folder);
    return start.with(start.rest / name);
}

fs::path absolutePath(const fs::path& path) {
    return os::absolute(path.empty() ? "." : path);
}

fs::path normalPath(const fs::path& path) {
    const SharePath split(path);
    return split.with(split.rest.lexically_normal());
}

fs::path resolvedPath(const fs::path& path) {
    const std::vector<fs::path> parts = partsOf(absolutePath(path));
    fs::path resolved;
    auto part = parts.begin();
    for (; part != parts.end() && isThere(resolved / *part); ++part)
        resolved /= *part;
    resolved = os::canonical(resolved);
    for (; part != parts.end(); ++part)
        resolved /= *part;
    return normalPath(resolved);
}

fs::path relativePath(const fs::path& path, const fs::path& folder) {
    const SharePath to(resolvedPath(path));
    const SharePath from(resolvedPath(folder));
    return to.share == from.share ? to.rest.lexically_proximate(from.rest) : to.with(to.rest);
}

std::vector<fs::path> partsOf(const fs::path& path) {
    const SharePath split(path);
    std::vector<fs::path> parts;
    if (split.rest.has_root_path())
        parts.push_back(split.with(split.rest.root_path()));
    for (const fs::path& name : split.rest.relative_path())
        parts.push_back(name);
    return parts;
}

std::string withSlashes(const fs::path& path) {
    fs::path::string_type text = path.native();
    std::ranges::replace(text, fs::path::preferred_separator, '/');
    return toUtf8(text);
}

fs::path systemPath(const fs::path& path) {
    return os::openable(path);
}

bool isThere(const fs::path& path) {
    return exists(fs::file_status(typeOf(path)));
}

bool isFile(const fs::path& path) {
    return typeOf(path) == fs::file_type::regular;
}

bool isFolder(const fs::path& path) {
    return typeOf(path) == fs::file_type::directory;
}

bool isSameFile(const fs::path& one, const fs::path& other) {
    return os::equivalent(one, other);
}

bool isMissing(const fs::path& path) {
    return typeOf(path) == fs::file_type::not_found;
}

bool isLink(const fs::path& path) {
    return os::linkTarget(path).has_value();
}

std::vector<std::string> listFolder(const fs::path& folder, std::error_code& error) {
    return os::list(folder, error);
}

std::error_code makeFolder(const fs::path& folder) {
    const std::error_code error = os::makeFolder(folder) ? std::error_code() : os::lastError();
    return error && isFolder(folder) ? std::error_code() : error;
}

std::error_code makeFolders(const fs::path& folder) {
    fs::path above;
    for (const fs::path& part : partsOf(folder))
        if (const std::error_code error = makeFolder(above /= part))
            return error;
    return {};
}

std::error_code deleteFile(const fs::path& path) {
    const std::error_code error = os::remove(path.c_str()) ? std::error_code() : os::lastError();
    return error && isMissing(path) ? std::error_code() : error;
}

std::error_code renameFile(const fs::path& from, const fs::path& to) {
    return os::rename(from, to) ? std::error_code() : os::lastError();
}

} // namespace grassbake
