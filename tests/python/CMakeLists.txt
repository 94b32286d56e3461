if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "sanitize") # this machine's Python could not load the library
    return()
endif()
find_program(NUMPY_PYTHON python3 HINTS /usr/bin REQUIRED) # Debian's, which has its NumPy
add_test(NAME python COMMAND ${NUMPY_PYTHON} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT_MODIFICATION
    "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin;PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;\
PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/tests/pipeline")
