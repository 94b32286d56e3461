grassbake_library(export
    src/arrays.cpp
    src/csv.cpp
    src/export.cpp
    src/glb.cpp
    src/glb_meshes.cpp
    src/lod_file.cpp
    src/look_json.cpp
    src/matrices.cpp
    src/parts.cpp
    src/ply.cpp
    src/point_plants.cpp
    src/prototype.cpp
    src/selection.cpp
    src/stream.cpp
    src/texture_files.cpp
    src/usda.cpp
    src/usda_prototypes.cpp)
target_link_libraries(grassbake_export
    PUBLIC grassbake::format grassbake::scene
    PRIVATE grassbake::image fmt::fmt-header-only nlohmann_json::nlohmann_json TBB::tbb)
