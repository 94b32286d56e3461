#include "formats.h"
#include "point_plants.h"
#include "points.h"

#include <grassbake/file.h>

namespace grassbake::exporting {
namespace {

constexpr size_t kMaxCsvRowNameBytes = 32;
constexpr size_t kMaxCsvNumbersBytes = 3 * 25 + 9 * 18 + 3 * 4;
constexpr size_t kMaxCsvNameBytes = 1024; // it is repeated on every row

std::string csvHeader(bool hasRowNames, bool hasPlants) {
    return fmt::format("{}x,y,z,nx,ny,nz,facing_x,facing_y,facing_z,height,width,forward,red,green,blue,layer{}\n",
                       hasRowNames ? "Name," : "", hasPlants ? ",plant" : "");
}

/// A spreadsheet would run a cell that starts like a formula, so such a name gets an apostrophe first.
std::string csvText(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char letter : text)
        cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

ExportReport writeCsv(const Selection& selection, const std::filesystem::path& output, const ExportOptions& options) {
    for (const Layer* layer : selection.layers())
        if (layer->name.size() > kMaxCsvNameBytes)
            throw Error("export-name",
                        fmt::format("{}: a layer's name is over {} bytes long", selection.file().source().name(),
                                    kMaxCsvNameBytes),
                        "Rename the layer, or export to .ply.");
    const PointMaker maker(selection, options.preset);
    const PointPlants plants(selection, output, options);
    const bool hasRowNames = options.preset == ExportPreset::Unreal; // a DataTable takes its first column as the key
    OutputFile file(output);
    file.append(csvHeader(hasRowNames, plants.any()));
    streamSlices(selection, file, {file.size()}, [&](const Slice& slice, std::span<Buffer> streams) {
        const std::string layer = csvText(slice.excerpt->layer->name);
        uint64_t row = slice.firstBlade;
        Buffer& out = streams[0];
        maker.forEachPoint(slice, [&](const BladePoint& point) {
            if (hasRowNames)
                out.print(kMaxCsvRowNameBytes, FMT_COMPILE("Blade_{},"), row++);
            const glm::uvec3 color = point.color;
            out.print(kMaxCsvNumbersBytes, FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},"), point.base.x,
                      point.base.y, point.base.z, point.up.x, point.up.y, point.up.z, point.facing.x, point.facing.y,
                      point.facing.z, point.height, point.width, point.forward, color.r, color.g, color.b);
            out.append(layer);
            if (plants.any())
                out.print(kMaxCsvNumbersBytes, FMT_COMPILE(",{}"), point.plant);
            out.append("\n");
        });
    });
    return plants.commitWith(file);
}

} // namespace

const Format kCsvFormat{
    .write = writeCsv,
    .starts = {csvHeader(false, false), csvHeader(false, true), csvHeader(true, false), csvHeader(true, true)}};

} // namespace grassbake::exporting
