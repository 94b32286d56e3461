#include "surface.h"

#include "kernels.h"

#include "bake/footprint.h"
#include "base/parallel.h"

namespace grassbake {
namespace {

class MeshSurface final : public Surface {
public:
    MeshSurface(const Mesh& source, const WorldBox& meshBounds, const glm::dmat4& transform) {
        mesh = &source;
        place(transform, meshBounds, meshBounds.max - meshBounds.min);
    }

    [[nodiscard]] std::array<glm::vec2, 3> uvs(uint32_t index, uint32_t set) const override {
        if (!mesh->hasUvs(set))
            return {};
        const glm::uvec3 corners = wound(mesh->triangles[index]);
        const Array<glm::vec2>& values = mesh->uvSets[set];
        return {values[corners.x], values[corners.y], values[corners.z]};
    }
    void uvs(const TriangleGroup& group, Subset wanted, uint32_t set, Triples<float>& u,
             Triples<float>& v) const override {
        gatherUvs(*this, group, wanted, set, u, v);
    }

    void forEachRun(const Rect& /*area*/, const RunVisitor& visit) const override {
        visit(0, static_cast<uint32_t>(mesh->triangles.size()));
    }

private:
    void setLocalCorners(TriangleGroup& group) const override {
        gather(mesh->positions, group, group.all(), group.localCorners);
    }
    void localNormals(const TriangleGroup& group, Subset wanted, CornerVectors<float>& out) const override {
        gather(mesh->normals, group, wanted, out);
    }

    template <class Scalar>
    void gather(const Array<glm::vec<3, Scalar>>& values, const TriangleGroup& group, Subset wanted,
                CornerVectors<Scalar>& out) const {
        for (const size_t at : wanted) {
            const glm::uvec3 corners = wound(mesh->triangles[group.indices[at]]);
            out[0].set(at, values[corners.x]);
            out[1].set(at, values[corners.y]);
            out[2].set(at, values[corners.z]);
        }
    }
};

} // namespace

void Surface::place(const glm::dmat4& transform, const WorldBox& localBounds, glm::dvec3 triangleSize) {
    toWorld = glm::dmat4x3(transform);
    const glm::dmat3 cofactors(glm::cross(toWorld[1], toWorld[2]), glm::cross(toWorld[2], toWorld[0]),
                               glm::cross(toWorld[0], toWorld[1]));
    mirrored_ = glm::dot(toWorld[0], cofactors[0]) < 0;
    const double size = glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
    normalToWorld_ = glm::mat3(cofactors / (mirrored_ ? -size : size));
    const glm::dvec3 spans =
        glm::dmat3(glm::abs(toWorld[0]), glm::abs(toWorld[1]), glm::abs(toWorld[2])) * triangleSize;
    longestSide = std::max({spans.x, spans.y, spans.z});
    bounds = placedBounds(localBounds, toWorld);
}

void Surface::setOwner(const std::filesystem::path& source, uint32_t index) {
    file = &source;
    owner = index;
    requireWithinWorld(fromAbove(bounds), source);
    requireWithinWorld({glm::dvec2(bounds.min.y), glm::dvec2(bounds.max.y)}, source);
}

void Surface::findClusters() {
    const size_t count = mesh->triangles.size();
    clusters.resize((count + kClusterTriangles - 1) / kClusterTriangles);
    forEachRange(clusters.size(), [&](size_t begin, size_t end) {
        for (size_t index = begin * kClusterTriangles; index < std::min(end * kClusterTriangles, count); ++index)
            for (int corner = 0; corner < 3; ++corner)
                clusters[index / kClusterTriangles].include(
                    xz(transformed(toWorld, mesh->positions[mesh->triangles[index][corner]])));
    });
}

void Surface::fetch(TriangleGroup& group) const {
    setLocalCorners(group);
    kernels::placeTriangles(toWorld, group);
    if (displacement == 0)
        std::fill_n(group.reach.begin(), group.count, 0);
    else
        findReach(group);
}

void Surface::normals(const TriangleGroup& group, Subset wanted, CornerVectors<float>& out) const {
    localNormals(group, wanted, out);
    kernels::placeNormals(normalToWorld_, group, out);
}

std::array<glm::vec4, 3> Surface::colors(uint32_t index, uint32_t set) const {
    const std::span<const glm::vec4> values = mesh != nullptr ? mesh->colorSet(set) : std::span<const glm::vec4>();
    if (values.empty())
        return {glm::vec4(1), glm::vec4(1), glm::vec4(1)};
    const glm::uvec3 corners = wound(mesh->triangles[index]);
    return {values[corners.x], values[corners.y], values[corners.z]};
}

void Surface::findReach(TriangleGroup& group) const {
    CornerVectors<float> corners;
    normals(group, group.all(), corners);
    for (size_t at = 0; at < group.count; ++at) {
        float sideways = 0;
        for (const Triples<float>& corner : corners)
            sideways = std::max(sideways, glm::length(xz(corner[at])));
        // A blend of the normals is at least as long as that cosine.
        group.reach[at] = displacement * std::min(sideways / kCreaseCosine, 1.0F);
    }
}

std::shared_ptr<Surface> makeMeshSurface(const Mesh& mesh, const WorldBox& meshBounds, const glm::dmat4& toWorld) {
    return std::make_shared<MeshSurface>(mesh, meshBounds, toWorld);
}

} // namespace grassbake
