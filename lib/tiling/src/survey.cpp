#include "tiling/survey.h"

#include "bake/names.h"
#include "bake/rules.h"
#include "base/checksum.h"
#include "recipe/tiles.h"

#include <fmt/core.h>

namespace grassbake {
namespace {

/// No less than the diagonal of a loaded heightmap's cells.
double cellDiagonal(const Ground& ground, const Area& footprint) {
    const Image& heights = ground.heightmap->heights;
    return glm::distance(footprint.min, footprint.max) / (std::min(heights.width, heights.height) - 1);
}

} // namespace

void Inputs::include(const Inputs& other) {
    growers.insert(other.growers.begin(), other.growers.end());
    neighbours.insert(other.neighbours.begin(), other.neighbours.end());
    shapes.insert(other.shapes.begin(), other.shapes.end());
    std::erase_if(neighbours, [&](uint32_t index) { return growers.contains(index); });
}

Survey::Survey(Recipe recipe, Memo* memo) : recipe_(std::move(recipe)) {
    findTiles(recipe_);
    loadPlants(recipe_);
    level_ = {.layers = recipe_.layers, .region = recipe_.region, .tileSize = recipe_.tileSize};
    for (LayerRecipe& layer : level_.layers) { // so that its text has every setting
        layer.species.clear();
        std::ranges::copy(requiredNames(layer.names), std::back_inserter(levelNames_));
    }
    listShapes();
    chooseGroundToRead();
    findFacts(memo);
    requireLevelNames();
    findReaches();
    for (const Source& source : sources_)
        placesDigest_ = Digest().add(placesDigest_, source.facts.footprint, source.facts.blockingParts).value();
}

void Survey::listShapes() {
    sources_.resize(recipe_.ground.size());
    forEachShapeRule(recipe_, [&](const auto& rule, const LayerRecipe* /*layer*/) {
        const Shape& shape = shapes_.emplace_back(Shape{rule.shape, reachOf(rule, recipe_)});
        sources_.push_back({.isRead = !shape.source.picksGround()});
        if (shape.source.picksGround()) {
            std::ranges::copy(requiredNames(shape.source.names), std::back_inserter(levelNames_));
            namedPartsReach_ = std::max(namedPartsReach_, shape.reach);
        }
    });
    std::ranges::copy_if(recipe_.blockers, std::back_inserter(level_.blockers),
                         [](const Blocker& blocker) { return blocker.shape.picksGround(); });
    forEachShapeRule(level_, [](auto& rule, const LayerRecipe* /*layer*/) { // moving a curve bears only on its own
        if (rule.shape.isDrawn())
            rule.shape = {.curve = {glm::dvec2(0)}};
    });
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
        canGrow_ = canGrow_ || !source.reach.empty();
        if (const std::optional<Rect>& region = recipe_.region)
            source.reach = {glm::max(source.reach.min, region->min), glm::min(source.reach.max, region->max)};
    }
    for (uint32_t index = 0; index < shapes_.size(); ++index) {
        Source& source = sources_[sourceOfShape(index)];
        source.reach = source.facts.footprint.widened(shapes_[index].reach);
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
        if (sources_[index].reach.meets(area) || recipe_.ground.size() == 1 || !canGrow_)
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
                                     : facts.blockingParts.widened(namedPartsReach_).meets(area);
        if (isNeighbour && !inputs.growers.contains(index))
            inputs.neighbours.insert(index);
    }
    for (uint32_t index = 0; index < shapes_.size(); ++index)
        if (shapes_[index].source.picksGround() || sources_[sourceOfShape(index)].reach.meets(area))
            inputs.shapes.insert(index);
    return inputs;
}

Recipe Survey::select(const Inputs& inputs) const {
    Recipe some{.layers = recipe_.layers,
                .region = recipe_.region,
                .maxBlades = recipe_.maxBlades,
                .maxBytes = recipe_.maxBytes,
                .arrays = recipe_.arrays,
                .searchedFolders = recipe_.searchedFolders,
                .tileSize = recipe_.tileSize,
                .densityScale = recipe_.densityScale};
    Portion& portion = some.portion.emplace(
        Portion{.hasAllGround = inputs.growers.size() == recipe_.ground.size(), .assumesAxes = assumesAxes(recipe_)});
    std::ranges::set_union(inputs.growers, inputs.neighbours, std::back_inserter(portion.groundNumbers));
    for (const uint32_t index : portion.groundNumbers)
        some.ground.emplace_back(recipe_.ground[index]).isNeighbour = !inputs.growers.contains(index);
    auto number = static_cast<uint32_t>(recipe_.blockers.size());
    forEachShapeRule(
        some, [&](auto& rule, const LayerRecipe* /*layer*/) { rule.shape.isFar = !inputs.shapes.contains(number++); });
    portion.blockerNumbers = {inputs.shapes.begin(),
                              inputs.shapes.lower_bound(static_cast<uint32_t>(recipe_.blockers.size()))};
    for (const uint32_t index : portion.blockerNumbers)
        some.blockers.push_back(recipe_.blockers[index]);
    return some;
}

Recipe Survey::load(Inputs inputs, const Area& area) {
    // Only the growers' samples tell how near a neighbour must be for its rim to count.
    Recipe growers = select({.growers = inputs.growers, .shapes = inputs.shapes});
    growers.portion->area = {area.min, area.max};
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

Inputs Survey::onlyBlockers(Inputs inputs) const {
    inputs.neighbours.merge(inputs.growers);
    std::erase_if(inputs.neighbours, [&](uint32_t index) { return sources_[index].facts.blockingParts.empty(); });
    return {.neighbours = inputs.neighbours, .shapes = inputs.shapes};
}

std::vector<Error> Survey::warnings() const {
    std::vector<Error> warnings;
    for (uint32_t index = 0; index < shapes_.size(); ++index) {
        const Source& shape = sources_[sourceOfShape(index)];
        if (const Area& at = shape.facts.footprint; !at.empty() && shape.reach.empty())
            warnings.emplace_back("blocker-misses-ground",
                                  fmt::format("{}: this {} touches no ground: it lies from X {:.6g} and Z {:.6g} to X "
                                              "{:.6g} and Z {:.6g}",
                                              shapes_[index].source.title(),
                                              index < recipe_.blockers.size() ? "blocker" : "shape", at.min.x, at.min.y,
                                              at.max.x, at.max.y),
                                  "Check its units, up axis and position.");
    }
    return warnings;
}

} // namespace grassbake
