#include "edit/terrain.h"

#include <glm/gtc/bitfield.hpp>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

namespace grassbake::edit {
namespace {

constexpr size_t kLeafTriangles = 16;

/// In the mesh's own space.
Facet facetOf(const Mesh& mesh, glm::uvec3 triangle, size_t uvSet) {
    return {{mesh.positions[triangle.x], mesh.positions[triangle.y], mesh.positions[triangle.z]},
            {mesh.uv(uvSet, triangle.x), mesh.uv(uvSet, triangle.y), mesh.uv(uvSet, triangle.z)}};
}

std::vector<uint32_t> inZOrder(const Mesh& mesh) {
    const WorldBox all = boundsOf(mesh);
    const glm::dvec3 span = all.max - all.min;
    const double scale = 65535 / std::max({span.x, span.y, span.z, 1e-9});
    std::vector<std::pair<uint64_t, uint32_t>> keys(mesh.triangles.size());
    tbb::parallel_for(size_t{0}, keys.size(), [&](size_t index) {
        const glm::u16vec3 cell((mesh.positions[mesh.triangles[index].x] - all.min) * scale);
        keys[index] = {glm::bitfieldInterleave(cell.x, cell.z, cell.y), static_cast<uint32_t>(index)};
    });
    tbb::parallel_sort(keys);
    std::vector<uint32_t> order(keys.size());
    std::ranges::transform(keys, order.begin(), [](const auto& key) { return key.second; });
    return order;
}

/// A large heightmap is drawn coarser than it is baked, and displacement moves roots where there is no vertex.
double slackOf(const Ground& ground, const Mesh& mesh) {
    double slack = 0.01;
    if (const auto& moved = ground.displacement)
        slack += 2 * std::abs(moved->strength);
    if (ground.heightmap && ground.heightmap->heights.pixelCount() > mesh.positions.size() && !mesh.triangles.empty()) {
        const WorldBox cell = facetOf(mesh, mesh.triangles.front(), 0).bounds();
        slack += 2 * glm::distance(cell.min, cell.max);
    }
    return slack;
}

} // namespace

double Ray::entry(const WorldBox& box) const {
    double enters = 0;
    double leaves = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
        const double step = direction[axis] == 0 ? 1e-30 : direction[axis];
        const double low = (box.min[axis] - origin[axis]) / step;
        const double high = (box.max[axis] - origin[axis]) / step;
        enters = std::max(enters, std::min(low, high));
        leaves = std::min(leaves, std::max(low, high));
    }
    return enters <= leaves ? enters : HUGE_VAL;
}

glm::dmat3x2 Facet::worldToUv() const {
    const glm::dvec3 face = normal();
    const glm::dvec3 over = face / glm::dot(face, face);
    return glm::outerProduct(uvs[1] - uvs[0], glm::cross(corners[2] - corners[0], over)) +
           glm::outerProduct(uvs[2] - uvs[0], glm::cross(over, corners[1] - corners[0]));
}

std::optional<glm::dmat2x3> Facet::uvToWorld() const {
    const glm::dmat2 edges(uvs[1] - uvs[0], uvs[2] - uvs[0]);
    if (std::abs(glm::determinant(edges)) < 1e-20)
        return std::nullopt;
    return glm::dmat2x3(corners[1] - corners[0], corners[2] - corners[0]) * glm::inverse(edges);
}

Rect Facet::uvBounds() const {
    return {glm::min(glm::min(uvs[0], uvs[1]), uvs[2]), glm::max(glm::max(uvs[0], uvs[1]), uvs[2])};
}

WorldBox Facet::bounds() const {
    return {glm::min(glm::min(corners[0], corners[1]), corners[2]),
            glm::max(glm::max(corners[0], corners[1]), corners[2])};
}

