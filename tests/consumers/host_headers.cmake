# For cmake -C, in a cross build without the tools. Its dependencies are only headers, so this machine's copies serve,
# once they are apart from those of its C library.
set(headers ${CMAKE_BINARY_DIR}/host_headers)
file(MAKE_DIRECTORY ${headers})
foreach(name fmt glm hwy xxhash.h)
    file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()

function(write_package package target)
    file(CONFIGURE OUTPUT ${headers}/${package}-config.cmake @ONLY CONTENT [[
        add_library(@target@ INTERFACE IMPORTED)
        target_include_directories(@target@ INTERFACE "@headers@")
        target_compile_definitions(@target@ INTERFACE @ARGN@)
    ]])
endfunction()
write_package(fmt fmt::fmt-header-only FMT_HEADER_ONLY)
write_package(glm glm::glm)

foreach(variable fmt_DIR glm_DIR HIGHWAY_INCLUDE_DIR XXHASH_INCLUDE_DIR)
    set(${variable} ${headers} CACHE PATH "")
endforeach()
