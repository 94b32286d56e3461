#include "edit/canvases.h"

#include "base/paths.h"
#include "recipe/paint_files.h"

#include <grassbake/error.h>

namespace grassbake::edit {
namespace {

using Path = std::filesystem::path;

/// The same with a slash at its end or without.
Path keyOf(const Path& folder) {
    return normalPath(absolutePath(folder) / ".");
}

Canvas blankPage(const Paint& paint, const Path& folder, Paint::Place place) {
    const Image image =
        Image::allocate(Paint::kPageTexels, Paint::kPageTexels, place.kind == PaintKind::Color ? 4 : 1, SampleType::U8);
    std::fill_n(image.pixels.get(), image.byteSize() + Image::kPadding,
                static_cast<std::byte>(blankOf(paint, place.kind)));
    Canvas canvas(paintPageFile(folder, place), std::nullopt, image);
    canvas.page = place;
    canvas.isNew = true;
    return canvas;
}

void fillWith(Canvas& canvas, const Image& pixels) {
    for (glm::ivec2 texel(0); texel.y < canvas.size().y; ++texel.y)
        for (texel.x = 0; texel.x < canvas.size().x; ++texel.x)
            canvas.setSample(texel,
                             canvas.sampleIn(pixels.pixels.get() + (canvas.bytesAt(texel) - canvas.bytesAt({0, 0}))));
}

} // namespace

Canvas::Sample blankOf(const Paint& paint, PaintKind kind) {
    return kind == PaintKind::Color || (kind == PaintKind::Density && paint.bare) ? 0 : Paint::kNeutral;
}

std::shared_ptr<Canvas> Canvases::ofMap(const Recipe& recipe, const MapLookup& map, size_t ground) {
    for (const std::shared_ptr<Canvas>& canvas : all_)
        if (canvas->image.pixels == map.images[ground].pixels)
            return canvas;
    add({fileOf(map, recipe.ground[ground]), map.channel, map.images[ground]});
    return all_.back();
}

std::shared_ptr<Canvas> Canvases::ofPage(const Paint& paint, Paint::Place place) {
    const Pages& pages = pagesIn(paint.folder);
    if (const auto known = pages.find(place); known != pages.end()) {
        Canvas& canvas = *known->second;
        if (canvas.isNew && !canvas.isPainted() && canvas.sample({0, 0}) != blankOf(paint, place.kind))
            canvas = blankPage(paint, paint.folder, place); // `bare` has changed since
        return known->second;
    }
    if (const Path file = paintPageFile(paint.folder, place); isThere(file)) {
        Canvas canvas(file, std::nullopt, readPaintPage(file, place.kind));
        canvas.page = place;
        add(std::move(canvas));
    } else {
        add(blankPage(paint, paint.folder, place));
    }
    return all_.back();
}

void Canvases::copyPages(const Paint& paint, const Path& folder) {
    Paint listed = paint;
    for (const auto& [place, canvas] : pagesIn(paint.folder))
        listed.pages[place] = {canvas->file, canvas->image};
    std::set<Path> searched;
    listPaintPages(listed, searched);
    for (const auto& [place, page] : listed.pages) {
        const auto source = pagesIn(paint.folder).find(place);
        Canvas copy = blankPage(paint, folder, place);
        if (source == pagesIn(paint.folder).end() || !source->second->isNew || source->second->isPainted())
            fillWith(copy, page.image.pixels ? page.image : readPaintPage(page.file, place.kind));
        add(std::move(copy));
    }
}

void Canvases::add(Canvas canvas) {
    const auto added = std::make_shared<Canvas>(std::move(canvas));
    if (added->page)
        std::erase(all_, std::exchange(folders_[keyOf(added->file.parent_path())][*added->page], added));
    else
        drop([&](const Canvas& old) {
            return !old.page && old.channel == added->channel && sameFile(old.file, added->file);
        });
    all_.push_back(added);
}

void Canvases::drop(const std::function<bool(const Canvas&)>& which) {
    for (auto& [folder, pages] : folders_)
        std::erase_if(pages, [&](const Pages::value_type& page) { return which(*page.second); });
    std::erase_if(all_, [&](const std::shared_ptr<Canvas>& canvas) { return which(*canvas); });
}

const Canvases::Pages& Canvases::pagesIn(const Path& folder) const {
    static const Pages kNone;
    const auto found = folder.empty() ? folders_.end() : folders_.find(keyOf(folder));
    return found == folders_.end() ? kNone : found->second;
}

bool Canvases::hasPaintIn(const Path& folder) const {
    return std::ranges::any_of(pagesIn(folder), [](const Pages::value_type& page) { return page.second->isPainted(); });
}

Canvases::List Canvases::pagesThatCount(const Paint& paint) const {
    const Pages& pages = pagesIn(paint.folder);
    List counting;
    for (const auto& [place, canvas] : pages)
        if (!canvas->isNew || canvas->isPainted())
            counting.push_back(canvas);
    // A recipe's folder has to exist, and version control keeps none that is empty.
    if (counting.empty() && !pages.empty() && !isThere(paint.folder))
        counting.push_back(pages.begin()->second);
    return counting;
}

Canvases::List Canvases::unsaved(const Recipe& recipe) const {
    List found;
    std::ranges::copy_if(all_, std::back_inserter(found),
                         [](const std::shared_ptr<Canvas>& canvas) { return !canvas->page && canvas->isPainted(); });
    std::set<Path> seen;
    for (const LayerRecipe& layer : recipe.layers)
        if (layer.paint && seen.insert(keyOf(layer.paint->folder)).second)
            std::ranges::copy_if(pagesThatCount(*layer.paint), std::back_inserter(found),
                                 [](const std::shared_ptr<Canvas>& page) { return page->isNew || page->isPainted(); });
    return found;
}

void Canvases::layPages(Recipe& recipe) const {
    for (LayerRecipe& layer : recipe.layers)
        if (layer.paint)
            for (const std::shared_ptr<Canvas>& canvas : pagesThatCount(*layer.paint))
                layer.paint->pages[canvas->page.value()] = {canvas->file, canvas->image};
}

bool Canvases::arePagesOf(const Recipe& recipe) const {
    return std::ranges::all_of(recipe.layers, [&](const LayerRecipe& layer) {
        if (!layer.paint)
            return true;
        List laid;
        for (const auto& [place, canvas] : pagesIn(layer.paint->folder))
            if (const auto page = layer.paint->pages.find(place);
                page != layer.paint->pages.end() && page->second.image.pixels == canvas->image.pixels)
                laid.push_back(canvas);
        return laid == pagesThatCount(*layer.paint);
    });
}

void Canvases::layMaps(Recipe& recipe) const {
    for (const std::shared_ptr<Canvas>& canvas : all_) {
        const std::optional<Image> loaded = canvas->page ? std::nullopt : loadedFor(recipe, *canvas);
        if (!loaded)
            continue;
        const auto isLoaded = [&](const Image& image) { return image.pixels == loaded->pixels; };
        for (LayerRecipe& layer : recipe.layers)
            forEachLiveMap(layer,
                           [&](MapLookup& map) { std::ranges::replace_if(map.images, isLoaded, canvas->image); });
    }
}

bool isPageAsOnDisk(const Canvas& page) {
    try {
        return page.isNew ? !isThere(page.file) : page.cameFrom(readPaintPage(page.file, page.page.value().kind));
    } catch (const Error&) {
        return false;
    }
}

std::optional<Image> loadedFor(const Recipe& recipe, const Canvas& map) {
    std::optional<Image> found;
    for (const LayerRecipe& layer : recipe.layers) {
        forEachLiveMap(layer, [&](const MapLookup& lookup) {
            for (size_t ground = 0; ground < recipe.ground.size() && !found; ++ground)
                if (lookup.channel == map.channel && sameFile(fileOf(lookup, recipe.ground[ground]), map.file))
                    found = lookup.images[ground];
        });
    }
    return found;
}

} // namespace grassbake::edit
