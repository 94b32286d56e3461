// What is drawn in 2D over the picture, so that it is bold and shows through the grass.

#include "panels.h"
#include "widgets.h"

#include "base/text.h"

#include <grassbake/color.h>

#include <fmt/core.h>

namespace grassbake::viewer {

using namespace widgets;

void drawMarks(App& app) {
    constexpr ImU32 kShadow = IM_COL32(0, 0, 0, 110);
    const Marks marks = app.tools.marks();
    const Camera& camera = app.navigator.camera();
    const glm::dmat4 toClip = camera.toClip(app.stage.aspect(), camera.eye);
    const auto onScreen = [&, size = ImGui::GetIO().DisplaySize](glm::dvec3 point) {
        const glm::dvec4 clip = toClip * glm::dvec4(point - camera.eye, 1);
        const glm::vec2 place = glm::dvec2(clip) / clip.w / 2.0 + 0.5;
        return clip.w > Camera::kNearPlane ? std::optional(ImVec2(place.x * size.x, place.y * size.y)) : std::nullopt;
    };
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    for (const bool isShadow : {true, false})
        for (const Line& line : marks.lines)
            if (const auto from = onScreen(line.from), to = onScreen(line.to); from && to)
                list.AddLine(*from, *to, isShadow ? kShadow : packColor(line.color), em(isShadow ? 0.27F : 0.13F));
    for (const Marks::Dot& dot : marks.dots) {
        const std::optional<ImVec2> centre = onScreen(dot.point);
        if (!centre)
            continue;
        const float radius = em(dot.isBold ? 0.46F : 0.32F);
        list.AddCircleFilled(*centre, radius + em(0.1F), kShadow);
        list.AddCircleFilled(*centre, radius, packColor(dot.color));
        if (dot.isBold)
            list.AddCircleFilled(*centre, 0.6F * radius, IM_COL32_WHITE);
        if (dot.name.empty())
            continue;
        const std::string name = printable(dot.name);
        const ImVec2 size = ImGui::CalcTextSize(name.c_str());
        const ImVec2 corner(std::round(centre->x + em(0.9F)), std::round(centre->y - size.y / 2));
        list.AddRectFilled({corner.x - em(0.3F), corner.y - em(0.1F)},
                           {corner.x + size.x + em(0.3F), corner.y + size.y + em(0.15F)}, IM_COL32(0, 0, 0, 150),
                           em(0.25F));
        list.AddText(corner, packColor(dot.color), name.c_str());
    }
}

void drawReasons(const App& app, std::span<const RuleEffect> effects) {
    const double total = effects.empty() ? 1 : effects.back().total;
    // Paint can bring back what a rule took away, so only those from the last fall to 0 onward stop it.
    size_t stopper = effects.size();
    while (stopper > 0 && effects[stopper - 1].total <= 0)
        --stopper;
    const auto percent = [](double share) {
        return share > 0 && share < 0.005 ? "<1%" : fmt::format("{:.0f}%", 100 * share);
    };
    const auto line = [](const std::string& name, std::string_view detail, const std::string& value, double share,
                         const ImVec4& color) {
        const float width = ImGui::GetContentRegionAvail().x;
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const float valueWidth = em(3);
        ImGui::GetWindowDrawList()->AddRectFilled(
            {corner.x, corner.y + em(1.15F)},
            {corner.x + width * static_cast<float>(std::clamp(share, 0.0, 1.0)), corner.y + em(1.25F)},
            ImGui::GetColorU32(ImGuiCol_PlotHistogram));
        ImGui::Dummy({width - valueWidth, em(1)});
        caption(name, 0, color);
        caption(printable(detail), ImGui::CalcTextSize(name.c_str()).x + em(0.5F), kMuted);
        ImGui::SameLine(0, 0);
        ImGui::Dummy({valueWidth + em(0.2F), em(1)});
        caption(value, valueWidth - ImGui::CalcTextSize(value.c_str()).x, color);
    };
    line(printable(app.layerName(app.tools.target().layer)), total > 0 ? "grows here" : "does not grow here",
         percent(total), 0, total > 0 ? kAccent : kTrouble);
    for (size_t index = 0; index < effects.size(); ++index) {
        const RuleEffect& effect = effects[index];
        line(titled(effect.key), effect.detail, percent(effect.factor), effect.factor,
             index == stopper || (index > stopper && effect.factor <= 0) ? kTrouble
             : effect.factor == 1                                        ? kMuted
                                                                         : ImGui::GetStyleColorVec4(ImGuiCol_Text));
    }
}

} // namespace grassbake::viewer
