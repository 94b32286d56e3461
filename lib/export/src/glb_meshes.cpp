#include "glb_meshes.h"

#include "base/parsing.h"

namespace grassbake::exporting {
namespace {

constexpr uint64_t kGlbHeaderBytes = 12;
constexpr uint64_t kGlbChunkHeaderBytes = 8;
constexpr uint32_t kGlbMagic = 0x46546C67;
constexpr uint32_t kGlbJsonChunk = 0x4E4F534A;
constexpr uint32_t kGlbBinaryChunk = 0x004E4942;
constexpr float kGltfDefaultAlphaCutoff = 0.5F;
constexpr int kGltfUnsignedInt = 5125;
constexpr int kGltfArrayBuffer = 34962;
constexpr int kGltfElementArrayBuffer = 34963;
constexpr int kGltfRepeat = 10497;
constexpr int kGltfClampToEdge = 33071;
constexpr int kGltfMirroredRepeat = 33648;

std::string glbWords(std::initializer_list<uint64_t> words) {
    std::string bytes;
    for (const uint64_t word : words)
        bytes += asText(std::as_bytes(std::span(&word, 1)).first(sizeof(uint32_t)));
    return bytes;
}

int gltfWrap(Wrap wrap) {
    return wrap == Wrap::Clamp ? kGltfClampToEdge : wrap == Wrap::Mirror ? kGltfMirroredRepeat : kGltfRepeat;
}

size_t addEntry(GlbMeshes& glb, const char* array, Json entry) {
    glb.json[array].push_back(std::move(entry));
    return glb.json[array].size() - 1;
}

/// addEntry(), unless the array has the same entry already, at `first` or later.
size_t findOrAddEntry(GlbMeshes& glb, const char* array, Json entry, size_t first = 0) {
    const Json& entries = glb.json[array];
    for (size_t index = first; index < entries.size(); ++index)
        if (entries[index] == entry)
            return index;
    return addEntry(glb, array, std::move(entry));
}

/// `target` is 0 for data that the GPU does not read as a buffer.
size_t addView(GlbMeshes& glb, std::span<const std::byte> data, int target) {
    Json view{{"buffer", 0}, {"byteOffset", glb.bytes.size()}, {"byteLength", data.size()}};
    if (target != 0)
        view["target"] = target;
    glb.bytes.insert(glb.bytes.end(), data.begin(), data.end());
    glb.bytes.resize((glb.bytes.size() + 3) / 4 * 4);
    return addEntry(glb, "bufferViews", view);
}

template <int Size>
size_t addAttribute(GlbMeshes& glb, const std::vector<glm::vec<Size, float>>& values) {
    const size_t view = addView(glb, std::as_bytes(std::span(values)), kGltfArrayBuffer);
    return addEntry(glb, "accessors",
                    {{"bufferView", view},
                     {"componentType", kGltfFloat},
                     {"count", values.size()},
                     {"type", fmt::format("VEC{}", Size)}});
}

size_t addImage(GlbMeshes& glb, const Material& material, const std::string& owner) {
    const TextureSource& texture = material.baseColorTexture;
    if (const auto known = glb.images.find(texture); known != glb.images.end())
        return known->second;
    const auto image =
        texture.embedded ? *texture.embedded : readWhole<std::vector<std::byte>>(*openFile(texture.file));
    const bool isPng = asText(image).starts_with("\x89PNG");
    if (!isPng && !asText(image).starts_with("\xFF\xD8"))
        throw Error("export-mesh",
                    fmt::format("{}: the texture of material \"{}\" is neither PNG nor JPEG", owner, material.name),
                    "A .glb file holds only those two. Convert the texture.");
    const size_t view = addView(glb, image, 0);
    return glb.images[texture] =
               addEntry(glb, "images", {{"bufferView", view}, {"mimeType", isPng ? "image/png" : "image/jpeg"}});
}

size_t addTexture(GlbMeshes& glb, const Material& material, const std::string& owner) {
    const size_t source = addImage(glb, material, owner);
    const size_t sampler =
        findOrAddEntry(glb, "samplers", {{"wrapS", gltfWrap(material.wrap[0])}, {"wrapT", gltfWrap(material.wrap[1])}});
    return findOrAddEntry(glb, "textures", {{"source", source}, {"sampler", sampler}});
}

size_t addMaterial(GlbMeshes& glb, const Material& material, const std::string& owner, size_t firstShared) {
    const glm::vec3 color = glm::clamp(material.baseColor, 0.0F, 1.0F);
    Json entry{
        {"name", material.name},
        {"doubleSided", true},
        {"pbrMetallicRoughness",
         {{"baseColorFactor", {color.r, color.g, color.b, 1}}, {"metallicFactor", 0}, {"roughnessFactor", 0.7}}}};
    if (!material.baseColorTexture.empty()) {
        entry["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", addTexture(glb, material, owner)}};
        if (material.alphaCutoff > 0)
            entry["alphaMode"] = "MASK";
        if (material.alphaCutoff > 0 && material.alphaCutoff != kGltfDefaultAlphaCutoff)
            entry["alphaCutoff"] = material.alphaCutoff;
    }
    return findOrAddEntry(glb, "materials", entry, firstShared);
}

void addGlbMesh(GlbMeshes& glb, const std::string& name, const std::vector<Part>& parts, size_t firstSharedMaterial) {
    Json primitives = Json::array();
    for (const Part& part : parts) {
        const size_t positions = addAttribute(glb, part.positions);
        const WorldBox box = part.bounds();
        glb.json["accessors"][positions]["min"] = {box.min.x, box.min.y, box.min.z};
        glb.json["accessors"][positions]["max"] = {box.max.x, box.max.y, box.max.z};
        const size_t indexView = addView(glb, std::as_bytes(std::span(part.triangles)), kGltfElementArrayBuffer);
        const size_t indices = addEntry(glb, "accessors",
                                        {{"bufferView", indexView},
                                         {"componentType", kGltfUnsignedInt},
                                         {"count", 3 * part.triangles.size()},
                                         {"type", "SCALAR"}});
        primitives.push_back({{"attributes",
                               {{"POSITION", positions},
                                {"NORMAL", addAttribute(glb, part.normals)},
                                {"TEXCOORD_0", addAttribute(glb, part.uvs)},
                                {"COLOR_0", addAttribute(glb, part.colors)}}},
                              {"indices", indices},
                              {"material", addMaterial(glb, part.material, name, firstSharedMaterial)}});
    }
    addEntry(glb, "meshes", {{"name", name}, {"primitives", primitives}});
}

} // namespace

