# Packs the Blender add-on into ZIP: its code, the Python package, LIBRARY, and the libraries that that needs, since
# Blender may run on another system. LICENCES is an optional folder to add. Run it with -P, in a scratch folder.
set(addon ${CMAKE_CURRENT_BINARY_DIR}/grassbake_blender)
file(REMOVE_RECURSE ${addon})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/grassbake_blender/ ${CMAKE_CURRENT_LIST_DIR}/grassbake
          ${CMAKE_CURRENT_LIST_DIR}/../../LICENSE ${LICENCES} DESTINATION ${addon} PATTERN __pycache__ EXCLUDE)
file(MAKE_DIRECTORY ${addon}/grassbake/bin)
file(COPY_FILE ${LIBRARY} ${addon}/grassbake/bin/${NAME})

if(NOT CROSS) # a cross-built library has them linked in
    file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${LIBRARY}
         RESOLVED_DEPENDENCIES_VAR needed UNRESOLVED_DEPENDENCIES_VAR of_windows
         PRE_EXCLUDE_REGEXES "^(ld-linux.*|libc|libm|libgcc_s|libstdc\\+\\+)\\.so" "^(api|ext)-ms-"
         POST_EXCLUDE_REGEXES "[/\\][Ss]ystem32[/\\]")
endif()
foreach(library IN LISTS needed)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${addon}/grassbake/bin/${name})
endforeach()
file(ARCHIVE_CREATE OUTPUT ${ZIP} PATHS grassbake_blender FORMAT zip)
