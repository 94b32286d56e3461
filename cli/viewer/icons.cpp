#include "widgets.h"

#include <cmath>
#include <initializer_list>

namespace grassbake::viewer::widgets {

void drawIcon(Icon icon, ImVec2 corner, const ImVec4& color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 ink = ImGui::GetColorU32(color);
    const float unit = em(0.27F);
    const float thickness = std::max(em(0.09F), 1.0F);
    const auto at = [&, half = ImGui::GetFrameHeight() / 2](float x, float y) {
        return ImVec2(corner.x + half + x * unit, corner.y + half + y * unit);
    };
    const auto stroke = [&](std::initializer_list<ImVec2> points) {
        for (const ImVec2 point : points)
            list.PathLineTo(at(point.x, point.y));
        list.PathStroke(ink, 0, thickness);
    };
    switch (icon) {
    case Icon::Add:
        stroke({{-1.2F, 0}, {1.2F, 0}});
        stroke({{0, -1.2F}, {0, 1.2F}});
        break;
    case Icon::Remove:
        stroke({{-1, -1}, {1, 1}});
        stroke({{-1, 1}, {1, -1}});
        break;
    case Icon::Reset:
        list.PathArcTo(at(0, 0), 1.1F * unit, -2.4F, 2.6F, 12);
        list.PathStroke(ink, 0, thickness);
        list.AddTriangleFilled(at(-1.4F, -1.5F), at(-0.1F, -0.2F), at(-1.4F, -0.2F), ink);
        break;
    case Icon::Open: stroke({{-1, -0.5F}, {0, 0.5F}, {1, -0.5F}}); break;
    case Icon::Folded: stroke({{-0.5F, -1}, {0.5F, 0}, {-0.5F, 1}}); break;
    case Icon::Shown:
        list.AddBezierQuadratic(at(-1.7F, 0), at(0, -2.2F), at(1.7F, 0), ink, thickness);
        list.AddCircleFilled(at(0, 0), 0.55F * unit, ink);
        [[fallthrough]];
    case Icon::Hidden: list.AddBezierQuadratic(at(-1.7F, 0), at(0, 2.2F), at(1.7F, 0), ink, thickness); break;
    case Icon::Solo: {
        const ImVec2 size = ImGui::CalcTextSize("S");
        list.AddText({std::round(at(0, 0).x - size.x / 2), std::round(at(0, 0).y - size.y / 2)}, ink, "S");
    }
    }
}

bool iconButton(Icon icon, std::string_view help, bool isOn) {
    ImGui::PushID(static_cast<int>(icon));
    ImGui::PushStyleColor(ImGuiCol_Button, isOn ? ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive) : ImVec4());
    const bool pressed = ImGui::Button("##icon", {ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
    ImGui::PopStyleColor();
    ImGui::PopID();
    drawIcon(icon, ImGui::GetItemRectMin(),
             isOn || ImGui::IsItemHovered() ? ImGui::GetStyleColorVec4(ImGuiCol_Text) : kMuted);
    tooltip(help);
    return pressed;
}

} // namespace grassbake::viewer::widgets
