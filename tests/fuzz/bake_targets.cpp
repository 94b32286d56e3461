// Recipes and raw heightmaps, through to a small bake whose file must be valid.

#include "codecs.h"
#include "targets.h"

#include "bake/baker.h"
#include "bake/rules.h"
#include "common/plant_files.h"
#include "recipe/key_ranges.h"
#include "recipe/recipe_edit.h"
#include "recipe/recipe_file.h"

#include <tbb/task_arena.h>

namespace grassbake::fuzz {
namespace {

/// Bakes a region that holds a few hundred roots of level ground. Walls have no such bound, and are left out.
void bakeCorner(Recipe recipe) {
    double densest = 0;
    for (LayerRecipe& layer : recipe.layers) {
        densest = std::max(densest, layer.density);
        layer.maxSlope = std::min(layer.slopeLimit(), 85.0);
    }
    const glm::dvec3 centre = recipe.ground.front().placement.translate;
    const double reach = std::sqrt(100 / densest);
    recipe.region = {glm::dvec2(centre.x, centre.z) - reach, glm::dvec2(centre.x, centre.z) + reach};

    static tbb::task_arena oneThread(1);
    const auto file = std::make_shared<MemoryFile>();
    const BakeReport report = oneThread.execute([&] { return Baker(recipe).bake(*file); });
    try {
        const Reader reader(file);
        promise(reader.directory().bladeCount() == report.blades, "the report counts the file's blades");
        ChunkData scratch;
        for (const Layer& layer : reader.layers())
            for (const Chunk& chunk : layer.chunks)
                reader.validate(layer, chunk, scratch);
    } catch (const Error& error) {
        promise(false, error.what());
    }
}

Image rampImage(uint32_t channels) {
    return test::makeImage(3, 4, channels, SampleType::U8,
                           [](uint32_t x, uint32_t y, uint32_t) { return x * y / 6.0; });
}

std::shared_ptr<const Scene> hillAndRock() {
    Scene scene{.materials = {{.name = "soil"}}, .nodes = {{"hill"}, {"rock"}}, .instances = {{0, 0}, {1, 1}}};
    scene.meshes = {
        test::makeGrid({.size = {4, 4}, .cells = 2, .height = [](double x, double z) { return x * z / 9; }}),
        test::makeGrid({.size = {0.5, 0.5}, .cells = 1, .height = [](double, double) { return 0.3; }})};
    for (Mesh& mesh : scene.meshes) {
        mesh.normals.assign(mesh.positions.size(), {0, 1, 0});
        mesh.colors.assign(mesh.positions.size(), glm::vec4(0.5));
    }
    return std::make_shared<Scene>(std::move(scene));
}

/// Stands in for loadInputs(), which would open whatever files the fuzzer names.
void loadStandIns(Recipe& recipe) {
    static const std::shared_ptr<const Scene> kScene = hillAndRock();
    static const Image kGrey = rampImage(1);
    static const Image kColor = rampImage(3);
    for (Ground& ground : recipe.ground) {
        if (ground.heightmap) {
            ground.heightmap->heights = kGrey;
        } else {
            ground.scene = kScene;
            ground.textures = {kColor};
        }
        forEachOwnMap(ground, [](MapLookup& map) { map.images = {kGrey}; });
    }
    forEachShapeRule(recipe, [](auto& rule, auto*) { rule.shape.scene = rule.shape.file.empty() ? nullptr : kScene; });
    for (LayerRecipe& layer : recipe.layers) {
        forEachMap(layer, [&](MapLookup& map, bool isColor) {
            map.images.assign(recipe.ground.size(), isColor ? kColor : kGrey);
        });
        for (PlantSource& mesh : layer.meshes)
            mesh.plant = test::tinyPlant();
    }
}

void runRecipe(std::string_view input) {
    Recipe recipe = parseRecipe(input, "level.json");
    if (!recipe.layers.empty() && input.size() % 4 == 0) {
        const std::string edited = setRecipeValue(input, "level.json", {"layers", 0U, "look", "height"}, "0.75");
        promise(parseRecipe(edited, "level.json").layers.at(0).look.height == 0.75F, "an edit reads back");
    }
    loadStandIns(recipe);
    bakeCorner(std::move(recipe));
}

Seeds recipeSeeds() {
    return {R"({"ground": "a.glb"})",
            "\xEF\xBB\xBF// A level\r\n{\"ground\": \"a.glb\"}",
            R"({"ground": {"file": "d\a.obj", "up": "y", "scale": [1.5, 2e0, 1], "rotate": [0, 10, 0],
"translate": [1e3, 0, -2.5], "displacement": {"file": "d.png", "strength": 0.2, "midpoint": 0.5}}, /* c */
"blockers": [{"include": "ro*", "margin": 0.1, "soft": 0.2, "clearance": 2}, "b.fbx",], "max_size": "2 MB"})",
            R"({"ground": {"file": "h.r16", "size": [4, 3e0], "height_scale": 1e0, "height_offset": -1, "flip_x": true,
"holes": "o.png", "raw_size": [3, 4], "raw_type": "f32", "maps": {"s": "s.png"}}, "seed": 7, "region": [0, 0, 9, 9],
"layers": {"density": 4e1, "visibility": {"name": "s", "channel": "g", "low": 0.1, "high": 0.9, "invert": true}}})",
            R"({"ground": "a.glb", "defaults": {"taper": 0.5, "look": {"tip_color": "#e0c878"}}, "layers": [
{"name": "\u00e9", "slope": {"min": 1, "max": 50, "soft": 5}, "altitude": {"max": 1e0, "soft": 1}, "tuft_blades": 3,
"noise": {"size": 1e0, "coverage": 0.6}, "vertex_color": "r", "color_from_ground": true, "exclude": ["r?ck"]},
{"size_map": {"file": "s.png", "rect": [0, 0, 2e0, 2], "repeat": true}, "color_map": "c.png", "chunk_size": 4,
"tile_side": 8, "min_size": 0.5, "max_slope": 70}]})",
            R"({"ground": "a.glb", "layers": [{"species": "wheat", "look": {"mesh_detail": 2}},
{"mesh": ["p.glb", {"file": "q.obj", "weight": 3e0, "up": "z"}], "tuft_blades": 2}]})",
            R"({"ground": "a.glb", "shapes": {"name": "f", "outline": [[0, 0], [2e0, 0], [1, 1.5]], "smooth": true},
