#include "formats.h"
#include "json_text.h"
#include "stream.h"
#include "texture_files.h"

#include "base/checksum.h"
#include "base/paths.h"
#include "export/look_json.h"

#include <glm/gtc/type_ptr.hpp>

#include <fstream>

namespace grassbake::exporting {
namespace {

namespace fs = std::filesystem;

/// The buffer holds every instance, and then every colour that is not a part of its instance.
struct BufferLayout {
    /// As Godot 4 takes it: a MultiMesh has a tint after each matrix, and a mesh's front faces run clockwise.
    bool isMultiMesh;

    [[nodiscard]] uint64_t instanceBytes() const { return (isMultiMesh ? 16 : 12) * sizeof(float); }
    [[nodiscard]] uint64_t colorBytes() const { return isMultiMesh ? 0 : sizeof(PackedColor); }
};

/// How every manifest starts. The name of its buffer follows.
constexpr std::string_view kManifestStart = R"({"format":"grassbake-matrices","version":1,"buffer":)";

/// A buffer is named after its contents. It can thus be put in place first, and the one rename of the manifest then
/// switches from a whole old export to a whole new one.
fs::path bufferPath(const fs::path& manifest, uint64_t hash) {
    return fs::path(manifest).replace_extension(fmt::format("{:016x}.bin", hash));
}

/// The buffer of the manifest at `path`, if there is one and it is still named after that manifest.
std::optional<fs::path> namedBuffer(const fs::path& path) {
    std::ifstream file(systemPath(path), std::ios::binary);
    std::string start(kManifestStart.size(), '\0');
    file.read(start.data(), static_cast<std::streamsize>(start.size()));
    std::string name;
    if (start != kManifestStart || !std::getline(file, name))
        return std::nullopt;
    const size_t end = name.rfind(".bin\"");
    if (end == std::string::npos || end < 16)
        return std::nullopt;
    const fs::path buffer = bufferPath(path, std::strtoull(name.c_str() + end - 16, nullptr, 16));
    return name.starts_with(jsonText(toUtf8(buffer.filename()))) ? std::optional(buffer) : std::nullopt;
}

/// Another export may be about to name the same buffer again. So the buffer is hidden first and the manifest read
/// after, while an export commits its manifest first and looks for its buffer after: one of the two must see the other.
void removeUnlessNamed(const fs::path& buffer, const fs::path& manifest) {
    const TemporaryName hidden(buffer);
    renameFile(buffer, hidden.path());
    if (namedBuffer(manifest) == buffer)
        renameFile(hidden.path(), buffer);
}

/// Covers all that decides the buffer's bytes, without reading the blades.
uint64_t contentHash(const Selection& selection, const ExportOptions& options, const Prototypes& prototypes) {
    uint64_t hash = 0;
    const auto include = [&](const auto&... values) {
        ((hash = checksum(std::as_bytes(std::span(&values, 1)), hash)), ...);
    };
    include(kFormatVersion, options.region, options.preset,
            options.mesh == nullptr ? 0.0F : prototypes.all().front().height);
    for (const Layer* layer : selection.layers()) {
        const std::vector<float> look = lookValues(layer->look);
        hash = checksum(std::as_bytes(std::span(look)), hash);
        include(layer->salt, layer->tuftBlades, layer->latticeExponent, layer->chunkBits);
        for (const LayerPlant& grown : layer->plants)
            include(grown.digest, grown.picks, grown.plant->bounds);
    }
    for (const Excerpt& excerpt : selection.excerpts())
        include(excerpt.layerIndex, excerpt.chunk->cell, excerpt.chunk->checksum, excerpt.prefix, excerpt.widening);
    return hash;
}

template <class Vector>
Json flatArray(const std::vector<Vector>& values) {
    return std::vector(glm::value_ptr(values.front()),
                       glm::value_ptr(values.front()) + values.size() * Vector::length());
}

Json materialEntry(const Material& material, const TextureFiles& textures) {
    const TextureSource& texture = material.baseColorTexture;
    return {{"name", material.name},
            {"color", flatArray(std::vector{material.baseColor})},
            {"texture", texture.empty() ? Json() : Json(textures.nameOf(texture))},
            {"wrap", Json::array({wrapName(material.wrap[0]), wrapName(material.wrap[1])})},
            {"alpha_cutoff", material.alphaCutoff}};
}

/// The parts are joined into one list of vertices, and a plant's materials each take a run of the indices.
Json meshEntry(const Prototype& prototype, const TextureFiles& textures, BufferLayout layout) {
    if (prototype.kind == Prototype::Kind::UsersMesh)
        return nullptr;
    Part whole;
    for (const Part& part : prototype.parts) {
        for (const glm::uvec3 corners : part.triangles)
            whole.triangles.push_back(corners + static_cast<uint32_t>(whole.positions.size()));
        const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
        append(whole.positions, part.positions);
        append(whole.normals, part.normals);
        append(whole.uvs, part.uvs);
        append(whole.colors, part.colors);
    }
    if (layout.isMultiMesh)
        for (glm::uvec3& corners : whole.triangles)
            std::swap(corners.y, corners.z);
    Json mesh{{"positions", flatArray(whole.positions)},
              {"normals", flatArray(whole.normals)},
              {"uvs", flatArray(whole.uvs)},
              {"indices", flatArray(whole.triangles)}};
    if (prototype.kind == Prototype::Kind::Plant || layout.isMultiMesh) // only a tint can multiply a blade's colours
        mesh["colors"] = flatArray(whole.colors);
    if (prototype.kind == Prototype::Kind::Blade)
        return mesh;
    for (size_t firstIndex = 0; const Part& part : prototype.parts) {
        Json& material = mesh["materials"].emplace_back(materialEntry(part.material, textures));
        material["first_index"] = firstIndex;
        material["index_count"] = 3 * part.triangles.size();
        firstIndex += 3 * part.triangles.size();
    }
    return mesh;
}

/// A layer has an entry for each of its plants, so that every entry has one mesh. Returns each layer's first entry.
std::vector<size_t> writeLayerEntries(TextWriter& out, const Selection& selection, const Prototypes& prototypes,
                                      const TextureFiles& textures, BufferLayout layout) {
    std::vector<size_t> firstEntries;
    size_t entries = 0;
    for (size_t index = 0; index < selection.layers().size(); ++index) {
        const Layer& layer = *selection.layers()[index];
        const bool hasPlants = prototypes.of(index, 0).kind == Prototype::Kind::Plant;
        const size_t count = hasPlants ? layer.plants.size() : 1;
        firstEntries.push_back(entries);
        for (size_t plant = 0; plant < count; ++plant) {
            // A tuft of several plants is spread over their entries.
            Json entry{{"name", layer.name}, {"tuft_blades", count == 1 ? layer.tuftBlades : 1}};
            if (hasPlants)
                entry["plant"] = plant;
            entry["look"] = Json::parse(lookJsonText(layer.look));
            entry["mesh"] = meshEntry(prototypes.of(index, plant), textures, layout);
            out.print("{}{}", entries++ == 0 ? "" : ",", jsonText(entry));
        }
    }
    return firstEntries;
}

void writeManifest(OutputFile& file, const fs::path& buffer, const Selection& selection, const Prototypes& prototypes,
                   const TextureFiles& textures, const Space& space, BufferLayout layout) {
    TextWriter out(&file);
    out.print("{}{},\n", kManifestStart, jsonText(toUtf8(buffer.filename())));
    out.print(R"("preset":"{}","units_per_metre":{},"blades":{},)"
              "\n\"layers\":[",
              space.name, space.unitsPerMetre, selection.bladeCount());
    const std::vector<size_t> firstEntries = writeLayerEntries(out, selection, prototypes, textures, layout);
    out.print("],\n\"chunks\":[");
    for (const Excerpt& excerpt : selection.excerpts()) {
        const uint64_t first = excerpt.firstBlade;
        const glm::dvec3 origin = space.point(excerpt.origin());
        const glm::dvec3 extent = space.point(excerpt.bounds().max - excerpt.origin());
        const glm::dvec3 min = glm::min(extent, 0.0);
        const glm::dvec3 max = glm::max(extent, 0.0);
        out.print("{}\n"
                  R"({{"layer":{},"count":{},"offset":{},)",
                  first == 0 ? "" : ",", firstEntries[excerpt.layerIndex] + excerpt.plant.value_or(0),
                  excerpt.bladeCount, first * layout.instanceBytes());
        if (!layout.isMultiMesh)
            out.print(R"("color_offset":{},)",
                      selection.bladeCount() * layout.instanceBytes() + first * layout.colorBytes());
        out.print(R"("origin":[{},{},{}],"min":[{},{},{}],"max":[{},{},{}]}})", origin.x, origin.y, origin.z, min.x,
                  min.y, min.z, max.x, max.y, max.z);
    }
    out.print("]}}\n");
    out.flush();
}

void writeBuffer(const fs::path& path, const Selection& selection, const Prototypes& prototypes, const Space& space,
                 BufferLayout layout) {
    OutputFile file(path);
    const ColorPacker packColor;
    const auto encode = [&](const Slice& slice, std::span<Buffer> streams) {
        const Excerpt& excerpt = *slice.excerpt;
        const Prototype& prototype = prototypes.of(excerpt.layerIndex, excerpt.plant.value_or(0));
        const Fitter fit(prototype, excerpt, space);
        const glm::vec3 toTint = prototype.colorToTint(excerpt.layer->look);
        char* instances = streams[0].extend(slice.bladeCount * layout.instanceBytes());
        char* colors = streams[1].extend(slice.bladeCount * layout.colorBytes());
        slice.forEachBlade([&](const ColoredBlade& blade, size_t) {
            const auto [translation, rotation, scale] = fit(blade);
            for (int row = 0; row < 3; ++row)
                put(instances, rotation[0][row] * scale.x, rotation[1][row] * scale.y, rotation[2][row] * scale.z,
                    translation[row]);
            if (layout.isMultiMesh)
                put(instances, blade.color * toTint, 1.0F);
            else
                put(colors, packColor(blade.color), uint8_t{255});
        });
    };
    streamSlices(selection, file, {0, selection.bladeCount() * layout.instanceBytes()}, encode);
    file.commit();
}

ExportReport writeMatrices(const Selection& selection, const fs::path& output, const ExportOptions& options) {
    const Space space = spaceOf(options.preset);
    const BufferLayout layout{.isMultiMesh = options.preset == ExportPreset::Godot};
    const Prototypes prototypes(selection, options, space);
    const TextureFiles textures(prototypes, output, options.guard);
    const fs::path bufferName = bufferPath(output, contentHash(selection, options, prototypes));
    // A buffer has no header, but its name already says what it holds.
    const uint64_t bufferBytes = selection.bladeCount() * (layout.instanceBytes() + layout.colorBytes());
    options.guard.check(bufferName,
                        {"this export's buffer", [&](const ByteSource& file) { return file.size() == bufferBytes; }});
    if (const std::optional<fs::path> outdated = namedBuffer(output))
        requireReplaceable(*outdated);

    OutputFile manifest(output);
    writeManifest(manifest, bufferName, selection, prototypes, textures, space, layout);
    writeBuffer(bufferName, selection, prototypes, space, layout);
    ExportReport report{selection.bladeCount(), manifest.size() + bufferBytes, {output, bufferName}};
    textures.write(report);
    const std::optional<fs::path> previous = namedBuffer(output);
    manifest.commit();
    if (!isThere(bufferName) && namedBuffer(output) == bufferName) // see removeUnlessNamed()
        writeBuffer(bufferName, selection, prototypes, space, layout);
    if (previous && *previous != bufferName)
        removeUnlessNamed(*previous, output);
    return report;
}

} // namespace

const Format kMatricesFormat{.write = writeMatrices,
                             .starts = {std::string(kManifestStart)},
                             .hasInstances = true,
                             .plantOrder = PlantOrder::Apart};

} // namespace grassbake::exporting
