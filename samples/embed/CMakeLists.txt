# Builds with the project, or on its own against an installed grassbake:
#   cmake -S samples/embed -B build-embed -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-embed
cmake_minimum_required(VERSION 3.22)
project(grassbake_embed LANGUAGES CXX)

if(NOT TARGET grassbake::runtime)
    find_package(grassbake CONFIG REQUIRED COMPONENTS runtime)
endif()
find_package(Vulkan REQUIRED)

add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE grassbake::runtime Vulkan::Vulkan)
