#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace grassbake::test {

/// The number of SIGKILL, and the only signal that Process sends on Windows.
constexpr int kKillSignal = 9;

/// Empty paths stand for the test's own folder, and for throwing the output away.
struct ProcessFiles {
    std::filesystem::path folder;
    std::filesystem::path out;
    std::filesystem::path err;
};

/// A program that runs beside the test, with no signal ignored. Throws std::system_error if it cannot start.
class Process {
public:
    explicit Process(std::vector<std::string> words, const ProcessFiles& files = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    [[nodiscard]] bool running();
    /// Whether it is writing a file in `folder`, with a name or without.
    [[nodiscard]] bool hasFileIn(const std::filesystem::path& folder) const;
    void send(int signal);
    /// The exit status, or minus the signal that ended it.
    int wait();

private:
    void reap(bool waits);

    intptr_t id_ = 0; ///< on Windows, a handle
    std::optional<int> status_;
};

} // namespace grassbake::test
