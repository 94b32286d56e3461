#include "base/output_guard.h"
#include "base/paths.h"
#include "base/shell.h"
#include "edit/session.h"
#include "format/grass_output.h"
#include "image/write.h"
#include "recipe/recipe_file.h"

#include <grassbake/file.h>

#include <fmt/format.h>

namespace grassbake::edit {
namespace {

using Path = std::filesystem::path;

/// The canvases that are not pages, by file.
std::vector<std::vector<const Canvas*>> mapsByFile(const Canvases::List& canvases) {
    std::vector<std::vector<const Canvas*>> byFile;
    for (const std::shared_ptr<Canvas>& canvas : canvases) {
        if (canvas->page)
            continue;
        const auto known =
            std::ranges::find_if(byFile, [&](const auto& group) { return sameFile(group[0]->file, canvas->file); });
        (known == byFile.end() ? byFile.emplace_back() : *known).push_back(canvas.get());
    }
    return byFile;
}

MapFile pageFile(const Canvas& page, bool overwrite) {
    MapFile file{page.file, page.file, stampOf(page.file)};
    if (!overwrite && file.stamp != FileStamp() && !isPageAsOnDisk(page))
        throw changedOnDisk(page.file);
    file.bytes = encodePng(page.image);
    return file;
}

/// Writes files out before any takes its place, so that a full disk leaves them all as they were. Of very many, a batch
/// at a time, as each is held open. `check` may still call each batch off.
void writeTogether(std::span<const MapFile> files, const std::function<void()>& check) {
    constexpr size_t kAtOnce = 200;
    for (const MapFile& file : files)
        requireReplaceable(destinationOf(file.path));
    check();
    for (; !files.empty(); files = files.subspan(std::min(kAtOnce, files.size()))) {
        const auto batch = files.first(std::min(kAtOnce, files.size()));
        std::deque<OutputFile> outputs;
        for (const MapFile& file : batch) {
            makeFolders(file.path.parent_path()); // OutputFile reports a failure
            outputs.emplace_back(file.path).append(file.bytes);
        }
        check();
        for (const MapFile& file : batch)
            if (!file.original.empty() && stampOf(file.original) != file.stamp)
                throw changedOnDisk(file.original);
        for (OutputFile& output : outputs)
            output.commit();
    }
}

/// Whether nothing but the canvases sees what they changed in `file`; a colour map, say, would.
bool isOnlyPainted(const Path& file, Recipe recipe, const Canvases& canvases) {
    for (LayerRecipe& layer : recipe.layers) {
        layer.paint.reset();
        forEachLiveMap(layer, [&](MapLookup& map) {
            // Channels that are named stay apart. Without a name, a lookup may read or paint any.
            const auto isIndependent = [&](const std::shared_ptr<Canvas>& canvas) {
                return canvas->page || !sameFile(canvas->file, file) || (map.channel && canvas->channel) ||
                       map.channel == canvas->channel;
            };
            if (std::ranges::all_of(canvases.all(), isIndependent))
                map = {};
        });
    }
    return std::ranges::none_of(inputFiles(recipe), [&](const auto& input) { return sameFile(input, file); });
}

} // namespace

bool Session::isUnsaved() const {
    return isEditable() && (document_.text() != document_.savedText() || history_.openLabel() == kStrokeLabel ||
                            !canvases_.unsaved(document_.settings()).empty());
}

void Session::save(bool overwrite) {
    const auto attempt = [this](const std::function<void()>& write) {
        try {
            write();
        } catch (const std::exception&) {
            news_.push_back(headline(saveError_.emplace(caughtError())));
        }
    };
    if (!isEditable())
        return;
    commands_.emplace_back([this] { // a command of its own, as the last paint can call for a load
        closeStep();
        markPaintStale();
    });
    commands_.emplace_back([this, attempt, overwrite] {
        saveError_.reset();
        attempt([&] { writeFiles(overwrite); });
    });
    commands_.emplace_back([this, attempt] { attempt([&] { writeOutput(); }); });
}

void Session::writeFiles(bool overwrite) {
    if (sources_.unsavedRecipe) // its name may have been taken since
        sources_.recipe = unusedPath(sources_.recipe);
    const Path& path = sources_.recipe;
    bool reloads = loader_.watch.hasChanged();
    const Canvases::List canvases = canvases_.unsaved(document_.settings());
    std::string text = document_.text();
    std::vector<MapFile> files;
    for (const std::vector<const Canvas*>& ofFile : mapsByFile(canvases))
        text = followMapFile(text, path, files.emplace_back(paintMapFile(ofFile, overwrite)));
    const size_t mapCount = files.size();
    for (const std::shared_ptr<Canvas>& canvas : canvases)
        if (canvas->page)
            files.push_back(pageFile(*canvas, overwrite));
    const size_t pageCount = files.size() - mapCount;
    const bool writesRecipe = text != document_.savedText();
    if (writesRecipe) // last, so that it names no folder that is not there yet
        files.push_back({.path = path, .bytes = text});
    writeTogether(files, [&] {
        if (writesRecipe && !sources_.unsavedRecipe && readRecipeText(path) != document_.savedText())
            throw Error("recipe-changed", toUtf8(path) + ": the recipe on disk is not the one that is shown",
                        "Save again once it has loaded. Your changes are kept, and are laid over it.");
    });

    for (const std::shared_ptr<Canvas>& canvas : canvases) {
        canvas->markSaved();
        loader_.watch.accept(canvas->file);
    }
    for (const LayerRecipe& layer : document_.settings().layers)
        if (layer.paint)
            loader_.watch.accept(layer.paint->folder);
    std::vector<std::string> names;
    for (const MapFile& map : std::span(files).first(mapCount)) {
        names.push_back(toUtf8(map.path.filename()));
        noteSaved(map, reloads);
    }
    if (pageCount > 0)
        names.push_back(fmt::format("{} {} of paint", pageCount, pageCount == 1 ? "page" : "pages"));
    if (text != document_.text()) {
        rebase(std::string(document_.text()), text, text);
        reloads = true;
    }
    if (writesRecipe) {
        names.push_back(toUtf8(path.filename()));
        sources_.unsavedRecipe.reset();
        document_.setSavedText(text);
        loader_.watch.accept(path);
    }
    recovery_.remove();
    if (!names.empty() || sources_.output.empty())
        news_.push_back(names.empty() ? "There is nothing to save" : fmt::format("Saved {}", fmt::join(names, ", ")));
    if (reloads)
        readRecipe(true);
}

void Session::noteSaved(const MapFile& map, bool& reloads) {
    if (map.path != map.original)
        news_.push_back(fmt::format("{} cannot take paint without loss, so it is left alone and the recipe now uses {}",
                                    toUtf8(map.original.filename()), toUtf8(map.path.filename())));
    if (!map.exact || map.path != map.original)
        dropCanvases([&](const Canvas& canvas) { return !canvas.page && sameFile(canvas.file, map.original); });
    reloads = reloads || !map.exact || !isOnlyPainted(map.original, level_.recipe, canvases_);
}

void Session::checkOutput() const {
    OutputGuard guard{inputFiles(level_.recipe), sources_.force};
    guard.inputs.insert(guard.inputs.end(), {sources_.recipe, sources_.compare});
    guard.check(sources_.output, grassOutput());
}

void Session::writeOutput() {
    if (sources_.output.empty() || saveError_ || isUnsaved() || !live_.baker())
        return;
    if (!level_.window)
        bakeFor(kForever);
    if (const std::optional<Error>& failure = error())
        throw Error(*failure);
    if (level_.window || live_.isStale())
        throw Error("level-not-held",
                    toUtf8(sources_.output) + ": it was not written, as only the grass near the camera is baked",
                    fmt::format("Your changes are saved. Run: grassbake bake {} -o {}",
                                shellWord(toUtf8(sources_.recipe)), shellWord(toUtf8(sources_.output))));
    checkOutput();
    const HeldBake whole = live_.splice([](const std::string& /*layer*/) { return true; });
    budgetOf(level_.recipe).check(whole.reader.directory().bladeCount(), whole.source->size());
    writeBake(whole.reader, sources_.output);
    news_.push_back("Wrote " + toUtf8(sources_.output.filename()));
}

void Session::discard() {
    commands_.emplace_back([this] {
        canvases_ = {};
        history_ = History();
        if (!sources_.recipe.empty())
            changeText(document_.savedText());
        triedLooks_.clear();
        recovery_.remove();
        readRecipe(true);
    });
}

UnsavedWork Session::unsavedWork() const {
    return {document_.savedText(), document_.text(), canvases_.unsaved(document_.settings())};
}

void Session::keepForRecovery() {
    if (const std::optional<Error> error = recovery_.takeError())
        news_.push_back(headline(*error));
    if (!recovery_.isDue() || !std::exchange(recoveryIsBehind_, false))
        return;
    if (isUnsaved())
        recovery_.keep(unsavedWork());
    else
        recovery_.remove();
}

std::optional<Path> Session::rescue() {
    try {
        endStep();
        catchUp();
    } catch (const std::exception&) { // it costs only the commands that were still waiting
        commands_.clear();
    }
    if (!isUnsaved())
        return std::nullopt;
    recovery_.keep(unsavedWork());
    return recovery_.leave();
}

Refusal Session::recoverLeftWork() {
    if (!leftWork())
        return std::nullopt;
    endStep();
    catchUp();
    takeJob(kForever);
    try {
        const UnsavedWork work = recovery_.readLeft();
        changeText(layEditsOver(work.savedText, work.text, document_.text(), sources_.recipe));
        history_ = History();
        for (const std::shared_ptr<Canvas>& canvas : work.canvases)
            canvases_.add(std::move(*canvas));
        newsOnceBaked_.emplace_back("Recovered");
        recovery_.keep(unsavedWork());
        recovery_.wait(); // at no moment is there no copy
        recovery_.discardLeft();
    } catch (const std::exception&) {
        return refuse();
    }
    return std::nullopt;
}

} // namespace grassbake::edit
