#include "formats.h"

#include <grassbake/text.h>

#include <fmt/core.h>

namespace grassbake {
namespace {

struct Format {
    std::string_view extension;
    exporting::WriteFormat* write;
    bool hasInstances;
};

constexpr Format kFormats[] = {{".glb", exporting::writeGlb, true},  {".usda", exporting::writeUsda, true},
                               {".usd", exporting::writeUsda, true}, {".json", exporting::writeMatrices, true},
                               {".ply", exporting::writePly, false}, {".csv", exporting::writeCsv, false}};

const Format& formatOf(const std::filesystem::path& output) {
    const std::string extension = extensionOf(output);
    for (const Format& format : kFormats)
        if (format.extension == extension)
            return format;
    throw Error("export-format", fmt::format("{}: the extension names no export format", toUtf8(output)),
                "Use .glb, .usda, .ply, .csv, or .json for matrices.");
}

} // namespace

ExportReport exportGrass(const Reader& file, const std::filesystem::path& output, const ExportOptions& options) {
    const Format& format = formatOf(output);
    if (options.mesh != nullptr && !format.hasInstances)
        throw Error("export-mesh",
                    fmt::format("{}: this format holds points, and has no place for a mesh", toUtf8(output)),
                    "Leave out --mesh, or export to .glb, .usda or .json.");
    return format.write(exporting::Selection(file, options), output, options);
}

} // namespace grassbake
