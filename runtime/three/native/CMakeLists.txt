# The portable renderer as WebAssembly, and its shaders. ../build.sh configures this with Emscripten.
cmake_minimum_required(VERSION 3.24)
project(grassbake_wasm LANGUAGES CXX)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)

# Only the headers of the dependencies are used, so the host's serve. They are linked into a folder of their own, since
# the host's C library lies beside them.
set(headers ${PROJECT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
foreach(name fmt glm hwy xxhash.h)
    find_file(HOST_${name} ${name} PATHS ENV CPATH /usr/local/include /usr/include
              NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    file(CREATE_LINK ${HOST_${name}} ${headers}/${name} SYMBOLIC)
endforeach()
set(HIGHWAY_INCLUDE_DIR ${headers})
set(XXHASH_INCLUDE_DIR ${headers})
foreach(package fmt glm)
    file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
endforeach()
foreach(target fmt::fmt-header-only glm::glm)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${headers})
endforeach()
target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY)

set(CMAKE_CXX_STANDARD 20)
add_compile_options(-fwasm-exceptions -msimd128)
set(GRASSBAKE_RUNTIME OFF CACHE BOOL "")
set(GRASSBAKE_PORTABLE ON CACHE BOOL "")
set(CMAKE_HAVE_LIBC_PTHREAD ON) # or CMake may add -pthread, which a page can use only if it is isolated
add_subdirectory(${root} grassbake EXCLUDE_FROM_ALL)

# tools/bind.ts writes BINDING/exports.txt and BINDING/layouts.cpp from what the TypeScript declares.
add_executable(grassbake_wasm
    ground_api.cpp
    ${BINDING}/layouts.cpp
    ${root}/lib/ground/src/root_sample.cpp
    ${root}/lib/ground/src/stand_in_ground.cpp
    ${root}/runtime/c_api/src/portable_api.cpp
    ${root}/runtime/c_api/src/stream_api.cpp)
target_include_directories(grassbake_wasm PRIVATE
    . ${root}/lib/bake/include ${root}/lib/ground/include ${root}/lib/scene/include
    ${root}/runtime/c_api/include ${root}/runtime/c_api/src)
target_link_libraries(grassbake_wasm PRIVATE grassbake_c_calls grassbake::portable)
set_target_properties(grassbake_wasm PROPERTIES OUTPUT_NAME grassbake SUFFIX .wasm LINK_DEPENDS ${BINDING}/exports.txt)
# Above -O1 the link runs wasm-opt, and conda-forge pairs Emscripten with one that is too old for it.
target_link_options(grassbake_wasm PRIVATE
    -O1 -Wl,--strip-all -Wno-version-check
    -fwasm-exceptions --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=@${BINDING}/exports.txt
    -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB -sSTACK_SIZE=512KB)
add_dependencies(grassbake_wasm grassbake_portable_shaders)
