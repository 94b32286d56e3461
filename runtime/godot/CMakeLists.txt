# The add-on's native library. It needs nothing at run time but the system's C library.
add_library(grassbake_godot MODULE
    src/extension.cpp
    src/grass_streamer.cpp
    src/native_class.cpp
    src/packed_file.cpp
    src/variant.cpp)
set_target_properties(grassbake_godot PROPERTIES
    PREFIX "" VISIBILITY_INLINES_HIDDEN ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(grassbake_godot SYSTEM PRIVATE ${GRASSBAKE_GODOT_INTERFACE})
target_link_libraries(grassbake_godot PRIVATE grassbake::portable)
if(MINGW)
    target_link_options(grassbake_godot PRIVATE -static)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_link_options(grassbake_godot PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL,--gc-sections)
endif()
