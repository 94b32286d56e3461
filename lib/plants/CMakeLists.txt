grassbake_library(plants
    src/built_in.cpp
    src/foliage.cpp
    src/lods.cpp
    src/plant_maker.cpp
    src/portrait.cpp
    src/species/clover.cpp
    src/species/daisy.cpp
    src/species/fern.cpp
    src/species/grasses.cpp
    src/species/kit.cpp
    src/species/pampas.cpp
    src/species/poppy.cpp
    src/species/reeds.cpp
    src/species/wheat.cpp
    src/simplify.cpp
    src/splats.cpp
    src/stance.cpp
    src/texture.cpp)
target_link_libraries(grassbake_plants
    PUBLIC grassbake::bake
    PRIVATE grassbake::image external::stb fmt::fmt-header-only meshoptimizer::meshoptimizer TBB::tbb)
