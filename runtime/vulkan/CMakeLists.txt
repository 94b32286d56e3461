grassbake_library(vulkan
    src/gpu.cpp
    src/gpu_pipeline.cpp
    src/grass.cpp
    src/grass_commands.cpp
    src/grass_resources.cpp
    src/host_images.cpp
    src/plant_store.cpp)
target_link_libraries(grassbake_vulkan
    PUBLIC grassbake::stream $<BUILD_INTERFACE:external::vulkan> $<INSTALL_INTERFACE:Vulkan::Headers>
    PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only> Threads::Threads)

set(shaders blade.frag blade.vert blade_depth.vert blade_folded.frag blade_folded.vert blade_plain.frag blade_plain.vert
            cull_blades.comp cull_chunks.comp cut_out.frag cut_out.vert cut_out_depth.frag list_draws.comp plant.frag
            plant.vert plant_depth.vert pose_blades.comp pyramid.comp pyramid_multisampled.comp upload.comp)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/runtime/)
grassbake_shaders(grassbake_vulkan ${shaders})
