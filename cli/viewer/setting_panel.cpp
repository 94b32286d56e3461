#include "setting_panel.h"

#include "starters.h"
#include "widgets.h"

#include "base/text.h"

#include <grassbake/color.h>

#include <fmt/format.h>

namespace grassbake::viewer {
namespace {

using namespace widgets;

bool isItem(const Setting& setting) {
    return std::holds_alternative<size_t>(setting.path.back());
}

bool isNumber(const Setting& setting) {
    return setting.kind == ValueKind::Number || setting.kind == ValueKind::WholeNumber ||
           setting.kind == ValueKind::PowerOfTwo;
}

bool isPoints(const Setting& setting) {
    return setting.key == "curve" ? setting.kind == ValueKind::Other : setting.key == "outline";
}

/// Whether it has a row even while it has its default. The others wait in a menu until they are wanted.
bool isAlwaysShown(const Setting& setting, const Setting& owner) {
    if (owner.key == "ground") // it has dozens, which suit only some files
        return false;
    if (!setting.isSet)
        return setting.key == "min" || setting.key == "max";
    return isNumber(setting) ? setting.count == 1
                             : setting.kind == ValueKind::Boolean || setting.kind == ValueKind::Choice ||
                                   setting.kind == ValueKind::Color;
}

// Each of these draws the widget for one kind of value, and returns whether it changed `value`.

bool editPowerOfTwo(Setting& value) {
    std::vector<std::string> powers;
    for (int exponent = std::ilogb(value.range.min); exponent <= std::ilogb(value.range.max); ++exponent)
        powers.push_back(fmt::format("{}", std::ldexp(1.0, exponent)));
    const std::optional<std::string> picked = dropDown(jsonOf(value), powers);
    if (picked)
        value.numbers = {
            std::ldexp(value.range.min, static_cast<int>(std::ranges::find(powers, *picked) - powers.begin()))};
    return picked.has_value();
}

bool editNumbers(Setting& value) {
    constexpr double kLargestExact = 0x1p53;
    constexpr size_t kMostInALine = 3;
    const size_t inALine = value.count > kMostInALine ? 2 : value.count;
    const float left = ImGui::GetCursorPosX();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.15F), ImGui::GetStyle().ItemSpacing.y});
    const float width = shareOfLine(inALine);
    bool changed = false;
    for (size_t index = 0; index < value.count; ++index) {
        if (index % inALine != 0)
            ImGui::SameLine();
        else
            ImGui::SetCursorPosX(left);
        ImGui::PushID(static_cast<int>(index));
        ImGui::SetNextItemWidth(width);
        const bool isWhole = value.kind == ValueKind::WholeNumber;
        changed |= number(value.numbers[index], value.range.min,
                          isWhole ? std::min(value.range.max, kLargestExact) : value.range.max, isWhole);
        ImGui::PopID();
    }
    ImGui::PopStyleVar();
    return changed;
}

bool editColor(Setting& value) {
    glm::vec3 color = glm::convertLinearToSRGB(glm::vec3(value.numbers[0], value.numbers[1], value.numbers[2]));
    if (!colorField(color))
        return false;
    const glm::ivec3 bytes(glm::round(255.0F * glm::clamp(color, 0.0F, 1.0F)));
    const glm::vec3 linear = glm::convertSRGBToLinear(glm::vec3(bytes) / 255.0F);
    value.text = fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
    value.numbers = {linear.r, linear.g, linear.b};
    return true;
}

bool editText(App& app, Setting& value) {
    std::optional<std::string> text;
    if (value.kind == ValueKind::File) {
        const bool clicked = ImGui::Button("##file", {-FLT_MIN, 0});
        caption(printable(toUtf8(pathFromUtf8(value.text).filename())), ImGui::GetStyle().FramePadding.x);
        tooltip(printable(value.text));
        if (beginPopupHere("files", clicked)) {
            text = drawFileMenu(app, value.key == "species", value.text);
            ImGui::EndPopup();
        }
    } else if (value.kind == ValueKind::Choice || !value.table.empty()) {
        text = dropDown(value.text, Starters(app.session, *app.settings.root()).namesFor(value));
    } else {
        text = textField(value.text);
    }
    value.text = text.value_or(value.text);
    return text.has_value();
}

bool editValue(App& app, Setting& value) {
    if (value.kind == ValueKind::Boolean) {
        bool isOn = value.numbers.front() != 0;
        const bool changed = ImGui::Checkbox("##on", &isOn);
        value.numbers = {isOn ? 1.0 : 0.0};
        return changed;
    }
    return value.kind == ValueKind::PowerOfTwo ? editPowerOfTwo(value)
           : isNumber(value)                   ? editNumbers(value)
           : value.kind == ValueKind::Color    ? editColor(value)
                                               : editText(app, value);
}

