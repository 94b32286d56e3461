// The panel on the left: saving, the history, the camera, the tools and their settings.

#include "panels.h"
#include "widgets.h"

#include "base/text.h"

#include <fmt/core.h>

namespace grassbake::viewer {
namespace {

using namespace widgets;

constexpr double kNarrowestLine = 0.1; ///< metres
constexpr double kWidestLine = 100;

/// `has` says which uses to mark. Returns the one that was clicked.
std::optional<ShapeUse> drawUses(const App& app, const std::function<bool(ShapeUse)>& has) {
    const std::string layer = printable(app.layerName(app.tools.target().layer));
    const std::array<std::string, 4> names{"Clears every layer", "Clears " + layer, "Grows " + layer,
                                           "Does nothing yet"};
    std::optional<ShapeUse> clicked;
    for (size_t index = 0; index < names.size(); ++index)
        if (const auto use = static_cast<ShapeUse>(index);
            choice(100 + static_cast<int>(index), names[index], "", has(use)))
            clicked = use;
    return clicked;
}

void drawNextShape(App& app) {
    ShapeTool& shapes = app.tools.shapes;
    if (shapes.isDrawing()) {
        if (button("Finish (Enter)", true, -FLT_MIN))
            app.tools.pickTool(Tool::Points);
        return;
    }
    ShapeUse& use = app.tools.tool() == Tool::Curve ? shapes.curveUse : shapes.outlineUse;
    use = drawUses(app, [&](ShapeUse each) { return each == use; }).value_or(use);
    if (app.tools.tool() == Tool::Curve)
        slider("Width", shapes.curveWidth, kNarrowestLine, kWidestLine, "Metres.");
}

void drawSelectedShape(App& app) {
    ShapeTool& shapes = app.tools.shapes;
    if (shapes.selected() == nullptr)
        return;
    const DrawnShape shape = *shapes.selected();
    if (!shape.name.empty()) {
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (const std::optional<std::string> name = textField(shape.name))
            app.session.renameEntry(NamedList::Shapes, std::get<size_t>(shape.owner.back()), *name);
        if (const auto use = drawUses(app, [&](ShapeUse each) { return shapes.hasUse(each); }))
            shapes.setUse(*use);
    }
    if (std::optional<double> width = shapes.selectedWidth();
        width && !shape.isOutline && slider("Width", *width, kNarrowestLine, kWidestLine, "Metres."))
        shapes.setSelectedWidth(*width);
    if (bool isSmooth = shape.smooth.value_or(!shape.isOutline); ImGui::Checkbox("Smooth##shape", &isSmooth))
        app.session.set(shape.owner / "smooth", isSmooth ? "true" : "false", "Change smooth");
    ImGui::SameLine(ImGui::GetWindowWidth() / 2);
    if (button("Delete", true, -FLT_MIN)) {
        shapes.select(shape.owner);
        app.tools.removeSelected();
    }
}

void drawPaintTarget(App& app) {
    const PaintTarget target = app.tools.target();
    const bool isOwn = target.map == PaintTarget::kOwnPaint;
    const float third = shareOfLine(3);
    for (const auto& [kind, name] :
         {std::pair(PaintKind::Density, "Density"), {PaintKind::Size, "Size"}, {PaintKind::Color, "Colour"}}) {
        if (kind != PaintKind::Density)
            ImGui::SameLine();
        if (toggleButton(name, isOwn && target.kind == kind, third))
            app.tools.pickPaint(kind);
    }
    const std::vector<MapLookup>& maps = app.session.document().settings().layers.at(target.layer).visibility;
    for (size_t index = 0; index < maps.size(); ++index) {
        const MapLookup& map = maps[index];
        const std::string aside = map.channel ? std::string(1, "RGBA"[static_cast<int>(*map.channel)]) : "";
        if (choice(-1 - static_cast<int>(index), printable(map.name.empty() ? toUtf8(map.file.filename()) : map.name),
                   aside, target.map == index))
            app.tools.pickMap(index);
        tooltip("Paints this source map, and not the layer's own paint. Saving then rewrites its file.");
    }
    if (app.view.tessellates)
        note("Tessellation shows only the first visibility map.");
    if (isOwn && target.kind == PaintKind::Color) {
        label("Colour");
        colorField(app.tools.brush.color);
    }
}

const char* helpFor(Tool tool, PaintKind kind) {
    if (kind == PaintKind::Density || (tool != Tool::Add && tool != Tool::Erase))
        return kToolInfos[static_cast<size_t>(tool)].help;
    if (kind == PaintKind::Size)
        return tool == Tool::Add ? "Drag to bring blades to their full size. Ctrl shrinks them."
                                 : "Drag to shrink blades, as far as Min size.";
    return tool == Tool::Add ? "Drag to colour the tips. Ctrl takes it off." : "Drag to take the colour off.";
}

void drawToolSettings(App& app) {
    Tools& tools = app.tools;
    const Tool tool = tools.tool();
    if ((paints(tool) || worksOnShapes(tool)) && !app.session.isEditable()) {
        note("A baked file cannot be changed. Open its recipe.");
        return;
    }
    if (paints(tool))
        drawPaintTarget(app);
    if (float* radius = tools.radius())
        slider("Radius", *radius, kSmallestRadius, kLargestRadius, "Metres. [ and ] change it.");
    if (paints(tool)) {
        slider("Strength", tools.brush.strength, 0, 1, "How far one stroke goes.");
        if (tools.radius() != nullptr)
            slider("Falloff", tools.brush.falloff, 0, 1, "The share of the radius over which it fades out.");
        slider("Max slope", tools.brush.maxSlope, 0, 180, "Degrees. Steeper faces are left alone.");
        if (tools.radius() == nullptr && tools.pointed())
            text(printable(app.session.ground()->terrain.parts()[tools.pointed()->part].name), kAccent);
    } else if (tool == Tool::Points) {
        drawSelectedShape(app);
    } else if (worksOnShapes(tool)) {
        drawNextShape(app);
    } else if (tool == Tool::Trample) {
        slider("Strength", tools.trampler().strength, 0, 10, "1 lays a blade at the centre flat.");
        if (button("Remove all", !app.view.tramplers.empty(), -FLT_MIN))
            app.view.tramplers.clear();
    } else if (tool != Tool::Look) {
        if (tool == Tool::Mow)
            slider("Height", tools.cutHeight, 0, 1.5F, "Metres that are left of a blade.");
        if (button("Regrow all", !app.stage.preview().grass().cuts().bricks().empty(), -FLT_MIN))
            app.regrowAll();
    }
    note(helpFor(tool, tools.target().kind));
}

void drawHistory(App& app) {
    const History& history = app.session.history();
    const float third = shareOfLine(3);
    if (button("Save", app.session.isUnsaved() || !app.session.sources().output.empty(), third))
        app.save();
    ImGui::SameLine();
    if (button("Undo", history.canUndo(), third))
        app.undo();
    tooltip(printable(history.undoLabel()));
    ImGui::SameLine();
    if (button("Redo", history.canRedo(), third))
        app.redo();
    tooltip(printable(history.redoLabel()));
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, em(1)});
    caption(history.canUndo() ? "Last: " + printable(history.undoLabel()) : "Nothing to undo", 0, kMuted);
}

