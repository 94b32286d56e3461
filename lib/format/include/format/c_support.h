#pragma once

// What the sources of the C APIs share.

#include <grassbake/c_api.h>
#include <grassbake/reader.h>

struct GrassbakeFile {
    grassbake::Reader reader;
};

namespace grassbake {

/// Sets grassbakeLastError() from the exception that is being handled.
GrassbakeStatus caughtStatus(GrassbakeStatus otherwise);

/// No exception crosses into C. An Error whose id has no status of its own gives `otherwise`.
template <class Action>
GrassbakeStatus guarded(const Action& action, GrassbakeStatus otherwise = GRASSBAKE_UNREADABLE) {
    try {
        action();
        return GRASSBAKE_OK;
    } catch (const std::exception&) {
        return caughtStatus(otherwise);
    }
}

inline void require(bool condition, const char* cause) {
    if (!condition)
        throw std::invalid_argument(cause);
}

template <class Value>
Value& given(Value* pointer) {
    require(pointer != nullptr, "a pointer is null");
    return *pointer;
}

template <class Value>
std::span<Value> given(Value* items, size_t count) {
    require(items != nullptr || count == 0, "an array is null");
    return {items, count};
}

/// Sets an output to zero, so that it is defined whatever fails later.
template <class Value>
Value& cleared(Value* out) {
    require(out != nullptr, "an output pointer is null");
    return *out = {};
}

template <class Items>
const auto& itemAt(const Items& items, uint32_t index, const char* what) {
    if (index >= items.size())
        throw std::invalid_argument(std::string("the ") + what + " index is out of range");
    return items[index];
}

template <class Items>
uint32_t countOf(const Items& items) {
    return static_cast<uint32_t>(items.size());
}

} // namespace grassbake
