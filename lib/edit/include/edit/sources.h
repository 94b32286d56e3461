#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace grassbake::edit {

/// The files that a session shows. Any may be left empty, but for one of `recipe` and `grass`.
struct Sources {
    std::filesystem::path recipe;
    std::optional<std::string> unsavedRecipe;  ///< its text, where flags made it and there is no such file yet
    std::filesystem::path grass;               ///< shown in place of a bake of the recipe, which then gives the ground
    std::filesystem::path compare;             ///< an older bake
    std::filesystem::path output;              ///< where saving also writes the bake
    bool force = false;                        ///< as OutputGuard::force, for `output`
    std::filesystem::path recoveryFolder;      ///< where unsaved work is kept against a crash
    uint64_t maxHeldBytes = uint64_t{4} << 30; ///< a level with more grass is held only around the camera
};

/// `wanted`, or if that exists or is taken, the same with a number added.
[[nodiscard]] std::filesystem::path unusedPath(const std::filesystem::path& wanted,
                                               const std::function<bool(const std::filesystem::path&)>& isTaken = {});

} // namespace grassbake::edit
