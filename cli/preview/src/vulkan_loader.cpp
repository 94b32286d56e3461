#include "preview/device.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace grassbake {

PFN_vkGetInstanceProcAddr loadVulkanEntryPoint() {
#ifdef _WIN32
    const HMODULE loader = LoadLibraryW(L"vulkan-1.dll");
    void* const entry =
        loader == nullptr ? nullptr : reinterpret_cast<void*>(GetProcAddress(loader, "vkGetInstanceProcAddr"));
#else
#ifdef __APPLE__
    // dlopen() looks neither where the Vulkan SDK installs nor where Homebrew does. MoltenVK works without a loader
    // too.
    const auto names = {"libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib",
                        "libMoltenVK.dylib", "/usr/local/lib/libMoltenVK.dylib", "/opt/homebrew/lib/libMoltenVK.dylib"};
#else
    const auto names = {"libvulkan.so.1"};
#endif
    void* loader = nullptr;
    for (const char* name : names)
        if (loader == nullptr)
            loader = ::dlopen(name, RTLD_NOW | RTLD_LOCAL);
    void* const entry = loader == nullptr ? nullptr : ::dlsym(loader, "vkGetInstanceProcAddr");
#endif
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry);
}

} // namespace grassbake
