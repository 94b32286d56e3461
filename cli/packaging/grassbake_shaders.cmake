# Compiles GLSL files to SPIR-V for `target`, which includes "blade.vert.h" to get the array spirv_blade_vert.
# "blade.vert+motion" compiles it with MOTION defined, as "blade.vert+motion.h" and spirv_blade_vert_motion.
function(grassbake_shaders target)
    find_program(GLSLANG_VALIDATOR glslangValidator HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
    set(includes "$<TARGET_PROPERTY:grassbake::format,INTERFACE_INCLUDE_DIRECTORIES>")
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_spirv)
    file(MAKE_DIRECTORY ${folder})
    foreach(variant IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH variant)
        cmake_path(GET variant FILENAME name)
        string(MAKE_C_IDENTIFIER spirv_${name} array)
        string(REPLACE + ";" defines ${name})
        list(POP_FRONT defines file)
        list(TRANSFORM defines TOUPPER)
        list(TRANSFORM defines PREPEND -D)
        cmake_path(REPLACE_FILENAME variant ${file} OUTPUT_VARIABLE shader)
        add_custom_command(
            OUTPUT ${folder}/${name}.h
            COMMAND ${GLSLANG_VALIDATOR} --quiet -V --target-env vulkan1.2 "-I$<JOIN:${includes},;-I>"
                    ${defines} --vn ${array} --depfile ${folder}/${name}.d -o ${folder}/${name}.h ${shader}
            DEPENDS ${shader}
            DEPFILE ${folder}/${name}.d
            COMMAND_EXPAND_LISTS VERBATIM)
        target_sources(${target} PRIVATE ${folder}/${name}.h)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
