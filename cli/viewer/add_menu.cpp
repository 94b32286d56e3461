#include "setting_panel.h"
#include "starters.h"
#include "widgets.h"

#include "base/paths.h"
#include "base/text.h"

#include <fmt/core.h>

namespace grassbake::viewer {
namespace {

using namespace widgets;

constexpr size_t kLongestMenu = 300;

std::optional<std::string> prompt(std::string_view current, const char* hint) {
    ImGui::SetNextItemWidth(em(13));
    std::optional<std::string> typed = textField(current, hint);
    if (!typed || typed->empty())
        return std::nullopt;
    ImGui::CloseCurrentPopup();
    return typed;
}

/// `folder` is relative to `home`, and is empty or ends in a slash. Its subfolders are submenus.
std::optional<std::string> drawFolder(const std::filesystem::path& home, const std::string& folder, bool ofSpecies) {
    std::set<std::string> folders;
    std::set<std::string> files;
    if (folder.empty() || folder.ends_with("../"))
        folders.insert("..");
    std::error_code unreadable;
    for (const std::string& name : listFolder(home / pathFromUtf8(folder + "."), unreadable)) {
        if (folders.size() + files.size() >= kLongestMenu)
            break;
        if (name.starts_with('.') || hasExtension(name, ".grass"))
            continue;
        if (isFolder(home / pathFromUtf8(folder + name)))
            folders.insert(name);
        else if (hasExtension(name, ".json") == ofSpecies)
            files.insert(name);
    }

    std::optional<std::string> picked;
    for (const std::string& name : folders) {
        if (!beginMenu(name))
            continue;
        picked = drawFolder(home, fmt::format("{}{}/", folder, name), ofSpecies);
        ImGui::EndMenu();
    }
    for (const std::string& name : files)
        if (menuItem(name))
            picked = folder + name;
    return picked;
}

/// Asks for the text of a name, a choice or a file.
std::optional<std::string> drawTextMenu(const App& app, const Starters& starters, const Setting& blank) {
    if (blank.kind == ValueKind::File)
        return drawFileMenu(app, blank.key == "species");
    const std::vector<std::string> names = starters.namesFor(blank);
    std::optional<std::string> picked;
    if (blank.kind != ValueKind::Choice && blank.table.empty())
        picked = prompt("", blank.kind == ValueKind::Other ? "Type its value, as JSON" : "Type a name");
    for (const std::string& name : std::span(names).first(std::min(names.size(), kLongestMenu)))
        if (menuItem(name))
            picked = name;
    return picked;
}

void add(App& app, const Setting& blank, const std::string& json) {
    app.settings.add(blank, json);
    app.lastAdded = blank.path;
}

void drawWaysToDraw(App& app, const Setting& blank) {
    const ShapeUse use = blank.key == "shapes"    ? ShapeUse::Nothing
                         : blank.key == "near"    ? ShapeUse::GrowsLayer
                         : blank.path.size() == 2 ? ShapeUse::ClearsAll
                                                  : ShapeUse::ClearsLayer;
    for (const Tool tool : {Tool::Curve, Tool::Outline}) {
        if (!menuItem(tool == Tool::Curve ? "Draw a curve" : "Draw an outline"))
            continue;
        app.tools.pickTool(tool);
        (tool == Tool::Curve ? app.tools.shapes.curveUse : app.tools.shapes.outlineUse) = use;
    }
}

void drawSources(App& app, const Starters& starters, const Setting& blank) {
    if (!Starters::needsSource(blank) && menuItem("Its own"))
        add(app, blank, starters.objectFor(blank));
    if (blank.find("curve") != nullptr)
        drawWaysToDraw(app, blank);
    std::vector<const Setting*> sources = Starters::sourcesOf(blank);
    std::erase_if(sources, [&](const Setting* source) {
        return source->kind != ValueKind::File && starters.namesFor(*source).empty();
    });
    for (const Setting* source : sources) {
        const bool isInline = !source->table.empty() || (sources.size() == 1 && blank.find("curve") == nullptr);
        const char* title = source->kind == ValueKind::File ? "A file"
                            : source->key == "include"      ? "A part of the ground"
                                                            : "One of the ground's maps";
        if (!isInline && !beginMenu(title))
            continue;
        if (const std::optional<std::string> text = drawTextMenu(app, starters, *source))
            add(app, blank, starters.objectFor(blank, source, *text));
        if (!isInline)
            ImGui::EndMenu();
    }
    if (sources.empty() && Starters::needsSource(blank))
        text("There is none to pick yet", kMuted);
}

/// The value that `blank` starts with, if there is nothing to ask first.
std::optional<std::string> valueUnasked(const Starters& starters, const Setting& blank) {
    switch (blank.kind) {
    case ValueKind::Object: {
        const auto hasNames = [&](const Setting* source) { return !starters.namesFor(*source).empty(); };
        const bool asks = Starters::needsSource(blank) || std::ranges::any_of(Starters::sourcesOf(blank), hasNames);
        return asks ? std::nullopt : std::optional(starters.objectFor(blank));
    }
    case ValueKind::Choice:
    case ValueKind::Text:
    case ValueKind::File:
    case ValueKind::Other: return std::nullopt;
    default: return starters.valueFor(blank);
    }
}

} // namespace

std::optional<std::string> drawFileMenu(const App& app, bool ofSpecies, std::string_view current) {
    const std::optional<std::string> typed = prompt(current, "Type or paste a path");
    const std::optional<std::string> picked = drawFolder(app.session.sources().recipe.parent_path(), "", ofSpecies);
    return typed ? typed : picked;
}

void drawWaysToAdd(App& app, const Setting& setting) {
    const std::shared_ptr<const Setting> root = app.settings.root();
    const Starters starters(app.session, *root);
    const Setting blank = setting.blank();
    if (const std::optional<std::string> json = valueUnasked(starters, blank)) {
        add(app, blank, *json);
        ImGui::CloseCurrentPopup();
    } else if (blank.kind == ValueKind::Object) {
        drawSources(app, starters, blank);
    } else if (const std::optional<std::string> text = drawTextMenu(app, starters, blank)) {
        add(app, blank, blank.kind == ValueKind::Other ? *text : quotedText(*text));
    }
}

void drawAddMenu(App& app, std::span<const Setting* const> keys) {
    const std::shared_ptr<const Setting> root = app.settings.root();
    for (const Setting* key : keys) {
        const bool asks = !valueUnasked(Starters(app.session, *root), key->blank());
        if (!(asks ? beginMenu(titleOf(*key)) : menuItem(titleOf(*key)))) {
            tooltip(key->help);
            continue;
        }
        drawWaysToAdd(app, *key);
        if (asks)
            ImGui::EndMenu();
    }
}

} // namespace grassbake::viewer
