#pragma once

#include <grassbake/byte_source.h>
#include <grassbake/image.h>

namespace grassbake::importer {

/// On entry each of the image's rows is filtered and follows a byte that says how. On return the pixels are packed.
void unfilterPng(const Image& image, const ByteSource& file);

} // namespace grassbake::importer
