#pragma once

#include "stream.h"
#include "texture_files.h"

namespace grassbake::exporting {

/// The path of the prim that holds the prototypes.
constexpr std::string_view kUsdPrototypes = "/Grass/Prototypes";

/// Defines the child `name` of kUsdPrototypes, with a mesh for each part, and with a plant's materials.
void appendPrototype(Buffer& out, std::string_view name, const Prototype& prototype, const TextureFiles& textures);

} // namespace grassbake::exporting
