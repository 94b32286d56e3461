grassbake_library(diff
    src/diff.cpp
    src/layer_comparison.cpp
    src/match.cpp
    src/picture.cpp
    src/sets.cpp
    src/tally.cpp)
target_link_libraries(grassbake_diff
    PUBLIC grassbake::format
    PRIVATE grassbake::image external::stb fmt::fmt-header-only TBB::tbb)
