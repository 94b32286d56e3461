#pragma once

#include "scene/scene.h"

#include <string_view>

namespace grassbake {

/// The bytes of a .glb file with a node for each of `lods`, which are instances of `scene`, finest first and not empty.
/// The nodes are called NAME_LOD0, NAME_LOD1 and so on, which is how a plant's LODs are recognised.
[[nodiscard]] std::string encodeLodGlb(const Scene& scene, std::span<const std::vector<Instance>> lods,
                                       std::string_view name);

} // namespace grassbake