/// A layer overrides its species a whole rule at a time, so inside one there is only the default to go back to.
const char* resetHelp(const Setting& setting) {
    const bool isInRule = setting.path.size() > 3 && setting.path[2] != KeyPath::value_type("look");
    return isInRule ? "Go back to the default" : "Go back to the species' value, or the default";
}

void drawRow(App& app, const Setting& setting) {
    const bool resets = setting.isStated && !isItem(setting) && (!setting.isOptional || setting.isInherited);
    const bool removes = !resets && setting.isSet && (setting.isOptional || isItem(setting));
    const bool isNeeded = setting.isRequired || isPoints(setting) || setting.key == "file" || setting.key == "shape";
    const bool hasIcon = (resets || removes) && !isNeeded;
    if (label(titled(setting.key), setting.help, setting.isStated ? kStated : ImGui::GetStyleColorVec4(ImGuiCol_Text),
              hasIcon ? std::optional(resets ? Icon::Reset : Icon::Remove) : std::nullopt,
              resets ? resetHelp(setting) : "Remove")) {
        if (resets)
            app.settings.reset(setting);
        else
            app.settings.remove(setting);
    }

    if (!setting.isSet) {
        if (quietButton("not set", -FLT_MIN))
            app.settings.add(setting, Starters(app.session, *app.settings.root()).valueFor(setting));
    } else if (isPoints(setting)) {
        if (button(fmt::format("Edit {} points", setting.numbers.size() / 2).c_str(), setting.isStated, -FLT_MIN)) {
            app.tools.pickTool(Tool::Points);
            app.tools.shapes.select({setting.path.begin(), setting.path.end() - 1});
        }
    } else if (Setting value = setting; editValue(app, value)) {
        app.settings.change(value);
    }
}

/// What tells an object from its neighbours: its name, its file, or what it picks.
std::string summaryOf(const Setting& object) {
    for (const Setting& key : object.members) {
        if (key.isSet && (key.kind == ValueKind::Text || key.kind == ValueKind::File))
            return toUtf8(pathFromUtf8(key.text).filename());
        if (key.isSet && isPoints(key))
            return std::string(key.key);
        if (key.isSet && key.key == "include")
            return key.members.front().text;
    }
    return "";
}

void drawCard(App& app, const Setting& object) {
    const bool resets = object.isStated && object.isInherited;
    const bool removes = object.isOptional || isItem(object);
    const bool isRule = object.path.front() == KeyPath::value_type("layers") && object.key != "mesh";
    const bool isOpen = fold(titleOf(object), summaryOf(object), isRule || object.path == app.lastAdded,
                             static_cast<int>(resets) + static_cast<int>(removes));
    tooltip(object.help);
    if (resets && (ImGui::SameLine(0, 0), iconButton(Icon::Reset, "Go back to the species' own, or the defaults'")))
        app.settings.reset(object);
    if (removes && (ImGui::SameLine(0, 0), iconButton(Icon::Remove, "Remove")))
        app.settings.remove(object);
    if (!isOpen)
        return;
    ImGui::Indent(em(0.6F));
    drawKeys(app, object);
    ImGui::Unindent(em(0.6F));
}

} // namespace

std::string titleOf(const Setting& setting) {
    std::string title = titled(setting.key);
    if ((isItem(setting) || setting.kind == ValueKind::List) && title.ends_with('s') && !title.ends_with("sses"))
        title.pop_back();
    return title;
}

void drawSetting(App& app, const Setting& setting) {
    if (isItem(setting))
        ImGui::PushID(static_cast<int>(std::get<size_t>(setting.path.back())));
    else
        ImGui::PushID(std::get<std::string>(setting.path.back()).c_str());
    if (setting.kind == ValueKind::List)
        for (const Setting& item : setting.members)
            drawSetting(app, item);
    else if (setting.kind != ValueKind::Object)
        drawRow(app, setting);
    else if (setting.isSet)
        drawCard(app, setting);
    ImGui::PopID();
}

void drawKeys(App& app, const Setting& object, const KeyFilter& accepts) {
    std::vector<const Setting*> others;
    for (const Setting& key : object.members) {
        if (accepts && !accepts(key))
            continue;
        const bool isShown = isAlwaysShown(key, object) || (key.isSet && (key.isStated || !key.isDefault));
        if (isShown)
            drawSetting(app, key);
        if ((!isShown || key.kind == ValueKind::List) && !isPoints(key))
            others.push_back(&key);
    }
    if (others.empty())
        return;
    if (beginPopupHere("others", quietButton("More..."))) {
        drawAddMenu(app, others);
        ImGui::EndPopup();
    }
}

} // namespace grassbake::viewer
