grassbake_test(bake SOURCES
    avoid_test.cpp
    blocker_test.cpp
    determinism_test.cpp
    distance_test.cpp
    exact_math_test.cpp
    explain_test.cpp
    factor_test.cpp
    ground_test.cpp
    heightmap_test.cpp
    map_test.cpp
    names_test.cpp
    paint_test.cpp
    placement_test.cpp
    report_test.cpp
    scenes.cpp
    shortcuts_test.cpp
    tuft_test.cpp
    LIBRARIES grassbake::bake hwy::hwy rapidcheck TBB::tbb)
