grassbake_test(portable SOURCES api_host.c api_test.cpp fetch_test.cpp listing_test.cpp
    LIBRARIES grassbake::portable grassbake::portable_c)
set_target_properties(portable_test PROPERTIES C_STANDARD 99)

if(NOT TARGET grassbake_portable_shaders)
    message(FATAL_ERROR "The tests need spirv-cross and spirv-opt; tests/setup.sh lists the packages")
endif()

# A host's shaders, around the generated code, in each language that glslang reads.
file(RELATIVE_PATH generated ${CMAKE_CURRENT_BINARY_DIR} ${GRASSBAKE_PORTABLE_SHADERS})
foreach(shader host.vert host.frag host.hlsl)
    configure_file(${shader} ${shader} @ONLY)
endforeach()
set(host ${CMAKE_CURRENT_BINARY_DIR}/host)
foreach(stage vert frag)
    add_test(NAME portable_es_${stage} COMMAND ${GLSLANG_VALIDATOR} -l ${host}_es.${stage})
    configure_file(host_es.${stage} host_es.${stage} @ONLY)
    add_test(NAME portable_hlsl_${stage}
             COMMAND ${GLSLANG_VALIDATOR} -D -V -S ${stage} -e ${stage}Main -o ${host}_hlsl_${stage}.spv ${host}.hlsl)
endforeach()

# It draws with the generated GLSL ES, beside the Vulkan runtime.
grassbake_test(portable_draw SOURCES draw_test.cpp host.cpp ../stage.cpp LIBRARIES grassbake::portable grassbake::preview)
grassbake_shaders(portable_draw_test ${host}.frag ${host}.vert ${host}.vert+plant)
add_dependencies(portable_draw_test grassbake_portable_shaders)
set_property(TEST portable_draw APPEND PROPERTY ENVIRONMENT ${validation})
set_tests_properties(portable_draw PROPERTIES FAIL_REGULAR_EXPRESSION "VUID-")
