#pragma once

#include "os.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace grassbake {

/// A tmpfs takes one write to a file at a time, and that is slower than a dozen threads bake. Through a mapping the
/// others need not wait. It costs more processor time, so it is only for a thread that would.
class MappedWriter {
public:
    /// Call this before every write, by whichever way.
    void expect(uint64_t end) {
        const std::scoped_lock lock(mutex_);
        end_ = std::max(end_, end);
    }

    /// The furthest end that was expected. The file may be longer, once wasUsed().
    [[nodiscard]] uint64_t end() const { return end_; }
    [[nodiscard]] bool wasUsed() const { return windowEnd_ > 0; }

    [[nodiscard]] bool write(os::Handle file, uint64_t offset, std::span<const std::byte> bytes) {
        const std::shared_ptr<std::byte> place = map(file, offset, offset + bytes.size());
        if (!place || !os::populate(place.get(), bytes.size()))
            return false;
        std::ranges::copy(bytes, place.get());
        return true;
    }

private:
    static constexpr uint64_t kWindowBytes = 4 << 20;

    /// One window moves along the file, so that little of it counts as the process's memory.
    std::shared_ptr<std::byte> map(os::Handle file, uint64_t offset, uint64_t end) {
        std::shared_ptr<std::byte> passed; // unmapped after the lock is released
        const std::scoped_lock lock(mutex_);
        if (end > windowEnd_) {
            windowStart_ = offset / kWindowBytes * kWindowBytes;
            windowEnd_ = end + kWindowBytes;
            passed = std::move(window_);
            if (os::resize(file, std::max(windowEnd_, end_)))
                window_ = os::map(file, windowStart_, static_cast<size_t>(windowEnd_ - windowStart_));
        }
        if (!window_ || offset < windowStart_)
            return nullptr;
        return {window_, window_.get() + (offset - windowStart_)};
    }

    std::mutex mutex_;
    uint64_t end_ = 0;
    std::shared_ptr<std::byte> window_;
    uint64_t windowStart_ = 0;
    uint64_t windowEnd_ = 0;
};

} // namespace grassbake
