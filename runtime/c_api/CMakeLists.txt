# Each holds the reader's C API too, so that both share their files and their last error.
grassbake_c_library(portable_c src/portable_api.cpp src/stream_api.cpp)
target_link_libraries(grassbake_portable_c PRIVATE grassbake::portable)

if(GRASSBAKE_RUNTIME)
    grassbake_c_library(runtime_c src/stream_api.cpp src/vulkan_api.cpp)
    target_link_libraries(grassbake_runtime_c PRIVATE grassbake::vulkan INTERFACE $<BUILD_INTERFACE:external::vulkan>)
endif()
