# find_package(grassbake COMPONENTS ...), with any of:
#   bake_c     grassbake::bake_c, the reader and the baker as a shared library with a C API
#   c          grassbake::c, the reader as a shared library with a C API
#   format     grassbake::format, the C++ reader and writer
#   portable   grassbake::portable, which draws without Vulkan
#   portable_c grassbake::portable_c, the reader and that as a shared library with a C API
#   runtime    grassbake::runtime, which is grassbake::stream and grassbake::vulkan, and grassbake_shaders()
#   runtime_c  grassbake::runtime_c, the reader and the runtime as a shared library with a C API
#   tools      grassbake::grassbake, the program, and grassbake_add()
# Without COMPONENTS it finds all that are installed. GRASSBAKE_PORTABLE_SHADERS is the folder of the generated shaders.
include(CMakeFindDependencyMacro)

set(_grassbake_wanted ${grassbake_FIND_COMPONENTS})
if(NOT _grassbake_wanted)
    set(_grassbake_wanted bake_c c format stream portable portable_c runtime runtime_c tools)
elseif(runtime IN_LIST _grassbake_wanted OR portable IN_LIST _grassbake_wanted)
    list(PREPEND _grassbake_wanted format stream)
endif()

foreach(_grassbake_component IN LISTS _grassbake_wanted)
    set(_grassbake_targets "${CMAKE_CURRENT_LIST_DIR}/grassbake-${_grassbake_component}-targets.cmake")
    if(NOT EXISTS "${_grassbake_targets}")
        if(grassbake_FIND_REQUIRED_${_grassbake_component})
            set(grassbake_FOUND FALSE)
            set(grassbake_NOT_FOUND_MESSAGE "This installation has no component \"${_grassbake_component}\".")
        endif()
        continue()
    endif()

    if(_grassbake_component STREQUAL "format")
        find_dependency(glm CONFIG)
    elseif(_grassbake_component STREQUAL "stream")
        find_dependency(Threads)
    elseif(_grassbake_component STREQUAL "runtime")
        find_dependency(Vulkan)
    endif()
    include("${_grassbake_targets}")
    set(grassbake_${_grassbake_component}_FOUND TRUE)
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/grassbake-portable-shaders.cmake" OPTIONAL)
if(grassbake_runtime_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/grassbake_shaders.cmake")
endif()
if(grassbake_tools_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/grassbake_add.cmake")
endif()
