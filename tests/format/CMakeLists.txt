grassbake_test(format SOURCES merge_test.cpp reader_test.cpp LIBRARIES rapidcheck)