Terrain::MeshIndex Terrain::indexMesh(const Mesh& mesh) {
    MeshIndex index{inZOrder(mesh)};
    const size_t leaves = std::bit_ceil((index.order.size() + kLeafTriangles - 1) / kLeafTriangles);
    index.boxes.resize(2 * leaves);
    index.uvs.assign(mesh.uvSets.size(), std::vector<MeshIndex::UvBounds>(2 * leaves));
    const auto include = [](MeshIndex::UvBounds& bounds, const MeshIndex::UvBounds& more) {
        bounds = {glm::min(bounds.min, more.min), glm::max(bounds.max, more.max), std::max(bounds.rate, more.rate)};
    };
    tbb::parallel_for(size_t{0}, leaves, [&](size_t leaf) {
        for (size_t at = leaf * kLeafTriangles; at < std::min((leaf + 1) * kLeafTriangles, index.order.size()); ++at) {
            const glm::uvec3 triangle = mesh.triangles[index.order[at]];
            index.boxes[leaves + leaf].include(facetOf(mesh, triangle, 0).bounds());
            for (size_t set = 0; set < index.uvs.size(); ++set) {
                const Facet facet = facetOf(mesh, triangle, set);
                if (facet.normal() == glm::dvec3(0))
                    continue;
                const glm::dmat2x3 rates = glm::transpose(facet.worldToUv());
                const double rate = std::max(glm::length(rates[0]), glm::length(rates[1]));
                include(index.uvs[set][leaves + leaf],
                        {facet.uvBounds().min, facet.uvBounds().max, static_cast<float>(std::min(rate, 1e9))});
            }
        }
    });
    for (size_t node = 2 * leaves - 1; node > 1; --node) {
        index.boxes[node / 2].include(index.boxes[node]);
        for (auto& set : index.uvs)
            include(set[node / 2], set[node]);
    }
    return index;
}

Terrain::Terrain(const Recipe& recipe, std::shared_ptr<const Scene> scene)
    : scene_(std::move(scene)), meshes_(scene_->meshes.size()) {
    tbb::parallel_for(size_t{0}, meshes_.size(), [&](size_t mesh) { meshes_[mesh] = indexMesh(scene_->meshes[mesh]); });

    const std::vector<LevelPart> sources = levelParts(recipe);
    std::map<std::pair<size_t, uint32_t>, size_t> objects;
    for (size_t index = 0; index < scene_->instances.size(); ++index) {
        const Instance& instance = scene_->instances[index];
        Part& part = parts_.emplace_back(Part{.object = index});
        if (instance.node < scene_->nodes.size())
            part.name = scene_->nodes[instance.node].name;
        if (const WorldBox& box = meshes_[instance.mesh].boxes[1]; !box.empty())
            part.bounds = transformed(box, instance.toWorld);
        if (index >= sources.size())
            continue;
        const LevelPart& source = part.source.emplace(sources[index]);
        const Ground& ground = recipe.ground[source.ground];
        part.slack = slackOf(ground, scene_->meshes[instance.mesh]);
        if (!ground.scene)
            continue;
        const uint32_t node = ground.scene->instances[source.instance].node;
        part.object = objects.try_emplace({source.ground, node}, index).first->second;
        if (!ground.scene->nodes[node].name.empty())
            part.name = ground.scene->nodes[node].name;
    }
}

std::vector<std::pair<size_t, size_t>> Terrain::partsOf(const Recipe& recipe, size_t layer) const {
    const GrowingParts grows(recipe, recipe.layers[layer]);
    std::vector<std::pair<size_t, size_t>> found;
    for (size_t part = 0; part < parts_.size(); ++part)
        if (const auto& source = parts_[part].source; source && grows(*source))
            found.emplace_back(part, source->ground);
    return found;
}

