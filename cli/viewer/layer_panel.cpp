// The inspector's tabs for the layers and for the level.

#include "panels.h"
#include "setting_panel.h"
#include "widgets.h"

#include "base/text.h"

#include <fmt/core.h>

namespace grassbake::viewer {
namespace {

using namespace widgets;

bool isRule(const Setting& setting) {
    return std::apply([&](const auto&... rows) { return ((rows.key == setting.key) || ...); }, kRules);
}

void drawLayerName(App& app, size_t index, const std::string& name) {
    if (app.renaming && index == app.tools.target().layer) {
        if (std::exchange(*app.renaming, false))
            ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (const std::optional<std::string> typed = textField(name))
            app.session.renameEntry(NamedList::Layers, index, *typed);
        if (ImGui::IsItemDeactivated())
            app.renaming.reset();
        return;
    }
    const bool isCurrent = app.tools.target().layer == index;
    if (isCurrent ? toggleButton("##layer", true, -FLT_MIN) : quietButton("##layer", -FLT_MIN)) {
        app.tools.pickLayer(index);
        app.renaming.reset();
    }
    const std::optional<size_t> solo = app.session.solo();
    const bool isShown = solo ? solo == index : !app.session.isHidden(index);
    caption(printable(name), em(0.5F), isShown ? ImGui::GetStyleColorVec4(ImGuiCol_Text) : kMuted);
    const std::span<const Layer> baked =
        app.session.grass() ? app.session.grass()->reader.layers() : std::span<const Layer>();
    if (index < baked.size() && isShown) {
        const std::string blades = countText(baked[index].bladeCount());
        caption(blades, ImGui::GetItemRectSize().x - ImGui::CalcTextSize(blades.c_str()).x - em(0.5F),
                isCurrent ? ImGui::GetStyleColorVec4(ImGuiCol_Text) : kMuted);
    }
}

void drawLayerList(App& app) {
    Session& session = app.session;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (size_t index = 0; index < app.tools.layerCount(); ++index) {
        ImGui::PushID(static_cast<int>(index));
        const bool isHidden = session.isHidden(index);
        if (iconButton(isHidden ? Icon::Hidden : Icon::Shown,
                       "Hide or show it (H). A hidden layer is still saved and baked."))
            session.setHidden(index, !isHidden);
        ImGui::SameLine();
        if (const bool isAlone = session.solo() == index; iconButton(Icon::Solo, "Show it alone (Shift+H)", isAlone))
            session.setSolo(isAlone ? std::nullopt : std::optional(index));
        ImGui::SameLine(0, em(0.2F));
        drawLayerName(app, index, app.layerName(index));
        ImGui::PopID();
    }
    ImGui::PopStyleVar();
}

void drawLayerButtons(App& app) {
    const size_t layer = app.tools.target().layer;
    const float width = shareOfLine(4);
    if (toggleButton("Add...", app.showsGallery, width))
        app.showsGallery = !app.showsGallery;
    ImGui::SameLine();
    if (button("Duplicate", true, width) && !app.session.duplicateLayer(layer))
        app.tools.pickLayer(app.tools.layerCount() - 1);
    ImGui::SameLine();
    if (button("Rename", true, width))
        app.renaming = true;
    ImGui::SameLine();
    if (button("Delete", app.tools.layerCount() > 1, width))
        app.session.renameEntry(NamedList::Layers, layer, std::nullopt);
}

void drawRules(App& app, const Setting& layer) {
    std::vector<const Setting*> addable;
    for (const Setting& key : layer.members)
        if (isRule(key) && (key.kind == ValueKind::List || !key.isSet))
            addable.push_back(&key);
    if (beginPopupHere("rules", headingWithButton("Where it grows", "Add rule"))) {
        drawAddMenu(app, addable);
        ImGui::EndPopup();
    }
    for (const Setting& key : layer.members)
        if (isRule(key))
            drawSetting(app, key);
}

void drawSection(App& app, const char* title, const Setting& object, bool startsOpen, const KeyFilter& accepts = {}) {
    ImGui::PushID(title);
    if (fold(title, "", startsOpen))
        drawKeys(app, object, accepts);
    ImGui::PopID();
}

void drawLayer(App& app, const Setting& layer) {
    drawSetting(app, *layer.find("density"));
    drawRules(app, layer);
    heading("What grows");
    drawSection(app, "Species, tufts, size and colour", layer, false, [](const Setting& key) {
        return !isRule(key) && key.key != "density" && key.key != "look" && key.key != "name";
    });
    drawSection(app, "Look", *layer.find("look"), true);
}

} // namespace

void drawLayersTab(App& app) {
    constexpr float kLongestList = 14;
    scrolling(
        "list", [&] { drawLayerList(app); }, em(kLongestList));
    if (const std::optional<Area>& window = app.session.window())
        note(fmt::format("Only {:.0f} m around the camera are baked.", (window->max.x - window->min.x) / 2));
    if (app.session.isEditable())
        drawLayerButtons(app);
    ImGui::Separator();
    const size_t index = app.tools.target().layer;
    const std::shared_ptr<const Setting> root = app.settings.root();
    scrolling("layer", [&] {
        if (const Setting* layer = root->find(KeyPath{"layers", index})) {
            drawLayer(app, *layer);
        } else if (!app.session.isEditable() && app.session.grass() && index < app.tools.layerCount()) {
            note("Changes to a baked file's look are only for trying out.");
            drawKeys(app, lookSettings(app.session.grass()->reader.layers()[index].look, index));
        }
    });
}

void drawLevelTab(App& app) {
    if (!app.session.isEditable()) {
        note("A baked file has no shapes or rules. Open its recipe.");
        return;
    }
    const std::shared_ptr<const Setting> root = app.settings.root();
    scrolling("level", [&] {
        for (const Setting& list : root->members) {
            if (list.kind != ValueKind::List || list.key == "layers")
                continue;
            ImGui::PushID(std::string(list.key).c_str());
            if (beginPopupHere("add", headingWithButton(titled(list.key), "Add", list.help))) {
                drawWaysToAdd(app, list);
                ImGui::EndPopup();
            }
            drawSetting(app, list);
            ImGui::PopID();
        }
        heading("The bake");
        drawKeys(app, *root, [](const Setting& key) {
            return key.kind != ValueKind::List && key.kind != ValueKind::Object && key.key != "$schema";
        });
    });
}

} // namespace grassbake::viewer
