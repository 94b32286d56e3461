#pragma once

#include "edit/brush.h"
#include "edit/canvases.h"
#include "edit/document.h"
#include "edit/level.h"
#include "edit/live_bake.h"
#include "edit/map_file.h"
#include "edit/recovery.h"
#include "recipe/recipe_edit.h"

#include <future>
#include <utility>

namespace grassbake::edit {

/// An Error as one line of news.
[[nodiscard]] std::string headline(const Error& error);

/// What a stroke paints.
struct PaintTarget {
    static constexpr size_t kOwnPaint = SIZE_MAX;

    size_t layer = 0;
    size_t map = kOwnPaint;              ///< one of the layer's visibility maps; past those, its own paint
    PaintKind kind = PaintKind::Density; ///< of its own paint
};

/// Why an edit was not made, if it was not. That is in the news too.
using Refusal = std::optional<Error>;

/// A level that is open for editing: the recipe's text, the painted pixels, and the grass that follows from both.
///
/// An edit changes document() at once. Its files are then loaded on another thread, which gives the next recipe(), and
/// update() bakes again what it changed, nearest the camera first. Layers are numbered as in document().settings(), or
/// for a .grass file as in grass(). Use it from one thread.
class Session {
public:
    /// Loads and bakes, or throws Error. Without `bakes` there is no grass until startBaking().
    explicit Session(Sources sources, bool bakes = true);
    /// Unsaved work is gone with it, unless it was rescued.
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Once a frame: notices changed files, runs commands, and bakes for about as long as the rest of the frame took.
    void update();
    /// Updates until no work is left.
    void finish();
    void startBaking();
    /// The place that is baked first, and that a window() follows.
    void setFocus(glm::dvec3 place) { focus_ = fromAbove(place); }

    [[nodiscard]] const Sources& sources() const { return sources_; }
    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] const PreviewSettings& preview() const { return document_.preview(); }
    /// The last document that could be loaded, with its paint. It has no layers when a .grass file is shown.
    [[nodiscard]] const Recipe& recipe() const { return level_.recipe; }
    [[nodiscard]] const std::shared_ptr<const LevelGround>& ground() const { return level_.ground; }
    /// The last good grass, whose source is another one after each change. Its first layers are those of recipe(), and
    /// a hidden one has no chunks. While it is being baked, more layers may follow, with grass that is on its way out.
    [[nodiscard]] const std::optional<HeldBake>& grass() const { return grass_; }
    [[nodiscard]] const std::optional<HeldBake>& compared() const { return level_.compare; }
    /// Around all of the level's ground. The heights are those of the ground that is loaded.
    [[nodiscard]] const WorldBox& bounds() const { return level_.bounds; }
    /// Of a level that is too large to hold whole: the square around the camera that has grass.
    [[nodiscard]] const std::optional<Area>& window() const { return level_.window; }
    /// Grows whenever recipe() or a map's pixels may have changed.
    [[nodiscard]] uint64_t revision() const { return revision_; }
    /// Grows only when recipe() has changed in more than its looks.
    [[nodiscard]] uint64_t loads() const { return loads_; }
    /// Baker::explain(). It is empty where nothing is baked.
    [[nodiscard]] const std::vector<RuleEffect>& explain(size_t layer, glm::dvec3 point);

    [[nodiscard]] bool isEditable() const { return sources_.grass.empty(); }
    [[nodiscard]] bool isBusy() const { return job_.valid() || wantsLoad_ || hasCommands() || live_.isStale(); }
    [[nodiscard]] bool hasCommands() const { return !commands_.empty(); }
    /// From 0 to 1, while files are loaded or grass is baked.
    [[nodiscard]] std::optional<double> progress() const;
    /// Why the grass does not match the files and settings, if it does not.
    [[nodiscard]] const std::optional<Error>& error() const { return diskError_ ? diskError_ : error_; }
    /// Why the last save failed, until it is taken.
    [[nodiscard]] std::optional<Error> takeSaveError() { return std::exchange(saveError_, std::nullopt); }
    /// What has happened since the last call, a sentence each.
    [[nodiscard]] std::vector<std::string> takeNews() { return std::exchange(news_, {}); }
    [[nodiscard]] bool isUnsaved() const;
    [[nodiscard]] const History& history() const { return history_; }

    // Changes with one label, and the dabs of a stroke, are one step of the history until endStep().
    /// As editRecipe(). A new density or tuft size also pins the layer's `tile_side`, so that its blades stay.
    Refusal edit(std::span<const ValueEdit> edits, std::string_view label);
    Refusal set(const KeyPath& keys, std::string_view json, std::string_view label);
    Refusal remove(const KeyPath& keys, std::string_view label);
    void setPreview(const PreviewField& field, double value);
    void dab(PaintTarget target, const Brush& brush, glm::dvec3 centre);
    /// It may be called in every frame in which nothing is being dragged.
    void endStep();

