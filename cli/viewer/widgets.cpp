#include "widgets.h"

#include "base/text.h"

#include <algorithm>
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

/// Dear ImGui would hide what follows a ##.
std::string asLabel(std::string_view name) {
    std::string shown = printable(name);
    for (size_t at = shown.find("##"); at != std::string::npos; at = shown.find("##", at))
        shown.insert(at + 1, " ");
    return shown;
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

bool headingWithButton(std::string_view words, const char* name, std::string_view help) {
    ImGui::Spacing();
    const float width = ImGui::CalcTextSize(name).x + ImGui::GetFrameHeight() + ImGui::GetStyle().FramePadding.x;
    ImGui::Dummy({std::max(ImGui::GetContentRegionAvail().x - width, 1.0F), ImGui::GetFrameHeight()});
    caption(words, 0, kAccent);
    tooltip(help);
    ImGui::SameLine(0, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {1, 0.5F});
    const bool pressed = ImGui::Button(name, {width, 0});
    ImGui::PopStyleVar();
    drawIcon(Icon::Add, ImGui::GetItemRectMin(), kAccent);
    return pressed;
}

void scrolling(const char* id, const std::function<void()>& draw, float tallest) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID lastHeight = ImGui::GetID(id);
    const float room = ImGui::GetIO().DisplaySize.y - ImGui::GetCursorScreenPos().y - em(kPanelMargin) -
                       ImGui::GetStyle().WindowPadding.y - 1;
    if (ImGui::BeginChild(id, {0, std::max(std::min({storage.GetFloat(lastHeight, room), room, tallest}), em(1))}, {},
                          ImGuiWindowFlags_NoNav)) {
        ImGui::BeginGroup();
        draw();
        ImGui::EndGroup();
        storage.SetFloat(lastHeight, std::ceil(ImGui::GetItemRectSize().y));
    }
    ImGui::EndChild();
}

