#include "tiling/survey.h"

#include "memo.h"

#include "bake/names.h"
#include "base/checksum.h"
#include "base/file_stamp.h"
#include "image/read.h"
#include "recipe/recipe_file.h"
#include "recipe/tiles.h"
#include "tiling/portions.h"

#include <fmt/core.h>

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

uint64_t stampOfFiles(std::span<const fs::path> files, uint64_t settings) {
    Digest digest;
    digest.add(settings);
    for (const fs::path& file : files) {
        const FileStamp stamp = stampOf(file);
        waitOutTick(stamp);
        digest.add(stamp);
    }
    return digest.value();
}

/// No less than the diagonal of a loaded heightmap's cells.
double cellDiagonal(const Ground& ground, const Area& footprint) {
    const Image& heights = ground.heightmap->heights;
    return glm::distance(footprint.min, footprint.max) / (std::min(heights.width, heights.height) - 1);
}

} // namespace

void Inputs::include(const Inputs& other) {
    growers.insert(other.growers.begin(), other.growers.end());
    neighbours.insert(other.neighbours.begin(), other.neighbours.end());
    blockers.insert(other.blockers.begin(), other.blockers.end());
    std::erase_if(neighbours, [&](uint32_t index) { return growers.contains(index); });
}

Survey::Survey(Recipe recipe, Memo* memo) : recipe_(std::move(recipe)) {
    findTiles(recipe_);
    level_ = {.layers = recipe_.layers, .region = recipe_.region, .tileSize = recipe_.tileSize};
    for (const LayerRecipe& layer : recipe_.layers)
        std::ranges::copy(requiredNames(layer.names), std::back_inserter(levelNames_));
    sources_.resize(recipe_.ground.size() + recipe_.blockers.size());
    for (uint32_t index = 0; index < recipe_.blockers.size(); ++index) {
        const Blocker& blocker = recipe_.blockers[index];
        sources_[sourceOfBlocker(index)].isRead = !blocker.file.empty();
        if (blocker.file.empty()) {
            level_.blockers.push_back(blocker);
            std::ranges::copy(requiredNames(blocker.names), std::back_inserter(levelNames_));
            namedBlockersReach_ = std::max(namedBlockersReach_, reachOf(blocker, recipe_));
        }
    }
    chooseGroundToRead();
    findFacts(memo);
    requireLevelNames();
    findReaches();
    for (const Source& source : sources_)
        placesDigest_ = Digest().add(placesDigest_, source.facts.footprint, source.facts.blockingParts).value();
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
    return {.blockers = {recipe_.blockers[source - recipe_.ground.size()]}};
}

