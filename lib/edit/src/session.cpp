#include "edit/session.h"

#include "base/text.h"
#include "recipe/recipe_file.h"

#include <fmt/core.h>

namespace grassbake::edit {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollEvery = 150ms;
/// How long a frame waits for an edit to load, so that most edits show in the frame that made them.
constexpr auto kLoadPatience = 25ms;
/// How long a frame bakes for. The shortest covers the ground near the camera.
constexpr auto kShortestSlice = 20ms;
constexpr auto kLongestSlice = 100ms;

} // namespace

std::string headline(const Error& error) {
    return fmt::format("error[{}]: {}", error.id(), error.what());
}

/// What another thread makes of the document.
struct Session::Job {
    void run(LevelLoader& loader, const LevelLoader::Request& request, bool bakes, const Baker* previous) {
        loaded = loader.load(request);
        const Recipe& recipe = loaded.level.recipe;
        if (loaded.level.grass)
            return;
        if (bakes) {
            baker = std::make_shared<Baker>(recipe, previous);
            for (size_t layer = 0; layer < recipe.layers.size(); ++layer) // indexes the ground
                static_cast<void>(baker->bakeColumns(layer, {}));
        }
        stale = findStale(request.previous.recipe, recipe);
    }

    LevelLoader::Result loaded;
    std::shared_ptr<Baker> baker;
    std::vector<Stale> stale;
    std::optional<Error> error;
};

Session::Session(Sources sources, bool bakes)
    : sources_(std::move(sources)), bakes_(bakes),
      recovery_(isEditable() ? sources_.recoveryFolder : std::filesystem::path(), sources_.recipe) {
    checkOutput();
    readRecipe(true);
    if (!diskError_)
        finish();
    if (const std::optional<Error>& failure = error())
        throw Error(*failure);
    checkOutput(); // the recipe's inputs are known only now
}

Session::~Session() {
    if (job_.valid())
        job_.wait();
}

void Session::startBaking() {
    if (std::exchange(bakes_, true))
        return;
    wantsLoad_ = true;
    newsOnceBaked_.emplace_back("Baked");
}

void Session::readRecipe(bool withOtherFiles) {
    const std::filesystem::path& path = sources_.recipe;
    if (withOtherFiles)
        loader_.forgetFiles();
    wantsLoad_ = true;
    if (path.empty()) {
        newsOnceBaked_.emplace_back("Opened");
        return;
    }
    loader_.watch.accept(path);
    try {
        const std::string onDisk = sources_.unsavedRecipe ? *sources_.unsavedRecipe : readRecipeText(path);
        for (const std::filesystem::path& file : speciesFilesOf(onDisk, path))
            loader_.watch.add(file);
        rebase(document_.savedText(), onDisk, layEditsOver(document_.savedText(), document_.text(), onDisk, path));
        document_.setSavedText(onDisk);
        diskError_.reset();
        newsOnceBaked_.emplace_back(isEditable() && bakes_ ? "Baked" : "Opened");
    } catch (const Error& error) {
        diskError_ = error;
        news_.push_back(headline(error));
    }
}

void Session::rebase(const std::string& from, const std::string& to, std::string text) {
    history_.rewriteTexts([&](const std::string& old) {
        try {
            return mergeRecipes(from, old, to, sources_.recipe);
        } catch (const Error&) { // then that step leaves the text alone
            return std::string();
        }
    });
    changeText(std::move(text));
}

void Session::watchFiles() {
    if (const Clock::time_point now = Clock::now(); now - lastPoll_ >= kPollEvery) {
        lastPoll_ = now;
        if (loader_.watch.poll())
            readRecipe(loader_.watch.hasChangedBesides(sources_.recipe));
    }
}

void Session::runCommands() {
    while (!wantsLoad_ && hasCommands()) {
        const std::function<void()> command = std::move(commands_.front());
        commands_.pop_front();
        command();
    }
    markPaintStale();
    if (wantsLoad_ || (focus_ && !error_ && loader_.hasLeft(level_, *focus_)))
        startJob();
}

void Session::catchUp() {
    while (hasCommands()) {
        takeJob(kForever);
        runCommands();
    }
}

void Session::startJob() {
    wantsLoad_ = false;
    for (const std::shared_ptr<Canvas>& canvas : canvases_.all())
        static_cast<void>(canvas->checksum()); // so that two threads do not both work it out
    job_ = std::async(std::launch::async,
                      [this, bakes = bakes_, previous = live_.baker(),
                       request = LevelLoader::Request{sources_, document_.text(), canvases_, focus_, level_}] {
                          auto job = std::make_unique<Job>();
                          try {
                              job->run(loader_, request, bakes, previous.get());
                          } catch (const std::exception&) { // no fault in a level may take the unsaved work with it
                              job->error = caughtError();
                          }
                          return job;
                      });
}

