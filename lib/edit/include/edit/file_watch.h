#pragma once

#include "base/file_stamp.h"

#include <algorithm>
#include <map>

namespace grassbake::edit {

/// Notices changes to files by looking, which works on every system and on network drives.
class FileWatch {
public:
    /// Call it before reading the file, so that a change during the read is noticed.
    const FileStamp& add(const std::filesystem::path& path) {
        return stamps_.try_emplace(path, stampOf(path)).first->second;
    }
    /// Takes the file as it is now for known.
    void accept(const std::filesystem::path& path) { stamps_[path] = stampOf(path); }

    [[nodiscard]] bool hasChanged() const { return look() != stamps_; }
    [[nodiscard]] bool hasChangedBesides(const std::filesystem::path& path) const {
        const auto differs = [&](const auto& file) { return file.first != path && stampOf(file.first) != file.second; };
        return std::ranges::any_of(stamps_, differs);
    }
    /// True if a file has changed, and all are as they were at the last call, so that a save has likely finished.
    [[nodiscard]] bool poll() {
        Stamps now = look();
        const bool settled = now != stamps_ && now == polled_;
        polled_ = std::move(now);
        return settled;
    }

private:
    using Stamps = std::map<std::filesystem::path, FileStamp>;

    [[nodiscard]] Stamps look() const {
        Stamps now;
        for (const auto& [path, stamp] : stamps_)
            now.try_emplace(path, stampOf(path));
        return now;
    }

    Stamps stamps_;
    Stamps polled_;
};

} // namespace grassbake::edit
