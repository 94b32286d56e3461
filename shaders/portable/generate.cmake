# Makes the files that hosts include from the GLSL of this folder. Each shader is inlined into one function, which
# leaves no struct, global or helper to clash with a host's, and its body is put into the files of templates/.
#   cmake -DGLSLANG=... -DSPIRV_OPT=... -DSPIRV_CROSS=... -DWORK=<folder> -DOUT=<folder> -P generate.cmake
cmake_minimum_required(VERSION 3.22)
set(here ${CMAKE_CURRENT_LIST_DIR})
file(MAKE_DIRECTORY ${WORK} ${OUT})

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Sets `result` to the statements of the function `entry` in a file from spirv-cross.
function(body_of file entry result)
    file(READ ${file} code)
    string(FIND "${code}" "void ${entry}()\n{\n" start)
    if(start EQUAL -1)
        message(FATAL_ERROR "${file} has no function ${entry}")
    endif()
    string(SUBSTRING "${code}" 0 ${start} head)
    string(SUBSTRING "${code}" ${start} -1 body)
    string(FIND "${body}" "\n}\n" end)
    string(SUBSTRING "${body}" 0 ${end} body)
    string(REPLACE "void ${entry}()\n{\n" "" body "${body}")

    # Values that nothing depends on are declared as globals, which Godot does not have.
    string(REGEX MATCHALL "[a-z0-9]+ _[0-9]+" unset "${head}")
    foreach(declaration IN LISTS unset)
        string(REGEX MATCH "^[a-z0-9]+" type "${declaration}")
        if(file MATCHES "hlsl$")
            string(PREPEND body "    ${declaration} = (${type})0;\n")
        else()
            string(PREPEND body "    ${declaration} = ${type}(0);\n")
        endif()
    endforeach()

    string(REGEX REPLACE "([^A-Za-z0-9_])_([0-9]+)" "\\1gb_\\2" body "${body}")
    string(REPLACE "ARG_" "gb_" body "${body}")
    string(REPLACE "OUT_value" "gb_result" body "${body}")
    string(REPLACE "OUT_" "gb_result." body "${body}")
    string(REPLACE "_grassbakeAtlas_sampler" "sampler_grassbakeAtlas" body "${body}")
    set(${result} "${body}" PARENT_SCOPE)
endfunction()

foreach(shader blade.vert plant.vert plant_texel.frag fold_shade.frag)
    cmake_path(GET shader STEM name)
    cmake_path(GET shader EXTENSION extension)
    string(SUBSTRING ${extension} 1 -1 stage)
    set(work ${WORK}/${name})
    run(${GLSLANG} --quiet -V -I${here}/../include ${here}/${shader} -o ${work}.spv)
    run(${SPIRV_OPT} --eliminate-dead-functions --merge-return --inline-entry-points-exhaustive
        --eliminate-dead-functions --private-to-local --scalar-replacement=0 -O ${work}.spv -o ${work}.flat.spv)
    run(${SPIRV_CROSS} --es --version 300 ${work}.flat.spv --output ${work}.glsl)
    run(${SPIRV_CROSS} --hlsl --shader-model 50 ${work}.flat.spv --output ${work}.hlsl)
    body_of(${work}.glsl main glsl_${name})
    body_of(${work}.hlsl ${stage}_main hlsl_${name})
endforeach()

file(READ ${here}/outputs.glsl outputs)
string(REGEX REPLACE "^//[^\n]*\n(.*)\n$" "\\1" outputs "${outputs}")
string(REGEX REPLACE "layout\\(location = [0-9]+\\) out ([a-z0-9]+) OUT_([^ ]+) +" "    \\1 \\2 " glsl_members "${outputs}")
string(REPLACE "    vec" "    float" hlsl_members "${glsl_members}")

foreach(stage vertex fragment)
    configure_file(${here}/templates/${stage}.hlsli ${OUT}/grassbake_${stage}.hlsli @ONLY)
    # Godot's language is GLSL ES, but for how a texture is declared.
    foreach(language glsl gdshaderinc)
        file(READ ${here}/templates/${stage}_textures.${language} textures)
        configure_file(${here}/templates/${stage}.glsl ${OUT}/grassbake_${stage}.${language} @ONLY)
    endforeach()
endforeach()
