// The part of a Survey that knows files: which ones an input has, their stamps, and what reading them tells.

#include "memo.h"

#include "bake/names.h"
#include "bake/rules.h"
#include "base/checksum.h"
#include "base/file_stamp.h"
#include "image/read.h"
#include "recipe/recipe_file.h"
#include "tiling/survey.h"

namespace grassbake {

namespace fs = std::filesystem;

namespace {

/// An answer in the Memo. It holds while the files that it lists have the stamp that they had.
using RememberedFacts = std::tuple<uint64_t, std::array<double, 10>, std::vector<bool>, std::vector<std::string>>;

RememberedFacts remembered(const Survey::Facts& facts, uint64_t stamp) {
    const std::array places{facts.footprint.min, facts.footprint.max, facts.blockingParts.min, facts.blockingParts.max,
                            facts.size};
    return {stamp, std::bit_cast<std::array<double, 10>>(places), facts.namesFound, facts.sideFiles};
}

Survey::Facts recalled(const RememberedFacts& answer) {
    const auto places = std::bit_cast<std::array<glm::dvec2, 5>>(std::get<1>(answer));
    return {{places[0], places[1]}, {places[2], places[3]}, places[4], std::get<2>(answer), std::get<3>(answer)};
}

void addSideFiles(const Scene& scene, bool withTextures, Survey::Facts& facts) {
    std::ranges::transform(scene.sideFiles, std::back_inserter(facts.sideFiles), toUtf8);
    std::ranges::transform(scene.missingFiles, std::back_inserter(facts.sideFiles), toUtf8);
    for (const Material& material : scene.materials)
        if (withTextures && !material.baseColorTexture.file.empty())
            facts.sideFiles.push_back(toUtf8(material.baseColorTexture.file));
}

uint64_t digestOfText(const Recipe& recipe, uint64_t seed) {
    return Digest().add(seed).addRange(recipeText(recipe, "level.json")).value();
}

uint64_t digestOf(const MeshArrays& mesh) {
    return Digest()
        .addRange(mesh.positions)
        .addRange(mesh.triangles)
        .addRange(mesh.normals)
        .addRange(mesh.uvs)
        .addRange(mesh.colors)
        .value();
}

uint64_t digestOf(const ImageArray& image) {
    const size_t bytes = size_t{image.width} * image.height * image.channels * sampleBytes(image.type);
    return Digest().add(image.width, image.channels, image.type).addRange(std::span(image.pixels, bytes)).value();
}

} // namespace

uint64_t Survey::stampOfFiles(std::span<const fs::path> files, uint64_t settings) const {
    Digest digest;
    digest.add(settings);
    for (const fs::path& file : files) {
        if (const auto array = arrayStamps_.find(file); array != arrayStamps_.end()) {
            digest.add(array->second);
            continue;
        }
        const FileStamp stamp = stampOf(file);
        waitOutTick(stamp);
        digest.add(stamp);
    }
    return digest.value();
}

void Survey::chooseGroundToRead() {
    std::map<std::array<double, 3>, uint32_t> firstOfGrid; // by where the grid starts
    for (uint32_t index = 0; index < recipe_.ground.size(); ++index) {
        const Ground& ground = recipe_.ground[index];
        Source& source = sources_[index];
        source.sizedLike = index;
        source.isRead = !ground.heightmap || !ground.heightmap->size || isTilted(ground.placement);
        if (!ground.heightmap || ground.heightmap->size || isTilted(ground.placement))
            continue;
        const auto origin = std::bit_cast<std::array<double, 3>>(ground.placement.translate);
        const uint32_t first = firstOfGrid.try_emplace(origin, index).first->second;
        if (recipe_.ground[first].heightmap->tile != ground.heightmap->tile)
            source = {.sizedLike = first};
    }
}

Recipe Survey::entryOf(uint32_t source) const {
    if (source < recipe_.ground.size())
        return {.ground = {recipe_.ground[source]}};
    const size_t shape = source - recipe_.ground.size(); // a layer's rules are among the level's settings
    return {.blockers = {shape < recipe_.blockers.size() ? recipe_.blockers[shape] : Blocker{shapes_[shape].source}}};
}

std::vector<fs::path> Survey::shapeFilesOf(uint32_t source) const {
    const bool isGround = source < recipe_.ground.size();
    std::vector files{isGround ? recipe_.ground[source].file : shapes_[source - recipe_.ground.size()].source.file};
    if (isGround && recipe_.ground[source].heightmap)
        std::ranges::copy(possibleSideFiles(files.front()), std::back_inserter(files));
    std::ranges::transform(sources_[source].facts.sideFiles, std::back_inserter(files), pathFromUtf8);
    return files;
}

std::vector<fs::path> Survey::mapFilesOf(uint32_t ground) const {
    std::vector<fs::path> files = mapFiles(recipe_.ground[ground], recipe_.layers);
    std::ranges::sort(files);
    files.erase(std::unique(files.begin(), files.end()), files.end());
    return files;
}

// A file is always stamped before it is read, so that a change in between is noticed the next time.
std::vector<uint32_t> Survey::recallFacts(Memo& memo) {
    const uint64_t levelSettings = Digest().add(digestOfText(level_, 0), level_.tileSize.value_or(0)).value();
    for (const auto& [file, array] : recipe_.arrays)
        arrayStamps_[file] = std::visit([](const auto& contents) { return digestOf(contents); }, array);
    for (const fs::path& page : paintFiles(recipe_))
        paintStamps_[page] = stampOfFiles({&page, 1}, Digest().addRange(toUtf8(page)).value());
    std::vector<uint32_t> unknown;
    for (uint32_t index = 0; index < sources_.size(); ++index) {
        Source& source = sources_[index];
        source.settings = digestOfText(entryOf(index), levelSettings);
        const auto answer = source.isRead ? memo.find<RememberedFacts>(source.settings) : std::nullopt;
        if (answer)
            source.facts = recalled(*answer);
        source.shapeStamp = stampOfFiles(shapeFilesOf(index), source.settings);
        if (index < recipe_.ground.size())
            source.mapsStamp = stampOfFiles(mapFilesOf(index), 0);
        if (source.isRead && (!answer || std::get<0>(*answer) != source.shapeStamp))
            unknown.push_back(index);
    }
    return unknown;
}

void Survey::findFacts(Memo* memo) {
    std::vector<uint32_t> unknown;
    if (memo != nullptr)
        unknown = recallFacts(*memo);
    else
        for (uint32_t index = 0; index < sources_.size(); ++index)
            if (sources_[index].isRead)
                unknown.push_back(index);

    const int64_t start = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    for (std::span<const uint32_t> rest = unknown; !rest.empty();) {
        // The last group stays in the cache. It is a full one, and has the shapes, which all portions may need.
        const size_t count = (rest.size() - 1) % kInputsInFlight + 1;
        readFacts(rest.first(count));
        rest = rest.subspan(count);
    }
    if (memo == nullptr)
        return;
    for (const uint32_t index : unknown) {
        // Its side files are known only now. If one changed while it was read, it gets a stamp that will never match.
        Source& source = sources_[index];
        const std::vector<fs::path> files = shapeFilesOf(index);
        const bool isSteady =
            std::ranges::all_of(files, [&](const fs::path& file) { return stampOf(file).changed < start; });
        source.shapeStamp = stampOfFiles(files, source.settings + (isSteady ? 0 : static_cast<uint64_t>(start)));
        memo->add(source.settings, remembered(source.facts, source.shapeStamp));
    }
}

void Survey::readFacts(std::span<const uint32_t> sources) {
    Inputs inputs;
    for (const uint32_t source : sources) {
        if (source < recipe_.ground.size())
            inputs.neighbours.insert(source);
        else
            inputs.shapes.insert(source - sourceOfShape(0));
    }
    Recipe loaded = select(inputs);
    loadInputs(loaded, cache_);
    cache_.forgetUnused();
    auto source = sources.begin();
    for (const Ground& ground : loaded.ground)
        sources_[*source++].facts = factsOf(ground);
    forEachShapeRule(loaded, [&](const auto& rule, const LayerRecipe* /*layer*/) {
        const ShapeSource& shape = rule.shape;
        if (shape.isFar)
            return;
        requireNamesExist(shape.names, std::array{shape.scene.get()}, shape.file);
        Facts& facts = sources_[*source++].facts;
        facts = {footprintOf(*shape.scene, pickInstances(*shape.scene, shape.names), shape.placement)};
        addSideFiles(*shape.scene, false, facts);
    });
}

Survey::Facts Survey::factsOf(const Ground& loaded) const {
    if (loaded.heightmap)
        return {.footprint = footprintOf(loaded, sizeOfHeightmap(loaded)), .size = sizeOfHeightmap(loaded)};
    const Scene& scene = *loaded.scene;
    requireNamesExist(loaded.names, std::array{&scene}, loaded.file);
    Facts facts{.footprint = footprintOf(scene, pickGrowers(loaded, level_), loaded.placement),
                .namesFound = namesFoundIn(scene, levelNames_)};
    if (const std::vector<bool> named = pickShapes(scene, level_); std::ranges::count(named, true) > 0)
        facts.blockingParts = footprintOf(scene, named, loaded.placement);
    addSideFiles(scene, std::ranges::any_of(level_.layers, &LayerRecipe::colorFromGround), facts);
    return facts;
}

void Survey::requireLevelNames() {
    for (size_t name = 0; name < levelNames_.size(); ++name) {
        const auto hasName = [&](const Source& each) {
            return !each.facts.namesFound.empty() && each.facts.namesFound[name];
        };
        if (std::ranges::any_of(sources_, hasName))
            continue;
        Recipe first = select({.neighbours = {0}}); // for the hint
        loadInputs(first, cache_);
        const Scene none;
        const Ground& ground = first.ground.front();
        requireNamesExist({.include = {levelNames_[name]}}, std::array{ground.scene ? ground.scene.get() : &none},
                          ground.file);
    }
}

uint64_t Survey::stampOfGround(const Inputs& inputs, const Area& area) const {
    Digest digest;
    for (const fs::path& page : paintFiles(recipe_, Rect{area.min, area.max}))
        digest.add(paintStamps_.at(page));
    for (const uint32_t index : inputs.growers)
        digest.add(sources_[index].shapeStamp, sources_[index].mapsStamp);
    for (const uint32_t index : inputs.neighbours)
        if (recipe_.ground[index].heightmap)
            digest.add(sources_[index].shapeStamp);
    return digest.value();
}

uint64_t Survey::stampOfBlockers(const Inputs& inputs) const {
    Digest digest;
    for (const uint32_t index : onlyBlockers(inputs).neighbours)
        digest.add(sources_[index].shapeStamp);
    for (const uint32_t index : inputs.shapes)
        digest.add(sources_[sourceOfShape(index)].shapeStamp, // and for a layer's, which rule it is the shape of
                   uint64_t{index < recipe_.blockers.size() ? 0 : index + 1 - recipe_.blockers.size()});
    return digest.value();
}

std::vector<fs::path> Survey::filesOf(const Inputs& inputs) const {
    std::vector<fs::path> files = plantFiles(recipe_.layers);
    std::ranges::copy(paintFiles(recipe_), std::back_inserter(files));
    for (uint32_t index = 0; index < sources_.size(); ++index) {
        if (sources_[index].isRead || inputs.growers.contains(index) || inputs.neighbours.contains(index))
            std::ranges::copy_if(shapeFilesOf(index), std::back_inserter(files),
                                 [](const fs::path& file) { return stampOf(file) != FileStamp(); });
        if (inputs.growers.contains(index))
            std::ranges::copy(mapFilesOf(index), std::back_inserter(files));
    }
    return files;
}

} // namespace grassbake
