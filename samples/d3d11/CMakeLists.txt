# Builds on Windows against an installed grassbake, of which it needs only the portable library:
#   cmake -S samples/d3d11 -B build-d3d11 -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-d3d11
cmake_minimum_required(VERSION 3.22)
project(grass_d3d11 LANGUAGES CXX)

find_package(grassbake CONFIG REQUIRED COMPONENTS portable_c)

add_executable(grass_d3d11 grass_drawer.cpp main.cpp stage.cpp)
target_compile_features(grass_d3d11 PRIVATE cxx_std_20)
target_compile_definitions(grass_d3d11 PRIVATE NOMINMAX)
target_link_libraries(grass_d3d11 PRIVATE grassbake::portable_c d3d11 d3dcompiler $<$<BOOL:${MINGW}>:-municode>)

# The program loads the library and compiles the shaders from its own folder.
add_custom_target(grass_d3d11_files ALL
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:grassbake::portable_c> ${PROJECT_SOURCE_DIR}/grass.hlsl
            ${GRASSBAKE_PORTABLE_SHADERS}/grassbake_vertex.hlsli ${GRASSBAKE_PORTABLE_SHADERS}/grassbake_fragment.hlsli
            $<TARGET_FILE_DIR:grass_d3d11>
    VERBATIM)
add_dependencies(grass_d3d11_files grass_d3d11)
