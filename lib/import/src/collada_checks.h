#pragma once

#include <grassbake/byte_source.h>

namespace grassbake::importer {

/// Refuses a COLLADA file on which Assimp would run out of stack or memory: one whose nodes form a cycle, nest too
/// deeply or multiply past the limits, or that has something other than numbers in a list of indices.
void requireSoundCollada(const ByteSource& file);

} // namespace grassbake::importer
