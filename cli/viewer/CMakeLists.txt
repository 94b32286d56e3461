find_package(glfw3 3.3 CONFIG REQUIRED)
find_package(Vulkan REQUIRED)
# Dear ImGui ships no build files. vcpkg and conda-forge give it a CMake package, and Debian a pkg-config file.
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
    pkg_check_modules(imgui_pc REQUIRED IMPORTED_TARGET imgui)
    target_include_directories(PkgConfig::imgui_pc INTERFACE ${imgui_pc_INCLUDEDIR}/backends)
    add_library(imgui::imgui ALIAS PkgConfig::imgui_pc)
endif()
find_file(GRASSVIEW_FONT NAMES segoeui.ttf DejaVuSansCondensed.ttf DejaVuSans.ttf Arial.ttf
          PATHS /usr/share/fonts $ENV{WINDIR}/Fonts /System/Library/Fonts
          PATH_SUFFIXES truetype/dejavu TTF dejavu-sans-fonts Supplemental
          DOC "The panels' font. Where it is missing they use Dear ImGui's own.")

# What the mouse and the keys do, apart from any window, so that tests can drive it.
add_library(grassview_controls STATIC
    drawn_shapes.cpp
    navigator.cpp
    settings.cpp
    shape_tool.cpp
    starters.cpp
    tools.cpp
    view.cpp)
grassbake_compile_quickly(grassview_controls)
target_include_directories(grassview_controls PUBLIC .)
target_link_libraries(grassview_controls PUBLIC grassbake::edit grassbake::preview fmt::fmt-header-only)

add_executable(grassview
    add_menu.cpp
    app.cpp
    arguments.cpp
    gallery.cpp
    icons.cpp
    input.cpp
    inspector.cpp
    key_queue.cpp
    layer_panel.cpp
    main.cpp
    map_overlay.cpp
    numbers.cpp
    panels.cpp
    scene_marks.cpp
    screen.cpp
    setting_panel.cpp
    species_sketch.cpp
    stage.cpp
    theme.cpp
    tool_panel.cpp
    widgets.cpp
    window.cpp)
grassbake_shaders(grassview map_overlay.frag map_overlay.vert)

grassbake_compile_quickly(grassview)
set_source_files_properties(arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # slow to compile, and seldom changed
target_compile_definitions(grassview PRIVATE GRASSVIEW_FONT="${GRASSVIEW_FONT}" GLFW_INCLUDE_VULKAN)
# Unlike the runtime, Dear ImGui's backend calls the Vulkan loader's own functions.
target_link_libraries(grassview PRIVATE grassview_controls grassbake::image grassbake::plants grassbake::support imgui::imgui glfw Vulkan::Vulkan)
