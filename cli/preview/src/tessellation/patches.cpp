#include "patches.h"

#include "split_mesh.h"

#include "bake/baker.h"
#include "bake/level_scene.h"
#include "bake/map_projection.h"
#include "preview/footing.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>

#include <map>

namespace grassbake {
namespace {

constexpr size_t kMostGrowingTriangles = size_t{1} << 25;
constexpr uint32_t kHeightmapCells = 1024;

/// A mesh in world space that grows grass or is displaced.
struct LiveMesh {
    Mesh mesh;
    uint32_t ground;
    bool grows;
};

/// What becomes of an instance of levelScene(). A plain one stays an instance, and is not tessellated.
enum class Use { Plain, Displaced, Growing };

size_t trianglesOf(const Ground& ground, size_t instance) {
    if (ground.heightmap)
        return 2 * std::min(ground.heightmap->heights.pixelCount(), size_t{kHeightmapCells} * kHeightmapCells);
    return ground.scene->meshes[ground.scene->instances[instance].mesh].triangles.size();
}

/// For each of levelParts(). Throws Error if too many triangles would be tessellated.
std::vector<Use> usesOf(const Recipe& recipe, const LayerRecipe& layer) {
    const GrowingParts grows(recipe, layer);
    std::vector<Use> uses;
    size_t triangles = 0;
    for (const LevelPart& part : levelParts(recipe)) {
        const Ground& ground = recipe.ground[part.ground];
        const bool isDisplaced = ground.displacement && !part.blocks;
        uses.push_back(grows(part) ? Use::Growing : isDisplaced ? Use::Displaced : Use::Plain);
        triangles += uses.back() == Use::Plain ? 0 : trianglesOf(ground, part.instance);
    }
    if (triangles > kMostGrowingTriangles)
        throw Error("tessellation-too-large", "the ground has over 33 million triangles to tessellate",
                    "Preview a part of it, or bake it and render the .grass file.");
    return uses;
}

glm::vec2 uvOf(const MapProjection& map, const Mesh& mesh, size_t vertex) {
    return map(mesh.positions[vertex], mesh.uv(map.uvSet, vertex));
}

PatchMap patchMapOf(const MapLookup& map, size_t index) {
    return {map.images.at(index), map.repeat};
}

class PatchBuilder {
public:
    PatchBuilder(Patches& out, const Recipe& recipe, std::span<const Image> textures)
        : out_(out), recipe_(shownOf(recipe)), layer_(recipe_.layers.front()), uses_(usesOf(recipe_, layer_)),
          textures_(textures) {}

    void build() && {
        Recipe undisplaced = recipe_;
        for (size_t index = 0; index < recipe_.ground.size(); ++index) {
            const std::optional<Displacement> moved = std::exchange(undisplaced.ground[index].displacement, {});
            out_.maps.push_back(visibility() != nullptr ? patchMapOf(*visibility(), index) : PatchMap{});
            out_.maps.push_back(moved ? patchMapOf(moved->map, 0) : PatchMap{});
        }
        Scene level = levelScene(undisplaced, kHeightmapCells);
        layHeightmapColors(recipe_, textures_, level);
        out_.materials = std::move(level.materials);

        std::vector<LiveMesh> live = sortInstances(level);
        std::vector<const Mesh*> meshes(live.size());
        std::ranges::transform(live, meshes.begin(), [](const LiveMesh& each) { return &each.mesh; });
        const double longestEdge = patchEdgeFor(meshes);
        for (LiveMesh& each : live) {
            splitLongEdges(each.mesh, longestEdge);
            addLive(std::move(each));
        }
        out_.triangles = std::move(geometry_.triangles);
    }

private:
    [[nodiscard]] const MapLookup* visibility() const {
        return layer_.visibility.empty() ? nullptr : &layer_.visibility.front();
    }

