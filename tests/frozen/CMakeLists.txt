grassbake_test(frozen SOURCES version1_blades_test.cpp version1_test.cpp version2_test.cpp
               LIBRARIES grassbake::export grassbake::recipe grassbake::stream)
target_compile_definitions(frozen_test PRIVATE FROZEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(frozen_test grassbake)
