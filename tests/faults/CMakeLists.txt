grassbake_test(faults SOURCES input_limits_test.cpp limits_test.cpp output_test.cpp
    LIBRARIES nlohmann_json::nlohmann_json)
target_compile_definitions(faults_test PRIVATE GRASSBAKE_PROGRAM="$<TARGET_FILE:grassbake>")
add_dependencies(faults_test grassbake)
