include(${PROJECT_SOURCE_DIR}/cli/packaging/grassbake_shaders.cmake)

add_subdirectory(stream)
add_subdirectory(portable)
add_subdirectory(c_api)
if(NOT GRASSBAKE_RUNTIME)
    return()
endif()
add_subdirectory(vulkan)

# All that an engine links.
add_library(grassbake_runtime INTERFACE)
add_library(grassbake::runtime ALIAS grassbake_runtime)
target_link_libraries(grassbake_runtime INTERFACE grassbake::vulkan)
