#include "base/output_guard.h"
#include "edit/session.h"
#include "format/grass_output.h"
#include "recipe/inputs.h"
#include "recipe/recipe_file.h"

#include <grassbake/file.h>

#include <fmt/format.h>

namespace grassbake::edit {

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
    endStroke();
    commands_.emplace_back([this, attempt, overwrite] {
        saveError_.reset();
        attempt([&] { writeFiles(overwrite); });
    });
    // Commands of their own, since saving the maps, or the last paint, can call for a new bake first.
    commands_.emplace_back([this] { rebakePaint(); });
    commands_.emplace_back([this, attempt] { attempt([&] { writeOutput(); }); });
}

std::vector<std::vector<const Canvas*>> Session::unsavedCanvases() const {
    std::vector<std::vector<const Canvas*>> byFile;
    for (const std::shared_ptr<Canvas>& canvas : canvases_) {
        if (!canvas->isNew && !canvas->isPainted())
            continue;
        const auto known =
            std::ranges::find_if(byFile, [&](const auto& group) { return sameFile(group[0]->file, canvas->file); });
        (known == byFile.end() ? byFile.emplace_back() : *known).push_back(canvas.get());
    }
    return byFile;
}

std::optional<std::filesystem::path> Session::rescue() {
    try {
        endStroke();
        finish();
    } catch (const std::exception&) { // it costs only the commands that were still waiting
        commands_.clear();
    }
    if (!isUnsaved())
        return std::nullopt;
    const auto copyOf = [&](const std::filesystem::path& name, const std::filesystem::path& extension) {
        return unusedPath(sources_.recipe.parent_path() / ((name.stem() += "_recovered") += extension));
    };
    const std::filesystem::path path = copyOf(sources_.recipe, ".json");
    std::string text = edits_.appliedTo(level_.text, path);
    for (const std::vector<const Canvas*>& canvases : unsavedCanvases()) {
        MapFile map = paintMapFile(canvases, true);
        map.path = copyOf(map.original, map.path.extension());
        writeWhole(map.path, map.bytes);
        text = followMapFile(text, path, map);
    }
    writeWhole(path, text);
    return path;
}

void Session::writeFiles(bool overwrite) {
    if (sources_.unsavedRecipe) // its name may have been taken since
        sources_.recipe = unusedPath(sources_.recipe);
    const std::filesystem::path& path = sources_.recipe;
    const bool filesMoved = watch_.hasChanged();
    std::string text = edits_.appliedTo(level_.text, path);
    const std::string edited = text;
    std::vector<MapFile> maps;
    for (const std::vector<const Canvas*>& canvases : unsavedCanvases())
        text = followMapFile(text, path, maps.emplace_back(paintMapFile(canvases, overwrite)));
    const bool writesRecipe = text != level_.text;

    // Every file is written out before any takes its place, so that a full disk leaves them all as they were.
    std::deque<OutputFile> outputs;
    for (const MapFile& map : maps)
        outputs.emplace_back(map.path).append(map.bytes);
    if (writesRecipe)
        outputs.emplace_back(path).append(text);
    if (writesRecipe && !sources_.unsavedRecipe && readRecipeText(path) != level_.text)
        throw Error("recipe-changed", toUtf8(path) + ": the recipe on disk is not the one that is shown",
                    "Save again once it has loaded. Your changes are kept, and are laid over it.");
    for (const MapFile& map : maps)
        if (stampOf(map.original) != map.stamp)
            throw changedOnDisk(map.original);
    for (OutputFile& output : outputs)
        output.commit();

    std::vector<std::string> names;
    for (const MapFile& map : maps) {
        names.push_back(toUtf8(map.path.filename()));
        if (map.path != map.original)
            news_.push_back(
                fmt::format("{} cannot take paint without loss, so it is left alone and the recipe now uses {}",
                            toUtf8(map.original.filename()), names.back()));
        noteSaved(map, filesMoved || loadFailed_ || text != edited);
    }
    if (writesRecipe) {
        names.push_back(toUtf8(path.filename()));
        sources_.unsavedRecipe.reset();
        watch_.accept(path);
    }
    level_.text = text;
    level_.recipe = recipe_;
    level_.preview = preview_;
    edits_ = {};
    if (!names.empty() || sources_.output.empty())
        news_.push_back(names.empty() ? "There is nothing to save" : fmt::format("Saved {}", fmt::join(names, ", ")));
}

void Session::noteSaved(const MapFile& map, bool reloads) {
    const auto isOfFile = [&](const Canvas& canvas) { return sameFile(canvas.file, map.original); };
    for (const std::shared_ptr<Canvas>& canvas : canvases_)
        if (isOfFile(*canvas))
            canvas->markSaved();
    if (!map.exact || map.path != map.original)
        dropCanvases(isOfFile);
    if (map.exact && !reloads && isOnlyPainted(map.original))
        watch_.accept(map.path);
    else
        want(Work::Reload);
}

bool Session::isOnlyPainted(const std::filesystem::path& file) const {
    Recipe others = recipe_;
    for (LayerRecipe& layer : others.layers) {
        forEachLiveMap(layer, [&](MapLookup& map) {
            // Channels that are named stay apart. Without a name, a lookup may read or paint any.
            const auto isIndependent = [&](const std::shared_ptr<Canvas>& canvas) {
                return !sameFile(canvas->file, file) || (map.channel && canvas->channel) ||
                       map.channel == canvas->channel;
            };
            if (std::ranges::all_of(canvases_, isIndependent))
                map = {};
        });
    }
    return std::ranges::none_of(inputFiles(others), [&](const auto& input) { return sameFile(input, file); });
}

void Session::checkOutput() const {
    OutputGuard guard{inputFiles(recipe_), sources_.force};
    guard.inputs.insert(guard.inputs.end(), {sources_.recipe, sources_.compare});
    guard.check(sources_.output, grassOutput());
}

void Session::writeOutput() {
    if (sources_.output.empty() || saveError_ || isUnsaved() || !grass_)
        return;
    if (error_)
        throw Error(*error_);
    checkOutput();
    budgetOf(recipe_).check(grass_->reader.directory().bladeCount(), grass_->source->size());
    writeBake(grass_->reader, sources_.output);
    news_.push_back("Wrote " + toUtf8(sources_.output.filename()));
}

} // namespace grassbake::edit
