# Only the C++ library is used. Its many small files compile sooner with their common headers ready.
target_precompile_headers(OpenEXR PRIVATE
    <algorithm> <iostream> <map> <mutex> <sstream> <vector> <ImathBox.h> <ImathMatrix.h> <half.h>)
set(nothing ${CMAKE_BINARY_DIR}/nothing.c)
file(CONFIGURE OUTPUT ${nothing} CONTENT "")
set_target_properties(OpenEXRCore OpenEXRUtil PROPERTIES SOURCES ${nothing})
