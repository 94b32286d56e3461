grassbake_test(cli SOURCES
    bake_test.cpp
    inspect_test.cpp
    replace_test.cpp rules_test.cpp
    species_test.cpp
    terrain_test.cpp
    LIBRARIES grassbake::plants nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE GRASSBAKE_PROGRAM="$<TARGET_FILE:grassbake>")
add_dependencies(cli_test grassbake)
