if(NOT (GRASSBAKE_RUNTIME AND GRASSBAKE_TOOLS))
    message(STATUS "The tests need GRASSBAKE_RUNTIME and GRASSBAKE_TOOLS, and are not built")
    return()
endif()

find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

# Test code does little work of its own, and compiles several times faster unoptimised.
add_compile_options($<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

add_library(test_common STATIC
    common/command.cpp common/fbx_files.cpp common/files.cpp common/grass_files.cpp common/grown_roots.cpp
    common/mesh_files.cpp common/process_${GRASSBAKE_SYSTEM}.cpp)
set_source_files_properties(common/process_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_common PUBLIC .)
target_compile_definitions(test_common PRIVATE GRASSBAKE_PROGRAM="${PROJECT_BINARY_DIR}/bin/grassbake${CMAKE_EXECUTABLE_SUFFIX}")
target_link_libraries(test_common
    PUBLIC grassbake::format grassbake::scene GTest::gtest_main GTest::gmock fmt::fmt-header-only
    PRIVATE ZLIB::ZLIB)

add_library(test_images STATIC common/image_files.cpp)
target_link_libraries(test_images PUBLIC test_common OpenEXR::OpenEXR PRIVATE external::stb)

# Declares the test program <name>_test. Property tests run from a fixed seed.
function(grassbake_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    add_executable(${name}_test ${test_SOURCES})
    target_link_libraries(${name}_test PRIVATE test_common grassbake_utf8 ${test_LIBRARIES})
    if(NOT WIN32) # where a program must lie beside its DLLs
        set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    endif()
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

if(NOT WIN32) # Wine offers no layers
    set(validation GRASSBAKE_VULKAN_VALIDATION=1)
endif()

add_subdirectory(base)
add_subdirectory(format)
add_subdirectory(bake)
add_subdirectory(image)
add_subdirectory(import)
add_subdirectory(cli)
add_subdirectory(capi)
add_subdirectory(diff)
add_subdirectory(export)
if(NOT WIN32) # the manual's examples are for a POSIX shell
    add_subdirectory(pipeline)
endif()
add_subdirectory(plants)
add_subdirectory(python)
add_subdirectory(recipe)
add_subdirectory(tiling)
add_subdirectory(runtime)
add_subdirectory(runtime/portable)
add_subdirectory(${PROJECT_SOURCE_DIR}/samples/embed embed)
add_subdirectory(${PROJECT_SOURCE_DIR}/samples/deferred deferred)
add_subdirectory(faults)
add_subdirectory(frozen)
add_subdirectory(fuzz)
add_subdirectory(bench/frame)
add_executable(decode_bench bench/decode.cpp)
target_link_libraries(decode_bench PRIVATE grassbake::format fmt::fmt-header-only)
if(GRASSBAKE_VIEWER)
    add_subdirectory(viewer)
endif()
