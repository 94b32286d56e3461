grassbake_test(plants SOURCES
    texture_test.cpp
    LIBRARIES grassbake::import grassbake::plants grassbake::recipe nlohmann_json::nlohmann_json)
target_include_directories(plants_test PRIVATE ${PROJECT_SOURCE_DIR}/lib/plants/src)
add_dependencies(plants_test grassbake)
