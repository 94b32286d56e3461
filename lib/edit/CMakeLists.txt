grassbake_library(edit
    src/brush.cpp
    src/canvas.cpp
    src/canvases.cpp
    src/changes.cpp
    src/document.cpp
    src/held_bake.cpp
    src/history.cpp
    src/level.cpp
    src/level_ground.cpp
    src/live_bake.cpp
    src/map_file.cpp
    src/map_readers.cpp
    src/recovery.cpp
    src/session.cpp
    src/session_edit.cpp
    src/session_paint.cpp
    src/session_save.cpp
    src/sources.cpp
    src/terrain.cpp)
target_compile_options(grassbake_edit PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O2>)
target_link_libraries(grassbake_edit
    PUBLIC grassbake::diff grassbake::ground grassbake::recipe
    PRIVATE grassbake::image grassbake::tiling fmt::fmt-header-only nlohmann_json::nlohmann_json TBB::tbb)
