#pragma once

#include "edit/canvas.h"

#include <deque>
#include <functional>

namespace grassbake::edit {

/// Undo and redo, of the recipe's text and of pixels alike. A step holds what it replaced, and swaps it back.
/// Past `maxBytes` the oldest steps are forgotten.
class History {
public:
    explicit History(size_t maxBytes = size_t{512} << 20) : maxBytes_(maxBytes) {}

    /// Opens a step, which takes in all changes until close(). `text` is the recipe's, before them.
    void open(std::string_view label, const std::string& text);
    /// Of the open step. Both are empty if there is none.
    [[nodiscard]] const std::string& openLabel() const { return open_.label; }
    [[nodiscard]] const std::string& textBefore() const { return open_.text; }
    /// A texel as it was before the open step. Call this before changing it.
    Canvas::Sample original(const std::shared_ptr<Canvas>& canvas, glm::ivec2 texel);
    /// False if the step changed nothing, and so is not kept. `text` is the recipe's now.
    bool close(const std::string& text);

    /// Of the step that undo() or redo() would take, or empty.
    [[nodiscard]] std::string_view undoLabel() const;
    [[nodiscard]] std::string_view redoLabel() const;
    [[nodiscard]] bool canUndo() const { return !undoLabel().empty(); }
    [[nodiscard]] bool canRedo() const { return !redoLabel().empty(); }
    /// These change the canvases and `text`, or return false if there is no such step. No step may be open.
    bool undo(std::string& text) { return replay(done_, undone_, text); }
    bool redo(std::string& text) { return replay(undone_, done_, text); }

    /// Steps that changed nothing but `canvas` go with it.
    void forget(const Canvas& canvas);
    /// For a change that no step made, and that undo is to leave alone.
    void rewriteTexts(const std::function<std::string(const std::string&)>& rewrite);

private:
    struct Square {
        std::shared_ptr<Canvas> canvas;
        int x, y; ///< its first texel

        auto operator<=>(const Square&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
    };
    using Squares = std::map<Square, std::vector<std::byte>>;
    struct Step {
        std::string label;
        std::string text; ///< empty if the step left it alone
        Squares squares;

        [[nodiscard]] size_t bytes() const;
    };

    /// Calls visit(first texel, bytes in it, its offset in a square's bytes) for each row.
    template <class Visit>
    static void forEachRow(const Square& square, const Visit& visit);
    static bool replay(std::deque<Step>& from, std::deque<Step>& to, std::string& text);

    size_t maxBytes_;
    Step open_;
    const Squares::value_type* lastSquare_ = nullptr;
    std::deque<Step> done_, undone_;
};

} // namespace grassbake::edit