    // Each of these is a step of its own. A new layer is the last, and has a name that no other has.
    /// `species` is a built-in one, a file as the recipe would name it, or empty for plain grass.
    Refusal addLayer(std::string_view species, bool bare = false);
    Refusal duplicateLayer(size_t layer);
    /// Renames a layer, a shape or a noise, or without a `name` deletes it. The rules that name it follow, or go too.
    Refusal renameEntry(NamedList list, size_t entry, std::optional<std::string_view> name);
    /// Paints all of one Terrain::Part::object.
    void fill(PaintTarget target, const Brush& brush, size_t object);

    void undo();
    void redo();

    // These change only grass(). They are not saved, and not undone.
    void setHidden(size_t layer, bool hidden);
    [[nodiscard]] bool isHidden(size_t layer) const { return hidden_.contains(nameOf(layer)); }
    /// Shows one layer alone, or with none, all that are not hidden.
    void setSolo(std::optional<size_t> layer);
    [[nodiscard]] std::optional<size_t> solo() const;
    /// Shows a layer of a .grass file with the one field of `look`.
    void tryLook(size_t layer, const LookField& field, const Look& look);

    /// Writes the paint, the recipe and the output. Nothing is written if one would replace changes made on disk,
    /// unless told to `overwrite` paint.
    void save(bool overwrite = false);
    void discard();

    /// When the unsaved work was written that an earlier viewer left behind, until it is recovered or discarded.
    [[nodiscard]] std::optional<std::filesystem::file_time_type> leftWork() const { return recovery_.leftAt(); }
    /// Lays that work over the files as they are now. It is then unsaved work of this session.
    Refusal recoverLeftWork();
    void discardLeftWork() { recovery_.discardLeft(); }
    /// For a viewer that cannot go on: leaves what is unsaved for the next start, and returns the file that holds it.
    std::optional<std::filesystem::path> rescue();

private:
    using Clock = std::chrono::steady_clock;
    using Change = std::function<std::string(const std::string& text)>;
    struct Job;

    static constexpr std::string_view kStrokeLabel = "Paint";
    static constexpr std::chrono::hours kForever{24};

    // session.cpp
    void readRecipe(bool withOtherFiles);
    /// Takes a text that no step made, and brings the texts in the history along.
    void rebase(const std::string& from, const std::string& to, std::string text);
    void watchFiles();
    void runCommands();
    /// Runs the commands that are waiting, and the loads that they wait for.
    void catchUp();
    void startJob();
    /// False if no job has ended by then.
    bool takeJob(Clock::duration patience);
    void adopt(Job& job);
    void bakeFor(Clock::duration time);
    void publish();
    [[nodiscard]] std::string nameOf(size_t layer) const;

    // session_edit.cpp
    Refusal change(std::string_view label, const Change& change);
    Refusal changeOnce(std::string_view label, const Change& change);
    /// For the exception that is being handled.
    Refusal refuse();
    void changeText(std::string text);
    void openStep(std::string_view label);
    void closeStep();
    void replay(bool (History::*direction)(std::string&), std::string_view done);

    // session_paint.cpp
    void paint(PaintTarget target, std::optional<size_t> object, const Brush& brush, std::optional<glm::dvec3> centre);
    void paintPages(size_t layer, PaintKind kind, std::span<const std::pair<size_t, size_t>> parts, const Brush& brush,
                    std::optional<glm::dvec3> centre);
    [[nodiscard]] std::filesystem::path newPaintFolder(const std::string& layer) const;
    void markPaintStale();
    void dropCanvases(const std::function<bool(const Canvas&)>& which);

    // session_save.cpp
    void writeFiles(bool overwrite);
    void noteSaved(const MapFile& map, bool& reloads);
    void checkOutput() const;
    void writeOutput();
    void keepForRecovery();
    [[nodiscard]] UnsavedWork unsavedWork() const;

    Sources sources_;
    bool bakes_;
    Document document_;
    Canvases canvases_;
    History history_;
    Recovery recovery_;
    bool recoveryIsBehind_ = false;

    LevelLoader loader_; ///< the job's alone while one runs; no canvas is painted then, and nothing is baked
    Level level_;
    LiveBake live_;
    std::optional<glm::dvec2> focus_;
    std::vector<RuleEffect> explained_;

    std::optional<HeldBake> grass_;
    bool grassIsBehind_ = false;
    std::set<std::string> hidden_;
    std::string solo_;
    TriedLooks triedLooks_; ///< on a .grass file
    uint64_t revision_ = 0;
    uint64_t loads_ = 0;

    std::deque<std::function<void()>> commands_; ///< each waits for any load that those before it ask for
    bool wantsLoad_ = true;
    std::future<std::unique_ptr<Job>> job_;
    Clock::time_point lastPoll_;
    Clock::time_point lastUpdate_;

    std::optional<Error> diskError_; ///< why the document does not follow the recipe on disk
    std::optional<Error> error_;
    std::optional<Error> saveError_;
    std::vector<std::string> news_;
    std::string lastRefusal_;
    std::vector<std::string> newsOnceBaked_; ///< each gets the number of blades, if there is grass
};

} // namespace grassbake::edit
