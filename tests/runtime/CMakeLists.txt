# Streaming and cuts need no Vulkan.
grassbake_test(stream
    SOURCES cut_test.cpp flight_test.cpp plant_pack_test.cpp set_test.cpp streamer_test.cpp trail_test.cpp
    LIBRARIES grassbake::stream)

# These draw on whatever device there is, under the validation layer. Any message from it fails them.
grassbake_test(runtime
    SOURCES blade_test.cpp commands_test.cpp cull_test.cpp gpu_check_test.cpp guest_test.cpp host_test.cpp
            limits_test.cpp motion_test.cpp passes_test.cpp plant_test.cpp preview_test.cpp scenery_test.cpp stage.cpp
            vulkan_api_test.cpp vulkan_api_host.c
    LIBRARIES grassbake::image grassbake::import grassbake::preview grassbake::runtime_c nlohmann_json::nlohmann_json)
set_target_properties(runtime_test PROPERTIES C_STANDARD 99)
grassbake_shaders(runtime_test own_material.frag own_material.vert own_plant_material.vert wall.vert)
target_compile_definitions(runtime_test PRIVATE
    GRASSBAKE_COMMAND="$<TARGET_FILE:grassbake>"
    GRASSBAKE_DEFERRED="$<TARGET_FILE:deferred>"
    GRASSBAKE_EMBED="$<TARGET_FILE:embed>")
add_dependencies(runtime_test deferred embed grassbake)
set_property(TEST runtime APPEND PROPERTY ENVIRONMENT ${validation})

grassbake_test(tessellation
    SOURCES stage.cpp tessellation_test.cpp
    LIBRARIES grassbake::preview nlohmann_json::nlohmann_json)
add_dependencies(tessellation_test grassbake)
set_property(TEST tessellation APPEND PROPERTY ENVIRONMENT ${validation})

# Objects that outlive their device are reported too late to throw.
set_tests_properties(runtime tessellation PROPERTIES FAIL_REGULAR_EXPRESSION "VUID-")
