# Plain data that import fills and that the baker and the preview read.
add_library(grassbake_scene INTERFACE)
add_library(grassbake::scene ALIAS grassbake_scene)
target_include_directories(grassbake_scene INTERFACE include)
target_link_libraries(grassbake_scene INTERFACE glm::glm)
