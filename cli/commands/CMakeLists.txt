add_executable(grassbake
    bake.cpp
    bake_summary.cpp
    diff.cpp
    diff_report.cpp
    export.cpp
    info.cpp
    init.cpp
    main.cpp
    manual.cpp
    merge.cpp
    names.cpp
    species.cpp
    tile_folder.cpp
    validate.cpp)
add_executable(grassbake::grassbake ALIAS grassbake)
grassbake_compile_quickly(grassbake)
target_link_libraries(grassbake PRIVATE
    grassbake::image grassbake::import grassbake::jobs grassbake::plants grassbake::support TBB::tbb)

if(GRASSBAKE_RUNTIME)
    target_sources(grassbake PRIVATE render.cpp render_flags.cpp render_tessellation.cpp validate_gpu.cpp)
    target_link_libraries(grassbake PRIVATE grassbake::preview)
else()
    target_sources(grassbake PRIVATE without_runtime.cpp)
endif()
