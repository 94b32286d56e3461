grassbake_library(base
    src/byte_source.cpp
    src/checksum.cpp
    src/file_lock.cpp
    src/file_stamp.cpp
    src/huge_pages.cpp
    src/input_file.cpp
    src/os_${GRASSBAKE_SYSTEM}.cpp
    src/output_file.cpp
    src/output_guard.cpp
    src/parsing.cpp
    src/paths.cpp
    src/shell.cpp
    src/text.cpp)
# <windows.h> has many macros. It declares POSIX renames from Windows 10, version 1607, on.
set_source_files_properties(src/os_windows.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS "_WIN32_WINNT=0x0A00;NTDDI_VERSION=0x0A000002")
target_link_libraries(grassbake_base
    PUBLIC glm::glm
    PRIVATE $<BUILD_INTERFACE:external::xxhash> $<BUILD_INTERFACE:fmt::fmt-header-only>)
