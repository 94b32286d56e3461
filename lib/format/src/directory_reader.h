#pragma once

#include <grassbake/reader.h>

namespace grassbake {

[[nodiscard]] Error invalidFile(std::string_view name, std::string_view cause);

/// Reads the header and every section. What it returns obeys every rule of the format that needs no roots to check.
[[nodiscard]] Directory readDirectory(const ByteSource& source, const FindPlant& findPlant = {});

} // namespace grassbake
