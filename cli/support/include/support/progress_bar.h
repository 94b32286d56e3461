#pragma once

#include "support/terminal.h"

#include <fmt/core.h>

#include <chrono>

namespace grassbake::cli {

/// A line on stderr, if that is a terminal and the work takes long enough to wait for. The destructor wipes it.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() {
        if (shown_)
            std::fprintf(stderr, "\r%*s\r", kLineWidth, ""); // an old Windows console knows no escape codes
    }

    /// `done` is from 0 to 1.
    void update(double done) {
        if (!isTerminal_ || Clock::now() < nextDraw_)
            return;
        nextDraw_ = Clock::now() + kInterval;
        shown_ = true;
        fmt::print(stderr, "\r[{:{}}] {:3.0f}%", std::string(static_cast<size_t>(done * kWidth), '#'), kWidth,
                   done * 100);
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds kInterval{100};
    static constexpr int kWidth = 40;
    static constexpr int kLineWidth = kWidth + 7;

    bool isTerminal_ = stderrIsTerminal();
    bool shown_ = false;
    Clock::time_point nextDraw_ = Clock::now() + kInterval;
};

} // namespace grassbake::cli
