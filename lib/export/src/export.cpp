#include "formats.h"

#include "base/text.h"

#include <fmt/core.h>

namespace grassbake {

using namespace exporting;

OutputKind exporting::kindOf(const Format& format) {
    return {"an earlier export", [&format](const ByteSource& file) {
                constexpr uint64_t kEnoughBytes = 256;
                std::string start = readStart(file, kEnoughBytes);
                std::erase(start, '\r'); // version control may have changed a text's line ends
                return std::ranges::any_of(format.starts, [&](auto known) { return start.starts_with(known); }) &&
                       start.find(format.mark) != std::string::npos;
            }};
}

namespace {

const Format& formatOf(const std::filesystem::path& output) {
    const std::map<std::string, const Format*> formats{{".glb", &kGlbFormat},  {".usda", &kUsdaFormat},
                                                       {".usd", &kUsdaFormat}, {".json", &kMatricesFormat},
                                                       {".ply", &kPlyFormat},  {".csv", &kCsvFormat}};
    if (const auto found = formats.find(extensionOf(output)); found != formats.end())
        return *found->second;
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
    if (options.mesh != nullptr && options.widen)
        throw Error("export-mesh", options.meshName + ": --widen widens blades, and a mesh keeps its proportions",
                    "Leave out --widen, or model the mesh wider.");
    options.guard.check(output, kindOf(format));
    const PlantOrder plantOrder = options.mesh == nullptr ? format.plantOrder : PlantOrder::Mixed;
    return format.write(Selection(file, options, plantOrder), output, options);
}

} // namespace grassbake
