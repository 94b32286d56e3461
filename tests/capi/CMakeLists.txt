grassbake_test(capi SOURCES c_api_test.cpp plants_test.cpp LIBRARIES grassbake::c)

add_executable(list_blades ${PROJECT_SOURCE_DIR}/samples/c/list_blades.c)
set_target_properties(list_blades PROPERTIES C_STANDARD 99 RUNTIME_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:capi_test>)
if(CMAKE_C_FLAGS MATCHES "sanitize") # the library then needs the sanitizers' C++ runtime
    set_target_properties(list_blades PROPERTIES LINKER_LANGUAGE CXX)
endif()
target_link_libraries(list_blades PRIVATE grassbake::c grassbake_utf8)
target_compile_definitions(capi_test PRIVATE LIST_BLADES_PROGRAM="$<TARGET_FILE:list_blades>")
add_dependencies(capi_test list_blades)

grassbake_test(bake_api SOURCES bake_api_test.cpp LIBRARIES grassbake::bake_c nlohmann_json::nlohmann_json)
