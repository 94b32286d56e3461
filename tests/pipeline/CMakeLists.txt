find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME pipeline COMMAND Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(pipeline PROPERTIES ENVIRONMENT_MODIFICATION
    "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin;PATH=path_list_prepend:${PROJECT_SOURCE_DIR}/cli/packaging")
