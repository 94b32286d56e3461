#include "scenes.h"

#include "bake/drawn_shape.h"
#include "scene/exact_math.h"

namespace grassbake::test {

Mesh terrain(Rect area, uint32_t cells, const HeightAt& height) {
    const auto heightAt = [&](glm::dvec2 at) { return height ? height(at.x, at.y) : 0; };
    Mesh mesh{.name = "Terrain", .uvSets = {{}}};
    for (uint32_t index = 0; index < (cells + 1) * (cells + 1); ++index) {
        const glm::uvec2 corner(index % (cells + 1), index / (cells + 1));
        const glm::dvec2 uv = glm::dvec2(corner) / static_cast<double>(cells);
        const glm::dvec2 at = area.min + uv * (area.max - area.min);
        mesh.positions.emplace_back(at.x, heightAt(at), at.y);
        mesh.normals.emplace_back(heightAt(at) - heightAt({at.x + 0.01, at.y}), 0.01,
                                  heightAt(at) - heightAt({at.x, at.y + 0.01}));
        mesh.uvSets[0].emplace_back(uv);
        if (corner.x < cells && corner.y < cells) {
            mesh.triangles.emplace_back(index, index + cells + 1, index + cells + 2);
            mesh.triangles.emplace_back(index, index + cells + 2, index + 1);
        }
    }
    return mesh;
}

double hills(double x, double z) {
    return 5 * cosSinDegrees(x * 13).y * cosSinDegrees(z * 9).x + cosSinDegrees(x * 31 + z * 47).x;
}

Mesh closedBox(glm::dvec3 min, glm::dvec3 max) {
    Mesh mesh{.name = "Box", .normals = Array<glm::vec3>(8, glm::vec3(0))};
    for (int corner = 0; corner < 8; ++corner)
        mesh.positions.push_back(glm::mix(min, max, glm::bvec3(corner & 1, corner & 2, corner & 4)));
    for (const glm::uvec4 face :
         {glm::uvec4(0, 4, 6, 2), {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}) {
        mesh.triangles.emplace_back(face.x, face.y, face.z);
        mesh.triangles.emplace_back(face.x, face.z, face.w);
    }
    return mesh;
}

Mesh ball(double radius) {
    Mesh mesh = terrain({{0, 0}, {1, 1}}, 64);
    for (size_t index = 0; index < mesh.positions.size(); ++index) {
        const glm::dvec2 around = cosSinDegrees(-360 * mesh.positions[index].x);
        const glm::dvec2 down = cosSinDegrees(180 * mesh.positions[index].z);
        const glm::dvec3 outward(down.y * around.x, down.x, down.y * around.y);
        mesh.normals[index] = outward;
        mesh.positions[index] = outward * radius;
    }
    return mesh;
}

Mesh named(std::string name, Mesh mesh) {
    mesh.name = std::move(name);
    return mesh;
}

std::shared_ptr<Scene> sceneOf(std::vector<Mesh> meshes) {
    auto scene = std::make_shared<Scene>(Scene{.meshes = std::move(meshes), .materials = {{}}, .nodes = {{"Root"}}});
    for (uint32_t mesh = 0; mesh < scene->meshes.size(); ++mesh)
        scene->instances.push_back({.mesh = mesh});
    return scene;
}

Recipe recipeOn(Mesh ground, double density) {
    return {.ground = {{.file = "ground.glb", .scene = sceneOf({std::move(ground)})}},
            .layers = {{.density = density}}};
}

Image greyImage(uint32_t width, uint32_t height, const std::function<int(uint32_t, uint32_t)>& value) {
    Image image = Image::allocate(width, height, 1, SampleType::U8);
    for (uint32_t index = 0; index < image.pixelCount(); ++index)
        image.samples<uint8_t>()[index] = static_cast<uint8_t>(value(index % width, index / width));
    return image;
}

MapLookup lookupOf(Image image) {
    return {.file = "map.png", .images = {std::move(image)}};
}

ShapeSource curveOf(std::vector<glm::dvec2> points, bool smooth) {
    ShapeSource shape{.curve = std::move(points), .smooth = smooth};
    shape.scene = std::make_shared<Scene>(sceneOfPath(shape));
    return shape;
}

ShapeSource outlineOf(std::vector<glm::dvec2> points, bool smooth) {
    ShapeSource shape{.outline = std::move(points), .smooth = smooth};
    shape.scene = std::make_shared<Scene>(sceneOfPath(shape));
    return shape;
}

std::pair<Paint::Place, Paint::Page> pageOf(Paint::Place place, const std::function<int(uint32_t, uint32_t)>& value) {
    return {place, {.image = greyImage(Paint::kPageTexels, Paint::kPageTexels, value)}};
}

Recipe dressedLevel() {
    const ShapeSource road = curveOf({{-25, -3}, {-4, 6}, {9, -8}, {25, 2}});
    const auto waves = [](uint32_t x, uint32_t z) { return static_cast<int>(x / 2 + z / 3) % 256; };
    MapLookup turned = lookupOf(greyImage(9, 7, [](uint32_t x, uint32_t y) { return (x * x + y * 7) % 13 * 21; }));
    turned.rect = {{-9, -9}, {20, 11}};
    turned.rotate = 25;
    turned.strength = 0.5;
    Recipe recipe = recipeOn(terrain({{-20, -20}, {20, 20}}, 6), 40);
    recipe.blockers = {{.shape = road, .margin = 1, .soft = 1.5}};
    recipe.layers = {
        {.visibility = {turned},
         .avoid = {{"wheat"}, {.layer = "verge", .strength = 0.5}, {.layer = "bush", .radius = 0.7, .soft = 1}},
         .paint = Paint{.pageSize = 8,
                        .pages = {pageOf({PaintKind::Density, -1, 1}, waves), pageOf({PaintKind::Density, 1, 1}, waves),
                                  pageOf({PaintKind::Size, 0, 0}, waves)}},
         .blockers = {{.shape = {.scene = sceneOf({ball(5)})}, .soft = 3, .strength = 0.6}},
         .taper = 0.5,
         .combMap = turned,
         .tuftBlades = 2},
        {.name = "wheat",
         .near = {{.shape = outlineOf({{-30, -30}, {3, -14}, {-2, -5}, {-15, -6}}, true)}},
         .rows = RowPattern{.spacing = 1.7, .bearing = 20}},
        {.name = "verge",
         .noise = Noise{.size = 4, .name = "damp", .invert = true},
         .near = {{.shape = road, .min = 3, .max = 5, .soft = 2}}},
        {.name = "bush", .density = 0.03},
    };
    return recipe;
}

std::shared_ptr<MemoryFile> bakeFile(const Recipe& recipe, const BakeOptions& options) {
    auto file = std::make_shared<MemoryFile>();
    Baker(recipe).bake(*file, options);
    return file;
}

std::vector<GrownRoot> rootsOf(const Recipe& recipe, size_t layerIndex) {
    const Reader file(bakeFile(recipe));
    const Layer& layer = file.layers().at(layerIndex);
    std::vector<GrownRoot> roots;
    ChunkData data;
    for (const Chunk& chunk : layer.chunks) {
        file.validate(layer, chunk, data);
        file.read(layer, chunk, data);
        const BladeDecoder decoder(layer, chunk);
        for (uint32_t index = 0; index < chunk.rootCount; ++index)
            roots.push_back({glm::dvec3(decoder.latticePoint(data.roots[index])) * layer.latticeStep(),
                             data.roots[index], layer.hasColor ? data.colors[index] : 0,
                             (index + 0.5) / chunk.rootCount});
    }
    return roots;
}

std::vector<Blade> bladesOf(const Recipe& recipe) {
    const Reader file(bakeFile(recipe));
    const Layer& layer = file.layers().at(0);
    std::vector<Blade> blades;
    ChunkData data;
    for (const Chunk& chunk : layer.chunks) {
        file.read(layer, chunk, data);
        for (const PackedRoot root : data.roots)
            for (uint32_t member = 0; member < layer.tuftBlades; ++member)
                blades.push_back(BladeDecoder(layer, chunk)(root, member));
    }
    return blades;
}

RootSet setOf(const std::vector<GrownRoot>& roots) {
    RootSet set;
    for (const auto& [at, packed, color, rank] : roots)
        set.push_back({at.x, at.y, at.z, static_cast<double>(packed.x >> 28), static_cast<double>(packed.y & 15),
                       static_cast<double>(packed.y >> 18), static_cast<double>(color)});
    std::sort(set.begin(), set.end());
    return set;
}

double countWhere(const std::vector<GrownRoot>& roots, const std::function<bool(glm::dvec3)>& test) {
    return static_cast<double>(std::ranges::count_if(roots, test, &GrownRoot::position));
}

double shareIn(const std::vector<GrownRoot>& roots, const Rect& area, double density) {
    const double count = countWhere(roots, [&](glm::dvec3 at) {
        return at.x >= area.min.x && at.x < area.max.x && at.z >= area.min.y && at.z < area.max.y;
    });
    return count / (density * (area.max.x - area.min.x) * (area.max.y - area.min.y));
}

double closestPair(std::vector<GrownRoot> roots, double density) {
    std::sort(roots.begin(), roots.end(), [](const auto& a, const auto& b) { return a.position.x < b.position.x; });
    double closest = HUGE_VAL;
    for (size_t first = 0; first < roots.size(); ++first)
        for (size_t next = first + 1; next < roots.size() && roots[next].position.x - roots[first].position.x < closest;
             ++next)
            if (std::abs(roots[next].position.z - roots[first].position.z) < closest)
                closest = std::min(closest, glm::distance(roots[first].position, roots[next].position));
    return closest / std::sqrt(2 / (std::sqrt(3.0) * density));
}

} // namespace grassbake::test
