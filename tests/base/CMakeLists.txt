grassbake_test(base SOURCES output_file_test.cpp paths_test.cpp shell_test.cpp system_${GRASSBAKE_SYSTEM}_test.cpp)
set_source_files_properties(system_windows_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
