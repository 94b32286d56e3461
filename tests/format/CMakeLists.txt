add_library(by_hand STATIC by_hand_pattern.cpp by_hand_reader.cpp)
target_link_libraries(by_hand PRIVATE external::xxhash)
target_compile_options(by_hand PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>) # the pattern takes billions of steps

grassbake_test(format
    SOURCES merge_test.cpp by_hand_test.cpp comb_test.cpp packing_test.cpp plant_test.cpp reader_test.cpp tree_test.cpp
    LIBRARIES by_hand external::xxhash rapidcheck)
target_compile_definitions(format_test PRIVATE MEADOW_RECIPE="${PROJECT_SOURCE_DIR}/samples/meadow/meadow.json")
