grassbake_library(bake
    src/avoidance.cpp
    src/baker.cpp
    src/batch_builder.cpp
    src/box_tree.cpp
    src/column_baker.cpp
    src/corner_values.cpp
    src/digests.cpp
    src/distance_bounds.cpp
    src/distance_field.cpp
    src/doubled_roots.cpp
    src/drawn_shape.cpp
    src/estimate.cpp
    src/explain.cpp
    src/fields.cpp
    src/footprint.cpp
    src/gap_tree.cpp
    src/grid.cpp
    src/ground_checks.cpp
    src/ground_digests.cpp
    src/ground_surfaces.cpp
    src/heightmap_layout.cpp
    src/heightmap_surface.cpp
    src/kernels.cpp
    src/layer_plan.cpp
    src/layer_rules.cpp
    src/level_scene.cpp
    src/made_images.cpp
    src/map_texels.cpp
    src/mesh_cover.cpp
    src/name_index.cpp
    src/names.cpp
    src/nearest_name.cpp
    src/pattern.cpp
    src/placed_map.cpp
    src/placement.cpp
    src/plot_scanner.cpp
    src/probes.cpp
    src/recipe_settings.cpp
    src/relief.cpp
    src/root_colors.cpp
    src/root_finder.cpp
    src/sector_index.cpp
    src/sector_pipeline.cpp
    src/shape_digests.cpp
    src/shape_parts.cpp
    src/shape_rule.cpp
    src/shard.cpp
    src/shells.cpp
    src/stale.cpp
    src/surface.cpp
    src/triangle_scanner.cpp
    src/undrawn.cpp
    src/warnings.cpp
    src/world.cpp)
# Highway includes kernels.cpp once for each instruction set.
set_source_files_properties(src/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Without this GCC copies Highway's shuffle tables to the stack at every use.
set_source_files_properties(src/kernels.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fmerge-all-constants>)
set_target_properties(grassbake_bake PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# In so large a unit GCC would reach its limit on growth, and then call even the smallest functions of boxes.
# GCC 14 then sees an index of -1 in fmt that cannot occur. The last flag is for clang-tidy, which reads GCC's commands.
target_compile_options(grassbake_bake PRIVATE
    "$<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=150;-Wno-array-bounds;-Wno-unused-command-line-argument>")
target_include_directories(grassbake_bake PRIVATE src)
# The kernels keep vectors in structs, which Arm's sizeless SVE vectors do not allow.
target_compile_definitions(grassbake_bake PRIVATE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_link_libraries(grassbake_bake
    PUBLIC grassbake::format grassbake::scene
    PRIVATE fmt::fmt-header-only hwy::hwy hwy::hwy_contrib TBB::tbb)
