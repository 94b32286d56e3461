#pragma once

#include <grassbake/reader.h>

namespace grassbake {

/// Writes the file that one bake would have written, from its shards in any order, and returns what it holds.
/// Missing, repeated and mismatched shards throw Error before anything is written; a damaged chunk, when it is copied.
Directory mergeShards(std::span<const Reader> shards, ByteSink& sink);

} // namespace grassbake
