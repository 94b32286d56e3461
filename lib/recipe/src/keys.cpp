// The keys of a recipe, its ground and its layers. Those of rules are in rule_keys.cpp.

#include "keys.h"

#include "species.h"
#include "values.h"

#include "bake/avoidance.h"
#include "image/read.h"
#include "recipe/key_ranges.h"

#include <grassbake/format.h>

#include <fmt/format.h>

#include <set>

namespace grassbake::recipe {
namespace {

constexpr uint32_t kMaxRawSide = 65'537;

Form<Displacement> displacementForm() {
    const Keys<Displacement> own{
        key("strength", &Displacement::strength, number(-1e4, 1e4), "Metres from black to white."),
        key("midpoint", &Displacement::midpoint, number(0, 1), "The value that leaves the ground where it is."),
    };
    return checked(object("displacement", keysOf(&Displacement::map, mapKeys()) + own, "file"),
                   [](const Place& place, const Displacement& displacement) { checkMap(place, displacement.map); });
}

/// Another place for the channel of the holes, which is written as the map's own.
Form<Heightmap> holesChannelForm() {
    const Form<std::optional<Channel>> form = optional(channel());
    return {form.shape,
            [form](const Place& place, Heightmap& heightmap) {
                MapLookup unused;
                form.read(place, (heightmap.holes ? *heightmap.holes : unused).channel);
            },
            [](const Heightmap&, const std::filesystem::path&) { return Json(); }};
}

Keys<Heightmap> heightmapKeys() {
    const auto whole = [](Form<double> form, const char* advice) {
        return checked(std::move(form), [advice](const Place& place, double value) {
            if (value != std::floor(value))
                place.fail("must be a whole number", advice);
        });
    };
    const Form<double> samples = whole(number(2, kMaxRawSide), "Write the number of samples, as in [1025, 513].");
    const Form<double> tiles = whole(number(-1e6, 1e6), "Use \"translate\" to move it by metres.");
    Form<glm::uvec2> rawSize = vector<glm::uvec2>(samples, true);
    rawSize.write = [write = rawSize.write](const glm::uvec2& size, const std::filesystem::path& folder) {
        return size.x == 0 ? Json() : write(size, folder);
    };
    return {
        key("from", &Heightmap::from, optional(choice<TerrainSource>({"image", "unity", "unreal"})),
            "Heightmaps: the engine that exported it and its maps, whose axes, row order and heights to follow."),
        key("size", &Heightmap::size, optional(vector<glm::dvec2>(number(1e-3, kFar), true)),
            "Heightmaps: metres from the first sample to the last, as one number or [X, Z]."),
        key("tile", &Heightmap::tile, vector<glm::ivec2>(tiles),
            "Heightmaps: its place [X, Z] in a grid of tiles, which moves it by so many times its size."),
        key("height_scale", &Heightmap::heightScale, optional(number(-kFar, kFar)),
            "Heightmaps: metres from black to white, or for each unit of a floating-point file."),
        key("height_offset", &Heightmap::heightOffset, number(-kFar, kFar),
            "Heightmaps: metres added to every height."),
        key("channel", &Heightmap::channel, optional(channel()),
            "Heightmaps: the channel that holds the heights; by default, the one that varies."),
        key("no_data", &Heightmap::noData, optional(number(-3.5e38, 3.5e38)),
            "Heightmaps: a stored value that marks samples where there is no ground."),
        key("flip_x", &Heightmap::flipX, boolean(), "Heightmaps: reverses the columns."),
        key("flip_z", &Heightmap::flipZ, boolean(), "Heightmaps: reverses the rows."),
        key("diagonal", &Heightmap::diagonal, optional(choice<Diagonal>({"falling", "rising"})),
            "Heightmaps: splits each cell from its top left corner in the image, or from its bottom left."),
        key("holes", &Heightmap::holes, optional(mapForm()),
            "Heightmaps: a map that is black where there is no ground."),
        {"holes_channel", "Heightmaps: the same as the channel of holes.", holesChannelForm()},
        key("color", &Heightmap::color, file(),
            "Heightmaps: an sRGB image of the ground, for previews and for color_from_ground."),
        key("raw_size", &Heightmap::rawSize, rawSize, "Raw heightmaps that are not square: [columns, rows]."),
        key("raw_type", &Heightmap::rawType, optional(choice<SampleType>({"u8", "u16", "f32"})),
            "Raw heightmaps: the type of a sample; by default it follows the extension and the length."),
        key("raw_big_endian", &Heightmap::rawBigEndian, boolean(), "Raw heightmaps: the high byte comes first."),
    };
}

/// The heightmap's keys as the ground's own. They are read after "file", and refused for a mesh.
Keys<Ground> groundHeightmapKeys() {
    Keys<Ground> keys;
    for (const Key<Heightmap>& key : heightmapKeys()) {
        const auto read = [read = key.form.read](const Place& place, Ground& ground) {
            if (ground.heightmap)
                read(place, *ground.heightmap);
            else
                place.fail("is for heightmaps, and this ground is a mesh",
                           "Remove it. \"scale\" and \"translate\" size and move a mesh.");
        };
        const auto write = [write = key.form.write](const Ground& ground, const std::filesystem::path& folder) {
            return write(ground.heightmap.value_or(Heightmap()), folder);
        };
        keys.push_back({key.name, key.help, {key.form.shape, read, write}});
    }
    return keys;
}

Form<PlantSource> meshForm() {
    const Keys<PlantSource> own{
        required(key("file", &PlantSource::file, file(), "A mesh of one plant, standing on its origin.")),
        key("weight", &PlantSource::weight, number(1e-3, 1e6), "How often it grows, beside the layer's other meshes."),
    };
    return object("mesh",
                  own + keysOf(&PlantSource::names, nameKeys()) + keysOf(&PlantSource::placement, placementKeys()),
                  "file");
}

Form<Scenery> sceneryForm() {
    const Keys<Scenery> own{required(key("file", &Scenery::file, file(), "A mesh."))};
    return object("scenery", own + keysOf(&Scenery::names, nameKeys()) + keysOf(&Scenery::placement, placementKeys()),
                  "file");
}

/// It notes which fields are stated, since the others depend on whether the layer ends up with a mesh.
Form<LayerRecipe> lookForm() {
    Keys<Look> keys;
    for (const LookField& field : lookFields())
        keys.push_back({std::string(field.name), std::string(field.help), lookField(field)});
    const Form<Look> form = object("look", keys, "", defaultLook());
    const auto read = [form](const Place& place, LayerRecipe& layer) {
        form.read(place, layer.look);
        for (const LookField& field : lookFields())
            if (place.value.find(field.name))
                layer.statedLook.insert(field.name);
    };
    const auto write = [form](const LayerRecipe& layer, const std::filesystem::path& folder) {
        Json fields = layer.meshes.empty() ? form.write(layer.look, folder) : Json::object();
        for (const LookField& field : lookFields())
            if (layer.statedLook.contains(field.name))
                fields[std::string(field.name)] = lookField(field).write(layer.look, folder);
        return fields;
    };
    return {form.shape, read, write};
}

void completeLook(const Place& /*place*/, LayerRecipe& layer) {
    constexpr float kCombWithDirection = 0.7F;
    Look usual = layer.meshes.empty() ? defaultLook() : defaultPlantLook();
    if (layer.combMap || layer.statedLook.contains("comb_bearing"))
        usual.comb = kCombWithDirection;
    for (const LookField& field : lookFields())
        if (!layer.statedLook.contains(field.name))
            std::ranges::copy(field.in(usual), field.in(layer.look).begin());
}

/// It reads the defaults a second time, for the layers that have a species of their own.
Form<Level> defaultsForm(const Form<LayerRecipe>& layer) {
    Form<Level> form = throughMember(&Level::defaults, layer);
    form.read = [layer](const Place& place, Level& level) {
        layer.read(place, level.defaults);
        Value own = place.value;
        std::erase_if(own.items, [](const Value& item) { return item.key == "species"; });
        layer.read({place.source, own, place.path}, level.defaultsWithoutSpecies);
    };
    return form;
}

/// Each layer starts as a copy of the defaults.
Form<Level> layersForm(const Form<LayerRecipe>& layer) {
    Form<Level> form = throughMember(&Level::recipe, throughMember(&Recipe::layers, list(layer, kMaxLayers)));
    form.read = [layer](const Place& place, Level& level) {
        std::set<std::string> names;
        forEachItem(place, kMaxLayers, [&](const Place& item) {
            LayerRecipe& added = level.recipe.layers.emplace_back(
                item.value.find("species") ? level.defaultsWithoutSpecies : level.defaults);
            layer.read(item, added);
            if (!names.insert(added.name).second)
                item.at("name").fail(fmt::format("repeats the name \"{}\"", added.name),
                                     "Give each layer a \"name\" of its own.");
        });
        if (names.empty())
            place.fail("is empty", "Add a layer, or remove \"layers\" to get one of ordinary grass.");
    };
    return form;
}

Form<PreviewSettings> previewForm() {
    Keys<PreviewSettings> keys;
    for (const PreviewField& field : previewFields())
        keys.push_back(
            key(std::string(field.name), field.member, number(field.min, field.max), std::string(field.help)));
    return object("preview", keys);
}

Form<Level> makeLevelForm() {
    const Form<LayerRecipe> layer = layerForm();
    const Keys<Level> schema{key("$schema", &Level::schema, text(), "Where editors find the JSON Schema.")};
    const Keys<Recipe> scene{
        required(key("ground", &Recipe::ground, list(groundForm(), kMaxMeshes),
                     "The meshes and heightmaps that grass grows on.")),
        key("shapes", &Recipe::shapes, namedShapesForm(), "Curves, outlines and meshes that rules know by name."),
        key("noises", &Recipe::noises, namedNoisesForm(), "Patches that layers know by name, and so share."),
        key("blockers", &Recipe::blockers, list(blockerForm(), kMaxMeshes),
            "Shapes that keep all grass away: roads, rocks, water."),
        key("scenery", &Recipe::scenery, list(sceneryForm(), kMaxMeshes),
            "Meshes that grassview and render draw, and that neither grow nor block anything."),
    };
    // In this order, as each is the starting point of the next.
    const Keys<Level> layers{
        {"seed", "The seed of every layer that has none of its own.",
         checked(throughMember(&Level::defaults, throughMember(&LayerRecipe::seed, integer(0, UINT64_MAX))),
                 [](const Place&, Level& level) { level.defaultsWithoutSpecies = level.defaults; })},
        {"defaults", "Settings that every layer starts from.", defaultsForm(layer)},
        {"layers", "What grows. Without this key there is one, made from the defaults.", layersForm(layer)},
    };
    const Keys<Recipe> limits{
        key("region", &Recipe::region, optional(rectangle(false)), "Bake only the roots inside [X0, Z0, X1, Z1]."),
        key("max_blades", &Recipe::maxBlades, optional(amount()),
            "A bake with more blades fails: a number, or \"20M\"."),
        key("max_size", &Recipe::maxBytes, optional(amount()), "A bake that is larger fails: bytes, or \"200 MB\"."),
    };
    const Keys<Level> preview{key("preview", &Level::preview, previewForm(),
                                  "How grassview and render show the level. No bake depends on it.")};
    const Keys<Level> keys = schema + keysOf(&Level::recipe, scene) + layers + keysOf(&Level::recipe, limits) + preview;
    return checked(object("recipe", keys), [](const Place& place, Level& level) {
        if (level.recipe.ground.empty())
            place.at("ground").fail("is empty", "Give a mesh or a heightmap.");
        if (level.recipe.layers.empty())
            level.recipe.layers.push_back(level.defaults);
        try {
            static_cast<void>(avoidOrder(level.recipe));
        } catch (const Error& error) {
            place.source.fail(place.at("layers").value.begin, error.id(), error.what(), error.remedy());
        }
    });
}

} // namespace

const Form<Level>& levelForm() {
    static const Form<Level> kForm = makeLevelForm();
    return kForm;
}

Form<Ground> groundForm() {
    Key<Ground> fileKey = key(
        "file", &Ground::file, file(),
        "A mesh, or a heightmap image or raw file. With {x} and {z} for numbers, or * for any text, every such tile.");
    fileKey.form = checked(fileKey.form, [](const Place& place, Ground& ground) {
        const InputArray* array = place.source.level ? findArray(place.source.level->arrays, ground.file) : nullptr;
        if (array ? std::holds_alternative<ImageArray>(*array) : isImagePath(ground.file))
            ground.heightmap.emplace();
    });
    const Keys<Ground> maps{
        key("maps", &Ground::maps, namedFiles(), "This ground's own images, by the names that layers know them by."),
        key("displacement", &Ground::displacement, optional(displacementForm()),
            "A map that moves roots along the normal, onto the surface that the engine draws."),
    };
    const Keys<Ground> keys = Keys<Ground>{required(fileKey)} + keysOf(&Ground::names, nameKeys()) +
                              keysOf(&Ground::placement, placementKeys()) + maps + groundHeightmapKeys();
    return object("ground", keys, "file");
}

Form<LayerRecipe> layerForm() {
    using Layer = LayerRecipe;
    const Keys<Layer> first{
        {"species", "A built-in species, or a file of layer keys, to start from.", speciesForm()},
        key("name", &Layer::name, text(), "Names the layer in the baked file, and gives it a pattern of its own."),
        key("density", &Layer::density, number(1e-9, 1e6), "Blades a square metre, where nothing thins them."),
        key("seed", &Layer::seed, integer(0, UINT64_MAX), "Another seed gives other blades."),
        key("max_slope", &Layer::maxSlope, optional(number(0, 180)),
            "Triangles steeper than this many degrees grow nothing: 60, unless slope asks for more."),
    };
    const Keys<Layer> rest{
        key("size_map", &Layer::sizeMap, optional(mapForm()), "A map of blade size: full on white, min_size on black."),
        key("taper", &Layer::taper, number(0, 1), "How much blades shrink where the layer thins out."),
        key("min_size", &Layer::minSize, number(0, 1), "The smallest size that size_map and taper give."),
        key("color_map", &Layer::colorMap, optional(checked(object("color_map", imageKeys(), "file"), checkMap)),
            "An sRGB image that colours the tips."),
        key("color_from_ground", &Layer::colorFromGround, boolean(),
            "Colours the tips like the ground's base colour and its texture."),
        key("comb_map", &Layer::combMap, optional(checked(object("comb_map", imageKeys(), "file"), checkMap)),
            "A flow map of the direction in which blades are combed, in place of the look's comb_bearing."),
        key("tuft_blades", &Layer::tuftBlades, smallInteger(1, kMaxTuftBlades),
            "Blades that grow from each stored root. More make a smaller file at the same density."),
        key("chunk_size", &Layer::chunkSize, optional(powerOfTwo(0x1p-10, 0x1p24)),
            "Metres across a chunk, a power of two. By default it follows the density."),
        key("tile_side", &Layer::tileSide, optional(powerOfTwo(0x1p-10, 0x1p24)),
            "Metres across the pattern of roots, a power of two. Pin it to keep blades as the density changes."),
        key("mesh", &Layer::meshes, list(meshForm(), kMaxLayerPlants),
            "A plant that grows in place of each blade, or a list to pick from."),
        {"look", "The blades' shape and colour.", lookForm()},
    };
    return writtenOverSpecies(
        checked(object("layer", first + keysOf(&Layer::names, nameKeys()) + ruleKeys() + rest), completeLook));
}

} // namespace grassbake::recipe

namespace grassbake {
namespace {

NumberRange rangeIn(std::string_view list, std::string_view key) {
    const recipe::Shape::Key* found = recipe::levelForm().shape->find(list)->shape->item->find(key);
    if (found == nullptr)
        throw std::invalid_argument(fmt::format("there is no key {}", key));
    return found->shape->range;
}

} // namespace

NumberRange rangeOfLayerKey(std::string_view key) {
    return rangeIn("layers", key);
}

NumberRange rangeOfGroundKey(std::string_view key) {
    return rangeIn("ground", key);
}

} // namespace grassbake
