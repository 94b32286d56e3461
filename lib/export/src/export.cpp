#include "formats.h"

#include <fmt/core.h>

namespace grassbake {

ExportFormat exportFormatOf(const std::filesystem::path& output) {
    std::string extension = toUtf8(output.extension());
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (extension == ".ply")
        return ExportFormat::Ply;
    throw Error("export-format", fmt::format("{}: the extension names no export format", toUtf8(output)), "Use .ply.");
}

ExportReport exportGrass(const Reader& file, const std::filesystem::path& output, const ExportOptions& options) {
    static_cast<void>(exportFormatOf(output));
    return exporting::writePly(exporting::Selection(file, options), output, options);
}

} // namespace grassbake
