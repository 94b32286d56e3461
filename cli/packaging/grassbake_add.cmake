cmake_policy(VERSION 3.22)

# grassbake_add(<target> INPUTS <file>... [OUTPUT <file>] [VISIBILITY <map>] [BLOCKERS <mesh>...] [TILE_SIZE <metres>]
#               [OPTIONS <flag>...])
#
# Adds a target, built by default, that bakes again whenever a file that the bake read has changed. Inputs are
# relative to the current source folder. The output, by default <target>.grass, is relative to the current build
# folder, and its full path is the target's GRASSBAKE_OUTPUT property. With TILE_SIZE it is the folder of a tile set,
# by default <target>, which every build brings up to date.
function(grassbake_add target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT;TILE_SIZE;VISIBILITY" "INPUTS;BLOCKERS;OPTIONS")
    if(NOT arg_INPUTS OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "grassbake_add(${target}) takes INPUTS, and may take OUTPUT, VISIBILITY, BLOCKERS, TILE_SIZE and OPTIONS")
    endif()
    if(NOT arg_OUTPUT AND arg_TILE_SIZE)
        set(arg_OUTPUT ${target})
    elseif(NOT arg_OUTPUT)
        set(arg_OUTPUT ${target}.grass)
    endif()
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE output)
    cmake_path(GET output PARENT_PATH folder)

    set(flag_INPUTS "")
    set(flag_VISIBILITY --visibility)
    set(flag_BLOCKERS --blocker)
    set(arguments "")
    set(files "")
    foreach(kind IN ITEMS INPUTS VISIBILITY BLOCKERS)
        foreach(file IN LISTS arg_${kind})
            cmake_path(ABSOLUTE_PATH file NORMALIZE)
            list(APPEND arguments ${flag_${kind}} "${file}")
            list(APPEND files "${file}")
        endforeach()
    endforeach()

    set(bake
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND grassbake::grassbake bake ${arguments} ${arg_OPTIONS} -o "${output}")
    if(arg_TILE_SIZE)
        add_custom_target(${target} ALL ${bake} --tile-size ${arg_TILE_SIZE} DEPENDS ${files} VERBATIM)
    else()
        set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${target}.grass.d")
        add_custom_command(
            OUTPUT "${output}"
            ${bake} --depfile "${depfile}"
            DEPENDS grassbake::grassbake ${files}
            DEPFILE "${depfile}"
            COMMENT "Baking ${arg_OUTPUT}"
            VERBATIM)
        add_custom_target(${target} ALL DEPENDS "${output}")
    endif()
    set_target_properties(${target} PROPERTIES GRASSBAKE_OUTPUT "${output}")
endfunction()
