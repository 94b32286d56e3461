grassbake_test(recipe SOURCES
    commands_test.cpp
    docs_test.cpp
    inputs_test.cpp
    key_table_test.cpp
    recipe_edit_test.cpp
    recipe_file_test.cpp
    rule_keys_test.cpp
    species_test.cpp
    tiles_test.cpp
    LIBRARIES grassbake::recipe nlohmann_json::nlohmann_json rapidcheck test_images)
target_compile_definitions(recipe_test PRIVATE GRASSBAKE_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(recipe_test grassbake)
