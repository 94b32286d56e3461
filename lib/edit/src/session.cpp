#include "edit/session.h"

#include "base/text.h"
#include "recipe/key_ranges.h"

#include <fmt/core.h>

namespace grassbake::edit {
namespace {

constexpr std::chrono::milliseconds kPollEvery{150};

struct Cancelled {};

/// The pixels that a recipe has loaded for a canvas's file and channel, if it still uses them.
std::optional<Image> loadedFor(const Recipe& recipe, const Canvas& canvas) {
    std::optional<Image> found;
    for (const LayerRecipe& layer : recipe.layers) {
        forEachLiveMap(layer, [&](const MapLookup& map) {
            for (size_t ground = 0; ground < recipe.ground.size() && !found; ++ground)
                if (map.channel == canvas.channel && sameFile(fileOf(map, recipe.ground[ground]), canvas.file))
                    found = map.images[ground];
        });
    }
    return found;
}

void replacePixels(Recipe& recipe, const Image& old, const Image& fresh) {
    for (LayerRecipe& layer : recipe.layers) {
        forEachLiveMap(layer, [&](MapLookup& map) {
            std::ranges::replace_if(
                map.images, [&](const Image& image) { return image.pixels == old.pixels; }, fresh);
        });
    }
}

} // namespace

std::string headline(const Error& error) {
    return fmt::format("error[{}]: {}", error.id(), error.what());
}

/// A whole bake, with all that it needs. While it runs, no canvas is painted.
struct Session::Job {
    struct Painted {
        std::shared_ptr<const Canvas> canvas;
        bool unsaved;
        bool outdated = false; ///< its file has changed, or is no longer used
    };

    void run(const std::function<void(double)>& progress) {
        if (reloads) {
            level = loadLevel(sources, level.ground, watch);
            keepPaint();
        }
        if (level.grass || !bakes) {
            grass = level.grass;
            return;
        }
        Recipe recipe = level.recipe;
        edits.applyTo(recipe);
        recipe.maxBlades = recipe.maxBytes = std::nullopt; // grass over its budget should still be seen
        baker = std::make_unique<Baker>(recipe);
        const auto file = std::make_shared<HeldFile>();
        baker->bake(*file, {.progress = progress});
        grass.emplace(file);
        for (size_t layer = 0; layer < recipe.layers.size(); ++layer) // indexes the ground before the first stroke
            static_cast<void>(baker->bakeColumns(layer, {}));
    }

    void keepPaint() {
        for (Painted& each : painted) {
            const std::optional<Image> loaded = loadedFor(level.recipe, *each.canvas);
            each.outdated = !each.canvas->isNew && !(loaded && each.canvas->cameFrom(*loaded));
            if (loaded && (each.unsaved || !each.outdated))
                replacePixels(level.recipe, *loaded, each.canvas->image);
        }
    }

    Sources sources;
    bool reloads;
    bool bakes;
    RecipeEdits edits;
    std::vector<Painted> painted;
    Level level;