void addGlbMeshes(GlbMeshes& glb, std::span<const Prototype> prototypes) {
    const size_t firstMaterial = glb.json.contains("materials") ? glb.json["materials"].size() : 0;
    for (const Prototype& prototype : prototypes)
        addGlbMesh(glb, prototype.name, prototype.parts, firstMaterial);
}

Json glbHead(std::string_view generator, std::string_view scene) {
    Json head{{"asset", {{"version", "2.0"}, {"generator", generator}}}, {"scene", 0}};
    head["scenes"].push_back({{"name", scene}});
    return head;
}

uint64_t glbSize(uint64_t jsonBytes, uint64_t bufferBytes) {
    return kGlbHeaderBytes + kGlbChunkHeaderBytes + jsonBytes +
           (bufferBytes == 0 ? 0 : kGlbChunkHeaderBytes + bufferBytes);
}

std::string glbBeforeJson(uint64_t jsonBytes, uint64_t bufferBytes) {
    return glbWords({kGlbMagic, 2, glbSize(jsonBytes, bufferBytes), jsonBytes, kGlbJsonChunk});
}

std::string glbBeforeBuffer(uint64_t bufferBytes) {
    return glbWords({bufferBytes, kGlbBinaryChunk});
}

std::string glbJsonPadding(uint64_t jsonBytes) {
    return std::string((4 - jsonBytes % 4) % 4,
                       ' '); // NOLINT(modernize-return-braced-init-list): would list two letters
}

std::string plainGlb(std::span<const Prototype> prototypes, std::string_view generator) {
    GlbMeshes glb;
    addGlbMeshes(glb, prototypes);
    Json document = glbHead(generator, "plants");
    for (size_t index = 0; index < prototypes.size(); ++index) {
        document["scenes"][0]["nodes"].push_back(index);
        document["nodes"].push_back({{"name", prototypes[index].name}, {"mesh", index}});
    }
    document["buffers"].push_back({{"byteLength", glb.bytes.size()}});
    document.update(glb.json);
    std::string json = jsonText(document);
    json += glbJsonPadding(json.size());
    if (glbSize(json.size(), glb.bytes.size()) > kMaxGlbBytes)
        throw Error("export-too-large", "the plants take over the 4 GiB that a .glb file holds",
                    "Export fewer of them, with --layer.");
    return (glbBeforeJson(json.size(), glb.bytes.size()) + json + glbBeforeBuffer(glb.bytes.size()))
        .append(asText(glb.bytes));
}

} // namespace grassbake::exporting
