grassbake_library(vulkan
    src/gpu.cpp
    src/gpu_pipeline.cpp
    src/grass.cpp
    src/grass_commands.cpp
    src/grass_resources.cpp
    src/material.cpp
    src/plant_store.cpp
    src/views.cpp)
target_include_directories(grassbake_vulkan PRIVATE ${PROJECT_SOURCE_DIR}/shaders/runtime)
target_link_libraries(grassbake_vulkan
    PUBLIC grassbake::stream $<BUILD_INTERFACE:external::vulkan> $<INSTALL_INTERFACE:Vulkan::Headers>
    PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only> Threads::Threads)

set(shaders cull_blades.comp cull_chunks.comp list_draws.comp order_blades.comp plant_depth.frag pose_blades.comp
            pyramid.comp pyramid.comp+multisampled upload.comp)
foreach(kind blade plant)
    list(APPEND shaders ${kind}.frag ${kind}.frag+motion
                ${kind}.vert ${kind}.vert+motion ${kind}.vert+multiview ${kind}.vert+motion+multiview)
endforeach()
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/runtime/)
grassbake_shaders(grassbake_vulkan ${shaders})
