#pragma once

// A reader of packed chunks that follows docs/format.md step by step, and shares no code with the library.

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace grassbake::test::by_hand {

struct Place {
    int u;
    int v;
};

[[nodiscard]] const std::vector<Place>& pattern();

/// A root, and its colour or 0.
using Root = std::pair<uint64_t, uint32_t>;

/// The roots of each packed chunk in `file`, in thinning order. Throws if a checksum or a count is wrong.
[[nodiscard]] std::vector<std::vector<Root>> packedChunks(std::span<const std::byte> file);

} // namespace grassbake::test::by_hand
