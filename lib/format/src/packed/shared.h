#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace grassbake::packed {

/// The one T for `key`, from any thread. It is made from `arguments` on first use, and goes with its last holder.
template <class T, class... Arguments>
[[nodiscard]] std::shared_ptr<T> sharedWhileHeld(uint32_t key, Arguments... arguments) {
    static std::mutex mutex;
    static std::map<uint32_t, std::weak_ptr<T>> held;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<T> object = held[key].lock();
    if (!object) {
        held[key] = object = std::make_shared<T>(arguments...);
        std::erase_if(held, [](const auto& entry) { return entry.second.expired(); });
    }
    return object;
}

} // namespace grassbake::packed