bool Session::takeJob(Clock::duration patience) {
    if (!job_.valid() || job_.wait_for(patience) != std::future_status::ready)
        return false;
    const std::unique_ptr<Job> job = job_.get();
    for (const Canvas* canvas : job->loaded.outdated) {
        if (canvas->isPainted())
            news_.push_back(fmt::format("{} has changed on disk or left the recipe; your unsaved paint is kept",
                                        toUtf8(canvas->file.filename())));
        else
            dropCanvases([&](const Canvas& each) { return &each == canvas; });
    }
    error_ = job->error;
    if (!error_) {
        adopt(*job);
        return true;
    }
    newsOnceBaked_.clear();
    if (news_.empty() || news_.back() != headline(*error_))
        news_.push_back(headline(*error_));
    return true;
}

void Session::adopt(Job& job) {
    Level& level = job.loaded.level;
    if (level.ground && level.ground != level_.ground && !level.ground->warnings.empty())
        news_.push_back(level.ground->warnings.front());
    ++revision_;
    loads_ += job.loaded.readFiles || level.ground != level_.ground || !std::ranges::all_of(job.stale, &Stale::empty)
                  ? 1U
                  : 0U;
    if (job.baker)
        live_.follow(job.baker, level.growth, job.stale);
    level_ = std::move(level);
    grassIsBehind_ = true;
}

void Session::bakeFor(Clock::duration time) {
    if (!live_.isStale())
        return;
    grassIsBehind_ = true;
    try {
        live_.bakeUntil(Clock::now() + time, focus_.value_or(glm::dvec2(0)), sources_.maxHeldBytes);
    } catch (const std::exception&) {
        news_.push_back(headline(error_.emplace(caughtError())));
    }
    const std::optional<Area>& window = level_.window;
    if (live_.isStale() && live_.bytes() > sources_.maxHeldBytes && !error_ &&
        (!window || window->max.x - window->min.x > 2)) {
        loader_.holdLess();
        wantsLoad_ = true;
    }
}

void Session::publish() {
    const auto isShown = [this, alone = solo().has_value()](const std::string& layer) {
        return alone ? layer == solo_ : !hidden_.contains(layer);
    };
    if (std::exchange(grassIsBehind_, false)) {
        if (level_.grass)
            grass_ = restyled(*level_.grass, isShown, triedLooks_);
        else if (live_.baker())
            grass_ = live_.splice(isShown);
    }
    if (isBusy())
        return;
    for (const std::string& done : std::exchange(newsOnceBaked_, {}))
        news_.push_back(grass_ ? fmt::format("{}: {} blades", done, countText(grass_->reader.directory().bladeCount()))
                               : done);
}

void Session::update() {
    const Clock::duration slice =
        std::clamp<Clock::duration>(Clock::now() - lastUpdate_, kShortestSlice, kLongestSlice);
    if (takeJob({})) { // its grass is seen before the next edit's load starts, however fast edits come
        bakeFor(kShortestSlice);
    } else if (!job_.valid()) {
        watchFiles();
        runCommands();
        if (takeJob(kLoadPatience))
            bakeFor(kShortestSlice);
        else if (!job_.valid())
            bakeFor(slice);
    }
    publish();
    keepForRecovery();
    lastUpdate_ = Clock::now();
}

void Session::finish() {
    do {
        takeJob(kForever);
        watchFiles();
        runCommands();
        if (!job_.valid())
            bakeFor(kForever);
    } while (isBusy());
    publish();
    keepForRecovery();
}

std::optional<double> Session::progress() const {
    return job_.valid() || live_.isStale() ? std::optional(live_.progress()) : std::nullopt;
}

const std::vector<RuleEffect>& Session::explain(size_t layer, glm::dvec3 point) {
    if (job_.valid()) // it is reading the baker, so the last answer has to do
        return explained_;
    const std::vector<LayerRecipe>& layers = level_.recipe.layers;
    const auto index =
        static_cast<size_t>(std::ranges::find(layers, nameOf(layer), &LayerRecipe::name) - layers.begin());
    explained_ =
        live_.baker() && index < layers.size() ? live_.baker()->explain(index, point) : std::vector<RuleEffect>();
    return explained_;
}

std::string Session::nameOf(size_t layer) const {
    const auto nameIn = [&](const auto& layers) { return layer < layers.size() ? layers[layer].name : ""; };
    return level_.grass ? nameIn(level_.grass->reader.layers()) : nameIn(document_.settings().layers);
}

void Session::setHidden(size_t layer, bool hidden) {
    if (hidden)
        hidden_.insert(nameOf(layer));
    else
        hidden_.erase(nameOf(layer));
    grassIsBehind_ = true;
}

void Session::setSolo(std::optional<size_t> layer) {
    solo_ = layer ? nameOf(*layer) : "";
    grassIsBehind_ = true;
}

std::optional<size_t> Session::solo() const {
    for (size_t layer = 0; !solo_.empty() && !nameOf(layer).empty(); ++layer)
        if (nameOf(layer) == solo_)
            return layer;
    return std::nullopt;
}

} // namespace grassbake::edit
