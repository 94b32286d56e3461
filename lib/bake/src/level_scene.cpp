#include "bake/level_scene.h"

#include "placed_map.h"
#include "surface.h"

#include "bake/names.h"

namespace grassbake {
namespace {

/// The map's value at each of `count` points. `uvAt(index)` is where it is read.
template <class UvAt>
std::vector<float> readMap(const PlacedMap& map, size_t count, const UvAt& uvAt) {
    Candidates points;
    points.reset(count, 2);
    for (size_t index = 0; index < count; ++index) {
        const glm::vec2 uv = uvAt(index);
        points[0][index] = clampedUv(uv.x);
        points[1][index] = clampedUv(uv.y);
    }
    kernels::sampleMap(map.sampler, points, 0, nullptr, points.scratch());
    std::vector<float> values(count);
    std::transform(points.scratch(), points.scratch() + count, values.begin(), map.ramp);
    return values;
}

glm::dvec2 uvAtVertex(const MapProjection& project, const Mesh& mesh, size_t vertex) {
    return project(mesh.positions[vertex], mesh.uv(project.uvSet, vertex));
}

/// Moves the vertices of `mesh`, which is in world space, as the baker moves roots.
void displaceVertices(const Ground& ground, const Displacement& displacement, Mesh& mesh) {
    const PlacedMap map = placeMap(displacement.map, displacement.map.images.at(0), ground);
    if (!map.projection.fromAbove && !mesh.hasUvs(map.projection.uvSet))
        return; // a part that grows nothing need not have UVs
    const std::vector<float> values =
        readMap(map, mesh.positions.size(), [&](size_t vertex) { return uvAtVertex(map.projection, mesh, vertex); });
    for (size_t index = 0; index < values.size(); ++index)
        mesh.positions[index] +=
            glm::dvec3(mesh.normals[index]) * ((values[index] - displacement.midpoint) * displacement.strength);
}

/// Drops the triangles of a heightmap's mesh whose centres lie in a hole.
void cutHoles(const PlacedMap& holes, Mesh& mesh) {
    const std::vector<float> solid = readMap(holes, mesh.triangles.size(), [&](size_t triangle) {
        glm::dvec2 sum(0);
        for (int corner = 0; corner < 3; ++corner)
            sum += uvAtVertex(holes.projection, mesh, mesh.triangles[triangle][corner]);
        return sum / 3.0;
    });
    std::erase_if(mesh.triangles, [&](const glm::uvec3& triangle) {
        return solid[static_cast<size_t>(&triangle - mesh.triangles.data())] == 0;
    });
}

/// `ground` is null for what grows nothing, and so is not displaced.
void addMesh(Scene& level, Mesh mesh, const glm::dmat4& toWorld, const Ground* ground) {
    const Displacement* displacement = ground != nullptr && ground->displacement ? &*ground->displacement : nullptr;
    const Instance instance{.mesh = static_cast<uint32_t>(level.meshes.size()),
                            .node = static_cast<uint32_t>(level.nodes.size() - 1),
                            .toWorld = displacement ? glm::dmat4(1) : toWorld};
    if (displacement) {
        mesh = inWorldSpace(std::move(mesh), toWorld);
        displaceVertices(*ground, *displacement, mesh);
    }
    level.meshes.push_back(std::move(mesh));
    level.instances.push_back(instance);
}

void addScene(Scene& level, const Scene& scene, const std::vector<bool>& picked, const glm::dmat4& placement,
              const Ground* ground) {
    const bool displaced = ground != nullptr && ground->displacement;
    const auto firstMaterial = static_cast<uint32_t>(level.materials.size());
    level.materials.insert(level.materials.end(), scene.materials.begin(), scene.materials.end());
    std::map<uint32_t, Instance> added; // by the scene's mesh, so that instances stay instances
    for (size_t index = 0; index < picked.size(); ++index) {
        if (!picked[index])
            continue;
        const Instance& source = scene.instances[index];
        if (const auto known = added.find(source.mesh); known != added.end() && !displaced) {
            level.instances.push_back({known->second.mesh, known->second.node, placement * source.toWorld});
            continue;
        }
        addMesh(level, scene.meshes[source.mesh], placement * source.toWorld, ground);
        level.meshes.back().material += firstMaterial;
        added[source.mesh] = level.instances.back();
    }
}

/// Which of a ground mesh's instances grow grass, and which block it.
std::array<std::vector<bool>, 2> growersAndBlockers(const Ground& ground, const Recipe& recipe) {
    return {pickGrowers(ground, recipe), onlySurfaces(*ground.scene, pickBlockers(*ground.scene, recipe.blockers))};
}

} // namespace

std::vector<LevelPart> levelParts(const Recipe& recipe) {
    std::vector<LevelPart> parts;
    for (size_t ground = 0; ground < recipe.ground.size(); ++ground) {
        const auto picked = recipe.ground[ground].heightmap ? std::array<std::vector<bool>, 2>{std::vector{true}}
                                                            : growersAndBlockers(recipe.ground[ground], recipe);
        for (size_t kind = 0; kind < picked.size(); ++kind)
            for (size_t instance = 0; instance < picked[kind].size(); ++instance)
                if (picked[kind][instance])
                    parts.push_back({ground, instance, kind == 1});
    }
    return parts;
}

GrowingParts::GrowingParts(const Recipe& recipe, const LayerRecipe& layer) {
    for (const Ground& ground : recipe.ground) // a heightmap has no names
        picked_.push_back(ground.scene ? pickForLayer(ground, layer) : std::vector{layer.names.include.empty()});
}

Scene levelScene(const Recipe& recipe, uint32_t heightmapCells) {
    Scene level;
    for (const Ground& ground : recipe.ground) {
        level.nodes.push_back({toUtf8(ground.file.filename())});
        if (ground.heightmap) {
            Mesh mesh = meshOfHeightmap(HeightmapLayout(ground), heightmapCells);
            if (ground.heightmap->holes)
                cutHoles(placeHoles(ground), mesh);
            mesh.material = static_cast<uint32_t>(level.materials.size());
            level.materials.emplace_back();
            addMesh(level, std::move(mesh), glm::dmat4(1), &ground);
            continue;
        }
        const auto [grows, blocks] = growersAndBlockers(ground, recipe);
        addScene(level, *ground.scene, grows, ground.placement.matrix(), &ground);
        addScene(level, *ground.scene, blocks, ground.placement.matrix(), nullptr);
    }
    for (const Blocker& blocker : recipe.blockers) {
        if (!blocker.shape.scene || blocker.shape.isDrawn())
            continue;
        level.nodes.push_back({toUtf8(blocker.shape.file.filename())});
        addScene(level, *blocker.shape.scene,
                 onlySurfaces(*blocker.shape.scene, pickInstances(*blocker.shape.scene, blocker.shape.names)),
                 blocker.shape.placement.matrix(), nullptr);
    }
    return level;
}

} // namespace grassbake
