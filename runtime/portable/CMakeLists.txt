grassbake_library(portable
    src/draw_meshes.cpp
    src/fetcher.cpp
    src/lister.cpp
    src/pages.cpp
    src/portable.cpp
    src/table.cpp)
target_include_directories(grassbake_portable PRIVATE ${PROJECT_SOURCE_DIR}/shaders)
target_link_libraries(grassbake_portable PUBLIC grassbake::stream PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)

# The target grassbake_portable_shaders writes the code that hosts include into GRASSBAKE_PORTABLE_SHADERS.
find_program(GLSLANG_VALIDATOR glslangValidator HINTS $ENV{VULKAN_SDK}/bin)
find_program(SPIRV_CROSS spirv-cross HINTS $ENV{VULKAN_SDK}/bin)
find_program(SPIRV_OPT spirv-opt HINTS $ENV{VULKAN_SDK}/bin)
if(NOT (GLSLANG_VALIDATOR AND SPIRV_CROSS AND SPIRV_OPT))
    message(STATUS "The portable shaders need glslangValidator, spirv-cross and spirv-opt, and are not generated")
    return()
endif()

set(GRASSBAKE_PORTABLE_SHADERS ${PROJECT_BINARY_DIR}/shaders CACHE INTERNAL "")
set(generated)
foreach(stage vertex fragment)
    foreach(language gdshaderinc glsl hlsli)
        list(APPEND generated ${GRASSBAKE_PORTABLE_SHADERS}/grassbake_${stage}.${language})
    endforeach()
endforeach()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/include/* ${PROJECT_SOURCE_DIR}/shaders/portable/*)
add_custom_command(
    OUTPUT ${generated}
    COMMAND ${CMAKE_COMMAND} -DGLSLANG=${GLSLANG_VALIDATOR} -DSPIRV_OPT=${SPIRV_OPT} -DSPIRV_CROSS=${SPIRV_CROSS}
            -DWORK=${CMAKE_CURRENT_BINARY_DIR}/spirv -DOUT=${GRASSBAKE_PORTABLE_SHADERS}
            -P ${PROJECT_SOURCE_DIR}/shaders/portable/generate.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}
    DEPENDS ${sources}
    VERBATIM)
add_custom_target(grassbake_portable_shaders ALL DEPENDS ${generated})