"noises": {"name": "n", "size": 1e0}, "blockers": {"curve": [[0, 1], [1e0, 1], [3, 0]], "margin": 0.1, "strength": 0.5},
"layers": [{"name": "a", "density": 3e0, "near": [{"shape": "f", "min": 0.1, "max": 1e0, "soft": 0.2}, "b.obj"],
"rows": {"spacing": 0.4, "bearing": 30}, "noise": {"name": "n", "invert": true}, "paint": {"bare": false}},
{"avoid": ["a", {"layer": "a", "radius": 0.2, "soft": 0.1}], "blockers": {"shape": "f"}, "comb_map": "c.png",
"visibility": {"file": "k.png", "classes": [1, 2], "rotate": 15, "strength": 0.9}}]})"};
}

/// What a recipe would say, in front of the samples.
struct HeightsChoices {
    uint8_t type;
    uint8_t flags;
    uint8_t columns;
    uint8_t rows;
    float density;
    glm::vec2 size;
    float heightScale;
    float heightOffset;
    glm::vec2 place;
};

void runHeights(std::string_view input) {
    Choices choices{input};
    const auto header = choices.take<HeightsChoices>();
    for (const auto& [range, value] : {std::pair(rangeOfLayerKey("density"), header.density),
                                       {rangeOfGroundKey("size"), header.size.x},
                                       {rangeOfGroundKey("size"), header.size.y},
                                       {rangeOfGroundKey("height_scale"), header.heightScale},
                                       {rangeOfGroundKey("height_offset"), header.heightOffset},
                                       {rangeOfGroundKey("translate"), header.place.x},
                                       {rangeOfGroundKey("translate"), header.place.y}})
        if (!(value >= range.min && value <= range.max))
            return; // as recipes and flags refuse
    const RawLayout layout{header.rows == 0 ? 0U : header.columns, header.columns == 0 ? 0U : header.rows,
                           static_cast<SampleType>(header.type % 3), (header.flags & 1) != 0};
    const Heightmap heightmap{.size = header.size,
                              .heightScale = header.heightScale,
                              .heightOffset = header.heightOffset,
                              .from = static_cast<TerrainSource>((header.flags >> 3) % 3),
                              .flipX = (header.flags & 2) != 0,
                              .flipZ = (header.flags & 4) != 0,
                              .heights = importer::readRaw(*fileOf(choices.rest), layout, importer::ImageUse::Heights)};
    if (std::min(heightmap.heights.width, heightmap.heights.height) < 2)
        return; // as importHeights() refuses
    const Placement placement{.translate = {header.place.x, 0, header.place.y}};
    bakeCorner({.ground = {{.file = "heights.raw", .placement = placement, .heightmap = heightmap}},
                .layers = {{.density = header.density, .maxSlope = 85}}});
}

Seeds heightsSeeds() {
    const auto seed = [](SampleType type, glm::u8vec2 size, const std::string& samples) {
        const HeightsChoices header{static_cast<uint8_t>(type), 0, size.x, size.y, 40, {2, 3}, 1, 0, {0, 0}};
        return test::bytesOf(std::vector{header}) + samples;
    };
    return {seed(SampleType::U8, {2, 3}, "abcdef"), seed(SampleType::U16, {0, 0}, "a rolling hillside"),
            seed(SampleType::F32, {0, 0}, test::bytesOf<float>({0, 0.1F, 0.4F, 0.2F, 0.3F, 0.1F, 0, 1, NAN}))};
}

} // namespace

const Target kRecipeTarget{"recipe", recipeSeeds, runRecipe};
const Target kHeightsTarget{"heights", heightsSeeds, runHeights};

} // namespace grassbake::fuzz
