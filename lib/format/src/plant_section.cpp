#include "plant_section.h"

namespace grassbake::layout {
namespace {

/// The start of a plant's section. Its splats follow, and then its textures, materials and LODs.
struct PlantRecord {
    uint64_t digest;
    glsl::PlantBounds bounds;
    float splatError;
    uint32_t textureCount;
    uint32_t materialCount;
    uint32_t lodCount;
};

/// Its name follows.
struct MaterialRecord {
    glm::vec3 color;
    uint32_t texture;
    float alphaCutoff;
    std::array<Wrap, 2> wrap;
    uint16_t zero;
};

/// Its vertices follow, and then its triangles.
struct LodRecord {
    uint32_t vertexCount;
    uint32_t triangleCount;
    float error;
};
static_assert(sizeof(PlantRecord) == 56 && sizeof(glsl::Splat) == 48 && sizeof(MaterialRecord) == 24 &&
              sizeof(LodRecord) == 12);

/// False if any is NaN.
bool allWithin(std::initializer_list<float> values, float min, float max) {
    return std::ranges::all_of(values, [&](float value) { return value >= min && value <= max; });
}

bool isColor(glm::vec3 color) {
    return allWithin({color.r, color.g, color.b}, 0, 1);
}

bool hasSoundSizes(const Plant& plant) {
    const auto& [uvBox, height, depth, radius, unused] = plant.bounds;
    const float most = 4 * kMaxPlantSpread * height;
    const auto isSound = [&](const glsl::Splat& splat) {
        return allWithin({splat.centre.x, splat.centre.y, splat.centre.z}, -most, most) && isColor(splat.color) &&
               allWithin({splat.halfWidth, splat.height, splat.breadth}, 0, most);
    };
    return allWithin({height}, 1e-6F, 1e6F) && allWithin({depth, radius}, 0, most) &&
           allWithin({uvBox.x, uvBox.y, uvBox.z, uvBox.w}, -1e7F, 1e7F) && allWithin({plant.splatError}, 0, most) &&
           std::ranges::all_of(plant.lods, [&](const PlantMesh& lod) { return allWithin({lod.error}, 0, most); }) &&
           std::ranges::all_of(plant.splats, isSound);
}

PlantTexture takeTexture(Payload& payload) {
    const auto size = payload.take<glm::uvec2>();
    for (const uint32_t side : {size.x, size.y})
        payload.require(std::has_single_bit(side) && side >= 4 && side <= kMaxPlantTextureSide,
                        "a plant's texture has a size that is out of range");
    return {size.x, size.y, payload.take<PlantTexture::Block>(size.x * size.y / 16)};
}

PlantMaterial takeMaterial(Payload& payload, size_t textureCount) {
    const auto record = payload.take<MaterialRecord>();
    payload.require(isColor(record.color) && allWithin({record.alphaCutoff}, 0, 1) &&
                        (record.texture < textureCount || record.texture == PlantMaterial::kNoTexture) &&
                        std::ranges::max(record.wrap) <= Wrap::Mirror,
                    "a plant's material is out of range");
    return {payload.takeString(), record.color, record.texture, record.wrap, record.alphaCutoff};
}

PlantMesh takeLod(Payload& payload, size_t materialCount) {
    const auto record = payload.take<LodRecord>();
    payload.require(record.vertexCount <= kMaxPlantVertices && record.triangleCount >= 1 &&
                        record.triangleCount <= kMaxPlantTriangles,
                    "a plant has no triangles, or too many");
    PlantMesh lod{payload.take<PackedPlantVertex>(record.vertexCount), payload.take<glm::u16vec3>(record.triangleCount),
                  record.error};
    for (const PackedPlantVertex& vertex : lod.vertices)
        payload.require(materialOf(vertex) < materialCount, "a plant's vertex has no material");
    uint32_t material = 0;
    for (const glm::u16vec3 corners : lod.triangles) {
        payload.require(std::max({corners.x, corners.y, corners.z}) < lod.vertices.size(),
                        "a plant's triangle has no vertex");
        payload.require(materialOf(lod.vertices[corners.x]) >= material, "a plant's triangles are out of order");
        material = materialOf(lod.vertices[corners.x]);
        payload.require(materialOf(lod.vertices[corners.y]) == material &&
                            materialOf(lod.vertices[corners.z]) == material,
                        "a plant's triangle has several materials");
    }
    return lod;
}

} // namespace

std::vector<std::byte> encodePlant(const Plant& plant) {
    const auto countOf = [](const auto& items) { return static_cast<uint32_t>(items.size()); };
    std::vector<std::byte> out;
    appendBytes(out, bytesOf(PlantRecord{plant.digest, plant.bounds, plant.splatError, countOf(plant.textures),
                                         countOf(plant.materials), countOf(plant.lods)}));
    appendBytes(out, bytesOf(plant.splats));
    for (const PlantTexture& texture : plant.textures) {
        appendBytes(out, bytesOf(glm::uvec2(texture.width, texture.height)));
        appendBytes(out, std::as_bytes(std::span(texture.blocks)));
    }
    for (const PlantMaterial& material : plant.materials) {
        appendBytes(out,
                    bytesOf(MaterialRecord{material.color, material.texture, material.alphaCutoff, material.wrap}));
        appendString(out, material.name);
    }
    for (const PlantMesh& lod : plant.lods) {
        appendBytes(out, bytesOf(LodRecord{countOf(lod.vertices), countOf(lod.triangles), lod.error}));
        appendBytes(out, std::as_bytes(std::span(lod.vertices)));
        appendBytes(out, std::as_bytes(std::span(lod.triangles)));
    }
    return out;
}

Plant decodePlant(Payload payload) {
    const auto record = payload.take<PlantRecord>();
    payload.require(record.textureCount <= kMaxPlantMaterials && record.materialCount <= kMaxPlantMaterials &&
                        record.lodCount >= 1 && record.lodCount <= glsl::kPlantMeshLods,
                    "a plant has too many parts, or none");
    Plant plant{.digest = record.digest,
                .bounds = record.bounds,
                .splats = payload.take<decltype(Plant::splats)>(),
                .splatError = record.splatError};
    while (plant.textures.size() < record.textureCount)
        plant.textures.push_back(takeTexture(payload));
    while (plant.materials.size() < record.materialCount)
        plant.materials.push_back(takeMaterial(payload, plant.textures.size()));
    while (plant.lods.size() < record.lodCount)
        plant.lods.push_back(takeLod(payload, plant.materials.size()));
    payload.require(hasSoundSizes(plant), "a plant's size is out of range");
    return plant;
}

} // namespace grassbake::layout
