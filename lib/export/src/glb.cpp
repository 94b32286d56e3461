#include "formats.h"
#include "glb_meshes.h"
#include "stream.h"

namespace grassbake::exporting {
namespace {

struct InstanceAttribute {
    std::string_view name;
    uint64_t floats;
};

/// The last is a tint, which the user's mesh does not take.
constexpr std::array<InstanceAttribute, 4> kInstanceAttributes{
    {{"TRANSLATION", 3}, {"ROTATION", 4}, {"SCALE", 3}, {"_COLOR_0", 3}}};

void encodeGlbInstances(const Slice& slice, const Prototype& prototype, std::span<Buffer> streams) {
    const Fitter fit(prototype, *slice.excerpt, spaceOf(ExportPreset::Gltf));
    const glm::vec3 toTint = prototype.colorToTint(slice.excerpt->layer->look);
    std::array<char*, kInstanceAttributes.size()> out{};
    for (size_t index = 0; index < streams.size(); ++index)
        out[index] = streams[index].extend(slice.bladeCount * kInstanceAttributes[index].floats * sizeof(float));
    slice.forEachBlade([&](const ColoredBlade& blade, size_t) {
        const Transform transform = fit(blade);
        const glm::quat rotation = transform.quaternion();
        put(out[0], transform.translation);
        put(out[1], rotation.x, rotation.y, rotation.z, rotation.w);
        put(out[2], transform.scale);
        if (out[3] != nullptr)
            put(out[3], blade.color * toTint);
    });
}

/// Buffer 0 holds the meshes, and then one array for each instance attribute, of which each node takes a run.
/// Nodes are the excerpts, and then their parents, the layers.
class GlbDocument {
public:
    GlbDocument(const Selection& selection, const ExportOptions& options)
        : selection_(selection), prototypes_(selection, options, spaceOf(ExportPreset::Gltf)),
          attributes_(std::span(kInstanceAttributes).first(options.mesh == nullptr ? 4 : 3)) {
        if (selection.excerpts().empty())
            return;
        for (const Prototype& prototype : prototypes_.all())
            addGlbMeshes(meshes_, {&prototype, 1});
        firstView_ = meshes_.json["bufferViews"].size();
        bufferBytes_ = meshes_.bytes.size();
        for (const InstanceAttribute& attribute : attributes_) {
            const uint64_t bytes = selection.bladeCount() * attribute.floats * sizeof(float);
            meshes_.json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", bufferBytes_}, {"byteLength", bytes}});
            attributeOffsets_.push_back(bufferBytes_);
            bufferBytes_ += bytes;
        }
    }

    [[nodiscard]] ExportReport write(const std::filesystem::path& output) const {
        const uint64_t jsonBytes = writeJson(nullptr);
        const uint64_t bytes = glbSize(jsonBytes, bufferBytes_);
        if (bytes > kMaxGlbBytes)
            throw tooManyBlades(selection_, output, "a .glb file holds at most 4 GiB",
                                double{kMaxGlbBytes} / static_cast<double>(bytes));

        OutputFile file(output);
        file.append(glbBeforeJson(jsonBytes, bufferBytes_));
        writeJson(&file);
        if (!selection_.excerpts().empty()) {
            file.append(glbBeforeBuffer(bufferBytes_));
            std::vector<uint64_t> offsets = attributeOffsets_;
            for (uint64_t& offset : offsets)
                offset += file.size();
            file.append(meshes_.bytes);
            streamSlices(selection_, file, offsets, [&](const Slice& slice, std::span<Buffer> streams) {
                encodeGlbInstances(slice, prototypes_.all()[meshOf(*slice.excerpt)], streams);
            });
        }
        file.commit();
        return {selection_.bladeCount(), file.size(), {output}};
    }

private:
    [[nodiscard]] size_t meshOf(const Excerpt& excerpt) const {
        return prototypes_.ofLayer(excerpt.layerIndex)[excerpt.plant.value_or(0)];
    }

