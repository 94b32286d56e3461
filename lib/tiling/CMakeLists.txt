grassbake_library(tiling
    src/batches.cpp
    src/memo.cpp
    src/portions.cpp
    src/set_baker.cpp
    src/set_folder.cpp
    src/set_plan.cpp
    src/survey.cpp
    src/survey_files.cpp)
grassbake_compile_quickly(grassbake_tiling)
target_link_libraries(grassbake_tiling
    PUBLIC grassbake::recipe
    PRIVATE grassbake::diff grassbake::image fmt::fmt-header-only nlohmann_json::nlohmann_json TBB::tbb)
