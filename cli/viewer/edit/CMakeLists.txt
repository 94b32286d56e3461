# All of the viewer that needs no window.
find_package(TIFF REQUIRED)
find_package(tinyexr CONFIG REQUIRED)
find_library(TIFFXX_LIBRARY tiffxx REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(grassview_edit STATIC
    ../../render_files.cpp
    ../../text.cpp
    brush.cpp
    canvas.cpp
    changes.cpp
    held_bake.cpp
    image_writer.cpp
    level.cpp
    map_file.cpp
    navigator.cpp
    rebake.cpp
    recipe_edits.cpp
    session.cpp
    session_paint.cpp
    session_save.cpp
    sources.cpp
    terrain.cpp
    tools.cpp
    view.cpp)
set_target_properties(grassview_edit PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(grassview_edit PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O2>)
target_include_directories(grassview_edit PUBLIC .. ../..)
target_link_libraries(grassview_edit
    PUBLIC grassbake::diff grassbake::import grassbake::preview grassbake::recipe grassbake::tessellation fmt::fmt
    PRIVATE PkgConfig::stb TBB::tbb ${TIFFXX_LIBRARY} TIFF::TIFF tinyexr::tinyexr)
