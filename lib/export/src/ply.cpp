#include "formats.h"
#include "space.h"
#include "stream.h"

#include <grassbake/platform.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace grassbake::exporting {
namespace {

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
property float shade
property uchar red
property uchar green
property uchar blue
property uchar layer
)";
constexpr size_t kPlyVertexBytes = 3 * sizeof(double) + 10 * sizeof(float) + 4;
constexpr uint64_t kMaxPlyVertices = INT32_MAX; // what readers count in

std::string plyHeader(const Selection& selection, const Space& space) {
    std::string header = fmt::format("ply\nformat binary_little_endian 1.0\ncomment grassbake, {} axes\n", space.name);
    for (size_t index = 0; index < selection.layers().size(); ++index) {
        // As an ASCII JSON string, and without underscores, a name can neither end its line nor spell end_header.
        std::string name;
        const nlohmann::json text = selection.layers()[index]->name;
        for (const char letter : text.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace))
            name += letter == '_' ? std::string("\\u005f") : std::string(1, letter);
        header += fmt::format("comment layer {} {}\n", index, name);
    }
    return header + fmt::format("element vertex {}\n{}end_header\n", selection.bladeCount(), kPlyProperties);
}

} // namespace

ExportReport writePly(const Selection& selection, const std::filesystem::path& output, const ExportOptions& options) {
    if (selection.bladeCount() > kMaxPlyVertices)
        throw tooManyBlades(selection, output, "programs read at most 2,147,483,647 from a PLY file",
                            double{kMaxPlyVertices} / static_cast<double>(selection.bladeCount()));
    const Space space = spaceOf(options.preset);
    OutputFile file(output);
    file.append(plyHeader(selection, space));
    const auto encode = [&](const Slice& slice, Buffer& buffer) {
        const auto layer = static_cast<uint32_t>(selection.layerIndex(*slice.piece));
        char* out = buffer.room(slice.bladeCount() * kPlyVertexBytes);
        slice.forEachBlade([&](const Blade& blade, PackedColor color) {
            put(out, space.point(blade.base), space.turn(blade.up), space.turn(blade.facing),
                space.length(blade.height), space.length(blade.width), blade.forward, blade.shade,
                (color & 0xFFFFFF) | layer << 24);
        });
        buffer.keep(out);
    };
    streamSlices(selection, encode, [&](auto bytes) { file.append(bytes); });
    file.commit();
    return {selection.bladeCount(), file.size(), {output}};
}

} // namespace grassbake::exporting
