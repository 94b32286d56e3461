#include "base/text.h"
#include "edit/map_readers.h"
#include "edit/session.h"

#include <fmt/core.h>

namespace grassbake::edit {
namespace {

/// A layer's name as a folder's.
std::string plainName(std::string name) {
    const auto isOdd = [](unsigned char letter) { return letter >= 128 || std::isalnum(letter) == 0; };
    std::ranges::replace_if(name, isOdd, '_');
    return name.substr(0, 64);
}

size_t indexOf(const Recipe& recipe, const std::string& layer) {
    return static_cast<size_t>(std::ranges::find(recipe.layers, layer, &LayerRecipe::name) - recipe.layers.begin());
}

glm::dvec4 inkFor(const Brush& brush, const Paint& paint, PaintKind kind) {
    if (kind == PaintKind::Color)
        return brush.mode == BrushMode::Add ? glm::dvec4(glm::clamp(brush.color, 0.0F, 1.0F), 1) : glm::dvec4(0);
    const double grey = brush.mode == BrushMode::Unpaint ? blankOf(paint, kind) / 255.0 : brush.mode == BrushMode::Add;
    return {grey, 0, 0, 0};
}

/// The pages that have texels on a part, and under the brush if it has a centre.
std::vector<Paint::Place> pagesUnder(const WorldBox& part, const Brush& brush, std::optional<glm::dvec3> centre,
                                     const Paint& paint, PaintKind kind) {
    constexpr double kMostPages = 1024;
    const double texel = paint.pageSize / (Paint::kPageTexels - 1);
    Area area = Area{fromAbove(part.min), fromAbove(part.max)}.widened(texel / 2);
    if (centre)
        area = area.within(Area{fromAbove(*centre), fromAbove(*centre)}.widened(std::max<double>(brush.radius, texel)));
    if (area.empty())
        return {};
    const Area pages{glm::ceil(area.min / paint.pageSize) - 1.0, glm::floor(area.max / paint.pageSize)};
    if (const double count = squareMetresOf({pages.min, pages.max + 1.0}); count > kMostPages)
        throw Error("paint-too-wide",
                    fmt::format("this would paint {:.0f} pages at once, and the most is {}", count, kMostPages),
                    "Use a rule for so much ground, or give the layer's paint a larger \"page_size\".");
    std::vector<Paint::Place> places;
    for (auto z = static_cast<int>(pages.min.y); z <= pages.max.y; ++z)
        for (auto x = static_cast<int>(pages.min.x); x <= pages.max.x; ++x)
            places.push_back({kind, x, z});
    return places;
}

} // namespace

void Session::dab(PaintTarget target, const Brush& brush, glm::dvec3 centre) {
    paint(target, std::nullopt, brush, centre);
}

void Session::fill(PaintTarget target, const Brush& brush, size_t object) {
    endStep();
    paint(target, object, brush, std::nullopt);
    endStep();
}

void Session::paint(PaintTarget target, std::optional<size_t> object, const Brush& brush,
                    std::optional<glm::dvec3> centre) {
    // By the time that a command runs, a reload may have moved or removed the layer, or renumbered the objects.
    const auto command = [=, this, name = nameOf(target.layer), pointedAt = level_.ground] {
        const Recipe& recipe = level_.recipe;
        const size_t layer = indexOf(recipe, name);
        if (layer == recipe.layers.size() || (object && pointedAt != level_.ground))
            return;
        openStep(kStrokeLabel);
        const Terrain& terrain = level_.ground->terrain;
        auto parts = terrain.partsOf(recipe, layer);
        std::erase_if(parts, [&](const auto& each) {
            const Terrain::Part& part = terrain.parts()[each.first];
            return (object && part.object != object) || part.bounds.empty() ||
                   (centre && distanceTo(part.bounds, *centre) > brush.radius);
        });
        if (target.map >= recipe.layers[layer].visibility.size())
            return paintPages(indexOf(document_.settings(), name), target.kind, parts, brush, centre);

        const MapLookup& map = recipe.layers[layer].visibility[target.map];
        if (!map.classes.empty() || brush.mode == BrushMode::Unpaint)
            throw Error("map-not-paintable",
                        map.classes.empty() ? "only a layer's own paint can be taken off"
                                            : "a map of classes cannot be painted",
                        "Pick the layer's own paint.");
        const bool toWhite = (map.remap.width() > 0) == (brush.mode == BrushMode::Add);
        PaintSurface surface{terrain, {toWhite, 0, 0, 0}, map.repeat};
        for (const auto& [part, ground] : parts)
            surface.parts.push_back({part, canvases_.ofMap(recipe, map, ground),
                                     projectionOf(map, map.images[ground], recipe.ground[ground])});
        applyBrush(surface, brush, centre, history_);
    };
    commands_.emplace_back([this, command] {
        try {
            command();
        } catch (const std::exception&) {
            refuse();
        }
    });
}

void Session::paintPages(size_t index, PaintKind kind, std::span<const std::pair<size_t, size_t>> parts,
                         const Brush& brush, std::optional<glm::dvec3> centre) {
    if (index == document_.settings().layers.size())
        return;
    const LayerRecipe& layer = document_.settings().layers[index];
    Paint paint = layer.paint.value_or(Paint());
    const bool isFirst = paint.folder.empty();
    if (isFirst)
        paint.folder = newPaintFolder(layer.name);

    const Terrain& terrain = level_.ground->terrain;
    PaintSurface surface{terrain, inkFor(brush, paint, kind)};
    for (const auto& [part, ground] : parts)
        for (const Paint::Place place : pagesUnder(terrain.parts()[part].bounds, brush, centre, paint, kind))
            surface.parts.push_back({part, canvases_.ofPage(paint, place), projectionOfPage(place, paint.pageSize)});
    applyBrush(surface, brush, centre, history_);

    if (isFirst && canvases_.hasPaintIn(paint.folder))
        changeText(setRecipeValue(document_.text(), sources_.recipe, {"layers", index, "paint", "folder"},
                                  fileText(paint.folder, sources_.recipe)));
}

std::filesystem::path Session::newPaintFolder(const std::string& layer) const {
    const auto isTaken = [&](const std::filesystem::path& folder) {
        const auto namesIt = [&](const LayerRecipe& other) {
            return other.paint && lowerCase(toUtf8(other.paint->folder)) == lowerCase(toUtf8(folder));
        };
        return canvases_.hasPaintIn(folder) || std::ranges::any_of(document_.settings().layers, namesIt);
    };
    return unusedPath(sources_.recipe.parent_path() / (sources_.recipe.stem() += "_paint") / plainName(layer), isTaken);
}

void Session::markPaintStale() {
    std::vector<Stale> stale(level_.recipe.layers.size());
    bool hasChanged = false;
    for (const std::shared_ptr<Canvas>& canvas : canvases_.all()) {
        if (const std::vector<TexelBox> changes = canvas->takeChanges(); !changes.empty()) {
            addReaders(level_.recipe, level_.ground->terrain, *canvas, changes, stale);
            hasChanged = true;
        }
    }
    if (!hasChanged)
        return;
    wantsLoad_ = wantsLoad_ || !canvases_.arePagesOf(level_.recipe);
    spreadToAvoiders(level_.recipe, stale);
    live_.markStale(stale);
    ++revision_;
    recoveryIsBehind_ = true;
}

void Session::dropCanvases(const std::function<bool(const Canvas&)>& which) {
    for (const std::shared_ptr<Canvas>& canvas : canvases_.all())
        if (which(*canvas))
            history_.forget(*canvas);
    canvases_.drop(which);
}

} // namespace grassbake::edit
