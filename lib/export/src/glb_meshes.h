#pragma once

#include "json_text.h"
#include "prototype.h"

namespace grassbake::exporting {

constexpr int kGltfFloat = 5126;
constexpr uint64_t kMaxGlbBytes = UINT32_MAX;
/// What an export names as its generator, and is recognised by.
constexpr std::string_view kExportGenerator = "grassbake";

/// The part of a glTF file that does not grow with the blades: meshes, materials, images and their bytes.
struct GlbMeshes {
    Json json = Json::object();             ///< top-level glTF arrays
    std::vector<std::byte> bytes;           ///< the start of buffer 0; a multiple of 4
    std::map<TextureSource, size_t> images; ///< those that are in `json` already
};

/// Adds a mesh for each of `prototypes`, which share those materials that are alike.
/// Throws Error if a material's texture cannot be read, or is neither PNG nor JPEG.
void addGlbMeshes(GlbMeshes& glb, std::span<const Prototype> prototypes);

/// The first keys of a file's JSON, with one scene that has no nodes yet.
[[nodiscard]] Json glbHead(std::string_view generator, std::string_view scene);

/// The size of a file, which has no binary chunk if `bufferBytes` is 0. Both sizes are multiples of 4.
[[nodiscard]] uint64_t glbSize(uint64_t jsonBytes, uint64_t bufferBytes);
/// The bytes of a file that come before its JSON, and those between that and its buffer.
[[nodiscard]] std::string glbBeforeJson(uint64_t jsonBytes, uint64_t bufferBytes);
[[nodiscard]] std::string glbBeforeBuffer(uint64_t bufferBytes);
/// What brings JSON of this size to a multiple of 4.
[[nodiscard]] std::string glbJsonPadding(uint64_t jsonBytes);

/// A whole file with a node for each of `prototypes`, of which there is at least one. It has no instances.
[[nodiscard]] std::string plainGlb(std::span<const Prototype> prototypes, std::string_view generator);

} // namespace grassbake::exporting