    FileWatch watch;
    std::unique_ptr<Baker> baker;
    std::optional<HeldBake> grass;
    std::optional<Error> error;
};

Session::Session(Sources sources, bool bakes) : sources_(std::move(sources)), bakes_(bakes) {
    checkOutput();
    finish();
    if (error_)
        throw Error(*error_);
    checkOutput(); // the recipe's inputs are known only now
}

Session::~Session() {
    cancelled_ = true;
    if (job_.valid())
        job_.wait();
}

void Session::want(Work work) {
    // A cancelled job's work is owed by the next.
    wanted_ = std::max({wanted_, work, running_});
    cancelled_ = true;
}

void Session::startBaking() {
    if (!std::exchange(bakes_, true))
        want(Work::Bake);
}

void Session::startJob() {
    running_ = std::exchange(wanted_, Work::None);
    auto job = std::make_unique<Job>(Job{sources_, running_ == Work::Reload, bakes_, edits_, {}, level_});
    for (const std::shared_ptr<Canvas>& canvas : canvases_) {
        job->painted.push_back({canvas, canvas->isPainted()});
        static_cast<void>(canvas->takeChanges());
    }
    cancelled_ = false;
    progress_ = 0;
    job_ = std::async(std::launch::async, [this, job = std::move(job)]() mutable {
        try {
            job->run([this](double done) {
                progress_ = done;
                if (cancelled_)
                    throw Cancelled();
            });
        } catch (const Cancelled&) {
            job.reset();
        } catch (const std::exception&) { // no fault in a bake may take the unsaved work with it
            job->error = caughtError();
        }
        return std::move(job);
    });
}

void Session::takeJob() {
    const std::unique_ptr<Job> job = job_.get();
    running_ = Work::None;
    if (!job) // it was cancelled
        return;
    if (job->reloads)
        watch_ = std::move(job->watch);
    if (job->error) {
        loadFailed_ = loadFailed_ || job->reloads;
        error_ = job->error;
        news_.push_back(headline(*job->error));
        return;
    }
    loadFailed_ = false;
    loads_ += job->reloads ? 1 : 0;
    error_.reset();
    adoptCanvases(*job);
    if (const auto& ground = job->level.ground; ground && ground != level_.ground && !ground->warnings.empty())
        news_.push_back(ground->warnings.front());
    level_ = std::move(job->level);
    baker_ = std::move(job->baker);
    grass_ = std::move(job->grass);
    applyEdits();
    looksChanged_ = !edits_.layers.empty(); // perhaps since the job began
    if (grass_)
        news_.push_back(fmt::format("{} {} blades", isEditable() ? "Baked" : "Opened",
                                    countText(grass_->reader.directory().bladeCount())));
}

void Session::adoptCanvases(Job& job) {
    for (const Job::Painted& painted : job.painted) {
        if (painted.outdated && painted.unsaved)
            news_.push_back(fmt::format("{} has changed on disk or left the recipe; your unsaved paint is kept",
                                        toUtf8(painted.canvas->file.filename())));
        else if (painted.outdated)
            dropCanvases([&](const Canvas& canvas) { return &canvas == painted.canvas.get(); });
    }
}

void Session::applyEdits() {
    recipe_ = level_.recipe;
    edits_.applyTo(recipe_);
    preview_ = level_.preview;
    edits_.applyTo(preview_);
    ++revision_;
}

void Session::update() {
    if (job_.valid() && job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
        takeJob();
    if (job_.valid())
        return;

    if (const auto now = std::chrono::steady_clock::now(); now - lastPoll_ >= kPollEvery) {
        lastPoll_ = now;
        if (watch_.poll())
            want(Work::Reload);
    }
    for (; wanted_ == Work::None && !commands_.empty(); commands_.pop_front())
        commands_.front()();
    rebakePaint();
    if (wanted_ != Work::None && loadFailed_) // a bake of the old files would hide that the new ones are broken
        want(Work::Reload);
    if (wanted_ != Work::None)
        startJob();
}

void Session::finish() {
    for (update(); isBusy(); update())
        if (job_.valid())
            job_.wait();
}

std::optional<double> Session::progress() const {
    return job_.valid() ? std::optional(progress_.load()) : std::nullopt;
}

bool Session::isUnsaved() const {
    return isEditable() && (!edits_.empty() || inStroke_ ||
                            std::ranges::any_of(canvases_, [](const auto& canvas) { return canvas->isPainted(); }));
}

void Session::setLook(size_t layer, const LookField& field, const Look& look) {
    const std::string& name =
        isEditable() || !grass_ ? recipe_.layers.at(layer).name : grass_->reader.layers().at(layer).name;
    Look& kept = edits_.layers[name].look[&field] = look;
    for (float& value : field.in(kept))
        value = value >= field.min ? std::min(value, field.max) : field.min;
    applyEdits();
    looksChanged_ = true;
    if (isEditable() && field.offset == offsetof(Look, tuftRadius) && recipe_.layers[layer].tuftBlades > 1)
        want(Work::Bake);
}

void Session::setDensity(size_t layer, double density) {
    const auto [least, most] = rangeOfLayerKey("density");
    edits_.layers[recipe_.layers.at(layer).name].density = std::clamp(density, least, most);
    applyEdits();
    want(Work::Bake);
}

void Session::setPreview(const PreviewField& field, double value) {
    edits_.preview[&field] = value >= field.min ? std::min(value, field.max) : field.min;
    edits_.applyTo(preview_);
}

void Session::discard() {
    commands_.emplace_back([this] {
        dropCanvases([](const Canvas&) { return true; });
        edits_ = {};
        inStroke_ = false;
        want(Work::Reload);
    });
}

} // namespace grassbake::edit
