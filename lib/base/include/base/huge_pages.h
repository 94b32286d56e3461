#pragma once

#include <cstddef>
#include <vector>

namespace grassbake {

/// A hint for memory that is about to be filled. Faulting in small pages is a third of the time to load a large mesh.
void preferHugePages(void* memory, size_t size);

/// `count` values, with that hint.
template <class Value>
[[nodiscard]] std::vector<Value> largeVector(size_t count) {
    std::vector<Value> values;
    values.reserve(count);
    preferHugePages(values.data(), count * sizeof(Value));
    values.resize(count);
    return values;
}

} // namespace grassbake
