#include "bake/digests.h"

#include "content_digests.h"
#include "layer_plan.h"
#include "recipe_settings.h"

namespace grassbake {
namespace {

void addLayer(Digest& digest, const LayerInfo& layer) {
    digest.addRange(layer.name).addRange(lookValues(layer.look)).add(layer.chunkBits);
    for (const LayerPlant& grown : layer.plants)
        digest.add(grown.digest, grown.picks);
    for (const auto& [key, value] : layer.settings)
        digest.addRange(key).addRange(value);
}

void addScene(Digest& digest, const Scene& scene, ContentDigests& contents) {
    for (const Mesh& mesh : scene.meshes)
        digest.addRange(mesh.name).add(contents.of(mesh), mesh.material);
    for (const Material& material : scene.materials)
        digest.addRange(material.name).add(digestOf(material));
    for (const Node& node : scene.nodes)
        digest.addRange(node.name).add(node.parent, node.undrawn);
    for (const Instance& instance : scene.instances)
        digest.add(instance.mesh, instance.node, instance.toWorld);
}

/// `source` is a Ground or a ShapeSource.
Digest digestOfSource(const auto& source, ContentDigests& contents) {
    Digest digest;
    digest.add(source.placement.matrix());
    for (const std::vector<std::string>* patterns : {&source.names.include, &source.names.exclude}) {
        digest.add(uint64_t{patterns->size()});
        for (const std::string& pattern : *patterns)
            digest.addRange(pattern);
    }
    if (source.scene)
        addScene(digest, *source.scene, contents);
    return digest;
}

uint64_t digestOfMaps(const Recipe& recipe, size_t index, ContentDigests& contents) {
    const Ground& ground = recipe.ground[index];
    Digest digest;
    const auto addMap = [&](const MapLookup& map, const Image& image) {
        const PlacedMap placed = placeMap(map, image, ground);
        digest.add(contents.of(image), placed.projection.uvSet, placed.projection.min, placed.projection.size,
                   placed.projection.turn, placed.ramp, placed.sampler.wrap);
    };
    forEachOwnMap(ground, [&](const MapLookup& map) { addMap(map, map.images.at(0)); });
    for (const LayerRecipe& layer : recipe.layers)
        forEachMap(layer, [&](const MapLookup& map, bool /*isColor*/) { addMap(map, map.images.at(index)); });
    for (const Image& texture : ground.textures)
        digest.add(contents.of(texture));
    if (ground.displacement)
        digest.add(ground.displacement->strength, ground.displacement->midpoint);
    return digest.value();
}

} // namespace

uint64_t ContentDigests::of(const Image& image) {
    const auto [known, isNew] = known_.try_emplace(image.pixels.get());
    if (isNew)
        known->second = Digest()
                            .add(image.width, image.height, image.channels)
                            .addRange(std::span(image.pixels.get(), image.byteSize()))
                            .value();
    return known->second;
}

uint64_t ContentDigests::of(const Mesh& mesh) {
    const auto [known, isNew] = known_.try_emplace(&mesh);
    if (isNew) {
        Digest digest;
        digest.addRange(mesh.positions).addRange(mesh.normals).addRange(mesh.colors).addRange(mesh.triangles);
        digest.add(mesh.isLines);
        for (const Array<glm::vec2>& uvs : mesh.uvSets)
            digest.addRange(uvs);
        for (const Array<glm::vec4>& colors : mesh.extraColors)
            digest.addRange(colors);
        known->second = digest.value();
    }
    return known->second;
}

uint64_t digestOf(const HeightmapLayout& layout) {
    return Digest()
        .add(layout.toWorld, layout.last, layout.sharePerUnit, layout.scale, layout.offset, layout.diagonal,
             layout.flipsUv)
        .value();
}

uint64_t digestOf(const Material& material) {
    return Digest().add(material.baseColor, material.uvSet, material.uvTransform, material.wrap).value();
}

uint64_t digestOf(const ShapeRule& rule) {
    return Digest()
        .add(rule.clearance, rule.depth, rule.ramp, rule.bareTo.value_or(-1), rule.unites, rule.shape->outline.empty())
        .value();
}

uint64_t digestOfSettings(const Recipe& recipe) {
    checkSettings(recipe);
    Digest digest;
    digest.add(kFormatVersion, kBakerVersion, recipe.tileSize.value_or(0));
    for (const LayerRecipe& layer : recipe.layers)
        addLayer(digest, layerInfoOf(recipe, layer));
    return digest.value();
}

uint64_t digestOf(const Directory& directory) {
    Digest digest;
    digest.add(directory.version, directory.tile.value_or(TilePlace{}));
    for (const Layer& layer : directory.layers) {
        addLayer(digest, layer);
        digest.addRange(layer.chunks);
    }
    return digest.value();
}

uint64_t shardFingerprint(const Recipe& recipe) {
    Digest digest;
    digest.add(digestOfSettings(recipe));
    if (recipe.portion)
        return digest.add(recipe.portion->placesDigest).value();
    return digest.add(uint64_t{recipe.ground.size()}, uint64_t{recipe.blockers.size()}).value();
}

std::vector<ShardInput> digestInputs(const Recipe& recipe) {
    enum Kind : uint64_t { kGround, kMaps, kBlocker, kLayerShape, kPaint, kKinds };
    ContentDigests contents;
    std::vector<ShardInput> inputs;
    for (size_t index = 0; index < recipe.ground.size(); ++index) {
        const Ground& ground = recipe.ground[index];
        const uint64_t number = recipe.portion ? recipe.portion->groundNumbers[index] : index;
        Digest digest = digestOfSource(ground, contents);
        if (ground.heightmap)
            digest.add(digestOf(HeightmapLayout(ground)), contents.of(ground.heightmap->heights));
        inputs.push_back({number * kKinds + kGround, digest.value()});
        if (!ground.isNeighbour)
            inputs.push_back({number * kKinds + kMaps, digestOfMaps(recipe, index, contents)});
    }
    uint64_t blockers = 0;
    uint64_t layerShapes = 0;
    forEachShapeRule(recipe, [&](const auto& settings, const LayerRecipe* layer) {
        uint64_t number = layer != nullptr ? layerShapes++ : blockers++;
        if (layer == nullptr && recipe.portion)
            number = recipe.portion->blockerNumbers[number];
        if (!settings.shape.isFar)
            inputs.push_back({number * kKinds + (layer != nullptr ? kLayerShape : kBlocker),
                              digestOfSource(settings.shape, contents).add(digestOf(shapeRuleOf(settings))).value()});
    });
    for (const LayerRecipe& layer : recipe.layers)
        if (layer.paint)
            for (const auto& [place, page] : layer.paint->pages)
                if (page.image.pixels)
                    inputs.push_back({(Digest().addRange(layer.name).add(place).value() >> 8) * kKinds + kPaint,
                                      contents.of(page.image)});
    return inputs;
}

} // namespace grassbake
