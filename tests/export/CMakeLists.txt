grassbake_test(export SOURCES
    exported.cpp
    formats_test.cpp
    plants_test.cpp
    safety_test.cpp
    selection_test.cpp
    LIBRARIES grassbake::export grassbake::image nlohmann_json::nlohmann_json TBB::tbb)
add_dependencies(export_test grassbake)
