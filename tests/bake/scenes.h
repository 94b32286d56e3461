#pragma once

// Small scenes built in memory, and measures of what grows on them.

#include "bake/baker.h"
#include "common/files.h"

#include <grassbake/blade.h>
#include <grassbake/reader.h>

namespace grassbake::test {

using HeightAt = std::function<double(double x, double z)>;

/// A grid over `area` that faces up, with UVs from 0 to 1 across it.
[[nodiscard]] Mesh terrain(Rect area, uint32_t cells = 1, const HeightAt& height = {});
/// Rolling ground with some steep parts, from arithmetic that is the same everywhere.
[[nodiscard]] double hills(double x, double z);
[[nodiscard]] Mesh closedBox(glm::dvec3 min, glm::dvec3 max);
[[nodiscard]] Mesh ball(double radius);
[[nodiscard]] Mesh named(std::string name, Mesh mesh);
[[nodiscard]] std::shared_ptr<Scene> sceneOf(std::vector<Mesh> meshes);

/// One layer on one ground.
[[nodiscard]] Recipe recipeOn(Mesh ground, double density);

/// An 8-bit map whose texels are `value(x, y)`.
[[nodiscard]] Image greyImage(uint32_t width, uint32_t height, const std::function<int(uint32_t, uint32_t)>& value);
[[nodiscard]] MapLookup lookupOf(Image image);

/// These two are loaded.
[[nodiscard]] ShapeSource curveOf(std::vector<glm::dvec2> points, bool smooth = true);
[[nodiscard]] ShapeSource outlineOf(std::vector<glm::dvec2> points, bool smooth = false);
/// A page of density or size.
[[nodiscard]] std::pair<Paint::Place, Paint::Page> pageOf(Paint::Place place,
                                                          const std::function<int(uint32_t, uint32_t)>& value);
/// Flat ground from -20 to 20, whose layers use shapes, avoidance, paint, rows and a comb map between them.
[[nodiscard]] Recipe dressedLevel();

[[nodiscard]] std::shared_ptr<MemoryFile> bakeFile(const Recipe& recipe, const BakeOptions& options = {});

struct GrownRoot {
    glm::dvec3 position;
    PackedRoot packed;
    PackedColor color;
    double rank; ///< its place in its chunk's thinning order, 0..1
};

[[nodiscard]] std::vector<GrownRoot> rootsOf(const Recipe& recipe, size_t layer = 0);
[[nodiscard]] std::vector<Blade> bladesOf(const Recipe& recipe);

/// Roots as comparable values, sorted: everything that is stored about them but their chunk.
using RootSet = std::vector<std::array<double, 7>>;
[[nodiscard]] RootSet setOf(const std::vector<GrownRoot>& roots);

[[nodiscard]] double countWhere(const std::vector<GrownRoot>& roots, const std::function<bool(glm::dvec3)>& test);

/// The roots in `area`, as a share of those that `density` gives flat ground.
[[nodiscard]] double shareIn(const std::vector<GrownRoot>& roots, const Rect& area, double density);

/// The distance between the two closest roots, where a hexagonal grid of `density` has 1.
[[nodiscard]] double closestPair(std::vector<GrownRoot> roots, double density);

} // namespace grassbake::test
