grassbake_library(tessellation src/patch_drawer.cpp src/patches.cpp src/split_mesh.cpp src/tessellation.cpp)
# A part of the preview, in a library of its own because it also needs the baker's view of a recipe.
target_include_directories(grassbake_tessellation PRIVATE
    ../src ../../vulkan/src ${PROJECT_SOURCE_DIR}/shaders/preview ${PROJECT_SOURCE_DIR}/shaders/tessellation)
target_link_libraries(grassbake_tessellation PUBLIC grassbake::bake grassbake::preview PRIVATE fmt::fmt)

set(shaders blade.geom blade_depth.geom equal.tese fractional_even.tese fractional_odd.tese patch.frag patch.tesc
            patch.vert ../runtime/blade.frag)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/tessellation/)
grassbake_shaders(grassbake_tessellation ${shaders})
