grassbake_library(ground
    src/recipe_ground.cpp
    src/root_sample.cpp
    src/scenery.cpp
    src/stand_in_ground.cpp
    src/texture_reader.cpp)
target_link_libraries(grassbake_ground
    PUBLIC grassbake::bake
    PRIVATE grassbake::image grassbake::import grassbake::recipe fmt::fmt-header-only)
