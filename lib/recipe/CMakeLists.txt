grassbake_library(recipe
    src/amount.cpp
    src/form.cpp
    src/inputs.cpp
    src/json_text.cpp
    src/keys.cpp
    src/preview_settings.cpp
    src/recipe_edit.cpp
    src/recipe_file.cpp
    src/schema.cpp
    src/values.cpp)
# A recipe is a few kilobytes, and its templates compile much faster this way.
target_compile_options(grassbake_recipe PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
target_link_libraries(grassbake_recipe
    PUBLIC grassbake::bake
    PRIVATE grassbake::import fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
