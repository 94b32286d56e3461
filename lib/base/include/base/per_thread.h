#pragma once

// Include this for tbb::enumerable_thread_specific. On Windows its header brings <windows.h>, whose macros would erase
// everything that is called near or far.

#include <tbb/enumerable_thread_specific.h>

#ifdef _WIN32
#undef near
#undef far
#undef NEAR
#undef FAR
#define NEAR
#define FAR
#endif
