#include "gltf_accessor.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace grassbake::importer {
namespace {

int componentTypeOf(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8: return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16: return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16: return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_UINT32: return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32: return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default: return -1;
    }
}

GltfAccessor indicesOf(const draco::Mesh& mesh, const ByteSource& file) {
    constexpr size_t kFaceBytes = 3 * sizeof(uint32_t);
    std::vector<std::byte> bytes(mesh.num_faces() * kFaceBytes);
    for (uint32_t face = 0; face < mesh.num_faces(); ++face) {
        const auto& [a, b, c] = mesh.face(draco::FaceIndex(face));
        const std::array corners{a.value(), b.value(), c.value()};
        std::memcpy(&bytes[face * kFaceBytes], corners.data(), kFaceBytes);
    }
    return {file,
            ByteRange::of(std::move(bytes)),
            0,
            {.count = size_t{3} * mesh.num_faces(), .componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT}};
}

GltfAccessor valuesOf(const draco::PointAttribute& attribute, uint32_t points, bool normalized,
                      const ByteSource& file) {
    const auto stride = static_cast<size_t>(attribute.byte_stride());
    std::vector<std::byte> bytes(points * stride);
    for (uint32_t point = 0; point < points; ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute.size())
            throw malformed(file, "a Draco attribute has fewer values than its mesh has vertices");
        attribute.GetValue(value, &bytes[point * stride]);
    }
    return {file,
            ByteRange::of(std::move(bytes)),
            0,
            {.count = points,
             .components = static_cast<size_t>(attribute.num_components()),
             .componentType = componentTypeOf(attribute.data_type()),
             .normalized = normalized,
             .stride = stride}};
}

const ByteRange& packedBytes(const GltfDocument& document, const tinygltf::Value& extension) {
    return document.view(integerOr(memberOf(extension, "bufferView"), -1));
}

} // namespace

MeshSize declaredDracoSize(const GltfDocument& document, const tinygltf::Value& extension) {
    constexpr uint64_t kLongestStart = 1 << 16; // a header of 11 bytes, any metadata, and then the counts
    const ByteRange& packed = packedBytes(document, extension);
    const auto start = packed.slice(0, std::min(packed.size, kLongestStart), document.file()).read();
    draco::DecoderBuffer buffer;
    buffer.Init(asText(start).data(), start.size());
    const auto require = [&](bool sound) {
        if (!sound)
            throw malformed(document.file(), "its Draco data does not start as a mesh's does");
    };

    draco::DracoHeader header{};
    require(draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok());
    const int version = 100 * header.version_major + header.version_minor;
    if (draco::GeometryMetadata metadata; version >= 103 && (header.flags & METADATA_FLAG_MASK) != 0)
        require(draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata));
    const auto nextCount = [&](int firstVersionWithVarint) {
        uint32_t count = 0;
        require(version >= firstVersionWithVarint ? draco::DecodeVarint(&count, &buffer) : buffer.Decode(&count));
        return count;
    };
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        const uint64_t triangles = nextCount(202);
        return {nextCount(202), triangles};
    }
    uint8_t traversal = 0;
    require(buffer.Decode(&traversal));
    const uint64_t splitVertices = version < 202 ? nextCount(200) : 0;
    return {splitVertices + nextCount(200), nextCount(200)};
}

PrimitiveArrays decodeDraco(const GltfDocument& document, const tinygltf::Primitive& primitive,
                            const tinygltf::Value& extension) {
    const auto packed = packedBytes(document, extension).read();
    draco::DecoderBuffer buffer;
    buffer.Init(asText(packed).data(), packed.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        throw malformed(document.file(), "its Draco data cannot be decoded: {}", decoded.status().error_msg());
    const draco::Mesh& mesh = *decoded.value();

    PrimitiveArrays arrays;
    arrays.emplace("indices", indicesOf(mesh, document.file()));
    for (const auto& [name, accessor] : primitive.attributes) {
        const int id = integerOr(memberOf(memberOf(extension, "attributes"), name.c_str()), -1);
        if (id < 0)
            continue; // stored without compression
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<uint32_t>(id));
        if (attribute == nullptr)
            throw malformed(document.file(), "its Draco data lacks the attribute {}", name);
        const bool normalized = document.at(document.model().accessors, accessor, "accessor").normalized;
        arrays.emplace(name, valuesOf(*attribute, mesh.num_points(), normalized, document.file()));
    }
    return arrays;
}

} // namespace grassbake::importer
