#pragma once

#include <grassbake/byte_source.h>

namespace grassbake::importer {

/// Refuses a COLLADA file whose nodes form a cycle, nest too deeply or multiply past the limits.
/// Assimp would follow them until its stack or memory ran out.
void requireSoundColladaNodes(const ByteSource& file);

} // namespace grassbake::importer
