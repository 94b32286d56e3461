include(${PROJECT_SOURCE_DIR}/cli/packaging/grassbake_shaders.cmake)

add_subdirectory(stream)
add_subdirectory(portable)
add_subdirectory(c_api)
set(GRASSBAKE_GODOT_INTERFACE "" CACHE PATH "The folder of gdextension_interface.h, to build the Godot add-on's library")
if(GRASSBAKE_GODOT_INTERFACE)
    add_subdirectory(godot)
endif()
if(NOT GRASSBAKE_RUNTIME)
    return()
endif()
add_subdirectory(vulkan)

# All that an engine links.
add_library(grassbake_runtime INTERFACE)
add_library(grassbake::runtime ALIAS grassbake_runtime)
target_link_libraries(grassbake_runtime INTERFACE grassbake::vulkan)
