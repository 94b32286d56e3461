# Builds with the project, or on its own against an installed grassbake:
#   cmake -S samples/deferred -B build-deferred -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-deferred
cmake_minimum_required(VERSION 3.22)
project(grassbake_deferred LANGUAGES CXX)

if(NOT TARGET grassbake::runtime)
    find_package(grassbake CONFIG REQUIRED COMPONENTS runtime)
endif()
find_package(Vulkan REQUIRED)
find_path(VMA_INCLUDE_DIR vk_mem_alloc.h PATH_SUFFIXES vma)

add_executable(deferred engine.cpp main.cpp renderer.cpp)
target_link_libraries(deferred PRIVATE grassbake::runtime Vulkan::Vulkan)
grassbake_shaders(deferred shaders/gbuffer.frag shaders/gbuffer.frag+plant shaders/gbuffer.vert
                  shaders/gbuffer.vert+plant shaders/light.frag shaders/screen.vert shaders/taa.frag)
if(VMA_INCLUDE_DIR)
    target_sources(deferred PRIVATE vma_memory.cpp)
    target_include_directories(deferred SYSTEM PRIVATE ${VMA_INCLUDE_DIR})
    target_compile_definitions(deferred PRIVATE HAS_VMA)
endif()
