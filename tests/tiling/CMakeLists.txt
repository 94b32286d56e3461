grassbake_test(tiling SOURCES edits_test.cpp portions_test.cpp set_test.cpp world.cpp
    LIBRARIES grassbake::tiling nlohmann_json::nlohmann_json)
target_compile_definitions(tiling_test PRIVATE GRASSBAKE_PROGRAM="$<TARGET_FILE:grassbake>")
add_dependencies(tiling_test grassbake)
