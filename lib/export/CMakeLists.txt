grassbake_library(export
    src/export.cpp
    src/ply.cpp
    src/selection.cpp
    src/stream.cpp)
target_link_libraries(grassbake_export
    PUBLIC grassbake::format grassbake::scene
    PRIVATE fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