    /// Adds the instances that are plain, which stay instances, and returns the others.
    std::vector<LiveMesh> sortInstances(const Scene& level) {
        std::vector<LiveMesh> live;
        std::map<uint32_t, size_t> plainGroups;
        for (size_t index = 0; index < level.instances.size(); ++index) {
            const Instance& instance = level.instances[index];
            const Mesh& mesh = level.meshes[instance.mesh];
            if (const Use use = index < uses_.size() ? uses_[index] : Use::Plain; use != Use::Plain) {
                live.push_back({inWorldSpace(mesh, instance.toWorld), instance.node, use == Use::Growing});
                continue;
            }
            const auto [group, isNew] = plainGroups.try_emplace(instance.mesh, out_.groups.size());
            if (isNew) {
                addGroup(mesh);
                addVertices(mesh, {}, {});
            }
            place(out_.groups[group->second], instance.toWorld);
        }
        return live;
    }

    /// Makes one group of the triangles within the slope limit and one of the rest, which share their vertices.
    void addLive(LiveMesh live) {
        Mesh& mesh = live.mesh;
        const std::optional<Displacement>& moved = recipe_.ground[live.ground].displacement;
        const double steepest = lowestUp(layer_.slopeLimit());
        std::array<Array<glm::uvec3>, 2> byGrowth;
        for (const glm::uvec3& triangle : mesh.triangles) {
            const glm::dvec3 first = mesh.positions[triangle.x];
            const glm::dvec3 face = glm::cross(mesh.positions[triangle.y] - first, mesh.positions[triangle.z] - first);
            byGrowth[live.grows && face.y > steepest * glm::length(face) ? 1 : 0].push_back(triangle);
        }

        for (const bool grows : {false, true}) {
            mesh.triangles = std::move(byGrowth[grows ? 1 : 0]);
            if (mesh.triangles.empty())
                continue;
            PatchGroup& group = addGroup(mesh);
            group.grows = grows;
            group.state.latticeCentre =
                glm::i64vec2(glm::dvec2(group.centre.x, group.centre.z) / out_.layer.latticeStep());
            if (grows) {
                group.visibility = 1 + 2 * size_t{live.ground};
                group.state.visibilityRamp = (visibility() != nullptr ? visibility()->remap : Remap{}).scaleAndOffset();
                group.state.leastVisibility =
                    visibility() != nullptr ? static_cast<float>(1 - visibility()->strength) : 0;
            }
            if (moved) {
                group.displacement = 2 + 2 * size_t{live.ground};
                group.state.displacementRamp = moved->map.remap.scaleAndOffset();
                group.state.strength = static_cast<float>(moved->strength);
                group.state.midpoint = static_cast<float>(moved->midpoint);
            }
            place(group, glm::dmat4(1));
        }
        const auto laidOut = [&](const MapLookup& map, size_t image) {
            return projectionOf(map, map.images.at(image), recipe_.ground[live.ground]);
        };
        addVertices(mesh, visibility() != nullptr ? laidOut(*visibility(), live.ground) : MapProjection(),
                    moved ? laidOut(moved->map, 0) : MapProjection());
    }

    /// Its vertices are those that the next addVertices() adds.
    PatchGroup& addGroup(const Mesh& mesh) {
        geometry_.vertices.clear();
        PatchGroup& group = out_.groups.emplace_back(PatchGroup{geometry_.add(mesh, out_.materials, textures_)});
        group.firstVertex = static_cast<int32_t>(out_.vertices.size());
        group.state.color = group.color;
        return group;
    }

    void addVertices(const Mesh& mesh, const MapProjection& visible, const MapProjection& moved) {
        for (size_t index = 0; index < geometry_.vertices.size(); ++index)
            out_.vertices.push_back(
                {geometry_.vertices[index], glm::vec4(uvOf(visible, mesh, index), uvOf(moved, mesh, index))});
        geometry_.vertices.clear();
    }

