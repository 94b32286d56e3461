#pragma once

#include "edit/file_watch.h"
#include "edit/terrain.h"
#include "ground/ground.h"

namespace grassbake::edit {

/// The ground for drawing and for picking. It outlives edits and reloads that leave it alone.
struct LevelGround {
    GroundPart part;
    Terrain terrain;
    std::string settings;
    std::map<std::filesystem::path, FileStamp> files;
    std::vector<std::string> warnings;
};

/// The part of a recipe that decides what its ground is, and which meshes block it.
[[nodiscard]] Recipe groundSettingsOf(const Recipe& recipe);

/// That of a loaded recipe, which is `old` if that will do. Its files are given to `watch`.
[[nodiscard]] std::shared_ptr<const LevelGround> loadGround(const Recipe& recipe, const std::filesystem::path& path,
                                                            const std::shared_ptr<const LevelGround>& old,
                                                            FileWatch& watch);

/// Through the roots of a file. Null if they are on walls.
[[nodiscard]] std::shared_ptr<const LevelGround> standInFor(const Reader& grass);

/// The first of a file's roots that a ray comes close to, for pointing at grass that has no ground under it.
[[nodiscard]] std::optional<glm::dvec3> pickGrass(const Reader& file, const Ray& ray);

} // namespace grassbake::edit
