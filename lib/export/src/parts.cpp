#include "parts.h"

#include "base/checksum.h"
#include "image/write.h"

#include <cstring>

namespace grassbake::exporting {
namespace {

constexpr uint32_t kBladeSegments = 4;

void addVertex(Part& part, const Space& space, glm::dvec3 position, glm::dvec3 normal) {
    const double length = glm::length(normal);
    part.positions.emplace_back(space.point(position));
    part.normals.emplace_back(space.turn(std::isnormal(length) ? normal / length : glm::dvec3(0, 1, 0)));
}

void addTriangle(Part& part, glm::uvec3 corners, bool mirrored) {
    part.triangles.push_back(mirrored ? glm::uvec3(corners.x, corners.z, corners.y) : corners);
}

void addMesh(Part& part, const Mesh& mesh, const Space& space) {
    const auto first = static_cast<uint32_t>(part.positions.size());
    const Material& material = part.material;
    for (size_t index = 0; index < mesh.positions.size(); ++index) {
        addVertex(part, space, mesh.positions[index], mesh.normals[index]);
        const glm::vec2 uv = mesh.uv(material.uvSet, index);
        part.uvs.push_back(material.uvTransform * glm::vec3(uv, 1));
        part.colors.push_back(mesh.colors.empty() ? glm::vec3(1)
                                                  : glm::clamp(glm::vec3(mesh.colors[index]), 0.0F, 1.0F));
    }
    for (const glm::uvec3 corners : mesh.triangles)
        addTriangle(part, corners + first, space.isLeftHanded());
}

std::vector<Part> withoutEmpty(std::vector<Part> parts) {
    std::erase_if(parts, [](const Part& part) { return part.triangles.empty(); });
    return parts;
}

} // namespace

Part bladePart(const Look& look, const Space& space) {
    Part part{.material = {.name = "blade"}};
    for (uint32_t corner = 0; corner <= 2 * kBladeSegments; ++corner) {
        const uint32_t row = corner / 2;
        const float t = static_cast<float>(row) / kBladeSegments;
        const float across = row == kBladeSegments ? 0.5F : static_cast<float>(corner % 2);
        const float arching = look.forward * std::pow(t, look.curve - 1);
        addVertex(part, space, {(across - 0.5F) * glsl::bladeTaper(t), t, arching * t}, {0, -look.curve * arching, 1});
        part.uvs.emplace_back(across, 1 - t);
        part.colors.push_back(glm::mix(look.rootColor, bladePartTipColor(look), t));
        if (corner >= 2)
            addTriangle(part, {corner - 2, corner - 1, corner}, (corner % 2 == 1) != space.isLeftHanded());
    }
    return part;
}

std::vector<Part> meshParts(const Scene& scene, std::span<const Instance> instances, const Space& space) {
    std::vector<Part> parts;
    for (const Material& material : scene.materials)
        parts.push_back({.material = material});
    for (const Instance& instance : instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        addMesh(parts[mesh.material], inWorldSpace(mesh, instance.toWorld), space);
    }
    return withoutEmpty(std::move(parts));
}

const TextureSource& PngTextures::of(const PlantTexture& texture) {
    TextureSource& source = byDigest_[Digest().add(texture.width).addRange(texture.blocks).value()];
    if (source.empty()) {
        const Image image = Image::allocate(texture.width, texture.height, 4, SampleType::U8);
        std::memcpy(image.pixels.get(), texture.texels().data(), image.byteSize());
        const std::string png = encodePng(image);
        const std::span bytes = std::as_bytes(std::span(png));
        source.embedded = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
    }
    return source;
}

std::vector<Part> plantParts(const Plant& plant, PngTextures& textures, const Space& space) {
    const PlantMesh& mesh = plant.lods.front();
    std::vector<Part> parts(plant.materials.size());
    std::vector<uint32_t> placesInPart;
    for (const PackedPlantVertex packed : mesh.vertices) {
        const glsl::PlantVertex vertex = glsl::unpackPlantVertex(packed, plant.bounds);
        Part& part = parts[vertex.material];
        placesInPart.push_back(static_cast<uint32_t>(part.positions.size()));
        addVertex(part, space, vertex.position, vertex.normal);
        part.uvs.push_back(vertex.uv);
        part.colors.push_back(vertex.color);
    }
    for (const glm::u16vec3 corners : mesh.triangles)
        addTriangle(parts[materialOf(mesh.vertices[corners.x])],
                    {placesInPart[corners.x], placesInPart[corners.y], placesInPart[corners.z]}, space.isLeftHanded());
    for (size_t index = 0; index < parts.size(); ++index) {
        const PlantMaterial& own = plant.materials[index];
        parts[index].material = {
            .name = own.name, .baseColor = own.color, .wrap = own.wrap, .alphaCutoff = own.alphaCutoff};
        if (own.texture != PlantMaterial::kNoTexture)
            parts[index].material.baseColorTexture = textures.of(plant.textures[own.texture]);
    }
    return withoutEmpty(std::move(parts));
}

} // namespace grassbake::exporting
