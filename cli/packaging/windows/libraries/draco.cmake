# Each of Draco's parts compiles as one file. Its programs and what only they use are left out.
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^draco")
set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

set(nothing ${CMAKE_BINARY_DIR}/nothing.c)
file(CONFIGURE OUTPUT ${nothing} CONTENT "int main(void) { return 0; }")
set_target_properties(draco_decoder draco_encoder PROPERTIES SOURCES ${nothing})
file(CONFIGURE OUTPUT ${nothing}c CONTENT "")
set_target_properties(draco_io draco_animation draco_animation_dec draco_animation_enc PROPERTIES SOURCES ${nothing}c)

# Only the tests encode.
list(FILTER targets INCLUDE REGEX "_enc$")
set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS -O0)
