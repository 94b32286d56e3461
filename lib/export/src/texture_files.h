#pragma once

#include "prototype.h"

namespace grassbake::exporting {

/// The plants' textures, as PNG files beside an output. Each is named after its contents, so it can be put in place
/// before the output is. Exports to one folder share them, and so none is ever removed.
class TextureFiles {
public:
    /// Throws Error if another file has the name of one, unless `guard` allows it to be replaced.
    TextureFiles(const Prototypes& prototypes, const std::filesystem::path& output, const OutputGuard& guard);

    /// The file name of a plant's texture. It needs no escaping in any format.
    [[nodiscard]] const std::string& nameOf(const TextureSource& texture) const { return names_.at(texture); }

    /// Writes those that are not there yet, and adds them all to `report`.
    void write(ExportReport& report) const;

private:
    struct File {
        std::filesystem::path path;
        std::shared_ptr<const std::vector<std::byte>> png;
        bool isThere = false;
    };

    std::map<TextureSource, std::string> names_;
    std::vector<File> files_;
};

} // namespace grassbake::exporting
