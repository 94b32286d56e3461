#include "ground_surfaces.h"

#include "content_digests.h"

#include "bake/names.h"
#include "scene/lines.h"

namespace grassbake {

std::shared_ptr<const GroundSurfaces> GroundSurfaces::of(const Recipe& recipe,
                                                         std::shared_ptr<const GroundSurfaces> previous) {
    // Addresses stand for contents here, since `previous` keeps its own alive.
    const auto addressOf = [](const void* loaded) { return reinterpret_cast<uintptr_t>(loaded); };
    Digest digest;
    std::vector<std::vector<bool>> grows;
    for (const Ground& ground : recipe.ground) {
        digest.addRange(toUtf8(ground.file)).add(ground.isNeighbour, furthestDisplacement(ground));
        std::vector<bool>& picks = grows.emplace_back();
        if (ground.heightmap) {
            digest.add(addressOf(ground.heightmap->heights.pixels.get()), digestOf(HeightmapLayout(ground)));
        } else if (!ground.isNeighbour) {
            requireNamesExist(ground.names, std::array{ground.scene.get()}, ground.file);
            if (std::ranges::all_of(ground.scene->meshes, &Mesh::isLines) && hasLines(*ground.scene))
                throw onlyLines(ground.file);
            picks = pickGrowers(ground, recipe);
            digest.add(addressOf(ground.scene.get()), ground.placement.matrix())
                .addRange(std::vector<uint8_t>(picks.begin(), picks.end()));
        }
    }
    if (previous && previous->digest_ == digest.value())
        return previous;

    const auto made = std::make_shared<GroundSurfaces>();
    made->digest_ = digest.value();
    made->ground_ = recipe.ground;
    for (uint32_t owner = 0; owner < recipe.ground.size(); ++owner)
        made->add(owner, grows[owner], recipe.layers.size() > 1);
    joinRims(made->heightmaps_);
    return made;
}

void GroundSurfaces::add(uint32_t owner, const std::vector<bool>& grows, bool isReadOften) {
    const Ground& ground = ground_[owner];
    const auto addSurface = [&](const std::shared_ptr<Surface>& surface, size_t instance) {
        surface->setOwner(ground.file, owner);
        surface->displacement = furthestDisplacement(ground);
        surface->number = static_cast<uint32_t>(surfaces_.size());
        surfaces_.push_back(surface);
        instances_.push_back(instance);
    };
    if (ground.heightmap)
        heightmaps_.push_back(std::make_unique<HeightmapLayout>(ground));
    if (ground.isNeighbour)
        return;
    if (ground.heightmap) {
        addSurface(makeHeightmapSurface(*heightmaps_.back()), 0);
        return;
    }

    const Scene& scene = *ground.scene;
    const glm::dmat4 placement = ground.placement.matrix();
    std::vector<WorldBox> meshBounds(scene.meshes.size());
    std::ranges::transform(scene.meshes, meshBounds.begin(), boundsOrOrigin);
    std::vector<uint32_t> uses(scene.meshes.size());
    for (const Instance& instance : scene.instances)
        ++uses[instance.mesh];
    for (size_t index = 0; index < grows.size(); ++index) {
        const Instance& instance = scene.instances[index];
        if (!grows[index])
            continue;
        const auto surface =
            makeMeshSurface(scene.meshes[instance.mesh], meshBounds[instance.mesh], placement * instance.toWorld);
        addSurface(surface, index);
        if (isReadOften && uses[instance.mesh] == 1) // instances would multiply their memory
            surface->findClusters();
    }
}

} // namespace grassbake
