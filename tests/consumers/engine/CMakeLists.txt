# A stand-in for a game engine. The test writes grassbake.cmake, from one of the two examples in docs/install.md.
cmake_minimum_required(VERSION 3.22)
project(engine LANGUAGES CXX)

include(${CMAKE_BINARY_DIR}/grassbake.cmake)
add_subdirectory(../../../samples/embed embed)
