grassbake_test(plants SOURCES
    built_in_test.cpp
    commands_test.cpp
    editing_test.cpp
    lods_test.cpp
    refusal_test.cpp
    stance_test.cpp
    texture_test.cpp
    LIBRARIES grassbake::edit grassbake::image grassbake::import grassbake::plants nlohmann_json::nlohmann_json TBB::tbb)
target_include_directories(plants_test PRIVATE ${PROJECT_SOURCE_DIR}/lib/plants/src)
add_dependencies(plants_test grassbake)
