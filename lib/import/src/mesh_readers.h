#pragma once

// One reader for each format. They take a ByteSource, so tests and fuzzers can feed them a MemoryFile.
// Side files are looked for in `folder`.
//
// OBJ, PLY and FBX have readers of our own because no packaged library keeps their positions as doubles. As floats,
// a terrain in map coordinates moves by up to a quarter of a metre. Assimp also takes a cut-off text file for a
// whole one, and inflates an FBX's arrays before their sizes can be checked.

#include "import/import.h"

#include <grassbake/byte_source.h>

namespace grassbake::importer {

/// Reads .gltf or .glb, whichever the bytes are.
[[nodiscard]] Scene readGltf(const std::shared_ptr<const ByteSource>& file, const std::filesystem::path& folder,
                             ListedLods lods = ListedLods::Skip);

[[nodiscard]] Scene readFbx(const ByteSource& file, const std::filesystem::path& folder);
[[nodiscard]] Scene readObj(const ByteSource& file, const std::filesystem::path& folder);
[[nodiscard]] Scene readPly(const ByteSource& file, const std::filesystem::path& folder);

/// The materials of an MTL file, whose textures are looked for in `folder`. What it cannot read stays white.
[[nodiscard]] std::vector<Material> readMtl(const ByteSource& file, const std::filesystem::path& folder);

/// Every other format. Assimp opens `path` itself.
[[nodiscard]] Scene readWithAssimp(const ByteSource& file, const std::filesystem::path& path);

} // namespace grassbake::importer
