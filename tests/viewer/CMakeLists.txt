grassbake_test(viewer
    SOURCES brush_test.cpp document_test.cpp live_bake_test.cpp map_file_test.cpp own_paint_test.cpp recovery_test.cpp
            session_test.cpp settings_test.cpp shape_tool_test.cpp tools_test.cpp
    LIBRARIES grassview_controls grassbake::image test_images TIFF::TIFF)
add_dependencies(viewer_test grassbake)

if(NOT WIN32) # it needs an X server
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    add_test(NAME viewer_window COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/window_test.py)
    set_tests_properties(viewer_window PROPERTIES ENVIRONMENT "GRASSBAKE_BIN=${PROJECT_BINARY_DIR}/bin")
endif()

add_executable(edit_bench ../bench/edit.cpp)
target_link_libraries(edit_bench PRIVATE grassview_controls)
