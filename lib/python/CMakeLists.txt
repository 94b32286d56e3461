# Lays out the Python package, with the library and the programs inside it, in python/ of the build folder. The
# component `python` installs the same, which is how pip makes the wheel.
set(package ${PROJECT_BINARY_DIR}/python/grassbake)
set(library grassbake_bake_c${CMAKE_SHARED_LIBRARY_SUFFIX})
set(programs grassbake)
if(TARGET grassview)
    list(APPEND programs grassview)
endif()

add_custom_target(grassbake_python ALL
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/grassbake ${package}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${package}/bin
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:grassbake_bake_c> ${package}/bin/${library}
    VERBATIM)
foreach(program IN LISTS programs)
    add_custom_command(TARGET grassbake_python POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${program}> ${package}/bin VERBATIM)
endforeach()
add_dependencies(grassbake_python grassbake_bake_c ${programs})

install(DIRECTORY ${package} DESTINATION . COMPONENT python EXCLUDE_FROM_ALL USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)

# In the add-on, the library finds the others beside it. Unlike a RUNPATH, an RPATH serves what they need too.
set_target_properties(grassbake_bake_c PROPERTIES BUILD_RPATH $ORIGIN)
target_link_options(grassbake_bake_c PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)
add_custom_target(blender_addon
    COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:grassbake_bake_c> -DNAME=${library} "-DLICENCES=${GRASSBAKE_LICENCES}"
            -DCROSS=${CMAKE_CROSSCOMPILING} -DZIP=${PROJECT_BINARY_DIR}/grassbake-blender.zip
            -P ${CMAKE_CURRENT_SOURCE_DIR}/make_addon.cmake
    VERBATIM)
add_dependencies(blender_addon grassbake_bake_c)
