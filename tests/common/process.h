#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace grassbake::test {

/// A program that runs beside the test, with its output thrown away and no signal ignored.
class Process {
public:
    explicit Process(std::vector<std::string> words);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    [[nodiscard]] bool running();
    /// Whether it has a file of `folder` open, with a name or without.
    [[nodiscard]] bool hasFileIn(const std::filesystem::path& folder) const;
    void send(int signal);
    /// The exit status, or minus the signal that ended it.
    int wait();

private:
    void reap(int options);

    pid_t id_ = 0;
    std::optional<int> status_;
};

} // namespace grassbake::test
