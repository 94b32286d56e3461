grassbake_test(format SOURCES reader_test.cpp LIBRARIES rapidcheck)
