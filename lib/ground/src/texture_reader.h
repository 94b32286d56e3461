#pragma once

#include "ground/ground.h"

#include <grassbake/error.h>

#include <map>

namespace grassbake {

/// A line for the user, where `outcome` says how the picture suffers.
[[nodiscard]] std::string warningOf(std::string_view outcome, const Error& error);

/// Decodes textures for a preview, each once. One that cannot be read has no pixels, and gives a warning.
class TextureReader {
public:
    /// It adds to both lists, which outlive it.
    TextureReader(std::vector<std::filesystem::path>& files, std::vector<std::string>& warnings)
        : files_(files), warnings_(warnings) {}

    /// `owner` is the file that the texture is for.
    [[nodiscard]] Image read(const TextureSource& source, const std::filesystem::path& owner);
    /// A material's base colour, with any texture of its opacity as the alpha.
    [[nodiscard]] Image readCutOut(const Material& material, const std::filesystem::path& owner);

private:
    std::vector<std::filesystem::path>& files_;
    std::vector<std::string>& warnings_;
    std::map<TextureSource, Image> decoded_;
    std::map<std::pair<TextureSource, TextureSource>, Image> cutOuts_;
};

} // namespace grassbake
