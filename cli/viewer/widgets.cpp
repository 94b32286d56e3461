#include "widgets.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace grassbake::viewer::widgets {
namespace {

void plain(std::string_view text) {
    ImGui::TextUnformatted(text.empty() ? "" : text.data(), text.empty() ? nullptr : text.data() + text.size());
}

void atRight(std::string_view value, const ImVec4& color) {
    if (value.empty())
        return;
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(value.data(), value.data() + value.size()).x);
    text(value, color);
}

} // namespace

float em(float count) {
    return count * ImGui::GetFontSize();
}

void text(std::string_view text, const ImVec4& color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    plain(text);
    ImGui::PopStyleColor();
}

void note(std::string_view words) {
    ImGui::PushTextWrapPos();
    text(words, kMuted);
    ImGui::PopTextWrapPos();
}

void heading(std::string_view words) {
    ImGui::Spacing();
    text(words, kAccent);
}

void tooltip(std::string_view words) {
    if (words.empty() || !ImGui::IsItemHovered())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(22));
    plain(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void row(std::string_view name, std::string_view value) {
    text(name, kMuted);
    atRight(value, ImGui::GetStyleColorVec4(ImGuiCol_Text));
}

void label(std::string_view words, std::string_view help) {
    ImGui::AlignTextToFramePadding();
    plain(words);
    tooltip(help);
    ImGui::SameLine(0.5F * ImGui::GetWindowWidth());
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool choice(int id, std::string_view name, std::string_view aside, bool selected) {
    ImGui::PushID(id);
    const float left = ImGui::GetCursorPosX();
    const bool picked = ImGui::Selectable("##choice", selected);
    ImGui::SameLine(left);
    plain(name);
    atRight(aside, selected ? ImGui::GetStyleColorVec4(ImGuiCol_Text) : kMuted);
    ImGui::PopID();
    return picked;
}

bool toggleButton(const char* name, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
    const bool pressed = ImGui::Button(name, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

bool button(const char* name, bool enabled, float width) {
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::Button(name, {width, 0});
    ImGui::EndDisabled();
    return pressed;
}

bool slider(std::string_view name, double& value, double min, double max, std::string_view help) {
    label(name, help);
    ImGui::PushID(name.data(), name.data() + name.size());
    const ImGuiSliderFlags flags =
        ImGuiSliderFlags_NoRoundToFormat | (min > 0 && max > 50 * min ? ImGuiSliderFlags_Logarithmic : 0);
    double moved = value;
    const char* format = moved >= 1000 ? "%.0f" : "%.4g";
    const bool changed = ImGui::SliderScalar("##value", ImGuiDataType_Double, &moved, &min, &max, format, flags);
    ImGui::PopID();
    const double share = (flags & ImGuiSliderFlags_Logarithmic) != 0 ? std::log(value / min) / std::log(max / min)
                                                                     : (value - min) / (max - min);
    const ImVec2 corner = ImGui::GetItemRectMin();
    const float filled = ImGui::GetItemRectSize().x * std::clamp(static_cast<float>(share), 0.0F, 1.0F);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + filled, ImGui::GetItemRectMax().y},
                                              ImGui::GetColorU32({kAccent.x, kAccent.y, kAccent.z, 0.25F}),
                                              ImGui::GetStyle().FrameRounding);
    if (!changed || !std::isfinite(moved))
        return false;
    const std::string digits =
        ImGui::IsMouseDown(ImGuiMouseButton_Left) ? fmt::format("{:.3g}", moved) : fmt::format("{}", moved);
    std::from_chars(digits.data(), digits.data() + digits.size(), moved);
    return std::exchange(value, moved) != moved;
}

bool slider(std::string_view name, float& value, float min, float max, std::string_view help) {
    double wide = value;
    if (!slider(name, wide, min, max, help))
        return false;
    value = std::clamp(static_cast<float>(wide), min, max);
    return true;
}

std::string titled(std::string_view key) {
    std::string words(key);
    std::ranges::replace(words, '_', ' ');
    words[0] = static_cast<char>(std::toupper(words[0]));
    return words;
}

} // namespace grassbake::viewer::widgets
