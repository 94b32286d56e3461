# The libraries whose source packages have no build that suits: headers, Dear ImGui, minizip and Vulkan's import library.
cmake_minimum_required(VERSION 3.22)
project(loose LANGUAGES C CXX)

function(install_package name)
    install(TARGETS ${name} EXPORT ${name} INCLUDES DESTINATION include)
    install(EXPORT ${name} NAMESPACE ${name}:: DESTINATION lib/cmake/${name} FILE ${name}-config.cmake)
endfunction()

set(vulkan ${SOURCES}/vulkan-loader)
set(minizip ${SOURCES}/zlib/contrib/minizip)
file(GLOB stb_headers ${SOURCES}/libstb/stb_*.h)
install(FILES ${stb_headers} DESTINATION include/stb)
install(FILES ${SOURCES}/tinygltf/tiny_gltf.h ${SOURCES}/xxhash/xxhash.h TYPE INCLUDE)
install(DIRECTORY ${SOURCES}/glm/glm ${SOURCES}/utfcpp/source/ ${vulkan}/vulkan-headers/include/ TYPE INCLUDE)

add_library(glm INTERFACE)
install_package(glm)

# Assimp demands this package, though only its glTF importer uses it.
add_library(rapidjson INTERFACE)
install_package(rapidjson)

add_library(minizip STATIC ${minizip}/ioapi.c ${minizip}/unzip.c)
install(TARGETS minizip)
install(FILES ${minizip}/ioapi.h ${minizip}/unzip.h TYPE INCLUDE)

# vulkan-1.dll itself comes with the graphics driver.
execute_process(COMMAND ${CMAKE_DLLTOOL} -d ${vulkan}/loader/vulkan-1.def -l libvulkan-1.a
                WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${PROJECT_BINARY_DIR}/libvulkan-1.a TYPE LIB)

file(GLOB imgui_sources ${SOURCES}/imgui/imgui*.cpp)
file(GLOB imgui_headers ${SOURCES}/imgui/im*.h)
list(FILTER imgui_sources EXCLUDE REGEX demo)
foreach(backend glfw vulkan)
    list(APPEND imgui_sources ${SOURCES}/imgui/backends/imgui_impl_${backend}.cpp)
    list(APPEND imgui_headers ${SOURCES}/imgui/backends/imgui_impl_${backend}.h)
endforeach()
add_library(imgui STATIC ${imgui_sources})
target_compile_options(imgui PRIVATE -O1)
target_include_directories(imgui PRIVATE ${SOURCES}/imgui ${SOURCES}/glfw3/include ${vulkan}/vulkan-headers/include)
install(FILES ${imgui_headers} TYPE INCLUDE)
install_package(imgui)
