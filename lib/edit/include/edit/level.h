#pragma once

#include "edit/canvases.h"
#include "edit/level_ground.h"
#include "edit/live_bake.h"
#include "edit/sources.h"
#include "recipe/inputs.h"

namespace grassbake {
class Survey;
} // namespace grassbake

namespace grassbake::edit {

/// A recipe's text, with all that it names loaded.
struct Level {
    Recipe recipe;
    std::shared_ptr<const LevelGround> ground; ///< without a recipe, the standInFor() its grass
    Growth growth;
    WorldBox bounds;            ///< of all the ground; the heights are those of what is loaded
    std::optional<Area> window; ///< if it is too large to hold whole, the square in which `recipe` bakes
    std::optional<HeldBake> grass;
    std::optional<HeldBake> compare;
};

/// Loads one version of a level after another, and reads only the files that are new to it.
class LevelLoader {
public:
    struct Request {
        Sources sources;
        std::string text;
        Canvases canvases;
        std::optional<glm::dvec2> focus; ///< by default, the level's middle
        Level previous;
    };
    struct Result {
        Level level;
        bool readFiles = false; ///< all of them, anew
        /// Canvases whose file has changed, or is no longer used. Only those with unsaved paint are in the level.
        std::vector<const Canvas*> outdated;
    };

    LevelLoader();
    ~LevelLoader();
    LevelLoader(const LevelLoader&) = delete;
    LevelLoader& operator=(const LevelLoader&) = delete;

    /// Throws Error. Even then `watch` has been given the files that were to be read.
    [[nodiscard]] Result load(Request request);
    /// Has the next load read all of its files again, and empties `watch`.
    void forgetFiles();

    /// Whether a load would now put the window of `level` elsewhere.
    [[nodiscard]] bool hasLeft(const Level& level, glm::dvec2 focus) const;
    /// Says that the grass took more memory than was reckoned. The next load holds less of it.
    void holdLess() { grownShare_ = std::max(2 * grownShare_, 1.0); }

    FileWatch watch;

private:
    void loadRecipe(Request& request, Result& result);
    void loadFiles(Recipe& recipe);
    /// Cuts a recipe that is not loaded yet down to a window, if its ground is too much to load.
    void cutToWindow(const Request& request, Level& level);
    /// Gives a loaded level a window, if its grass is too much to hold.
    void limitToWindow(const Request& request, Level& level);
    [[nodiscard]] Area placeWindow(const Request& request, const Recipe& recipe, double mostHalfSide) const;
    [[nodiscard]] glm::dvec2 nearestGround(std::optional<glm::dvec2> focus) const;

    std::unique_ptr<InputCache> cache_ = std::make_unique<InputCache>();
    bool isFresh_ = true; ///< no load has succeeded since forgetFiles()
    std::unique_ptr<Survey> survey_;
    std::string surveyed_;     ///< the settings that it is of
    uint64_t surveys_ = 0;     ///< how many there have been
    std::vector<Area> ground_; ///< of a level that has a window: where all of it lies
    double grownShare_ = 1;    ///< of the most bytes that the grass could take
};

} // namespace grassbake::edit
