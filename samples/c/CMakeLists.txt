cmake_minimum_required(VERSION 3.22)
project(list_blades LANGUAGES C)

find_package(grassbake REQUIRED COMPONENTS c)
add_executable(list_blades list_blades.c)
target_link_libraries(list_blades PRIVATE grassbake::c)
