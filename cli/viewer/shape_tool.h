#pragma once

#include "drawn_shapes.h"
#include "view.h"

namespace grassbake::viewer {

/// What a curve or an outline does to the grass.
enum class ShapeUse { ClearsAll, ClearsLayer, GrowsLayer, Nothing };

/// The keys that are held as a drag begins.
struct Held {
    bool control = false;
    bool shift = false;
};

/// Draws curves and outlines, and moves their points. Each change goes into the recipe at once.
class ShapeTool {
public:
    ShapeTool(Session& session, Settings& settings) : session_(session), settings_(settings) {}

    /// Follows the recipe and the ground. The shapes inside other layers than this one are left out.
    void follow(size_t layer);

    /// Adds a point to the shape that is being drawn, or starts one. A click on its first or last point ends it.
    void place(const Ray& ray, bool isOutline);
    [[nodiscard]] bool isDrawing() const { return !draft_.points.empty(); }
    /// Ends the drawing, which is one step of the history. One with too few points is dropped.
    void finish();

    /// Takes hold of a point, or with Ctrl deletes it. On a line it selects the shape, and if that was selected, makes
    /// a point there. With Shift it takes hold of the whole shape.
    void grab(const Ray& ray, Held held);
    void move(const Ray& ray);
    void release() { drag_.reset(); }
    void hover(const std::optional<Ray>& ray) { pointer_ = ray; }
    /// The last point of a drawing; or else the selected point; or else the selected shape.
    void removeSelected();

    [[nodiscard]] const DrawnShape* selected() const;
    void select(const KeyPath& owner);
    /// Of the selected shape. It does nothing if no rule of any layer has it.
    [[nodiscard]] bool hasUse(ShapeUse use) const;
    /// Of the selected shape, which has a name. It takes the place of its other uses, but for those in other layers.
    void setUse(ShapeUse use);
    /// In metres: that of the selected shape in its first rule, if it has one.
    [[nodiscard]] std::optional<double> selectedWidth() const;
    void setSelectedWidth(double metres);

    void appendMarks(Marks& marks) const;

    // For the next shape to be drawn.
    ShapeUse curveUse = ShapeUse::ClearsAll;
    ShapeUse outlineUse = ShapeUse::GrowsLayer;
    double curveWidth = 3;

    double reach = 0.012; ///< radians by which a click may miss a point or a line

private:
    struct Drag {
        glm::dvec2 from; ///< the ground under the pointer as it began
        std::vector<glm::dvec2> points;
        std::string label;
    };

    [[nodiscard]] KeyPath listFor(ShapeUse use) const;
    /// Those through which the selected shape has this use.
    [[nodiscard]] std::vector<KeyPath> rulesFor(ShapeUse use) const;
    [[nodiscard]] std::optional<KeyPath> firstRule() const;
    void addRule(const DrawnShape& shape, ShapeUse use, double width, std::string_view label);
    void writeDraft();
    void writePoints(const DrawnShape& shape, const std::vector<glm::dvec2>& points, std::string_view label);

    Session& session_;
    Settings& settings_;
    size_t layer_ = 0;
    std::shared_ptr<const Setting> root_; ///< these two are what `shapes_` were made from
    std::shared_ptr<const LevelGround> ground_;
    std::vector<DrawnShape> shapes_;

    DrawnShape draft_; ///< it has an owner once it has enough points to be in the recipe
    KeyPath selected_; ///< an owner, or empty
    std::optional<size_t> point_;
    std::optional<Drag> drag_;
    std::optional<Ray> pointer_;
};

} // namespace grassbake::viewer
