#pragma once

// Include this for CLI11. On Windows it brings <windef.h>, whose macro would erase everything that is called near.

#include <CLI/CLI.hpp>

#ifdef _WIN32
#undef near
#undef NEAR
#define NEAR
#endif
