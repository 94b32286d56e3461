#pragma once

#include "edit/canvas.h"

#include <functional>

namespace grassbake::edit {

/// What a page holds where nothing has been painted.
[[nodiscard]] Canvas::Sample blankOf(const Paint& paint, PaintKind kind);

/// All that has been painted in a session. It stands in for the files, whenever a recipe is loaded.
///
/// Pages belong to their folder, and so to whichever layers name that. Those of a folder that the recipe no longer
/// names are kept for undo, and are not saved.
class Canvases {
public:
    using List = std::vector<std::shared_ptr<Canvas>>;

    [[nodiscard]] const List& all() const { return all_; }
    /// Of one of a loaded layer's maps, whose pixels it takes.
    [[nodiscard]] std::shared_ptr<Canvas> ofMap(const Recipe& recipe, const MapLookup& map, size_t ground);
    /// Read from its file, or else blank. Throws Error.
    [[nodiscard]] std::shared_ptr<Canvas> ofPage(const Paint& paint, Paint::Place place);
    /// Gives `folder` new pages that are like those of `paint`. Throws Error.
    void copyPages(const Paint& paint, const std::filesystem::path& folder);
    /// In place of any for the same pixels.
    void add(Canvas canvas);
    void drop(const std::function<bool(const Canvas&)>& which);

    /// Whether a folder has paint here, even if the disk does not have it.
    [[nodiscard]] bool hasPaintIn(const std::filesystem::path& folder) const;
    /// Those that saving `recipe` would write.
    [[nodiscard]] List unsaved(const Recipe& recipe) const;

    /// Puts pages into a recipe that is about to be loaded. A new page counts only while it is not blank.
    void layPages(Recipe& recipe) const;
    /// Whether layPages() would still give a loaded recipe the pages that it has.
    [[nodiscard]] bool arePagesOf(const Recipe& recipe) const;
    /// Puts the maps' pixels into a loaded recipe.
    void layMaps(Recipe& recipe) const;

private:
    using Pages = std::map<Paint::Place, std::shared_ptr<Canvas>>;

    [[nodiscard]] const Pages& pagesIn(const std::filesystem::path& folder) const;
    [[nodiscard]] List pagesThatCount(const Paint& paint) const;

    List all_;
    std::map<std::filesystem::path, Pages> folders_; ///< by absolute path
};

/// Whether a page's file is as it was when it was last read or saved. That of a new page is missing.
[[nodiscard]] bool isPageAsOnDisk(const Canvas& page);

/// The pixels that a recipe has loaded for a map's file and channel, if it uses them.
[[nodiscard]] std::optional<Image> loadedFor(const Recipe& recipe, const Canvas& map);

} // namespace grassbake::edit
