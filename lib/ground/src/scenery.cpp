#include "scenery.h"

#include "texture_reader.h"

#include "bake/names.h"
#include "import/import.h"
#include "recipe/tiles.h"

#include <utility>

namespace grassbake {
namespace {

constexpr std::string_view kLeftOut = "scenery is left out";

class SceneryLoader {
public:
    SceneryLoader(const Recipe& recipe, std::vector<std::string>& warnings)
        : recipe_(recipe), warnings_(warnings), textures_(part_.files, warnings) {}

    GroundPart load() && {
        for (const Scenery& tile : sceneryTilesOf(recipe_, warnings_)) {
            part_.files.push_back(tile.file);
            try {
                add(tile, importFaces(tile.file));
            } catch (const Error& error) {
                warnings_.push_back(warningOf(kLeftOut, error));
            }
        }
        for (const NameUses& uses : nameUses_)
            checkNames(uses);
        part_.scene = std::make_shared<Scene>(std::move(whole_));
        return std::move(part_);
    }

private:
    /// The files that one filter was used on. A name need only be in one of a pattern's tiles.
    struct NameUses {
        Scenery first;
        std::vector<Scene> outlines; ///< without vertices
    };

    void add(const Scenery& tile, Scene scene) {
        for (const auto* files : {&scene.sideFiles, &scene.missingFiles})
            part_.files.insert(part_.files.end(), files->begin(), files->end());
        if (!scene.missingFiles.empty() && scene.sideFiles.empty())
            warnings_.push_back(
                warningOf("scenery is drawn white", {"file-not-found",
                                                     toUtf8(tile.file) + ": its materials are in " +
                                                         toUtf8(scene.missingFiles.front()) + ", which is not there",
                                                     "Copy that file too, with its textures."}));

        const std::vector<bool> picked = pickInstances(scene, tile.names);
        const glm::dmat4 placement = tile.placement.matrix();
        std::vector<WorldBox> bounds(scene.meshes.size());
        std::ranges::transform(scene.meshes, bounds.begin(), [](const Mesh& mesh) { return boundsOf(mesh); });
        std::map<uint32_t, uint32_t> meshes; // from the file's numbers to the whole's
        std::map<uint32_t, uint32_t> materials;
        for (size_t index = 0; index < picked.size(); ++index) {
            const Instance& instance = scene.instances[index];
            const glm::dmat4 toWorld = placement * instance.toWorld;
            if (!picked[index] || !isInPortion(transformed(bounds[instance.mesh], toWorld)))
                continue;
            const auto [mesh, isNew] = meshes.try_emplace(instance.mesh, static_cast<uint32_t>(whole_.meshes.size()));
            if (isNew) {
                Mesh& source = scene.meshes[instance.mesh];
                Mesh& taken = whole_.meshes.emplace_back(
                    std::exchange(source, {.name = source.name, .material = source.material}));
                if (materials.try_emplace(taken.material, static_cast<uint32_t>(whole_.materials.size())).second)
                    part_.textures.push_back(textures_.readCutOut(
                        whole_.materials.emplace_back(scene.materials[taken.material]), tile.file));
                taken.material = materials[taken.material];
            }
            whole_.instances.push_back({.mesh = mesh->second, .toWorld = toWorld});
        }
        keepNames(tile, std::move(scene));
    }

    [[nodiscard]] bool isInPortion(const WorldBox& box) const {
        if (!recipe_.portion)
            return true;
        const Rect& area = recipe_.portion->area;
        return box.min.x <= area.max.x && box.max.x >= area.min.x && box.min.z <= area.max.y && box.max.z >= area.min.y;
    }

    void keepNames(const Scenery& tile, Scene scene) {
        if (requiredNames(tile.names).empty())
            return;
        for (Mesh& mesh : scene.meshes)
            mesh = {.name = mesh.name, .material = mesh.material};
        const auto same =
            std::ranges::find_if(nameUses_, [&](const NameUses& uses) { return uses.first.names == tile.names; });
        (same != nameUses_.end() ? *same : nameUses_.emplace_back(NameUses{tile})).outlines.push_back(std::move(scene));
    }

    void checkNames(const NameUses& uses) {
        std::vector<const Scene*> scenes(uses.outlines.size());
        std::ranges::transform(uses.outlines, scenes.begin(), [](const Scene& scene) { return &scene; });
        try {
            requireNamesExist(uses.first.names, scenes, uses.first.file);
        } catch (const Error& error) {
            warnings_.push_back(warningOf("a name picks no scenery", error));
        }
    }

    const Recipe& recipe_;
    std::vector<std::string>& warnings_;
    GroundPart part_;
    TextureReader textures_;
    Scene whole_{.nodes = {{}}};
    std::vector<NameUses> nameUses_;
};

} // namespace

std::vector<Scenery> sceneryTilesOf(const Recipe& recipe, std::vector<std::string>& warnings) {
    std::vector<Scenery> entries = recipe.scenery;
    std::erase_if(entries, [&](const Scenery& entry) {
        try {
            return findSceneryTiles({entry}).empty();
        } catch (const Error& error) {
            warnings.push_back(warningOf(kLeftOut, error));
            return true;
        }
    });
    return findSceneryTiles(entries); // together, since one entry may override a tile of another
}

GroundPart loadScenery(const Recipe& recipe, std::vector<std::string>& warnings) {
    return SceneryLoader(recipe, warnings).load();
}

} // namespace grassbake
