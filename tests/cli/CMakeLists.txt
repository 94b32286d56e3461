grassbake_test(cli SOURCES
    inspect_test.cpp
    LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(cli_test grassbake)
