pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

grassbake_test(diff SOURCES
    command_test.cpp
    diff_test.cpp
    LIBRARIES grassbake::diff nlohmann_json::nlohmann_json PkgConfig::stb rapidcheck)
add_dependencies(diff_test grassbake)
