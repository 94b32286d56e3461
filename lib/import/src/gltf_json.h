#pragma once

#include "gltf_document.h"

namespace grassbake::importer {

/// A glTF's JSON, cut up. The nodes of a large level are most of it, and their pieces can be parsed side by side.
struct GltfJson {
    std::string rest;                  ///< with no nodes
    std::vector<ByteRange> nodePieces; ///< each a list of nodes, without its brackets
};

/// Checks the nesting and the count of nodes first, since parsing costs some fifty bytes for each value, and tinygltf
/// would recurse into whatever it is given.
[[nodiscard]] GltfJson splitJson(const ByteRange& json, const ByteSource& file);

/// Throws if tinygltf refuses the JSON.
[[nodiscard]] tinygltf::Model parseModel(std::string_view json, const ByteSource& file);
[[nodiscard]] std::vector<tinygltf::Node> parseNodes(std::span<const ByteRange> pieces, const ByteSource& file);

} // namespace grassbake::importer
