#include "edit/level.h"

#include "recipe/recipe_file.h"
#include "recipe/tiles.h"
#include "tiling/survey.h"

#include <grassbake/tile_set.h>

namespace grassbake::edit {
namespace {

// Both are shares of Sources::maxHeldBytes.
/// Of the grass in a window. It is baked anew as the camera moves, so a small one keeps up better.
constexpr double kWindowShare = 1.0 / 8;
/// Of the ground's files on disk. Decoded, meshed and indexed, they take some thirty times as much.
constexpr double kGroundFilesShare = 1.0 / 32;

Area around(std::span<const Area> areas) {
    Area all;
    for (const Area& area : areas)
        if (!area.empty())
            all.include(area);
    return all;
}

/// Areas that overlap count twice, but the sum is never more than the box around them all.
double squareMetresIn(std::span<const Area> areas) {
    double sum = 0;
    for (const Area& area : areas)
        sum += squareMetresOf(area);
    return std::min(sum, squareMetresOf(around(areas)));
}

/// At most: on flat ground, where no rule thins it and nothing is compressed.
double bytesPerSquareMetre(const LayerRecipe& layer) {
    const bool hasColor = layer.colorMap || layer.colorFromGround;
    return layer.density / layer.tuftBlades * (sizeof(PackedRoot) + (hasColor ? sizeof(PackedColor) : 0.0));
}

/// Of the grounds and their maps, judged by a few of them.
double groundFileBytes(const Recipe& recipe) {
    constexpr size_t kJudged = 16;
    const size_t stride = recipe.ground.size() / kJudged + 1;
    std::set<std::filesystem::path> shared;
    double bytes = 0;
    for (size_t index = 0; index < recipe.ground.size(); index += stride) {
        std::vector<std::filesystem::path> files = mapFiles(recipe.ground[index], recipe.layers);
        files.push_back(recipe.ground[index].file);
        for (const std::filesystem::path& file : files)
            if (shared.insert(file).second)
                bytes += static_cast<double>(stampOf(file).size * stride);
    }
    return bytes;
}

Growth growthOf(const Recipe& recipe, const Terrain& terrain) {
    Growth growth;
    for (const Ground& ground : recipe.ground)
        growth.margin = std::max(growth.margin, sourceMarginOf(ground, recipe));
    const Rect region = recipe.region.value_or(Rect{glm::dvec2(-HUGE_VAL), glm::dvec2(HUGE_VAL)});
    for (size_t layer = 0; layer < recipe.layers.size(); ++layer) {
        std::vector<Area>& areas = growth.layers.emplace_back();
        for (const auto& [part, index] : terrain.partsOf(recipe, layer)) {
            const Ground& ground = recipe.ground[index]; // a heightmap's holes are drawn coarser than they are baked
            for (const Area& area : ground.heightmap ? std::vector{footprintOf(ground, sizeOfHeightmap(ground))}
                                                     : terrain.footprintsOf(part))
                areas.push_back(area.widened(2 * growth.margin).within({region.min, region.max}));
        }
    }
    return growth;
}

double halfSideOf(const Area& window) {
    return (window.max.x - window.min.x) / 2;
}

bool isNearMiddle(const Area& window, glm::dvec2 place) {
    return window.widened(-halfSideOf(window) * 2 / 3).meets({place, place});
}

} // namespace

LevelLoader::LevelLoader() = default;

LevelLoader::~LevelLoader() = default;

void LevelLoader::forgetFiles() {
    cache_ = std::make_unique<InputCache>();
    survey_.reset();
    watch = {};
    isFresh_ = true;
}

LevelLoader::Result LevelLoader::load(Request request) {
    const Sources& sources = request.sources;
    Result result{{.grass = request.previous.grass, .compare = request.previous.compare}, isFresh_};
    Level& level = result.level;
    for (const auto& [path, bake] : {std::pair(sources.grass, &level.grass), {sources.compare, &level.compare}}) {
        if (path.empty() || !isFresh_)
            continue;
        watch.add(path);
        watch.add(path / kSetRecordsFolder); // which changes when a bake finishes
        *bake = openBake(path);
    }
    if (!sources.recipe.empty())
        loadRecipe(request, result);
    else if (level.grass)
        level.ground = standInFor(level.grass->reader);

    if (level.grass)
        level.bounds.include(level.grass->reader.directory().worldBounds());
    for (size_t part = 0; level.ground && part < level.ground->terrain.parts().size(); ++part)
        if (const Terrain::Part& each = level.ground->terrain.parts()[part]; each.source)
            level.bounds.include(each.bounds);
    if (const Area all = around(ground_); level.window && !level.bounds.empty())
        level.bounds.include({{all.min.x, level.bounds.min.y, all.min.y}, {all.max.x, level.bounds.max.y, all.max.y}});
    cache_->forgetUnused();
    isFresh_ = false;
    return result;
}

void LevelLoader::loadRecipe(Request& request, Result& result) {
    const std::filesystem::path& path = request.sources.recipe;
    Level& level = result.level;
    Recipe& recipe = level.recipe;
    const auto findOutdated = [&](bool pages, const auto& isAsOnDisk) {
        for (const std::shared_ptr<Canvas>& canvas : request.canvases.all())
            if (isFresh_ && canvas->page.has_value() == pages && !isAsOnDisk(*canvas))
                result.outdated.push_back(canvas.get());
        request.canvases.drop([&](const Canvas& canvas) {
            return !canvas.isPainted() && std::ranges::count(result.outdated, &canvas) > 0;
        });
    };

    for (const std::filesystem::path& file : speciesFilesOf(request.text, path))
        watch.add(file);
    recipe = parseRecipe(request.text, path);
    if (level.grass)
        recipe.layers.clear();
    for (const LayerRecipe& layer : recipe.layers)
        if (layer.paint)
            watch.add(layer.paint->folder);
    findOutdated(true, isPageAsOnDisk);
    request.canvases.layPages(recipe);
    try {
        findTiles(recipe);
    } catch (const Error&) { // a change in one of these may mend it
        for (const std::filesystem::path& folder : recipe.searchedFolders)
            watch.add(folder);
        throw;
    }
    cutToWindow(request, level);
    loadFiles(recipe);
    findOutdated(false, [&](const Canvas& map) {
        const std::optional<Image> loaded = loadedFor(recipe, map);
        return loaded && map.cameFrom(*loaded);
    });
    request.canvases.layMaps(recipe);

    level.ground = loadGround(recipe, path, request.previous.ground, watch);
    level.growth = growthOf(recipe, level.ground->terrain);
    if (!level.window)
        limitToWindow(request, level);
    if (const std::optional<Area>& window = level.window)
        for (std::vector<Area>& areas : level.growth.layers)
            for (Area& area : areas)
                area = area.within(*window);
}

void LevelLoader::loadFiles(Recipe& recipe) {
    const auto watchInputs = [&] {
        for (const std::filesystem::path& file : inputFiles(recipe))
            watch.add(file);
    };
    watchInputs();
    try {
        loadInputs(recipe, *cache_);
    } catch (const Error&) { // the fault may be in a plant's texture
        watchInputs();
        throw;
    }
    watchInputs(); // side files are known only now
}

void LevelLoader::cutToWindow(const Request& request, Level& level) {
    Recipe& recipe = level.recipe;
    const double mostBytes = kGroundFilesShare * static_cast<double>(request.sources.maxHeldBytes);
    const double fileBytes = groundFileBytes(recipe);
    if (recipe.ground.size() == 1 || recipe.layers.empty() || fileBytes <= mostBytes)
        return;

    // The survey is of the places alone, so that it outlasts edits to the rules.
    Recipe places = groundSettingsOf(recipe);
    places.region = recipe.region;
    places.layers.push_back({});
    if (std::string settings = recipeText(places, request.sources.recipe); !survey_ || settings != surveyed_) {
        survey_ = std::make_unique<Survey>(std::move(places));
        surveyed_ = std::move(settings);
        ++surveys_;
    }
    ground_ = survey_->rootAreas();
    const Area window = placeWindow(request, recipe, std::sqrt(squareMetresIn(ground_) * mostBytes / fileBytes) / 4);

    // Tiles just outside lend their rims, and their roots' clearings.
    const Area near = window.widened(halfSideOf(window) / 8 + widestClearing(recipe));
    double reach = 0;
    for (const Blocker& blocker : recipe.blockers)
        reach = std::max(reach, reachOf(blocker, recipe));
    const std::set<uint32_t> growers = survey_->inputsFor(near).growers;
    const Inputs blocking = survey_->inputsFor(near.widened(reach));

    Portion portion{.area = {window.min, window.max}, .assumesAxes = assumesAxes(recipe), .placesDigest = surveys_};
    const std::vector<Ground> ground = std::exchange(recipe.ground, {});
    for (uint32_t index = 0; index < ground.size(); ++index) {
        const bool blocks =
            !ground[index].heightmap && (blocking.neighbours.contains(index) || blocking.growers.contains(index));
        if (growers.contains(index) || blocks) {
            recipe.ground.push_back(ground[index]);
            portion.groundNumbers.push_back(index);
        }
    }
    const std::vector<Blocker> blockers = std::exchange(recipe.blockers, {});
    for (uint32_t index = 0, surveyed = 0; index < blockers.size(); ++index) {
        if (blockers[index].shape.isDrawn() || blocking.shapes.contains(surveyed++)) {
            recipe.blockers.push_back(blockers[index]);
            portion.blockerNumbers.push_back(index);
        }
    }
    recipe.portion = std::move(portion);
    level.window = window;
}

void LevelLoader::limitToWindow(const Request& request, Level& level) {
    Recipe& recipe = level.recipe;
    const auto mostBytes = static_cast<double>(request.sources.maxHeldBytes);
    double unthinned = 0;
    for (size_t layer = 0; layer < recipe.layers.size(); ++layer)
        unthinned += bytesPerSquareMetre(recipe.layers[layer]) * squareMetresIn(level.growth.layers[layer]);
    if (isFresh_ && unthinned > mostBytes) // too slow for every edit
        grownShare_ = static_cast<double>(Baker(recipe).estimate().bytes) / unthinned;
    if (unthinned * grownShare_ <= mostBytes)
        return;

    ground_.clear();
    for (const std::vector<Area>& areas : level.growth.layers)
        ground_.push_back(around(areas));
    const Area window = placeWindow(request, recipe, HUGE_VAL);
    Portion portion{.area = {window.min, window.max}, .hasAllGround = true, .assumesAxes = assumesAxes(recipe)};
    for (uint32_t index = 0; index < recipe.ground.size(); ++index)
        portion.groundNumbers.push_back(index);
    for (uint32_t index = 0; index < recipe.blockers.size(); ++index)
        portion.blockerNumbers.push_back(index);
    recipe.portion = std::move(portion);
    level.window = window;
}

/// It stays where it is while it roughly suits, since moving it costs a bake.
Area LevelLoader::placeWindow(const Request& request, const Recipe& recipe, double mostHalfSide) const {
    double density = 0;
    for (const LayerRecipe& layer : recipe.layers)
        density += bytesPerSquareMetre(layer) * std::max(grownShare_, 1.0);
    const double bytes = kWindowShare * static_cast<double>(request.sources.maxHeldBytes);
    const double half = std::max(std::floor(std::min(std::sqrt(bytes / density) / 2, mostHalfSide)), 1.0);

    const glm::dvec2 middle = nearestGround(request.focus);
    const std::optional<Area>& old = request.previous.window;
    const bool keepsSize = old && halfSideOf(*old) > half / 2 && halfSideOf(*old) < 1.5 * half;
    if (keepsSize && isNearMiddle(*old, middle))
        return *old;
    return Area{middle, middle}.widened(keepsSize ? halfSideOf(*old) : half);
}

glm::dvec2 LevelLoader::nearestGround(std::optional<glm::dvec2> focus) const {
    const Area all = around(ground_);
    const glm::dvec2 wanted = focus.value_or(all.empty() ? glm::dvec2(0) : (all.min + all.max) / 2.0);
    std::optional<glm::dvec2> nearest;
    for (const Area& area : ground_)
        if (const glm::dvec2 place = glm::min(glm::max(wanted, area.min), area.max);
            !area.empty() && (!nearest || glm::distance(place, wanted) < glm::distance(*nearest, wanted)))
            nearest = place;
    return nearest.value_or(wanted);
}

bool LevelLoader::hasLeft(const Level& level, glm::dvec2 focus) const {
    return level.window && !isNearMiddle(*level.window, nearestGround(focus));
}

} // namespace grassbake::edit
