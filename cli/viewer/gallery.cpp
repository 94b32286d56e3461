#include "panels.h"
#include "setting_panel.h"
#include "species_sketch.h"
#include "widgets.h"

#include "plants/built_in.h"

#include <grassbake/color.h>

namespace grassbake::viewer {
namespace {

using namespace widgets;

constexpr size_t kGalleryColumns = 5;

void drawSketch(std::string_view species, ImVec2 corner, float side) {
    static std::map<std::string_view, std::vector<SketchTriangle>> sketches;
    if (!sketches.contains(species))
        sketches[species] = sketchOfSpecies(species);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 far(corner.x + side, corner.y + side);
    constexpr ImU32 kAbove = IM_COL32(58, 76, 92, 255);
    constexpr ImU32 kBelow = IM_COL32(30, 36, 32, 255);
    list.AddRectFilledMultiColor(corner, far, kAbove, kAbove, kBelow, kBelow);
    list.PushClipRect(corner, far, true);
    const auto at = [&](glm::vec2 point) { return ImVec2(corner.x + side * point.x, corner.y + side * point.y); };
    for (const SketchTriangle& each : sketches[species])
        list.AddTriangleFilled(at(each.corners[0]), at(each.corners[1]), at(each.corners[2]), packColor(each.color));
    list.PopClipRect();
}

bool speciesTile(const BuiltInSpecies& species, float width) {
    const std::string title = species.name.empty() ? "Plain grass" : titled(species.name);
    const float padding = em(0.25F);
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {0.5F, 1});
    const bool picked = ImGui::Button(title.c_str(), {width, width + ImGui::GetFrameHeight() - padding});
    ImGui::PopStyleVar();
    const ImVec2 corner = ImGui::GetItemRectMin();
    drawSketch(species.name, {corner.x + padding, corner.y + padding}, width - 2 * padding);
    tooltip(species.summary);
    return picked;
}

} // namespace

void drawGallery(App& app) {
    text("Add a layer", kAccent);
    std::vector<BuiltInSpecies> all{{.summary = "Blades with every setting at its default"}};
    std::ranges::copy(builtInSpecies(), std::back_inserter(all));
    const float width = shareOfLine(kGalleryColumns);
    for (size_t index = 0; index < all.size(); ++index) {
        if (index % kGalleryColumns != 0)
            ImGui::SameLine();
        if (speciesTile(all[index], width))
            app.addLayer(all[index].name);
    }

    ImGui::Checkbox("Start bare, to be painted in", &app.addsBareLayers);
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x +
                    (kGalleryColumns - 2) * (width + ImGui::GetStyle().ItemSpacing.x));
    if (beginPopupHere("files", ImGui::Button("Species file...", {width, 0}))) {
        if (const std::optional<std::string> file = drawFileMenu(app, true))
            app.addLayer(*file);
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    if (ImGui::Button("Cancel (Esc)", {width, 0}))
        app.showsGallery = false;
}

} // namespace grassbake::viewer
