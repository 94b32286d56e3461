#pragma once

// Between files and the preview.

#include <grassbake/preview.h>
#include <grassbake/recipe.h>

namespace grassbake::cli {

/// A loaded recipe's ground and blockers. A texture that cannot be read is left out, with a line in `warnings`.
[[nodiscard]] GroundPart groundOf(const Recipe& recipe, std::string& warnings);

/// Red and green of an image, for Wind::texture.
[[nodiscard]] gpu::Texture loadWindTexture(const Device& device, const std::filesystem::path& path);

} // namespace grassbake::cli
