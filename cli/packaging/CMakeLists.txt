# What gets installed, the CMake package that describes it, and the archives that CPack makes of both.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/grassbake)

# Installs targets as one component of find_package(grassbake), each under the name of its alias.
function(install_component component)
    foreach(target IN LISTS ARGN)
        string(REGEX REPLACE "^grassbake_" "" name ${target})
        set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    endforeach()
    install(TARGETS ${ARGN} EXPORT ${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${component} NAMESPACE grassbake:: DESTINATION ${package_dir} FILE grassbake-${component}-targets.cmake)
endfunction()

# A module's other headers are for the project alone.
function(install_headers)
    foreach(folder IN LISTS ARGN)
        install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/include/grassbake TYPE INCLUDE)
    endforeach()
endfunction()

# Installs what `grassbake manual <kind>` prints as `path`.
function(install_manual kind path)
    add_custom_command(OUTPUT ${kind}.txt COMMAND grassbake manual ${kind} > ${kind}.txt DEPENDS grassbake)
    add_custom_target(grassbake_manual_${kind} ALL DEPENDS ${kind}.txt)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET path FILENAME name)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${kind}.txt DESTINATION ${folder} RENAME ${name})
endfunction()

install_component(c grassbake_c)
install_component(format grassbake_base grassbake_format)
install_headers(lib/base lib/format shaders)

if(TARGET grassbake_portable)
    install_component(stream grassbake_stream)
    install_component(portable grassbake_portable)
    install_component(portable_c grassbake_portable_c)
    install_headers(runtime/c_api runtime/portable runtime/stream)
endif()
if(TARGET grassbake_portable_shaders)
    install(DIRECTORY ${GRASSBAKE_PORTABLE_SHADERS}/ DESTINATION ${CMAKE_INSTALL_DATADIR}/grassbake/shaders)
    file(RELATIVE_PATH shaders ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/grassbake ${CMAKE_INSTALL_FULL_DATADIR}/grassbake/shaders)
    file(CONFIGURE OUTPUT grassbake-portable-shaders.cmake @ONLY
         CONTENT [[get_filename_component(GRASSBAKE_PORTABLE_SHADERS "${CMAKE_CURRENT_LIST_DIR}/@shaders@" ABSOLUTE)]])
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/grassbake-portable-shaders.cmake DESTINATION ${package_dir})
endif()

if(TARGET grassbake_runtime)
    install_component(runtime grassbake_runtime grassbake_vulkan)
    install_component(runtime_c grassbake_runtime_c)
    install(FILES grassbake_shaders.cmake DESTINATION ${package_dir})
    install_headers(runtime/vulkan)
endif()

if(TARGET grassbake)
    install_component(bake_c grassbake_bake_c)
    install_headers(lib/jobs)
    install_component(tools grassbake)
    install(FILES grassbake_add.cmake DESTINATION ${package_dir})
    install(PROGRAMS git-diff-grass TYPE BIN)
    if(NOT CMAKE_CROSSCOMPILING)
        install_manual(man ${CMAKE_INSTALL_MANDIR}/man1/grassbake.1)
        install_manual(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/grassbake)
        install_manual(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_grassbake)
    endif()
endif()
if(TARGET grassview)
    install(TARGETS grassview)
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/samples TYPE DOC USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE PATTERN quickstart.sh EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

write_basic_package_version_file(grassbake-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES grassbake-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/grassbake-config-version.cmake
        DESTINATION ${package_dir})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CONTACT "The grassbake project")
set(CPACK_PACKAGE_DESCRIPTION "Scatters grass over meshes, bakes it into a file that streams, and draws it with Vulkan.")
set(CPACK_PACKAGE_FILE_NAME grassbake-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libglm-dev, libvulkan-dev")
include(CPack)
