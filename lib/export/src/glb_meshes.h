#pragma once

#include "json_text.h"
#include "prototype.h"

namespace grassbake::exporting {

constexpr int kGltfFloat = 5126;

/// The part of a glTF file that does not grow with the blades: meshes, materials, images and their bytes.
class GlbMeshes {
public:
    /// Throws Error if a material's texture cannot be read, or is neither PNG nor JPEG.
    void addMesh(const std::string& name, const std::vector<Part>& parts);

    Json json = Json::object();   ///< top-level glTF arrays
    std::vector<std::byte> bytes; ///< the start of buffer 0; a multiple of 4

private:
    size_t add(const char* array, Json entry);
    size_t addView(std::span<const std::byte> data, int target);
    template <int Size>
    size_t addAttribute(const std::vector<glm::vec<Size, float>>& values);
    size_t addMaterial(const Material& material, const std::string& owner);
    size_t addTexture(const Material& material, const std::string& owner);
};

} // namespace grassbake::exporting
