grassbake_library(preview
    src/camera.cpp
    src/cover.cpp
    src/culled_blades.cpp
    src/device.cpp
    src/device_transfer.cpp
    src/footing.cpp
    src/frame_timer.cpp
    src/gpu_check.cpp
    src/ground.cpp
    src/ground_geometry.cpp
    src/ground_meshes.cpp
    src/line_drawer.cpp
    src/lines.cpp
    src/passes.cpp
    src/picture.cpp
    src/preview.cpp
    src/reference_cull.cpp
    src/shadows.cpp
    src/shot.cpp
    src/tessellation/patch_drawer.cpp
    src/tessellation/patches.cpp
    src/tessellation/split_mesh.cpp
    src/tessellation/tessellation.cpp
    src/vulkan_loader.cpp)
set_source_files_properties(src/vulkan_loader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # for <windows.h>
set_target_properties(grassbake_preview PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(grassbake_preview PRIVATE
    src ${PROJECT_SOURCE_DIR}/shaders/preview ${PROJECT_SOURCE_DIR}/shaders/tessellation)
target_link_libraries(grassbake_preview
    PUBLIC grassbake::ground grassbake::recipe grassbake::vulkan
    PRIVATE fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS})

set(preview_shaders ground.frag ground.vert line.frag line.vert scenery.frag scenery_depth.frag screen.vert
                    sky.frag tone_map.frag)
list(TRANSFORM preview_shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/preview/)
set(patch_shaders blade.geom blade_depth.geom equal.tese fractional_even.tese fractional_odd.tese patch.frag patch.tesc
                  patch.vert)
list(TRANSFORM patch_shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/tessellation/)
grassbake_shaders(grassbake_preview ${preview_shaders} ${patch_shaders} ${PROJECT_SOURCE_DIR}/shaders/runtime/blade.frag)
