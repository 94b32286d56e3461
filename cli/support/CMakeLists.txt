grassbake_library(support src/recipe_flags.cpp src/terminal_${GRASSBAKE_SYSTEM}.cpp)
set_source_files_properties(src/terminal_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
grassbake_compile_quickly(grassbake_support)
target_compile_definitions(grassbake_support PUBLIC GRASSBAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(grassbake_support PUBLIC grassbake::recipe CLI11::CLI11 fmt::fmt-header-only PRIVATE grassbake::image)

# Makes a program's arguments, environment and narrow file names UTF-8 on Windows.
add_library(grassbake_utf8 INTERFACE)
if(MSVC)
    target_sources(grassbake_utf8 INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/utf8.manifest)
elseif(WIN32)
    target_sources(grassbake_utf8 INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/utf8.rc)
endif()
target_link_libraries(grassbake_support INTERFACE grassbake_utf8)
