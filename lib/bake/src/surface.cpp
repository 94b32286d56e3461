#include "surface.h"

namespace grassbake {
namespace {

/// A corner's normal counts as smooth while its cosine to the face's is above this.
constexpr float kCreaseCosine = 0.7F;

class MeshSurface final : public Surface {
public:
    MeshSurface(const Mesh& source, const WorldBox& meshBounds, const glm::dmat4& transform) {
        mesh = &source;
        place(transform, meshBounds);
    }

    void triangles(std::span<const uint32_t> indices, Triangle* out) const override {
        const glm::dmat4x3 transform = toWorld; // a copy cannot alias `out`
        const glm::dvec3* const positions = mesh->positions.data();
        for (const uint32_t index : indices) {
            const glm::uvec3 corners = wound(mesh->triangles[index]);
            *out++ = {transformed(transform, positions[corners.x]), transformed(transform, positions[corners.y]),
                      transformed(transform, positions[corners.z])};
        }
    }
    [[nodiscard]] std::array<glm::vec2, 3> uvs(uint32_t index, uint32_t set) const override {
        return atCorners(mesh->uvSets[set], index);
    }
    [[nodiscard]] std::array<glm::vec4, 3> colors(uint32_t index) const override {
        return atCorners(mesh->colors, index);
    }
    void forEachRun(const Rect& /*area*/, const RunVisitor& visit) const override {
        visit(0, static_cast<uint32_t>(mesh->triangles.size()));
    }

private:
    [[nodiscard]] std::array<glm::vec3, 3> localNormals(uint32_t index) const override {
        return atCorners(mesh->normals, index);
    }

    template <class Value>
    [[nodiscard]] std::array<Value, 3> atCorners(const Array<Value>& values, uint32_t index) const {
        const glm::uvec3 corners = wound(mesh->triangles[index]);
        return {values[corners.x], values[corners.y], values[corners.z]};
    }
};

} // namespace

void Surface::place(const glm::dmat4& transform, const WorldBox& localBounds) {
    toWorld = glm::dmat4x3(transform);
    const glm::dmat3 cofactors(glm::cross(toWorld[1], toWorld[2]), glm::cross(toWorld[2], toWorld[0]),
                               glm::cross(toWorld[0], toWorld[1]));
    mirrored_ = glm::dot(toWorld[0], cofactors[0]) < 0;
    const double size = glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
    normalToWorld_ = glm::mat3(cofactors / (mirrored_ ? -size : size));
    for (int corner = 0; corner < 8; ++corner) {
        const glm::bvec3 high(corner & 1, corner & 2, corner & 4);
        const glm::dvec3 point = transformed(toWorld, glm::mix(localBounds.min, localBounds.max, high));
        // min and max drop a NaN, which must not pass for a small mesh.
        bounds.include(glm::any(glm::isnan(point)) ? WorldBox{glm::dvec3(-HUGE_VAL), glm::dvec3(HUGE_VAL)}
                                                   : WorldBox{point, point});
    }
}

std::array<glm::vec3, 3> Surface::normals(uint32_t index, glm::vec3 face) const {
    std::array<glm::vec3, 3> corners = localNormals(index);
    for (glm::vec3& normal : corners) {
        normal = worldNormal(normal);
        if (const float cosine = glm::dot(normal, face); !(cosine > kCreaseCosine && cosine < 2)) // or not finite
            normal = face;
    }
    return corners;
}

double Surface::sidewaysShare(uint32_t index, const Triangle& corners) const {
    float sideways = 0;
    for (const glm::vec3& normal : normals(index, glm::normalize(faceVector(corners))))
        sideways = std::max(sideways, glm::length(xz(normal)));
    return std::min(sideways / kCreaseCosine, 1.0F); // a blend of the normals is at least that long
}

std::shared_ptr<Surface> makeMeshSurface(const Mesh& mesh, const WorldBox& meshBounds, const glm::dmat4& toWorld) {
    return std::make_shared<MeshSurface>(mesh, meshBounds, toWorld);
}

} // namespace grassbake
