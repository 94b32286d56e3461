grassbake_test(recipe SOURCES
    recipe_file_test.cpp
    LIBRARIES grassbake::recipe nlohmann_json::nlohmann_json rapidcheck)
