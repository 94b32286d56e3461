#pragma once

// What the fuzzer feeds, and the promises that it checks. A refusal (an Error) is a good answer to any input. A crash,
// any other exception or a broken promise is a finding.

#include <grassbake/reader.h>

#include <cstring>
#include <string_view>

namespace grassbake::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
    std::string_view name;
    Seeds (*seeds)();
    void (*run)(std::string_view input);
};

extern const Target kGrassTarget, kPackedTarget, kCApiTarget, kStreamTarget, kCutsTarget, kRecipeTarget, kHeightsTarget,
    kGltfTarget, kFbxTarget, kPlyTarget, kObjTarget, kPngTarget;

inline const std::array kTargets{&kGrassTarget, &kPackedTarget, &kCApiTarget,    &kStreamTarget,
                                 &kCutsTarget,  &kRecipeTarget, &kHeightsTarget, &kGltfTarget,
                                 &kFbxTarget,   &kPlyTarget,    &kObjTarget,     &kPngTarget};

/// Ends the process if the promise is broken.
void promise(bool kept, const char* what);

/// Takes values from the front of an input, and zeros once that has run out.
struct Choices {
    std::string_view rest;

    template <class Value>
    Value take() {
        Value value{};
        const size_t size = rest.copy(reinterpret_cast<char*>(&value), sizeof(value));
        rest.remove_prefix(size);
        return value;
    }
    /// From 0 to `count` - 1, where `count` is 256 at most.
    uint32_t below(uint32_t count) { return take<uint8_t>() % count; }
};

[[nodiscard]] std::shared_ptr<MemoryFile> fileOf(std::string_view bytes);
[[nodiscard]] std::string textOf(std::span<const std::byte> bytes);

/// The input itself if it starts as a .grass file does, and otherwise a well-formed file that it describes. Mutation
/// alone hardly ever moves a chunk and its ancestors in the tree at once.
[[nodiscard]] std::shared_ptr<MemoryFile> grassFileOf(std::string_view input);
[[nodiscard]] Seeds grassSeeds();

} // namespace grassbake::fuzz
