#pragma once

// Highway with one fixed instruction set and no assertions, for which it needs only its headers, so that a game links
// nothing more. On x86-64 that is SSE4.2. Include this before any other header of Highway's.

#define HWY_COMPILE_ONLY_STATIC
#define HWY_WANT_SSE4 1
#define HWY_DISABLE_PCLMUL_AES
#define HWY_IS_DEBUG_BUILD 0
#include <hwy/highway.h>

namespace grassbake::packed {

namespace hn = hwy::HWY_NAMESPACE;

} // namespace grassbake::packed
