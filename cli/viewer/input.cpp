#include "panels.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>

namespace grassbake::viewer {
namespace {

constexpr int kControl = GLFW_MOD_CONTROL;
constexpr int kShift = GLFW_MOD_SHIFT;

/// The Command key of macOS counts as Ctrl.
int modifiersOf(const Event& event) {
    return (event.modifiers & (kControl | kShift | GLFW_MOD_ALT)) |
           ((event.modifiers & GLFW_MOD_SUPER) != 0 ? kControl : 0);
}

void scaleRadius(App& app, float factor) {
    if (float* radius = app.tools.radius())
        *radius = std::clamp(*radius * factor, kSmallestRadius, kLargestRadius);
}

void nextCamera(App& app) {
    app.navigator.setMode(static_cast<CameraMode>((static_cast<int>(app.navigator.mode()) + 1) % 3));
}

void toggleLods(App& app) {
    app.view.debugView = app.view.debugView == DebugView::Level ? DebugView::None : DebugView::Level;
}

void nextPaint(App& app) {
    app.tools.pickPaint(static_cast<PaintKind>((static_cast<int>(app.tools.target().kind) + 1) % 3));
}

void finishShape(App& app) {
    if (app.tools.shapes.isDrawing())
        app.tools.pickTool(Tool::Points);
}

void toggleHidden(App& app) {
    app.session.setHidden(app.tools.target().layer, !app.session.isHidden(app.tools.target().layer));
}

void toggleSolo(App& app) {
    const size_t layer = app.tools.target().layer;
    app.session.setSolo(app.session.solo() == layer ? std::nullopt : std::optional(layer));
}

void toggleGallery(App& app) {
    app.showsGallery = !app.showsGallery && app.session.isEditable();
}

void removeSelected(App& app) {
    app.tools.removeSelected();
}

} // namespace

std::span<const Shortcut> shortcuts() {
    static constexpr auto kShortcuts = std::to_array<Shortcut>({
        {"Right drag", "Orbit, or look around (also Alt + left)"},
        {"Middle drag", "Pan (also Shift + right)"},
        {"Wheel", "Zoom, or change the speed"},
        {"W A S D, Q E", "Move; down and up. Shift is faster"},
        {"C", "Orbit, fly or walk", GLFW_KEY_C, 0, nextCamera},
        {"F", "Close in on what is pointed at", GLFW_KEY_F, 0, [](App& app) { app.focusPointed(); }},
        {"Home", "Frame all", GLFW_KEY_HOME, 0, [](App& app) { app.frameAll(); }},
        {"N", "Add a layer", GLFW_KEY_N, 0, toggleGallery},
        {"H", "Hide the layer", GLFW_KEY_H, 0, toggleHidden},
        {"Shift+H", "Show the layer alone", GLFW_KEY_H, kShift, toggleSolo},
        {"U, O, V", "Draw a curve or an outline; move points"},
        {"Enter", "End the curve or the outline", GLFW_KEY_ENTER, 0, finishShape},
        {"Delete", "Remove the point, shape or trampler", GLFW_KEY_DELETE, 0, removeSelected},
        {"Backspace", "The same", GLFW_KEY_BACKSPACE, 0, removeSelected},
        {"0 to 9", "Pick another tool"},
        {"Left drag", "Use it; with Ctrl, its opposite"},
        {"B", "Paint density, size or colour", GLFW_KEY_B, 0, nextPaint},
        {"[", "Smaller radius", GLFW_KEY_LEFT_BRACKET, 0, [](App& app) { scaleRadius(app, 0.8F); }},
        {"]", "Larger radius", GLFW_KEY_RIGHT_BRACKET, 0, [](App& app) { scaleRadius(app, 1.25F); }},
        {"R", "Regrow everything", GLFW_KEY_R, 0, [](App& app) { app.regrowAll(); }},
        {"P", "Pause the wind", GLFW_KEY_P, 0, [](App& app) { app.view.paused = !app.view.paused; }},
        {"I", "Why it grows under the pointer", GLFW_KEY_I, 0,
         [](App& app) { app.view.showsReasons = !app.view.showsReasons; }},
        {"M", "The map being painted", GLFW_KEY_M, 0, [](App& app) { app.view.showsMap = !app.view.showsMap; }},
        {"T", "The tree's boxes", GLFW_KEY_T, 0, [](App& app) { app.view.showsTree = !app.view.showsTree; }},
        {"L", "Blade LODs", GLFW_KEY_L, 0, toggleLods},
        {"K", "Freeze the cull camera", GLFW_KEY_K, 0, [](App& app) { app.toggleFreeze(); }},
        {"X", "Changes from the compared bake", GLFW_KEY_X, 0,
         [](App& app) { app.view.showsChanges = !app.view.showsChanges; }},
        {"G", "Baked grass, or tessellation", GLFW_KEY_G, 0, [](App& app) { app.toggleTechnique(); }},
        {"Ctrl+Z", "Undo", GLFW_KEY_Z, kControl, [](App& app) { app.undo(); }},
        {"Ctrl+Shift+Z", "Redo", GLFW_KEY_Z, kControl | kShift, [](App& app) { app.redo(); }},
        {"Ctrl+Y", "Redo", GLFW_KEY_Y, kControl, [](App& app) { app.redo(); }},
        {"Ctrl+S", "Save", GLFW_KEY_S, kControl, [](App& app) { app.save(); }},
        {"Ctrl+C", "Copy the view as a render command", GLFW_KEY_C, kControl, [](App& app) { app.copyView(); }},
        {"F12", "Screenshot", GLFW_KEY_F12, 0, [](App& app) { app.screenshot(); }},
        {"Tab", "Hide the panels", GLFW_KEY_TAB, 0, [](App& app) { app.showsPanels = !app.showsPanels; }},
        {"F1", "These keys", GLFW_KEY_F1, 0, [](App& app) { app.showsHelp = !app.showsHelp; }},
        {"Ctrl+Q", "Close", GLFW_KEY_Q, kControl, [](App& app) { app.close(); }},
    });
    return kShortcuts;
}

Ray App::pointerRay() const {
    return {navigator.camera().eye, navigator.camera().rayThrough(pointer_, stage.aspect())};
}

void App::handle(const Event& event) {
    const bool onScene = !panelsTake(pointer_) && question == Question::None;
    switch (event.kind) {
    case Event::Kind::Key: handleKey(event); break;
    case Event::Kind::Move: handleMove(event.value); break;
    case Event::Kind::Close: close(); break;
    case Event::Kind::Press:
        if (onScene && drag_ == Drag::None)
            handlePress(event);
        break;
    case Event::Kind::Release:
        if (event.code == dragButton_)
            endDrag();
        break;
    case Event::Kind::Scroll:
        if (onScene)
            navigator.scroll(event.value.y, pointerRay());
    }
}

void App::handleKey(const Event& event) {
    if ((modifiersOf(event) & kControl) != 0 || question != Question::None || ImGui::GetIO().WantTextInput)
        keysMove_ = false;
    if (question != Question::None) {
        const int firstChoice = static_cast<unsigned char>(kQuestionInfos[static_cast<size_t>(question)].first[0]);
        if (event.code == GLFW_KEY_ESCAPE)
            answer(std::nullopt);
        else if (event.code == firstChoice || event.code == GLFW_KEY_D)
            answer(event.code == firstChoice);
        return;
    }
    if (ImGui::GetIO().WantTextInput)
        return;
    if (event.code == GLFW_KEY_ESCAPE) {
        showsHelp = showsGallery = false;
        finishShape(*this);
    }
    // GLFW's codes for digits and letters are their ASCII ones.
    const auto picked = std::ranges::find(kToolInfos, event.code, &ToolInfo::key);
    if (picked != kToolInfos.end() && (modifiersOf(event) & ~kShift) == 0 && drag_ != Drag::Tool)
        tools.pickTool(static_cast<Tool>(picked - kToolInfos.begin()));
    for (const Shortcut& shortcut : shortcuts())
        if (shortcut.run != nullptr && shortcut.key == event.code && shortcut.modifiers == modifiersOf(event))
            shortcut.run(*this);
}

void App::handlePress(const Event& event) {
    const int modifiers = modifiersOf(event);
    dragButton_ = event.code;
    if (event.code == GLFW_MOUSE_BUTTON_LEFT && tools.tool() != Tool::Look && (modifiers & GLFW_MOD_ALT) == 0) {
        drag_ = Drag::Tool;
        tools.press(pointerRay(), {.control = (modifiers & kControl) != 0, .shift = (modifiers & kShift) != 0});
    } else {
        drag_ = event.code == GLFW_MOUSE_BUTTON_MIDDLE || (modifiers & kShift) != 0 ? Drag::Pan : Drag::Turn;
    }
}

void App::handleMove(glm::dvec2 to) {
    const glm::dvec2 step = (to - std::exchange(pointer_, to)) * glm::dvec2(stage.aspect(), 1);
    if (drag_ == Drag::Turn)
        navigator.turn(step);
    else if (drag_ == Drag::Pan)
        navigator.pan(step);
    else if (drag_ == Drag::Tool)
        tools.move(pointerRay());
}

void App::endDrag() {
    drag_ = Drag::None;
    if (const std::optional<Tool> used = tools.release(); used == Tool::Mow || used == Tool::Regrow)
        tell(fmt::format("{:.1f} m² are mown", mownArea(stage.preview().grass().cuts())));
}

void App::moveByKeys(double seconds) {
    const auto held = [&](int one, int other) { return window.isHeld(one) || window.isHeld(other); };
    const glm::dvec3 toward(held(GLFW_KEY_D, GLFW_KEY_RIGHT), held(GLFW_KEY_E, GLFW_KEY_PAGE_UP),
                            held(GLFW_KEY_W, GLFW_KEY_UP));
    const glm::dvec3 away(held(GLFW_KEY_A, GLFW_KEY_LEFT), held(GLFW_KEY_Q, GLFW_KEY_PAGE_DOWN),
                          held(GLFW_KEY_S, GLFW_KEY_DOWN));
    keysMove_ = keysMove_ || toward + away == glm::dvec3(0);
    if (!keysMove_ || toward == away)
        return;
    navigator.move((toward - away) * seconds * (held(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT) ? 4.0 : 1.0));
    lastInput_ = clock;
}

} // namespace grassbake::viewer
