#include "formats.h"
#include "json_text.h"
#include "point_plants.h"
#include "points.h"

#include <grassbake/file.h>

namespace grassbake::exporting {
namespace {

constexpr std::string_view kPlyStart = "ply\nformat binary_little_endian 1.0\ncomment grassbake, ";
constexpr std::string_view kPlyProperties = R"(property double x
property double y
property double z
property float nx
property float ny
property float nz
property float facing_x
property float facing_y
property float facing_z
property float height
property float width
property float forward
property uchar red
property uchar green
property uchar blue
property uchar layer
)";
constexpr size_t kPlyVertexBytes = offsetof(BladePoint, plant);
static_assert(kPlyVertexBytes == 3 * sizeof(double) + 9 * sizeof(float) + 4);
constexpr uint64_t kMaxPlyVertices = INT32_MAX; // other programs hold the count in an int

std::string plyHeader(const Selection& selection, const Space& space, bool hasPlants) {
    std::string header = fmt::format("{}{} axes\n", kPlyStart, space.name);
    for (size_t index = 0; index < selection.layers().size(); ++index) {
        // As an ASCII JSON string, and without underscores, a name can neither end its line nor spell end_header.
        std::string name;
        for (const char letter : jsonText(selection.layers()[index]->name))
            name += letter == '_' ? std::string("\\u005f") : std::string(1, letter);
        header += fmt::format("comment layer {} {}\n", index, name);
    }
    return header + fmt::format("element vertex {}\n{}{}end_header\n", selection.bladeCount(), kPlyProperties,
                                hasPlants ? "property short plant\n" : "");
}

ExportReport writePly(const Selection& selection, const std::filesystem::path& output, const ExportOptions& options) {
    if (selection.bladeCount() > kMaxPlyVertices)
        throw tooManyBlades(selection, output, "programs read at most 2,147,483,647 from a PLY file",
                            double{kMaxPlyVertices} / static_cast<double>(selection.bladeCount()));
    const PointPlants plants(selection, output, options);
    const bool hasPlants = plants.any();
    OutputFile file(output);
    file.append(plyHeader(selection, spaceOf(options.preset), hasPlants));
    const PointMaker maker(selection, options.preset);
    streamSlices(selection, file, {file.size()}, [&](const Slice& slice, std::span<Buffer> streams) {
        char* out = streams[0].extend(slice.bladeCount * (kPlyVertexBytes + (hasPlants ? sizeof(int16_t) : 0)));
        maker.forEachPoint(slice, [&](const BladePoint& point) {
            put(out, point.base, point.up, point.facing, point.height, point.width, point.forward, point.color,
                point.layer);
            if (hasPlants)
                put(out, point.plant);
        });
    });
    return plants.commitWith(file);
}

} // namespace

const Format kPlyFormat{.write = writePly, .starts = {std::string(kPlyStart)}};

} // namespace grassbake::exporting
