find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

grassbake_library(format
    src/byte_source.cpp
    src/checksum.cpp
    src/directory_reader.cpp
    src/format.cpp
    src/layout.cpp
    src/look.cpp
    src/merge.cpp
    src/platform.cpp
    src/reader.cpp
    src/tree.cpp
    src/writer.cpp)
set_source_files_properties(src/platform.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # <windows.h> has many macros
target_include_directories(grassbake_format PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/shaders/include>)
target_include_directories(grassbake_format SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(grassbake_format PUBLIC glm::glm PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
