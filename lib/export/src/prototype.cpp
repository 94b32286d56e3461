#include "prototype.h"

namespace grassbake::exporting {
namespace {

constexpr uint32_t kBladeSegments = 4;
constexpr double kMinMeshHeight = 1e-6;
constexpr double kMaxMeshMetres = 1e9;
constexpr uint64_t kMaxMeshElements = 1U << 22;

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

} // namespace

WorldBox Part::bounds() const {
    WorldBox box;
    for (const glm::vec3 position : positions)
        box.include(glm::dvec3(position));
    return box;
}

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

std::vector<Part> meshParts(const Scene& scene, const Space& space) {
    std::vector<Part> parts;
    for (const Material& material : scene.materials)
        parts.push_back({.material = material});
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        addMesh(parts[mesh.material], inWorldSpace(mesh, instance.toWorld), space);
    }
    std::erase_if(parts, [](const Part& part) { return part.triangles.empty(); });
    return parts;
}

Fitter::Fitter(const ExportOptions& options, const Space& space) : space_(space) {
    if (options.mesh == nullptr)
        return;
    uint64_t elements = 0;
    for (const Instance& instance : options.mesh->instances) {
        const Mesh& mesh = options.mesh->meshes[instance.mesh];
        elements += std::max(mesh.positions.size(), mesh.triangles.size());
    }
    if (elements > kMaxMeshElements)
        throw Error("export-mesh", options.meshName + ": the mesh has over four million vertices or triangles",
                    "It is repeated for every blade, so give one of a single plant.");
    WorldBox box;
    for (const Part& part : meshParts(*options.mesh, spaceOf(ExportPreset::Gltf)))
        box.include(part.bounds());
    if (!(box.max.y >= kMinMeshHeight && glm::length(glm::max(-box.min, box.max)) < kMaxMeshMetres))
        throw Error("export-mesh",
                    options.meshName + ": the mesh does not stand on its origin and rise from it along +Y",
                    "Put its base at the origin, and export it with Y up.");
    meshHeight_ = static_cast<float>(box.max.y);
}

} // namespace grassbake::exporting