void Terrain::forEachFacet(size_t part, const MapProjection& map, const std::function<bool(const Patch&)>& accepts,
                           const std::function<void(const Facet&)>& visit) const {
    const Instance& instance = scene_->instances[part];
    const Mesh& mesh = scene_->meshes[instance.mesh];
    const MeshIndex& index = meshes_[instance.mesh];
    const glm::dmat3 linear(instance.toWorld);
    const double determinant = glm::determinant(linear);
    const glm::dmat3 back = determinant == 0 ? glm::dmat3(0) : glm::inverse(linear);
    const double stretch = glm::length(glm::dvec3(glm::length(back[0]), glm::length(back[1]), glm::length(back[2])));

    const auto patchOf = [&](size_t node) {
        Patch patch{transformed(index.boxes[node], instance.toWorld)};
        if (!map.fromAbove && !mesh.hasUvs(map.uvSet))
            return patch;
        const MeshIndex::UvBounds uvs = map.fromAbove ? MeshIndex::UvBounds() : index.uvs[map.uvSet][node];
        const Area places =
            map.fromAbove ? Area{fromAbove(patch.box.min), fromAbove(patch.box.max)} : Area{uvs.min, uvs.max};
        Area onMap;
        for (const glm::dvec2 corner : places.corners())
            onMap.include(map(corner));
        patch.uvs = {onMap.min, onMap.max};
        patch.uvRate = (map.fromAbove ? 1 : uvs.rate * stretch) / std::min(std::abs(map.size.x), std::abs(map.size.y));
        return patch;
    };
    const auto visitTriangle = [&](glm::uvec3 triangle) {
        if (determinant < 0)
            std::swap(triangle.y, triangle.z);
        Facet facet = facetOf(mesh, triangle, map.uvSet);
        for (size_t corner = 0; corner < 3; ++corner) {
            facet.corners[corner] = instance.toWorld * glm::dvec4(facet.corners[corner], 1);
            facet.uvs[corner] = map(facet.corners[corner], facet.uvs[corner]);
        }
        if (facet.normal() != glm::dvec3(0))
            visit(facet);
    };
    const size_t leaves = index.boxes.size() / 2;
    const auto descend = [&](const auto& self, size_t node) -> void {
        if (index.boxes[node].empty() || !accepts(patchOf(node)))
            return;
        if (node < leaves) {
            self(self, 2 * node);
            self(self, 2 * node + 1);
            return;
        }
        const size_t first = (node - leaves) * kLeafTriangles;
        for (size_t at = first; at < std::min(first + kLeafTriangles, index.order.size()); ++at)
            visitTriangle(mesh.triangles[index.order[at]]);
    };
    descend(descend, 1);
}

std::vector<Area> Terrain::footprintsOf(size_t part) const {
    constexpr double kWidest = 256;
    std::vector<Area> areas;
    const auto add = [&](const WorldBox& box) { areas.push_back({fromAbove(box.min), fromAbove(box.max)}); };
    const auto isTooWide = [&](const Patch& patch) {
        const glm::dvec2 size = fromAbove(patch.box.max - patch.box.min);
        if (std::max(size.x, size.y) > kWidest)
            return true;
        add(patch.box);
        return false;
    };
    forEachFacet(part, {}, isTooWide, [&](const Facet& facet) { add(facet.bounds()); });
    return areas;
}

std::optional<Terrain::Hit> Terrain::pick(const Ray& ray) const {
    constexpr double kEdge = 1e-9; // so that no ray slips between two triangles
    std::optional<Hit> hit;
    double nearest = HUGE_VAL;
    for (size_t part = 0; part < parts_.size(); ++part) {
        if (parts_[part].bounds.empty() || ray.entry(parts_[part].bounds) >= nearest)
            continue;
        const auto intersect = [&](const Facet& facet) {
            const glm::dvec3 face = facet.normal();
            const glm::dvec3 toCorner = facet.corners[0] - ray.origin;
            const double facing = glm::dot(face, ray.direction);
            const glm::dvec3 across = glm::cross(ray.direction, toCorner);
            const double second = -glm::dot(facet.corners[2] - facet.corners[0], across) / facing;
            const double third = glm::dot(facet.corners[1] - facet.corners[0], across) / facing;
            const double distance = glm::dot(face, toCorner) / facing;
            if (second >= -kEdge && third >= -kEdge && second + third <= 1 + kEdge && distance > 0 &&
                distance < nearest) {
                nearest = distance;
                hit = {ray.at(distance), glm::normalize(facing < 0 ? face : -face), part};
            }
        };
        forEachFacet(
            part, {}, [&](const Patch& patch) { return ray.entry(patch.box) < nearest; }, intersect);
    }
    return hit;
}

} // namespace grassbake::edit
