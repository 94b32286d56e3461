add_library(fuzz_targets STATIC bake_targets.cpp grass_targets.cpp import_targets.cpp runtime_targets.cpp targets.cpp)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/lib/image/src ${PROJECT_SOURCE_DIR}/lib/import/src)
target_link_libraries(fuzz_targets
    PUBLIC test_common
    PRIVATE grassbake::c grassbake::diff grassbake::image grassbake::import grassbake::recipe grassbake::stream TBB::tbb)

if(GRASSBAKE_FUZZ)
    add_executable(fuzz main.cpp)
    target_link_libraries(fuzz PRIVATE fuzz_targets)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
    target_compile_options(fuzz_targets PRIVATE -O1)
else()
    grassbake_test(fuzz SOURCES seeds_test.cpp LIBRARIES fuzz_targets)
endif()
