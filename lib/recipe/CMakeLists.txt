grassbake_library(recipe
    src/file_pattern.cpp
    src/form.cpp
    src/inputs.cpp
    src/json_text.cpp
    src/key_table.cpp
    src/keys.cpp
    src/paint_files.cpp
    src/plant_inputs.cpp
    src/preview_settings.cpp
    src/recipe_edit.cpp
    src/recipe_file.cpp
    src/recipe_merge.cpp
    src/rule_keys.cpp
    src/schema.cpp
    src/source_keys.cpp
    src/species.cpp
    src/text_editor.cpp
    src/tiles.cpp
    src/values.cpp)
grassbake_compile_quickly(grassbake_recipe)
target_link_libraries(grassbake_recipe
    PUBLIC grassbake::bake
    PRIVATE grassbake::image grassbake::import grassbake::plants fmt::fmt-header-only nlohmann_json::nlohmann_json TBB::tbb)
