grassbake_library(stream
    src/cut_cache.cpp
    src/cut_field.cpp
    src/cut_file.cpp
    src/demand.cpp
    src/frame_state.cpp
    src/open_files.cpp
    src/plant_atlas.cpp
    src/plant_pack.cpp
    src/residency.cpp
    src/streamer.cpp
    src/trail.cpp
    src/wind_scroll.cpp)
target_link_libraries(grassbake_stream
    PUBLIC grassbake::format
    PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only> Threads::Threads)