/// Two to a line.
void drawToolButtons(App& app, Tool first, Tool last) {
    const float half = shareOfLine(2);
    for (auto index = static_cast<size_t>(first); index <= static_cast<size_t>(last); ++index) {
        if ((index - static_cast<size_t>(first)) % 2 != 0)
            ImGui::SameLine();
        const ToolInfo& info = kToolInfos[index];
        if (keyButton(info.name, {&info.key, 1}, app.tools.tool() == static_cast<Tool>(index), half))
            app.tools.pickTool(static_cast<Tool>(index));
    }
}

} // namespace

void drawTools(App& app) {
    drawHistory(app);
    const float third = shareOfLine(3);
    for (const auto& [mode, name] :
         {std::pair(CameraMode::Orbit, "Orbit"), {CameraMode::Fly, "Fly"}, {CameraMode::Walk, "Walk"}}) {
        if (mode != CameraMode::Orbit)
            ImGui::SameLine();
        if (toggleButton(name, app.navigator.mode() == mode, third))
            app.navigator.setMode(mode);
    }
    drawToolButtons(app, Tool::Look, Tool::Look);
    ImGui::SameLine();
    if (keyButton("Keys", "F1", app.showsHelp, shareOfLine(1)))
        app.showsHelp = !app.showsHelp;
    heading("Shapes");
    drawToolButtons(app, Tool::Curve, Tool::Points);
    heading("Paint");
    drawToolButtons(app, Tool::Add, Tool::Clear);
    heading("Play");
    drawToolButtons(app, Tool::Trample, Tool::Regrow);
    ImGui::Separator();
    drawToolSettings(app);
}

} // namespace grassbake::viewer
