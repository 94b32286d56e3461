#include "app.h"

#include "panels.h"

#include "base/shell.h"
#include "base/text.h"
#include "image/write.h"

#include <grassbake/file.h>

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>

namespace grassbake::viewer {
namespace {

constexpr size_t kMostNotices = 5;
constexpr float kWalkerRadius = 0.9F;

std::string ageText(std::filesystem::file_time_type::duration age) {
    const auto minutes = std::chrono::duration_cast<std::chrono::minutes>(age).count();
    return minutes < 2      ? "a moment"
           : minutes < 120  ? fmt::format("{} minutes", minutes)
           : minutes < 2880 ? fmt::format("{} hours", minutes / 60)
                            : fmt::format("{} days", minutes / 1440);
}

} // namespace

App::App(Session& opened, const Arguments& arguments)
    : session(opened), settings(opened), window(arguments.windowSize), device(Window::deviceOptions()),
      screen(window, device, arguments.uiScale), stage(device), navigator([this](const Ray& ray) {
          const std::optional<Terrain::Hit> hit = pickLevel(session, ray);
          return hit ? std::optional(hit->point) : std::nullopt;
      }),
      tools(session, settings, view, [this](const Cutter& cutter, bool regrows) { mow(cutter, regrows); }),
      arguments_(arguments) {
    queueKeysForPanels(window.handle());
    view.tessellates = arguments.tessellates;
    if (view.tessellates)
        Tessellation::requireStages(device.hasTessellation(), device.name());
    followSession();
    frameAll();
    if (const std::optional<std::filesystem::file_time_type> written = session.leftWork()) {
        const std::string text =
            fmt::format("This level has unsaved work from {} ago, when grassview did not close properly.",
                        ageText(std::filesystem::file_time_type::clock::now() - *written));
        ask(Question::LeftWork, text);
        tell(text);
    }
}

void App::run() {
    constexpr double kIdleSeconds = 0.1;
    std::vector<Event> events;
    clock = glfwGetTime();
    while (!closed_) {
        // A still picture, or a window in the background, need not keep the GPU busy.
        const bool visible = window.pixels().width > 0;
        const bool idle = !visible || (clock - lastInput_ > 1 && (view.paused || !window.hasAttention()) &&
                                       !stage.preview().grass().statistics().filling);
        std::ranges::copy(window.takeEvents(idle ? kIdleSeconds : 0), std::back_inserter(events));
        const double seconds = glfwGetTime() - clock;
        clock += seconds;
        lastInput_ = events.empty() ? lastInput_ : clock;
        passKeysToPanels();
        if (screen.begin()) {
            // A key waits for the clicks before it, or they would land in a panel that it opens.
            const auto waiting =
                panelsHaveClicksWaiting() ? std::ranges::find(events, Event::Kind::Key, &Event::kind) : events.end();
            frame({events.begin(), waiting}, seconds);
            events.erase(events.begin(), waiting);
            continue;
        }
        if (std::erase_if(events, [](const Event& event) { return event.kind == Event::Kind::Close; }) > 0) {
            close();
            glfwRestoreWindow(window.handle()); // for the question
        }
        session.update();
    }
    device.waitIdle();
}

void App::frame(std::span<const Event> events, double seconds) {
    for (const Event& event : events)
        handle(event);
    moveByKeys(std::min(seconds, 0.25));
    view.seconds += view.paused ? 0 : seconds;
    if (!tools.isInUse() && !ImGui::IsAnyItemActive())
        session.endStep();
    session.setFocus(view.frozen ? view.frozen->eye : navigator.whereabouts());
    session.update();
    followSession();
    const bool overScene = drag_ == Drag::Tool || (drag_ == Drag::None && !panelsTake(pointer_));
    tools.shapes.reach = 0.7 * ImGui::GetFontSize() / ImGui::GetIO().DisplaySize.y / navigator.camera().focalPixels(1);
    tools.hover(overScene ? std::optional(pointerRay()) : std::nullopt);

    stage.preview().draw(shot());
    std::shift_left(frameMilliseconds.begin(), frameMilliseconds.end(), 1);
    frameMilliseconds.back() = static_cast<float>(1000 * (glfwGetTime() - clock));
    drawPanels(*this);
    screen.present(stage.preview().picture());
    window.setTitle(
        fmt::format("{}{} - grassview", printable(toUtf8(levelPath().filename())), session.isUnsaved() ? "*" : ""));
}

void App::followSession() {
    tools.followSession();
    if (!view.tessellates)
        session.startBaking();
    std::vector<std::string> news = session.takeNews();
    stage.follow(session, view, tools.target(), screen.size().width > 0 ? screen.size() : window.pixels(), news);
    for (const std::string& text : news)
        tell(text);
    if (const std::optional<Error> error = session.takeSaveError()) {
        if (error->id() == kChangedOnDiskError) {
            ask(Question::ChangedOnDisk, error->what());
        } else {
            closesOnceSaved_ = false;
            tell(error->remedy());
        }
    } else if (closesOnceSaved_ && question == Question::None && !session.isBusy()) {
        closesOnceSaved_ = false;
        close();
    }
}

void App::ask(Question next, const std::string& text) {
    question = next;
    questionText = text;
}

std::string App::layerName(size_t layer) const {
    if (layer >= tools.layerCount())
        return "";
    return session.isEditable() || !session.grass() ? session.document().settings().layers[layer].name
                                                    : session.grass()->reader.layers()[layer].name;
}

std::vector<RuleEffect> App::reasons() {
    const bool isWanted = view.showsReasons && showsPanels && !showsGallery && drag_ == Drag::None && tools.pointed();
    const bool isBaked = session.isEditable() && !view.tessellates;
    const std::optional<glm::dvec3> point = isWanted && isBaked ? pickGround(session, pointerRay()) : std::nullopt;
    if (!point)
        return {};
    std::vector<RuleEffect> effects = session.explain(tools.target().layer, *point);
    if (effects.empty() && !session.isBusy() && !session.error())
        effects.push_back({"ground", "excluded, or out of the region", 0, 0});
    return effects;
}

Shot App::shot() {
    const Camera& camera = navigator.camera();
    Shot shot = shotWith(session.preview(), camera, stage.preview().subject());
    shot.seconds = view.seconds;
    shot.tramplers = view.tramplers;
    shot.debugView = view.debugView;
    shot.cullCamera = view.frozen;
    shot.shadows = view.shadows;
    shot.overlay = stage.overlay();
    if (navigator.mode() == CameraMode::Walk)
        shot.tramplers.push_back({camera.eye - glm::dvec3(0, Navigator::kEyeHeight, 0), kWalkerRadius});
    if (view.showsTree && !view.tessellates && session.grass() &&
        tools.target().layer < session.grass()->reader.layers().size())
        appendTree(shot.lines, session.grass()->reader.layers()[tools.target().layer], view.lowestTier,
                   view.highestTier, view.frozen.value_or(camera).eye, shot.detail.fadeEnd);
    if (view.frozen)
        appendFrustum(shot.lines, *view.frozen, stage.aspect(), shot.detail.fadeEnd, {3, 2.2F, 0.1F});
    return shot;
}

std::filesystem::path App::levelPath() const {
    const Sources& sources = session.sources();
    return !sources.grass.empty()  ? sources.grass
           : sources.unsavedRecipe ? session.recipe().ground.front().file
                                   : sources.recipe;
}

void App::tell(const std::string& text) {
    const std::string shown = printable(text);
    std::erase_if(notices, [&](const Notice& notice) { return notice.text == shown; });
    notices.push_back({shown, clock});
    if (notices.size() > kMostNotices)
        notices.pop_front();
    std::fputs((shown + "\n").c_str(), stderr);
}

void App::frameAll() {
    WorldBox subject = stage.preview().subject();
    if (const std::optional<Area>& held = session.window()) { // the whole world would show nothing but a speck
        const glm::dvec2 middle = (held->min + held->max) / 2.0;
        const WorldBox& bounds = session.bounds();
        const glm::dvec3 above(middle.x, bounds.max.y + 1, middle.y);
        const glm::dvec3 ground = pickGround(session, {above, {0, -1, 0}}).value_or(above);
        subject = WorldBox{ground, ground}.widened(std::min((held->max.x - held->min.x) / 16, 30.0));
    }
    navigator.frame(subject, stage.aspect());
}

void App::focusPointed() {
    if (const std::optional<Terrain::Hit> hit = pickLevel(session, pointerRay()))
        navigator.focus(hit->point);
}

void App::toggleFreeze() {
    view.frozen = view.frozen ? std::nullopt : std::optional(navigator.camera());
    tell(view.frozen ? "The cull camera is frozen: move away to see what it draws" : "The cull camera follows again");
}

void App::toggleTechnique() {
    view.tessellates = !view.tessellates && session.isEditable();
    tell(view.tessellates       ? "Drawing by tessellation, with nothing baked"
         : session.isEditable() ? "Drawing the baked grass"
                                : "Tessellation needs a recipe or a mesh, and not a baked file");
}

std::string App::renderInputs() const {
    const Sources& sources = session.sources();
    const std::string recipe = shellWord(toUtf8(sources.recipe));
    if (view.tessellates)
        return sources.unsavedRecipe
                   ? arguments_.meshArguments
                   : fmt::format(" {} --layer={}", recipe, shellWord(layerName(tools.target().layer)));
    std::filesystem::path grass = !sources.grass.empty() ? sources.grass : sources.output;
    if (grass.empty())
        grass = levelPath().replace_extension(".grass");
    return " " + shellWord(toUtf8(grass)) +
           (sources.unsavedRecipe    ? arguments_.groundArguments
            : sources.recipe.empty() ? ""
                                     : " --ground=" + recipe);
}

void App::copyView() {
    const std::string command =
        fmt::format("grassbake render{} {} -o shot.png", renderInputs(),
                    renderArguments(view, session.preview(), navigator.camera(), screen.size()));
    glfwSetClipboardString(window.handle(), command.c_str());
    std::puts(printable(command).c_str());
    std::fflush(stdout);
    tell("Copied this view as a render command");
}

void App::screenshot() {
    try {
        const std::filesystem::path path = unusedPath(levelPath().stem() += "_shot.png");
        stage.preview().settle(shot());
        writeWhole(path, encodePng(stage.preview().readPicture()));
        tell("Wrote " + toUtf8(path));
    } catch (const Error& error) {
        tell(headline(error));
    }
}

void App::mow(const Cutter& cutter, bool regrows) {
    Grass& grass = stage.preview().grass();
    try {
        if (regrows)
            grass.cuts().regrow(cutter.centre, cutter.radius);
        else // clippings would hang in the air of a paused clock
            grass.cut(cutter, view.paused ? std::nullopt : std::optional(view.seconds));
    } catch (const Error& error) {
        tell(headline(error));
    }
}

void App::regrowAll() {
    stage.preview().grass().cuts() = {};
    tell("All the grass has grown back");
}

void App::undo() {
    endDrag();
    tools.shapes.finish();
    session.undo();
}

void App::redo() {
    endDrag();
    tools.shapes.finish();
    session.redo();
}

void App::addLayer(std::string_view species) {
    if (session.addLayer(species, addsBareLayers))
        return;
    showsGallery = false;
    session.setSolo(std::nullopt);
    tools.pickLayer(tools.layerCount() - 1);
    if (addsBareLayers) {
        tools.pickTool(Tool::Add);
        tools.pickPaint(PaintKind::Density);
    }
}

void App::save(bool overwrite) {
    endDrag();
    if (session.isEditable())
        session.save(overwrite);
    else
        tell("A baked file cannot be saved. Open its recipe to edit it.");
}

void App::close() {
    endDrag();
    closed_ = !session.isUnsaved() && !session.hasCommands();
    if (closed_ || question == Question::Unsaved)
        return;
    ask(Question::Unsaved, "Save your changes before closing?");
    tell("There are unsaved changes");
}

void App::answer(std::optional<bool> first) {
    const Question asked = std::exchange(question, Question::None);
    if (!first) {
        closesOnceSaved_ = false;
    } else if (asked == Question::LeftWork && *first) {
        session.recoverLeftWork();
    } else if (asked == Question::LeftWork) {
        session.discardLeftWork();
    } else if (*first) {
        closesOnceSaved_ = closesOnceSaved_ || asked == Question::Unsaved;
        save(asked == Question::ChangedOnDisk);
    } else if (asked == Question::Unsaved) {
        closed_ = true;
    } else {
        session.discard();
    }
}

} // namespace grassbake::viewer
