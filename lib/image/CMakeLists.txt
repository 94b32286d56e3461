grassbake_library(image
    src/class_map.cpp
    src/exr.cpp
    src/geotiff.cpp
    src/heights_reader.cpp
    src/map_builder.cpp
    src/png.cpp
    src/raw_reader.cpp
    src/read.cpp
    src/stb.cpp
    src/tiff_file.cpp
    src/tiff_reader.cpp
    src/write.cpp)
set_target_properties(grassbake_image PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# stb's own code is compiled here, and it overflows signed integers.
set_source_files_properties(src/stb.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fwrapv>)
target_link_libraries(grassbake_image
    PUBLIC grassbake::scene
    PRIVATE external::spng external::stb fmt::fmt-header-only OpenEXR::OpenEXR pugixml::pugixml TBB::tbb TIFF::TIFF)
