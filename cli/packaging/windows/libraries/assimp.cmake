# Debian strips Assimp's copies of minizip, stb and utfcpp, which are in the prefix instead.
target_include_directories(assimp PRIVATE ${CMAKE_INSTALL_PREFIX}/include)
set_property(TARGET assimp APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${CMAKE_INSTALL_PREFIX}/lib/libminizip.a
                                                                    ${ZLIB_LIBRARY_RELEASE})

# Assimp has hundreds of files, and most of their time goes on headers. Each folder compiles as one.
get_target_property(sources assimp SOURCES)
list(FILTER sources EXCLUDE REGEX "Open3DGC|CApi/AssimpCExport")
list(APPEND sources AssetLib/FBX/FBXUtil.cpp)
set_target_properties(assimp PROPERTIES SOURCES "${sources}" UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties(code/${source} TARGET_DIRECTORY assimp PROPERTIES UNITY_GROUP ${group})
endforeach()
target_compile_options(assimp PRIVATE -O1 -w)
target_precompile_headers(assimp PRIVATE
    <algorithm> <list> <map> <memory> <sstream>
    <assimp/BaseImporter.h> <assimp/DefaultLogger.hpp> <assimp/Importer.hpp> <assimp/scene.h>)

# These clash with their neighbours.
set_source_files_properties(
    code/AssetLib/Irr/IRRLoader.cpp code/Common/DefaultIOStream.cpp code/Common/DefaultIOSystem.cpp
    code/Common/DefaultLogger.cpp code/Common/ImporterRegistry.cpp code/Common/PostStepRegistry.cpp
    code/PostProcessing/EmbedTexturesProcess.cpp code/PostProcessing/FindDegenerates.cpp
    TARGET_DIRECTORY assimp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The FBX exporter needs this file of the importer's.
set_source_files_properties(code/AssetLib/FBX/FBXUtil.cpp TARGET_DIRECTORY assimp PROPERTIES
    COMPILE_OPTIONS -UASSIMP_BUILD_NO_FBX_IMPORTER SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
