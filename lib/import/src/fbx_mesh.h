#pragma once

#include "fbx_file.h"

namespace grassbake::importer {

/// What readFbxMeshes() would decode of a Geometry record.
[[nodiscard]] uint64_t decodedBytesOf(const FbxRecord& geometry);

/// The names of a Geometry's UV sets, in the order of Mesh::uvSets.
[[nodiscard]] std::vector<std::string_view> uvSetNames(const FbxRecord& geometry);

/// A finished mesh for each of a node's `materialCount` materials that has faces. Mesh::material counts among those,
/// and is `materialCount` for faces with none of them.
[[nodiscard]] std::vector<Mesh> readFbxMeshes(const ByteSource& file, const FbxRecord& geometry,
                                              const std::string& name, uint32_t materialCount);

} // namespace grassbake::importer
