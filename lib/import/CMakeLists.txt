# Debian's libdraco exports its own, different tinygltf, which the linker may pick. Ours gets another namespace.
add_library(grassbake_tinygltf STATIC src/tinygltf_implementation.cpp)
target_compile_definitions(grassbake_tinygltf
    PUBLIC tinygltf=grassbake_tinygltf TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
target_link_libraries(grassbake_tinygltf PUBLIC external::tinygltf PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(grassbake_tinygltf PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF
                                                    COMPILE_OPTIONS "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>")

set(fbx_sources
    src/fbx_array.cpp
    src/fbx_blend.cpp
    src/fbx_document.cpp
    src/fbx_file.cpp
    src/fbx_material.cpp
    src/fbx_mesh.cpp
    src/fbx_scene.cpp
    src/fbx_transform.cpp)
set(gltf_sources
    src/gltf_accessor.cpp
    src/gltf_document.cpp
    src/gltf_draco.cpp
    src/gltf_json.cpp
    src/gltf_material.cpp
    src/gltf_mesh.cpp
    src/gltf_meshopt.cpp
    src/gltf_meshopt_v1.cpp
    src/gltf_scene.cpp
    src/side_files.cpp)
set(mesh_sources
    src/array_reader.cpp
    src/assimp_reader.cpp
    src/collada.cpp
    src/import.cpp
    src/normals.cpp
    src/obj_material.cpp
    src/obj_parser.cpp
    src/obj_scene.cpp
    src/ply_reader.cpp
    src/polygon.cpp
    src/scene_building.cpp)
grassbake_library(import ${fbx_sources} ${gltf_sources} ${mesh_sources})

# One unity file a family, since each has heavy headers of its own.
set_target_properties(grassbake_import PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(family fbx gltf mesh)
    set_source_files_properties(${${family}_sources} PROPERTIES UNITY_GROUP ${family})
endforeach()

target_link_libraries(grassbake_import
    PUBLIC grassbake::scene
    PRIVATE grassbake::image assimp::assimp draco::draco fmt::fmt-header-only meshoptimizer::meshoptimizer
            nlohmann_json::nlohmann_json pugixml::pugixml TBB::tbb ZLIB::ZLIB grassbake_tinygltf)
