#pragma once

#include "edit/canvases.h"

#include <grassbake/error.h>

#include <chrono>
#include <future>

namespace grassbake::edit {

/// Where a user's unsaved work is kept: grassbake/recovery in XDG_STATE_HOME, ~/.local/state or LOCALAPPDATA. Empty if
/// the environment has none of those.
[[nodiscard]] std::filesystem::path usualRecoveryFolder();

struct UnsavedWork {
    std::string savedText; ///< the recipe that `text` started from
    std::string text;
    Canvases::List canvases;
};

/// Keeps a copy of a session's unsaved work on disk, and finds one that another session has left behind.
///
/// Each session has a file of its own, and locks another beside it. The system lets go of the lock however the process
/// ends, so work whose lock is free was left behind.
class Recovery {
public:
    /// Without a `folder` it does nothing.
    Recovery(const std::filesystem::path& folder, const std::filesystem::path& recipe);
    /// Removes the copy, unless it was left.
    ~Recovery();
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;

    /// Whether the last copy is written, and long enough ago for another.
    [[nodiscard]] bool isDue() const;
    /// Copies the pixels that have changed, and writes them on another thread.
    void keep(const UnsavedWork& work);
    /// Waits for that. Throws Error if it failed.
    void wait();
    /// Why the last copy could not be written, if that is known by now, and has not been told before.
    [[nodiscard]] std::optional<Error> takeError();
    void remove();
    /// Has the copy outlast this session, and returns its file. Throws as wait() does.
    std::optional<std::filesystem::path> leave();

    /// Of the newest work that was left behind, which no other session is then offered.
    [[nodiscard]] std::optional<std::filesystem::file_time_type> leftAt() const { return leftAt_; }
    /// Throws Error.
    [[nodiscard]] UnsavedWork readLeft() const;
    void discardLeft();

private:
    class Claim;
    struct Entry;

    void write(const UnsavedWork& work, const std::vector<Entry>& entries);

    std::filesystem::path folder_; ///< this recipe's
    std::unique_ptr<Claim> own_;
    std::unique_ptr<Claim> left_;
    std::optional<std::filesystem::file_time_type> leftAt_;
    std::map<uint64_t, std::string> pngs_; ///< in the last copy, by their canvases' checksums
    std::future<void> writing_;
    std::optional<std::chrono::steady_clock::time_point> lastKept_;
    bool staysBehind_ = false;
    bool hasToldError_ = false;
};

} // namespace grassbake::edit
