pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)

# Plain data that import fills and that the baker and the preview read, and the arithmetic that it may pass through.
grassbake_library(scene src/exact_math.cpp src/png.cpp src/scene.cpp)
target_link_libraries(grassbake_scene PUBLIC grassbake::format PRIVATE PkgConfig::spng)
