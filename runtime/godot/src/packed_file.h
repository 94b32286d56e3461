#pragma once

#include <grassbake/byte_source.h>

namespace grassbake::godot {

/// A file that only Godot can reach, as in an exported game's pack. Any thread may open and read it. Throws Error.
[[nodiscard]] std::shared_ptr<const ByteSource> openPackedFile(const std::string& path);

} // namespace grassbake::godot
