cmake_minimum_required(VERSION 3.22)
project(grassbake VERSION 0.2.0 DESCRIPTION "Bakes and draws grass" LANGUAGES C CXX)

option(GRASSBAKE_RUNTIME "Build the Vulkan runtime, and the commands that draw (needs the Vulkan headers and glslang)" ON)
option(GRASSBAKE_PORTABLE "Build the portable renderer even without the Vulkan runtime" OFF)
option(GRASSBAKE_TOOLS "Build the baker and the grassbake command (needs Assimp and TBB)" ${PROJECT_IS_TOP_LEVEL})
option(GRASSBAKE_VIEWER "With the tools and the runtime, build grassview (needs GLFW and Dear ImGui)" ON)
option(GRASSBAKE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GRASSBAKE_WERROR "Treat warnings as errors" OFF)
set(GRASSBAKE_LICENCES "" CACHE PATH "A folder for the packages, with the licences of libraries that are linked in")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Files that differ by system end in _posix or _windows.
if(WIN32)
    set(GRASSBAKE_SYSTEM windows)
    add_compile_definitions(NOGDI NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _USE_MATH_DEFINES)
else()
    set(GRASSBAKE_SYSTEM posix)
endif()

if(MSVC)
    add_compile_options(/W4 /bigobj /utf-8 /fp:precise /Zc:__cplusplus /Zc:preprocessor $<$<BOOL:${GRASSBAKE_WERROR}>:/WX>)
else()
    # A fused multiply-add rounds differently, and the same scene must give the same bytes on every machine.
    add_compile_options(-ffp-contract=off -fno-math-errno)
    # Designated initialisers leave out the fields that keep their defaults.
    add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers
                        $<$<BOOL:${GRASSBAKE_WERROR}>:-Werror>)
endif()

# Declares the static library grassbake::<name>, whose public headers are in the calling folder's include/.
function(grassbake_library name)
    add_library(grassbake_${name} STATIC ${ARGN})
    add_library(grassbake::${name} ALIAS grassbake_${name})
    target_include_directories(grassbake_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_compile_features(grassbake_${name} PUBLIC cxx_std_20)
endfunction()

# Optimises `target` less in a release build, for code that does little work and is slow to compile.
function(grassbake_compile_quickly target)
    target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
endfunction()

# Makes the imported target external::<name>, for a dependency that has no usable CMake package. Without LIBRARY only
# its headers are used. <NAME>_INCLUDE_DIR and <NAME>_LIBRARY override the search.
function(grassbake_find name header)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "LIBRARY" "")
    string(TOUPPER ${name} prefix)
    find_path(${prefix}_INCLUDE_DIR ${header} ${arg_UNPARSED_ARGUMENTS} REQUIRED)
    add_library(external::${name} INTERFACE IMPORTED)
    target_include_directories(external::${name} INTERFACE ${${prefix}_INCLUDE_DIR})
    if(arg_LIBRARY)
        find_library(${prefix}_LIBRARY ${arg_LIBRARY} REQUIRED)
        target_link_libraries(external::${name} INTERFACE ${${prefix}_LIBRARY})
    endif()
endfunction()

find_package(Threads REQUIRED)
find_package(glm CONFIG REQUIRED)
# Always as fmt::fmt-header-only, so that installed libraries do not need it. Mixing in fmt::fmt defines symbols twice.
find_package(fmt CONFIG REQUIRED)
grassbake_find(xxhash xxhash.h)
grassbake_find(highway hwy/highway.h) # the reader needs only its headers

add_subdirectory(lib/base)
add_subdirectory(lib/format)
if(GRASSBAKE_RUNTIME)
    # CMake's FindVulkan also demands the loader, which the runtime does not link.
    grassbake_find(vulkan vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include)
endif()
if(GRASSBAKE_RUNTIME OR GRASSBAKE_PORTABLE)
    add_subdirectory(runtime)
endif()

if(GRASSBAKE_TOOLS)
    foreach(package assimp CLI11 draco hwy meshoptimizer nlohmann_json OpenEXR pugixml TBB)
        find_package(${package} CONFIG REQUIRED)
    endforeach()
    find_package(TIFF REQUIRED)
    find_package(ZLIB REQUIRED)
    grassbake_find(spng spng.h LIBRARY "spng;spng_static")
    if(SPNG_LIBRARY MATCHES "spng_static[^/]*$")
        target_compile_definitions(external::spng INTERFACE SPNG_STATIC)
    endif()
    grassbake_find(stb stb_image.h PATH_SUFFIXES stb)
    grassbake_find(tinygltf tiny_gltf.h)

    foreach(module scene image import bake plants diff export recipe tiling jobs ground edit)
        add_subdirectory(lib/${module})
    endforeach()
    add_subdirectory(cli)
    add_subdirectory(lib/python)
endif()

if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(cli/packaging)
endif()

if(GRASSBAKE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
