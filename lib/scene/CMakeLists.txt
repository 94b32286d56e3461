# Plain data that import fills and that the baker and the preview read, and the arithmetic that it may pass through.
grassbake_library(scene src/exact_math.cpp)
target_link_libraries(grassbake_scene PUBLIC glm::glm)
