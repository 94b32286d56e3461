find_package(CLI11 CONFIG REQUIRED)

add_executable(grassbake
    bake.cpp
    depfile.cpp
    diff.cpp
    diff_report.cpp
    export.cpp
    info.cpp
    init.cpp
    main.cpp
    manual.cpp
    recipe_flags.cpp
    names.cpp
    merge.cpp
    render.cpp
    render_files.cpp
    render_flags.cpp
    render_tessellation.cpp
    text.cpp
    validate.cpp
    validate_gpu.cpp
)
target_compile_definitions(grassbake PRIVATE GRASSBAKE_VERSION="${PROJECT_VERSION}")
# The libraries do the heavy work, and argument parsing compiles twice as fast this way.
target_compile_options(grassbake PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
target_link_libraries(grassbake PRIVATE
    grassbake::bake
    grassbake::diff
    grassbake::export
    grassbake::format
    grassbake::import
    grassbake::preview
    grassbake::recipe
    grassbake::tessellation
    CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json TBB::tbb
)

add_executable(grassbake::grassbake ALIAS grassbake)
include(packaging/grassbake_add.cmake)

if(GRASSBAKE_VIEWER)
    add_subdirectory(viewer)
endif()
