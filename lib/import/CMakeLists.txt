find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

grassbake_library(import
    src/gltf_accessor.cpp
    src/gltf_document.cpp
    src/gltf_draco.cpp
    src/gltf_mesh.cpp
    src/gltf_scene.cpp
    src/import.cpp
    src/input_file.cpp
    src/map.cpp
    src/mesh_checks.cpp
    src/normals.cpp
    src/stb_reader.cpp)
target_link_libraries(grassbake_import
    PUBLIC grassbake::format grassbake::scene
    PRIVATE draco::draco fmt::fmt meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::stb TBB::tbb
            TinyGLTF::TinyGLTF)