    /// Returns the size of the JSON chunk, padding included. `file` may be null.
    uint64_t writeJson(OutputFile* file) const {
        Json head = glbHead(kExportGenerator, "grass");
        TextWriter out(file);
        if (selection_.excerpts().empty()) {
            out.print("{}", jsonText(head));
        } else {
            for (size_t layer = 0; layer < selection_.layers().size(); ++layer)
                head["scenes"][0]["nodes"].push_back(selection_.excerpts().size() + layer);
            // Required, since a program that ignored it would show one blade a chunk and say nothing.
            head["extensionsUsed"].push_back("EXT_mesh_gpu_instancing");
            head["extensionsRequired"].push_back("EXT_mesh_gpu_instancing");
            head["buffers"].push_back({{"byteLength", bufferBytes_}});
            head.update(meshes_.json);
            head.erase("accessors");
            out.print("{}", unclosedText(head));
            writeAccessors(out);
            writeNodes(out);
            out.print("}}");
        }
        out.print("{}", glbJsonPadding(out.flush()));
        return out.flush();
    }

    void writeAccessors(TextWriter& out) const {
        out.print(R"(,"accessors":{})", unclosedText(meshes_.json["accessors"]));
        for (const Excerpt& excerpt : selection_.excerpts())
            for (size_t index = 0; index < attributes_.size(); ++index)
                out.print(R"(,{{"bufferView":{},"byteOffset":{},"componentType":{},"count":{},"type":"VEC{}"}})",
                          firstView_ + index, excerpt.firstBlade * attributes_[index].floats * sizeof(float),
                          kGltfFloat, excerpt.bladeCount, attributes_[index].floats);
        out.print("]");
    }

    void writeNodes(TextWriter& out) const {
        out.print(R"(,"nodes":[)");
        size_t accessor = meshes_.json["accessors"].size();
        std::vector<std::vector<size_t>> children(selection_.layers().size());
        for (size_t node = 0; node < selection_.excerpts().size(); ++node) {
            const Excerpt& excerpt = selection_.excerpts()[node];
            const glm::ivec3 cell = excerpt.chunk->cell;
            const glm::dvec3 origin = excerpt.origin();
            const std::string plant = excerpt.plant ? fmt::format(" plant {}", *excerpt.plant) : "";
            out.print(R"({{"name":"chunk {} {} {}{}","mesh":{},"translation":[{},{},{}],)", cell.x, cell.y, cell.z,
                      plant, meshOf(excerpt), origin.x, origin.y, origin.z);
            out.print(R"("extensions":{{"EXT_mesh_gpu_instancing":{{"attributes":)");
            for (size_t index = 0; index < attributes_.size(); ++index)
                out.print(R"({}"{}":{})", index == 0 ? '{' : ',', attributes_[index].name, accessor++);
            out.print("}}}}}}}},");
            children[excerpt.layerIndex].push_back(node);
        }
        for (size_t layer = 0; layer < children.size(); ++layer) {
            Json node{{"name", selection_.layers()[layer]->name}};
            if (!children[layer].empty())
                node["children"] = children[layer];
            out.print("{}{}", jsonText(node), layer + 1 < children.size() ? ',' : ']');
        }
    }

    const Selection& selection_;
    Prototypes prototypes_;
    std::span<const InstanceAttribute> attributes_;
    GlbMeshes meshes_;
    size_t firstView_ = 0;
    std::vector<uint64_t> attributeOffsets_; ///< in bytes from the start of buffer 0
    uint64_t bufferBytes_ = 0;
};

/// glTF fixes its axes and unit, and each program converts as it imports, so the preset plays no part.
ExportReport writeGlb(const Selection& selection, const std::filesystem::path& output, const ExportOptions& options) {
    return GlbDocument(selection, options).write(output);
}

} // namespace

const Format kGlbFormat{.write = writeGlb,
                        .starts = {"glTF"},
                        .mark = R"({"asset":{"version":"2.0","generator":"grassbake"},)",
                        .hasInstances = true,
                        .plantOrder = PlantOrder::Apart};

} // namespace grassbake::exporting
