#include "gltf_document.h"

#include "gltf_json.h"
#include "import_limits.h"
#include "side_files.h"

#include <grassbake/file.h>

#include <nlohmann/json.hpp>

#include <charconv>
#include <utility>

namespace grassbake::importer {
namespace {

using Json = nlohmann::json;

struct GltfParts {
    ByteRange json;
    ByteRange binary;
};

GltfParts splitContainer(const std::shared_ptr<const ByteSource>& file) {
    if (readStart(*file, 4) != "glTF")
        return {.json = {file, 0, file->size()}};

    const auto word = [&](uint64_t offset) { return loadNumber<uint32_t>(readBytes(*file, offset, 4).data()); };
    if (const uint32_t version = word(4); version != 2)
        throw unsupported(*file, fmt::format("GLB version {}", version), "Export it as glTF 2.0.");
    const uint64_t end = word(8);
    if (end > file->size())
        throw cutOff(*file);
    const auto chunkAt = [&](uint64_t offset) {
        ByteRange chunk{file, offset + 8, word(offset)};
        if (chunk.offset + chunk.size > file->size())
            throw cutOff(*file);
        return chunk;
    };
    constexpr uint32_t kBinaryChunk = 0x004E4942;
    GltfParts parts{.json = chunkAt(12)};
    if (const uint64_t next = parts.json.offset + parts.json.size; next + 8 <= end && word(next + 4) == kBinaryChunk)
        parts.binary = chunkAt(next);
    return parts;
}

void requireKnownFeatures(const Json& root, const ByteSource& file) {
    if (const auto version = root.at("asset").at("version").get<std::string>(); !version.starts_with("2."))
        throw unsupported(file, "glTF version " + version, "Export it as glTF 2.0.");

    // The last five families change only how a surface is shaded.
    constexpr std::array kKnown{"KHR_draco_mesh_compression",
                                "KHR_mesh_quantization",
                                "EXT_meshopt_compression",
                                "KHR_meshopt_compression",
                                "EXT_mesh_gpu_instancing",
                                "KHR_node_visibility",
                                "MSFT_lod",
                                "KHR_materials_",
                                "KHR_lights_",
                                "KHR_texture_",
                                "EXT_texture_",
                                "MSFT_texture_"};
    for (const std::string& name : root.value("extensionsRequired", std::vector<std::string>()))
        if (std::none_of(kKnown.begin(), kKnown.end(), [&](const char* known) { return name.starts_with(known); }))
            throw unsupported(file, "the required glTF extension " + name, "Export it without that extension.");
}

/// The array `key`, which is made empty if it is absent.
Json::array_t& arrayIn(Json& object, const char* key) {
    return object.emplace(key, Json::array()).first->get_ref<Json::array_t&>();
}

/// tinygltf follows a primitive's accessors to their views, in some releases unchecked, and refuses indices without
/// a view. Such accessors get a last, empty view; indices that lead nowhere are refused here.
void makeAccessorsSafeToFollow(Json& root, const ByteSource& file) {
    const auto requireIndex = [&](const Json& index, size_t count, std::string_view what) {
        if (!index.is_number_unsigned() || index.get<uint64_t>() >= count)
            throw malformed(file, "it refers to {} {}, but has {}", what, index.dump(), count);
    };
    Json::array_t& views = arrayIn(root, "bufferViews");
    Json::array_t& accessors = arrayIn(root, "accessors");
    for (Json& accessor : accessors)
        if (const auto [view, added] = accessor.emplace("bufferView", views.size()); !added)
            requireIndex(*view, views.size(), "buffer view");
    views.push_back({{"buffer", 0}, {"byteLength", 0}});

    const auto requireAccessors = [&](const Json& attributes) {
        for (const auto& [name, index] : attributes.get_ref<const Json::object_t&>())
            requireIndex(index, accessors.size(), "accessor");
    };
    for (Json& mesh : arrayIn(root, "meshes"))
        for (Json& primitive : arrayIn(mesh, "primitives")) {
            if (primitive.contains("indices"))
                requireIndex(primitive["indices"], accessors.size(), "accessor");
            requireAccessors(primitive.at("attributes"));
            std::ranges::for_each(arrayIn(primitive, "targets"), requireAccessors);
        }
}

std::string decodePercents(std::string_view uri) {
    std::string text;
    for (size_t at = 0; at < uri.size(); ++at) {
        const char* digits = uri.data() + at + 1;
        uint8_t code = 0;
        if (uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
            text += static_cast<char>(code);
            at += 2;
        } else {
            text += uri[at];
        }
    }
    return text;
}

const tinygltf::Value kNullValue;

} // namespace

ByteRange ByteRange::slice(uint64_t start, uint64_t length, const ByteSource& file) const {
    if (!source || start > size || length > size - start)
        throw malformed(file, "a buffer view of {} bytes at {} lies outside its buffer of {}", length, start, size);
    return {source, offset + start, length};
}

GltfDocument::GltfDocument(const std::shared_ptr<const ByteSource>& file, std::filesystem::path folder)
    : file_(file), folder_(std::move(folder)) {
    const GltfParts parts = splitContainer(file);
    const GltfJson json = splitJson(parts.json, *file);
    try {
        parse(json.rest);
    } catch (const Json::exception& error) {
        throw malformed(*file, "it is not valid glTF: {:.200}", error.what());
    }
    if (!json.nodePieces.empty())
        model_.nodes = parseNodes(json.nodePieces, *file);
    resolveViews(openBuffers(parts.binary));
}

void GltfDocument::parse(std::string_view text) {
    Json root = Json::parse(text);
    requireKnownFeatures(root, *file_);
    // nlohmann casts a number to an integer without looking at its size.
    const auto below = [&](const Json& number, double limit) -> const Json& {
        if (const auto value = number.get<double>(); value < 0 || value >= limit)
            throw malformed(*file_, "the length or index {} is out of range", value);
        return number;
    };
    for (const Json& buffer : arrayIn(root, "buffers"))
        buffers_.push_back({buffer.value("uri", ""), below(buffer.at("byteLength"), 0x1p53).get<uint64_t>()});
    for (const Json& image : arrayIn(root, "images"))
        images_.push_back({image.value("uri", ""),
                           image.contains("bufferView") ? below(image["bufferView"], INT32_MAX).get<int>() : -1});
    for (const char* unused : {"buffers", "images", "animations", "cameras", "skins", "extensions"})
        root.erase(unused);
    makeAccessorsSafeToFollow(root, *file_);

    const std::string description = root.dump();
    root = nullptr;
    model_ = parseModel(description, *file_);
}

std::vector<std::byte> GltfDocument::decodeDataUri(const std::string& uri) const {
    constexpr std::string_view kMark = ";base64,";
    const size_t mark = uri.find(kMark);
    if (mark == std::string::npos)
        throw malformed(*file_, "a data URI is not base64");
    return decodeBase64(std::string_view(uri).substr(mark + kMark.size()), *file_);
}

std::vector<ByteRange> GltfDocument::openBuffers(const ByteRange& binaryChunk) {
    constexpr size_t kMostOpenFiles = 16;
    std::vector<ByteRange> buffers;
    for (const auto& [uri, byteLength] : std::exchange(buffers_, {})) {
        ByteRange buffer; // stays empty for meshopt's fallback buffer
        if (uri.starts_with("data:")) {
            buffer = ByteRange::of(decodeDataUri(uri));
        } else if (!uri.empty()) {
            try {
                buffer.source = openFile(sideFiles_.emplace_back(findSideFile(folder_, decodePercents(uri))));
            } catch (const Error& error) {
                throw Error(error.id(), fmt::format("{}: its buffer {}", file_->name(), error.what()),
                            "Keep the .bin beside the .gltf, or export a single .glb.");
            }
            buffer.size = buffer.source->size();
            if (buffer.size < byteLength)
                throw cutOff(*buffer.source);
            if (sideFiles_.size() > kMostOpenFiles)
                buffer = ByteRange::of(readBytes(*buffer.source, 0, byteLength));
        } else if (buffers.empty()) {
            buffer = binaryChunk;
        }
        if (buffer.source && buffer.size < byteLength)
            throw malformed(*file_, "buffer {} holds {} of its {} bytes", buffers.size(), buffer.size, byteLength);
        buffer.size = std::min(buffer.size, byteLength);
        buffers.push_back(std::move(buffer));
    }
    return buffers;
}

void GltfDocument::resolveViews(const std::vector<ByteRange>& buffers) {
    uint64_t decodedBytes = 0;
    for (const tinygltf::BufferView& view : std::span(model_.bufferViews).first(model_.bufferViews.size() - 1)) {
        const tinygltf::Value& newer = extensionIn(view.extensions, "KHR_meshopt_compression");
        const tinygltf::Value& meshopt =
            newer.IsObject() ? newer : extensionIn(view.extensions, "EXT_meshopt_compression");
        const ByteRange& buffer = at(buffers, integerOr(memberOf(meshopt, "buffer"), view.buffer), "buffer");
        views_.push_back(meshopt.IsObject() ? meshoptView(meshopt, buffer, *file_)
                                            : buffer.slice(view.byteOffset, view.byteLength, *file_));
        decodedBytes += meshopt.IsObject() ? views_.back().size : 0;
        requireWithinLimit(*file_, decodedBytes, kMaxDecodedBytes, "decoded bytes");
    }
    views_.emplace_back(); // the view of accessors that have none
}

TextureSource GltfDocument::image(int index) {
    const ImageEntry& image = at(images_, index, "image");
    TextureSource& texture = usedImages_[index];
    if (!texture.empty())
        return texture;
    if (image.uri.empty() || image.uri.starts_with("data:"))
        texture.embedded = std::make_shared<std::vector<std::byte>>(image.uri.empty() ? view(image.bufferView).read()
                                                                                      : decodeDataUri(image.uri));
    else
        texture.file = findSideFile(folder_, decodePercents(image.uri));
    return texture;
}

const tinygltf::Value& memberOf(const tinygltf::Value& object, const char* key) {
    return object.IsObject() ? object.Get(key) : kNullValue;
}

const tinygltf::Value& extensionIn(const tinygltf::ExtensionMap& extensions, const char* name) {
    const auto found = extensions.find(name);
    return found == extensions.end() ? kNullValue : found->second;
}

} // namespace grassbake::importer
