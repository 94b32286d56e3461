#pragma once

#include "fbx_document.h"

namespace grassbake::importer {

/// Converts materials, and shares each texture among those that use it.
class FbxMaterials {
public:
    FbxMaterials(const FbxDocument& document, std::filesystem::path folder);

    /// `uvSets` names the UV sets of the mesh that uses the material.
    [[nodiscard]] Material convert(const FbxRecord& material, std::span<const std::string_view> uvSets);

private:
    /// That of the first slot that has one, unless it names no image.
    [[nodiscard]] const FbxRecord* textureIn(const FbxRecord& material, std::initializer_list<const char*> slots) const;
    [[nodiscard]] const TextureSource& imageOf(const FbxRecord& texture);

    const FbxDocument& document_;
    std::filesystem::path folder_;
    std::map<std::string_view, const FbxRecord*> contents_;                         ///< of the embedded files, by name
    std::map<std::pair<const FbxRecord*, std::string_view>, TextureSource> images_; ///< by content, or else by name
};

} // namespace grassbake::importer
