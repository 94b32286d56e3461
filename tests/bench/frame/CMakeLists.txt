add_executable(frame_bench baseline.cpp flight.cpp grid_baseline.cpp main.cpp steadiness.cpp tessellation.cpp
                           tree_baseline.cpp)
# Unlike the tests around it, this is optimised: the baselines' CPU work is timed.
target_compile_options(frame_bench PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)
target_link_libraries(frame_bench PRIVATE grassbake::image grassbake::import grassbake::preview fmt::fmt-header-only)
grassbake_shaders(frame_bench baseline.frag grid.comp grid.vert tree.comp tree.vert)
