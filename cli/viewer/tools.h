#pragma once

#include "shape_tool.h"

namespace grassbake::viewer {

enum class Tool { Look, Curve, Outline, Points, Add, Erase, Smooth, Unpaint, Fill, Clear, Trample, Mow, Regrow };

constexpr float kSmallestRadius = 0.05F;
constexpr float kLargestRadius = 50;

struct ToolInfo {
    const char* name;
    char key;
    const char* help;
    glm::vec3 color;
};

/// In the order of Tool.
inline constexpr auto kToolInfos = std::to_array<ToolInfo>({
    {"Look", '1', "Drag to turn the camera.", {}},
    {"Curve", 'U', "Click for each point. Enter or a double click ends it, and Backspace takes one back.", {}},
    {"Outline", 'O', "Click for each corner. Enter or the first corner ends it, and Backspace takes one back.", {}},
    {"Points",
     'V',
     "Drag a point, or the selected line to add one. Shift moves the shape. Ctrl+click deletes a point.",
     {}},
    {"Add", '2', "Drag for more than the rules give. Ctrl erases.", {0.8F, 1, 0.7F}},
    {"Erase", '3', "Drag for less than the rules give. Ctrl adds.", {1, 0.2F, 0.1F}},
    {"Smooth", '4', "Drag to soften edges.", {0.2F, 0.6F, 1}},
    {"Unpaint", '0', "Drag to go back to what the rules give.", {1, 1, 1}},
    {"Fill", '5', "Click an object to cover it.", {0.8F, 1, 0.7F}},
    {"Clear", '6', "Click an object to strip it.", {1, 0.2F, 0.1F}},
    {"Trample", '7', "Click to add a sphere, or drag one. Delete removes it.", {1, 0.45F, 0.05F}},
    {"Mow", '8', "Drag to cut. Ctrl regrows.", {1, 0.8F, 0.05F}},
    {"Regrow", '9', "Drag to undo cuts.", {0.2F, 1, 0.6F}},
});

[[nodiscard]] constexpr bool worksOnShapes(Tool tool) {
    return tool >= Tool::Curve && tool <= Tool::Points;
}

[[nodiscard]] constexpr bool paints(Tool tool) {
    return tool >= Tool::Add && tool <= Tool::Clear;
}

/// Where a ray meets the ground, or in a level that has none, the grass.
[[nodiscard]] std::optional<Terrain::Hit> pickLevel(const Session& session, const Ray& ray);

/// What the left button does in the scene.
class Tools {
public:
    /// Mows a sphere, or with `regrows` undoes that.
    using Mow = std::function<void(const Cutter& cutter, bool regrows)>;

    Tools(Session& session, Settings& settings, View& view, Mow mow)
        : shapes(session, settings), session_(session), view_(view), mow_(std::move(mow)) {
        followSession();
    }

    /// Once a frame: keeps target() on a layer and a map that exist.
    void followSession();
    [[nodiscard]] size_t layerCount() const;
    /// It is the layer's own paint until the user picks a map, or draws by tessellation, which reads only the first.
    [[nodiscard]] PaintTarget target() const;
    void pickLayer(size_t layer);
    void pickPaint(PaintKind kind);
    /// One of the layer's visibility maps.
    void pickMap(size_t map);

    [[nodiscard]] Tool tool() const { return tool_; }
    /// It ends any drawing.
    void pickTool(Tool tool);
    /// Whether a drag or a drawing is under way, whose changes are one step of the history.
    [[nodiscard]] bool isInUse() const { return active_ || shapes.isDrawing(); }

    /// With Ctrl, a tool that has an opposite does that.
    void press(const Ray& ray, Held held = {});
    /// Follows the pointer, pressed or not.
    void move(const Ray& ray);
    /// Once a frame, with nothing while the pointer is not over the scene.
    void hover(const std::optional<Ray>& ray);
    /// Ends a drag, and returns the tool that it used.
    std::optional<Tool> release();

    /// The radius of the tool's sphere. Null if it has none.
    [[nodiscard]] float* radius();
    /// The trampler that the settings belong to: the selected one, or else the next one to be placed.
    [[nodiscard]] Trampler& trampler();
    /// The tool's selected point, shape or trampler.
    void removeSelected();
    [[nodiscard]] const std::optional<Terrain::Hit>& pointed() const { return pointed_; }
    /// The outline of the tool under the pointer, the tramplers, or the curves and outlines.
    [[nodiscard]] Marks marks();

    ShapeTool shapes;
    Brush brush{.color = {0.8F, 0.7F, 0.35F}};
    float cutRadius = 1;
    float cutHeight = 0.08F;

private:
    void apply(Tool active, const Terrain::Hit& hit);
    void grabTrampler(const Ray& ray);
    void appendOutlines(std::vector<Line>& lines);

    Session& session_;
    View& view_;
    Mow mow_;
    Tool tool_ = Tool::Look;
    PaintTarget target_;
    MapLookup picked_; ///< what `target_.map` stands for, since an edit may put another map in its place
    std::optional<Tool> active_;
    std::optional<Terrain::Hit> pointed_;
    std::optional<std::pair<Ray, glm::dvec3>> last_; ///< where the tool was last applied
    Trampler nextTrampler_{.radius = 1.5F};
    size_t selected_ = SIZE_MAX;
};

} // namespace grassbake::viewer