    void place(PatchGroup& group, const glm::dmat4& toWorld) {
        const glm::dmat4& placement = group.placements.emplace_back(glm::translate(toWorld, group.centre));
        const double moved = glsl::furthestDisplacement(group.state);
        for (const GroundCluster& cluster : group.clusters) {
            const WorldBox placed = transformed(cluster.bounds, placement);
            const WorldBox displaced{placed.min - moved, placed.max + moved};
            out_.bounds.include(displaced);
            if (group.grows)
                out_.rootBounds.include(displaced);
        }
    }

    Patches& out_;
    const Recipe recipe_;
    const LayerRecipe& layer_;
    std::vector<Use> uses_;
    std::span<const Image> textures_;
    GroundGeometry geometry_; ///< all the triangles, and the vertices of the last mesh
};

/// From the nearest texel, which is close enough to stand a camera on.
double displacementAt(const PatchMap& map, const glsl::PatchPart& part, glm::dvec2 uv) {
    if (map.image.pixelCount() == 0)
        return 0;
    const glm::dvec2 size(map.image.width, map.image.height);
    const glm::uvec2 texel(glm::clamp((map.repeats ? glm::fract(uv) : uv) * size, glm::dvec2(0), size - 1.0));
    const double stored = map.image.value(size_t{texel.y} * map.image.width + texel.x);
    return (std::clamp(stored * part.displacementRamp.x + part.displacementRamp.y, 0.0, 1.0) - part.midpoint) *
           part.strength;
}

} // namespace

Patches::Patches(Recipe recipe, size_t layerIndex, std::span<const Image> textures) {
    recipe.layers = {recipe.layers.at(layerIndex)};
    if (LayerRecipe& only = recipe.layers.front(); !std::exchange(only.meshes, {}).empty())
        only.look = defaultLook(); // a plant's look would make white blades
    layer = Baker(recipe).layerInfo(0);
    PatchBuilder(*this, recipe, textures).build();
}

double Patches::heightAt(glm::dvec2 place) const {
    Footing footing(place);
    const auto offer = [&](const PatchGroup& group, const glm::dmat4& toWorld, glm::uvec3 triangle) {
        const auto vertex = [&](int corner) -> const PatchVertex& {
            return vertices[static_cast<size_t>(group.firstVertex) + triangle[corner]];
        };
        const auto point = [&](int corner) {
            return glm::dvec3(toWorld * glm::dvec4(vertex(corner).ground.position, 1));
        };
        const auto lift = [&](glm::dvec3 weights) {
            glm::dvec3 normal(0);
            glm::dvec2 uv(0);
            for (int corner = 0; corner < 3; ++corner) {
                normal += weights[corner] * glm::dvec3(glm::unpackSnorm4x8(vertex(corner).ground.normal));
                uv += weights[corner] * glm::dvec2(vertex(corner).mapUvs.z, vertex(corner).mapUvs.w);
            }
            return normal.y / std::max(glm::length(normal), 1e-9) *
                   displacementAt(maps[group.displacement], group.state, uv);
        };
        const std::optional<double> height = footing.addTriangle({point(0), point(1), point(2)}, std::cref(lift));
        if (group.grows)
            footing.addRoot(height ? glm::dvec3(place.x, *height, place.y)
                                   : point(0) + glm::dvec3(0, lift({1, 0, 0}), 0));
    };
    for (const PatchGroup& group : groups) {
        for (const glm::dmat4& toWorld : group.placements) {
            const bool mirrors = glm::determinant(toWorld) < 0;
            for (const GroundCluster& cluster : group.clusters) {
                if (footing.rangeOf(transformed(cluster.bounds, toWorld)) >
                    (group.grows ? footing.rangeOfNearestRoot() : 0))
                    continue;
                for (const glm::uvec3& triangle :
                     std::span(triangles).subspan(cluster.firstIndex / 3, cluster.indexCount / 3))
                    offer(group, toWorld, mirrors ? glm::uvec3(triangle.x, triangle.z, triangle.y) : triangle);
            }
        }
    }
    return footing.height();
}

} // namespace grassbake
