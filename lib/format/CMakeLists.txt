# The pattern, as a C++ array.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pattern.bin)
file(READ pattern.bin pattern_bytes HEX)
string(REGEX REPLACE "(..)(..)(..)" "0x\\1,0x\\2,0x\\3,\n" pattern_bytes ${pattern_bytes})
configure_file(src/pattern_bytes.cpp.in pattern_bytes.cpp @ONLY)

grassbake_library(format
    src/blade.cpp
    src/directory_reader.cpp
    src/format.cpp
    src/layout.cpp
    src/look.cpp
    src/merge.cpp
    src/packed/bearings.cpp
    src/packed/bit_planes.cpp
    src/packed/candidates.cpp
    src/packed/column_packer.cpp
    src/packed/curve.cpp
    src/packed/prediction.cpp
    src/packed/sheet_packer.cpp
    src/packed/unpacker.cpp
    src/packed/words.cpp
    src/plant.cpp
    src/plant_section.cpp
    src/reader.cpp
    src/spliced_file.cpp
    src/tile_set.cpp
    src/tree.cpp
    src/writer.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/pattern_bytes.cpp)
# These have options of their own, or never change.
set_source_files_properties(
    src/blade.cpp src/packed/bit_planes.cpp src/packed/candidates.cpp ${CMAKE_CURRENT_BINARY_DIR}/pattern_bytes.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Without this GCC vectorises no loop that has both a condition and a float.
target_compile_options(grassbake_format PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>)
target_include_directories(grassbake_format PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/shaders/include> PRIVATE src)
target_link_libraries(grassbake_format
    PUBLIC grassbake::base
    PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only> $<BUILD_INTERFACE:external::highway>)

# The reader's C API, which each of the shared libraries has.
add_library(grassbake_c_calls OBJECT src/c_api.cpp src/c_status.cpp)
set_target_properties(grassbake_c_calls PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(grassbake_c_calls PUBLIC GRASSBAKE_EXPORTS)
target_link_libraries(grassbake_c_calls PUBLIC grassbake::format)

# Declares the shared library grassbake::<name>, which needs nothing at run time but the C++ standard library.
function(grassbake_c_library name)
    add_library(grassbake_${name} SHARED ${ARGN})
    add_library(grassbake::${name} ALIAS grassbake_${name})
    # SOVERSION stays while calls are only added, so that linked programs need no rebuild.
    set_target_properties(grassbake_${name} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION 0.1
        VISIBILITY_INLINES_HIDDEN ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    if(WIN32)
        set_target_properties(grassbake_${name} PROPERTIES PREFIX "")
    endif()
    target_include_directories(grassbake_${name} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include>
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_link_libraries(grassbake_${name} PRIVATE grassbake_c_calls)
endfunction()

grassbake_c_library(c)