void tooltip(std::string_view words) {
    if (words.empty() || !ImGui::IsItemHovered())
        return;
    // On the right of the window it goes beside its panel or menu, where it hides none of the other rows.
    if (const float left = ImGui::GetWindowPos().x; left > ImGui::GetIO().DisplaySize.x / 2) {
        const float down = ImGui::GetItemRectMin().y / ImGui::GetIO().DisplaySize.y;
        ImGui::SetNextWindowPos({left - em(1), ImGui::GetItemRectMin().y + down * ImGui::GetItemRectSize().y},
                                ImGuiCond_Always, {1, down});
    }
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

bool label(std::string_view words, std::string_view help, const ImVec4& color, std::optional<Icon> icon,
           std::string_view iconHelp) {
    const float split = std::round(0.5F * ImGui::GetWindowWidth());
    const float end = split - (icon ? ImGui::GetFrameHeight() : 0);
    ImGui::Dummy({std::max(end - ImGui::GetCursorPosX(), 1.0F), ImGui::GetFrameHeight()});
    caption(words, 0, color);
    tooltip(help);
    bool clicked = false;
    if (icon) {
        ImGui::SameLine(0, 0);
        clicked = iconButton(*icon, iconHelp);
    }
    ImGui::SameLine(0, 0);
    ImGui::SetNextItemWidth(-FLT_MIN);
    return clicked;
}

void caption(std::string_view words, float indent, const ImVec4& color) {
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 max = ImGui::GetItemRectMax();
    const ImVec4 clip(min.x, min.y, max.x - em(0.2F), max.y);
    const ImVec2 place(std::round(min.x + indent), std::round((min.y + max.y - em(1)) / 2));
    if (!words.empty())
        ImGui::GetWindowDrawList()->AddText(nullptr, 0, place, ImGui::GetColorU32(color), words.data(),
                                            words.data() + words.size(), 0, &clip);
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

bool menuItem(std::string_view name, bool selected) {
    return ImGui::Selectable(asLabel(name).c_str(), selected);
}

bool beginPopupHere(const char* id, bool opens) {
    if (opens)
        ImGui::OpenPopup(id);
    // It spreads toward the middle of the window, where there is most room.
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 max = ImGui::GetItemRectMax();
    const bool goesLeft = min.x > window.x / 2;
    const bool goesUp = min.y > 0.6F * window.y;
    ImGui::SetNextWindowPos({goesLeft ? max.x : min.x, goesUp ? min.y : max.y}, ImGuiCond_Always,
                            {goesLeft ? 1.0F : 0, goesUp ? 1.0F : 0});
    ImGui::SetNextWindowSizeConstraints({em(9), 0}, {FLT_MAX, goesUp ? min.y : window.y - max.y});
    return ImGui::BeginPopup(id);
}

bool beginMenu(std::string_view name) {
    return ImGui::BeginMenu(asLabel(name).c_str());
}

std::optional<std::string> dropDown(std::string_view current, std::span<const std::string> names) {
    std::optional<std::string> picked;
    if (ImGui::BeginCombo("##names", asLabel(current).c_str(), ImGuiComboFlags_HeightLarge)) {
        for (const std::string& name : names)
            if (menuItem(name, name == current) && name != current)
                picked = name;
        ImGui::EndCombo();
    }
    return picked;
}

std::optional<std::string> textField(std::string_view current, const char* hint) {
    constexpr size_t kRoomToType = 1024;
    static std::pair<ImGuiID, std::string> typing; // only one field at a time has the keyboard
    const ImGuiID id = ImGui::GetID("##text");
    std::string typed(typing.first == id ? typing.second : current);
    typed.resize(typed.size() + kRoomToType);
    ImGui::InputTextWithHint("##text", hint, typed.data(), typed.size(), ImGuiInputTextFlags_AutoSelectAll);
    typed.resize(typed.find('\0'));
    if (ImGui::IsItemActive())
        typing = {id, typed};
    else if (typing.first == id)
        typing = {};
    return ImGui::IsItemDeactivated() && typed != current ? std::optional(typed) : std::nullopt;
}

bool fold(std::string_view title, std::string_view aside, bool startsOpen, int icons) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID("##fold");
    const float side = ImGui::GetFrameHeight();
    if (ImGui::Button("##fold", {ImGui::GetContentRegionAvail().x - static_cast<float>(icons) * side, 0}))
        storage.SetBool(id, !storage.GetBool(id, startsOpen));
    const bool isOpen = storage.GetBool(id, startsOpen);
    drawIcon(isOpen ? Icon::Open : Icon::Folded, ImGui::GetItemRectMin(), kMuted);
    caption(title, side);
    caption(printable(aside), side + ImGui::CalcTextSize(title.data(), title.data() + title.size()).x + em(0.5F),
            kMuted);
    return isOpen;
}

float shareOfLine(size_t count) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    return std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(count) - gap);
}

bool toggleButton(const char* name, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
    const bool pressed = ImGui::Button(name, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

bool keyButton(const char* name, std::string_view key, bool on, float width) {
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {0, 0.5F});
    const bool pressed = toggleButton(name, on, width);
    ImGui::PopStyleVar();
    const float keyWidth = ImGui::CalcTextSize(key.data(), key.data() + key.size()).x;
    caption(key, width - keyWidth - ImGui::GetStyle().FramePadding.x,
            on ? ImGui::GetStyleColorVec4(ImGuiCol_Text) : kMuted);
    return pressed;
}

bool quietButton(const char* name, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImVec4());
    ImGui::PushStyleColor(ImGuiCol_Text, kMuted);
    const bool pressed = ImGui::Button(name, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

bool colorField(glm::vec3& srgb) {
    return ImGui::ColorEdit3("##color", &srgb.r, ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
}

bool button(const char* name, bool enabled, float width) {
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::Button(name, {width, 0});
    ImGui::EndDisabled();
    return pressed;
}

std::string titled(std::string_view key) {
    std::string words(key);
    std::ranges::replace(words, '_', ' ');
    words[0] = static_cast<char>(std::toupper(words[0]));
    if (key.starts_with("uv_"))
        words[1] = 'V';
    return words;
}

} // namespace grassbake::viewer::widgets
