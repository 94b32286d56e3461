#include "panels.h"
#include "widgets.h"

#include "base/text.h"

#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>

namespace grassbake::viewer {
namespace {

using namespace widgets;

ImVec4 shownColor(glm::vec3 linear) {
    const glm::vec3 encoded = glm::convertLinearToSRGB(linear);
    return {encoded.r, encoded.g, encoded.b, 1};
}

void drawSceneTab(App& app) {
    std::string_view section;
    for (const PreviewField& field : previewFields()) {
        if (std::exchange(section, field.section) != field.section)
            heading(section);
        if (double value = app.session.preview().*field.member;
            slider(titled(field.name), value, field.sliderMin, field.sliderMax, field.help))
            app.session.setPreview(field, value);
    }
}

void drawChanges(App& app) {
    ImGui::BeginDisabled(!app.session.compared());
    bool shown = app.view.showsChanges && app.session.compared();
    if (ImGui::Checkbox("Changes from --compare (X)", &shown))
        app.view.showsChanges = shown;
    ImGui::EndDisabled();
    if (const std::optional<Changes>& changes = app.stage.changes(); changes && shown) {
        text(countText(changes->counts.added) + " added", shownColor(kAddedColor));
        text(countText(changes->counts.removed) + " removed", shownColor(kRemovedColor));
        text(countText(changes->counts.changed) + " changed", shownColor(kChangedColor));
    }
}

/// A drop-down list of an enumeration's values.
template <class Enum>
void pick(const char* name, Enum& value, std::span<const char* const> names) {
    label(name);
    ImGui::PushID(name);
    if (auto index = static_cast<int>(value);
        ImGui::Combo("##pick", &index, names.data(), static_cast<int>(names.size())))
        value = static_cast<Enum>(index);
    ImGui::PopID();
}

void drawTechnique(App& app) {
    heading("Technique");
    if (bool on = app.view.tessellates; ImGui::Checkbox("Tessellation, nothing baked (G)", &on))
        app.toggleTechnique();
    if (!app.view.tessellates)
        return;
    TessellationSettings& settings = app.view.tessellation;
    pick("Partitioning", settings.partitioning, kPartitioningNames);
    pick("An edge's factor", settings.mode, std::array{"fixed", "by screen size", "by distance"});
    const FactorField& factor = factorField(settings.mode);
    slider(factor.name, settings.*factor.member, factor.sliderMin, factor.sliderMax, factor.help);
    const std::vector<std::string> ignored =
        Tessellation::ignoredSettings(app.session.recipe(), app.tools.target().layer);
    note(fmt::format("It draws the chosen layer alone. Only a bake follows {}{}cuts and the budget.",
                     fmt::join(ignored, ", "), ignored.empty() ? "" : ", "));
}

void drawViewTab(App& app) {
    View& view = app.view;
    drawTechnique(app);
    heading("Overlays");
    ImGui::Checkbox("Why it grows under the pointer (I)", &view.showsReasons);
    ImGui::Checkbox("The map being painted (M)", &view.showsMap);
    ImGui::Checkbox("The tree's boxes (T)", &view.showsTree);
    if (view.showsTree) {
        label("Tiers");
        ImGui::DragIntRange2("##tiers", &view.lowestTier, &view.highestTier, 0.05F, 0, 32, "%d", "%d",
                             ImGuiSliderFlags_AlwaysClamp);
        note("Chunks are white. Warm boxes split in eight, and cool ones in four.");
    }
    for (const auto& [kind, name] : {std::pair(DebugView::Level, "Blade LODs (L)"), {DebugView::Chunk, "Chunks"}})
        if (bool on = view.debugView == kind; ImGui::Checkbox(name, &on))
            view.debugView = on ? kind : DebugView::None;
    if (view.debugView == DebugView::Level)
        note("From the finest blades to one triangle: red, yellow, green, blue.");
    if (bool frozen = view.frozen.has_value(); ImGui::Checkbox("Freeze the cull camera (K)", &frozen))
        app.toggleFreeze();
    drawChanges(app);

    heading("Picture");
    ImGui::Checkbox("Shadows", &view.shadows);
    ImGui::SameLine();
    ImGui::Checkbox("Pause (P)", &view.paused);
    if (auto degrees = static_cast<float>(app.navigator.camera().fieldOfView);
        slider("Field of view", degrees, 10, 120))
        app.navigator.setFieldOfView(degrees);
    slider("Resolution", view.pictureScale, 0.25F, 1, "Less is faster.");
    if (ImGui::Button("Frame all"))
        app.frameAll();
    ImGui::SameLine();
    if (ImGui::Button("Screenshot"))
        app.screenshot();
    ImGui::SameLine();
    if (ImGui::Button("Copy view"))
        app.copyView();
}

void drawStatsTab(App& app) {
    Preview& preview = app.stage.preview();
    const GrassStatistics& statistics = preview.grass().statistics();
    ViewStatistics camera = statistics.views.empty() ? ViewStatistics{} : statistics.views.front();
    if (const std::optional<Tessellation>& tessellation = app.stage.tessellation())
        camera = tessellation->counts();
    heading("Blades");
    row("Stored", countText(statistics.storedBlades));
    row("Resident", countText(statistics.residentBlades));
    row("Drawn", countText(camera.drawnBlades));
    row("Triangles", countText(camera.triangles));
    row("Chunks seen", fmt::format("{} of {}", countText(camera.visibleChunks), countText(statistics.residentChunks)));
    if (statistics.densityScale < 1)
        row("Thinned by the budget to", fmt::format("{:.0f}%", 100 * statistics.densityScale));

    heading("Memory");
    row("Bake", sizeText(app.session.grass() ? app.session.grass()->source->size() : 0));
    row("Resident roots", sizeText(statistics.residentBytes));
    row("Reserved on the GPU", sizeText(statistics.allocatedBytes));

    heading("Frame");
    const auto& history = app.frameMilliseconds;
    const float slowest = std::ranges::max(history);
    ImGui::PlotHistogram("##frames", history.data(), static_cast<int>(history.size()), 0,
                         fmt::format("{:.1f} ms, at most {:.1f}", history.back(), slowest).c_str(), 0, 1.4F * slowest,
                         {ImGui::GetContentRegionAvail().x, em(4.5F)});
    const FrameTimes& times = preview.times();
    for (const auto& [name, milliseconds] : {std::pair("Upload", times.upload),
                                             {"Cull", times.cull},
                                             {"Pose", times.pose},
                                             {"Draw", times.draw},
                                             {"Shadow", times.shadow},
                                             {"All on the GPU", times.whole}})
        row(name, fmt::format("{:.2f} ms", milliseconds));
    note(app.device.name());
}

} // namespace

void drawInspector(App& app) {
    if (!ImGui::BeginTabBar("tabs"))
        return;
    for (const auto& [name, draw] : {std::pair("Layers", &drawLayersTab),
                                     {"Level", &drawLevelTab},
                                     {"Scene", &drawSceneTab},
                                     {"View", &drawViewTab},
                                     {"Stats", &drawStatsTab}}) {
        if (!ImGui::BeginTabItem(name))
            continue;
        draw(app);
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
}

} // namespace grassbake::viewer