std::vector<fs::path> Survey::shapeFilesOf(uint32_t source) const {
    const bool isGround = source < recipe_.ground.size();
    std::vector files{isGround ? recipe_.ground[source].file : recipe_.blockers[source - recipe_.ground.size()].file};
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
void Survey::findFacts(Memo* memo) {
    const uint64_t levelSettings =
        memo != nullptr ? Digest().add(digestOfText(level_, 0), level_.tileSize.value_or(0)).value() : 0;
    std::vector<uint64_t> settings(sources_.size());
    std::vector<uint32_t> unknown;
    for (uint32_t index = 0; index < sources_.size(); ++index) {
        Source& source = sources_[index];
        if (memo == nullptr) {
            if (source.isRead)
                unknown.push_back(index);
            continue;
        }
        settings[index] = digestOfText(entryOf(index), levelSettings);
        const auto answer = source.isRead ? memo->find<RememberedFacts>(settings[index]) : std::nullopt;
        if (answer)
            source.facts = recalled(*answer);
        source.shapeStamp = stampOfFiles(shapeFilesOf(index), settings[index]);
        if (index < recipe_.ground.size())
            source.mapsStamp = stampOfFiles(mapFilesOf(index), 0);
        if (source.isRead && (!answer || std::get<0>(*answer) != source.shapeStamp))
            unknown.push_back(index);
    }

    const int64_t start = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    for (std::span<const uint32_t> rest = unknown; !rest.empty();) {
        // The last group stays in the cache. It is a full one, and has the blockers, which all portions may need.
        const size_t count = (rest.size() - 1) % inputsInFlight() + 1;
        readFacts(rest.first(count));
        rest = rest.subspan(count);
    }
    for (const uint32_t index : memo != nullptr ? unknown : std::vector<uint32_t>()) {
        // Its side files are known only now, so one that changed while it was read must not be remembered.
        const std::vector<fs::path> files = shapeFilesOf(index);
        const bool isSteady =
            std::ranges::all_of(files, [&](const fs::path& file) { return stampOf(file).changed < start; });
        sources_[index].shapeStamp =
            stampOfFiles(files, settings[index] + (isSteady ? 0 : static_cast<uint64_t>(start)));
        memo->add(settings[index], remembered(sources_[index].facts, sources_[index].shapeStamp));
    }
}

void Survey::readFacts(std::span<const uint32_t> sources) {
    Inputs inputs;
    for (const uint32_t source : sources) {
        if (source < recipe_.ground.size())
            inputs.neighbours.insert(source);
        else
            inputs.blockers.insert(source - sourceOfBlocker(0));
    }
    Recipe loaded = select(inputs);
    loadInputs(loaded, cache_);
    cache_.forgetUnused();
    auto source = sources.begin();
    for (const Ground& ground : loaded.ground)
        sources_[*source++].facts = factsOf(ground);
    for (const Blocker& blocker : loaded.blockers) {
        requireNamesExist(blocker.names, std::array{blocker.scene.get()}, blocker.file);
        Facts& facts = sources_[*source++].facts;
        facts = {footprintOf(*blocker.scene, pickInstances(*blocker.scene, blocker.names), blocker.placement)};
        addSideFiles(*blocker.scene, false, facts);
    }
}

Survey::Facts Survey::factsOf(const Ground& loaded) const {
    if (loaded.heightmap)
        return {.footprint = footprintOf(loaded, sizeOfHeightmap(loaded)), .size = sizeOfHeightmap(loaded)};
    const Scene& scene = *loaded.scene;
    requireNamesExist(loaded.names, std::array{&scene}, loaded.file);
    Facts facts{.footprint = footprintOf(scene, pickGrowers(loaded, level_), loaded.placement),
                .namesFound = namesFoundIn(scene, levelNames_)};
    if (!level_.blockers.empty())
        facts.blockingParts = footprintOf(scene, pickBlockers(scene, level_.blockers), loaded.placement);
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

void Survey::findReaches() {
    double margin = 0;
    for (uint32_t index = 0; index < recipe_.ground.size(); ++index) {
        const Ground& ground = recipe_.ground[index];
        Source& source = sources_[index];
        if (!source.isRead) {
            source.facts.size = ground.heightmap->size.value_or(sources_[source.sizedLike].facts.size);
            source.facts.footprint = footprintOf(ground, source.facts.size);
            source.shapeStamp = Digest().add(source.shapeStamp, source.facts.size).value();
        }
        margin = std::max(margin, sourceMarginOf(ground, recipe_));
        requireWithinWorld(source.facts.footprint, ground.file);
        source.reach = rootAreaOf(ground, source.facts.footprint, recipe_);
        if (const std::optional<Rect>& region = recipe_.region)
            source.reach = {glm::max(source.reach.min, region->min), glm::min(source.reach.max, region->max)};
    }
    for (uint32_t index = 0; index < recipe_.blockers.size(); ++index) {
        Source& source = sources_[sourceOfBlocker(index)];
        source.reach = source.facts.footprint.widened(reachOf(recipe_.blockers[index], recipe_));
        const auto isUnder = [&](const Source& ground) {
            return source.reach.meets(ground.facts.footprint.widened(margin));
        };
        if (std::ranges::none_of(std::span(sources_).first(recipe_.ground.size()), isUnder))
            source.reach = {};
    }
}

std::vector<Area> Survey::rootAreas() const {
    std::vector<Area> areas(recipe_.ground.size());
    std::ranges::transform(std::span(sources_).first(areas.size()), areas.begin(), &Source::reach);
    return areas;
}

Inputs Survey::inputsFor(const Area& area) const {
    Inputs inputs;
    for (uint32_t index = 0; index < recipe_.ground.size(); ++index)
        if (sources_[index].reach.meets(area))
            inputs.growers.insert(index);
    for (uint32_t index = 0; index < recipe_.ground.size(); ++index) {
        const Facts& facts = sources_[index].facts;
        const auto touches = [&](uint32_t grower) { // rims join across a thousandth of a cell
            const Area& other = sources_[grower].facts.footprint;
            return recipe_.ground[grower].heightmap &&
                   other.meets(facts.footprint.widened(1e-3 * std::max(facts.size.x, facts.size.y)));
        };
        const bool isNeighbour = recipe_.ground[index].heightmap
                                     ? std::ranges::any_of(inputs.growers, touches)
                                     : facts.blockingParts.widened(namedBlockersReach_).meets(area);
        if (isNeighbour && !inputs.growers.contains(index))
            inputs.neighbours.insert(index);
    }
    for (uint32_t index = 0; index < recipe_.blockers.size(); ++index)
        if (recipe_.blockers[index].file.empty() || sources_[sourceOfBlocker(index)].reach.meets(area))
            inputs.blockers.insert(index);
    return inputs;
}

Recipe Survey::select(const Inputs& inputs) const {
    Recipe some{.layers = recipe_.layers,
                .region = recipe_.region,
                .maxBlades = recipe_.maxBlades,
                .maxBytes = recipe_.maxBytes,
                .searchedFolders = recipe_.searchedFolders,
                .tileSize = recipe_.tileSize};
    Portion& portion =
        some.portion.emplace(Portion{.hasAllGround = inputs.growers.size() == recipe_.ground.size(),
                                     .assumesAxes = assumesAxes(recipe_),
                                     .blockerNumbers = {inputs.blockers.begin(), inputs.blockers.end()}});
    std::ranges::set_union(inputs.growers, inputs.neighbours, std::back_inserter(portion.groundNumbers));
    for (const uint32_t index : portion.groundNumbers)
        some.ground.emplace_back(recipe_.ground[index]).isNeighbour = !inputs.growers.contains(index);
    for (const uint32_t index : inputs.blockers)
        some.blockers.push_back(recipe_.blockers[index]);
    return some;
}

Recipe Survey::load(Inputs inputs, const Area& area) {
    // Only the growers' samples tell how near a neighbour must be for its rim to count.
    Recipe growers = select({.growers = inputs.growers, .blockers = inputs.blockers});
    loadInputs(growers, cache_);
    double rimReach = 0;
    for (auto ground = growers.ground.begin(); const uint32_t index : inputs.growers) {
        if (ground->heightmap)
            rimReach = std::max(rimReach, 2 * cellDiagonal(*ground, sources_[index].facts.footprint) +
                                              sourceMarginOf(*ground, recipe_));
        ++ground;
    }
    std::erase_if(inputs.neighbours, [&](uint32_t index) {
        return recipe_.ground[index].heightmap && !sources_[index].facts.footprint.meets(area.widened(rimReach));
    });

    Recipe loaded = select(inputs);
    loaded.portion->area = {area.min, area.max};
    loaded.portion->placesDigest = placesDigest_;
    loadInputs(loaded, cache_);
    cache_.forgetUnused();
    for (auto ground = loaded.ground.begin(); const uint32_t index : loaded.portion->groundNumbers) {
        if (ground->heightmap && sizeOfHeightmap(*ground) != sources_[index].facts.size)
            throw unevenTiles(ground->file, recipe_.ground[sources_[index].sizedLike].file);
        ++ground;
    }
    return loaded;
}

uint64_t Survey::stampOfGround(const Inputs& inputs) const {
    Digest digest;
    for (const uint32_t index : inputs.growers)
        digest.add(sources_[index].shapeStamp, sources_[index].mapsStamp);
    for (const uint32_t index : inputs.neighbours)
        if (recipe_.ground[index].heightmap)
            digest.add(sources_[index].shapeStamp);
    return digest.value();
}

Inputs Survey::onlyBlockers(Inputs inputs) const {
    inputs.neighbours.merge(inputs.growers);
    std::erase_if(inputs.neighbours, [&](uint32_t index) { return sources_[index].facts.blockingParts.empty(); });
    return {.neighbours = inputs.neighbours, .blockers = inputs.blockers};
}

uint64_t Survey::stampOfBlockers(const Inputs& inputs) const {
    Digest digest;
    for (const uint32_t index : onlyBlockers(inputs).neighbours)
        digest.add(sources_[index].shapeStamp);
    for (const uint32_t index : inputs.blockers)
        digest.add(sources_[sourceOfBlocker(index)].shapeStamp);
    return digest.value();
}

std::vector<fs::path> Survey::filesOf(const Inputs& inputs) const {
    std::vector<fs::path> files;
    for (uint32_t index = 0; index < sources_.size(); ++index) {
        if (sources_[index].isRead || inputs.growers.contains(index) || inputs.neighbours.contains(index))
            std::ranges::copy_if(shapeFilesOf(index), std::back_inserter(files),
                                 [](const fs::path& file) { return stampOf(file) != FileStamp(); });
        if (inputs.growers.contains(index))
            std::ranges::copy(mapFilesOf(index), std::back_inserter(files));
    }
    return files;
}

std::vector<Error> Survey::warnings() const {
    std::vector<Error> warnings;
    for (uint32_t index = 0; index < recipe_.blockers.size(); ++index) {
        const Source& blocker = sources_[sourceOfBlocker(index)];
        if (const Area& at = blocker.facts.footprint; !at.empty() && blocker.reach.empty())
            warnings.emplace_back(
                "blocker-misses-ground",
                fmt::format("{}: this blocker touches no ground: it lies from X {:.6g} and Z {:.6g} to X "
                            "{:.6g} and Z {:.6g}",
                            toUtf8(recipe_.blockers[index].file), at.min.x, at.min.y, at.max.x, at.max.y),
                "Check its units, up axis and position.");
    }
    return warnings;
}

} // namespace grassbake
