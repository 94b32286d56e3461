#include "edit/session.h"
#include "recipe/recipe_file.h"

#include <fmt/format.h>

namespace grassbake::edit {
namespace {

/// The layer whose `key` an edit changes, if it changes one's.
std::optional<size_t> layerOf(const ValueEdit& edit, const char* key) {
    const size_t* layer = edit.keys.size() == 3 ? std::get_if<size_t>(&edit.keys[1]) : nullptr;
    return layer != nullptr && edit.keys == KeyPath{"layers", *layer, key} ? std::optional(*layer) : std::nullopt;
}

/// `text`, with the side of a layer's pattern as it was in `before`, for as long as that suits its density.
std::string keepPattern(const std::string& text, const std::string& before, const std::filesystem::path& path,
                        size_t index) {
    const Recipe old = parseRecipe(before, path);
    const LayerRecipe now = parseRecipe(text, path).layers.at(index);
    if (index >= old.layers.size())
        return text;
    LayerRecipe pinned = old.layers[index];
    if (pinned.density == now.density && pinned.tuftBlades == now.tuftBlades && pinned.tileSide == now.tileSide)
        return text;
    pinned.tileSide = tileSideToKeep(pinned, pinned.density);
    pinned.tuftBlades = now.tuftBlades;
    const double side = tileSideToKeep(pinned, now.density);
    return side == now.tileSide ? text
                                : setRecipeValue(text, path, {"layers", index, "tile_side"}, fmt::to_string(side));
}

} // namespace

Refusal Session::refuse() {
    Error error = caughtError();
    if (std::exchange(lastRefusal_, error.id()) != error.id()) // a drag is refused in every frame
        news_.push_back(headline(error));
    return error;
}

Refusal Session::change(std::string_view label, const Change& change) {
    catchUp();
    try {
        if (sources_.recipe.empty())
            throw Error("not-editable", toUtf8(sources_.grass) + ": a baked file cannot be edited", "Open its recipe.");
        openStep(label.empty() ? "Edit" : label);
        if (std::string text = change(document_.text()); text != document_.text())
            changeText(std::move(text));
    } catch (const std::exception&) {
        return refuse();
    }
    return std::nullopt;
}

Refusal Session::changeOnce(std::string_view label, const Change& change) {
    endStep();
    Refusal refusal = this->change(label, change);
    closeStep();
    return refusal;
}

void Session::changeText(std::string text) {
    document_.setText(std::move(text), sources_.recipe);
    wantsLoad_ = true;
    recoveryIsBehind_ = true;
}

void Session::openStep(std::string_view label) {
    if (history_.openLabel() == label)
        return;
    closeStep();
    history_.open(label, document_.text());
}

void Session::closeStep() {
    lastRefusal_.clear();
    const std::string label = history_.openLabel();
    if (label.empty())
        return;
    if (history_.close(document_.text()))
        newsOnceBaked_.push_back(label == kStrokeLabel ? "Painted" : label);
    else if (label == kStrokeLabel)
        news_.emplace_back("The stroke changed nothing");
}

void Session::endStep() {
    if (hasCommands())
        commands_.emplace_back([this] { closeStep(); });
    else
        closeStep();
}

void Session::replay(bool (History::*direction)(std::string&), std::string_view done) {
    commands_.emplace_back([=, this] {
        closeStep();
        std::string text = document_.text();
        if (!(history_.*direction)(text))
            return;
        if (text != document_.text())
            changeText(std::move(text));
        if (diskError_) // the edit that did not fit may be gone
            readRecipe(false);
        newsOnceBaked_.emplace_back(done);
    });
}

void Session::undo() {
    replay(&History::undo, "Undone");
}

void Session::redo() {
    replay(&History::redo, "Redone");
}

Refusal Session::edit(std::span<const ValueEdit> edits, std::string_view label) {
    return change(label, [&](const std::string& before) {
        std::string text = editRecipe(before, sources_.recipe, edits);
        if (std::ranges::any_of(edits, [](const ValueEdit& each) { return layerOf(each, "tile_side").has_value(); }))
            return text;
        for (const ValueEdit& each : edits)
            for (const char* key : {"density", "tuft_blades"})
                if (const std::optional<size_t> layer = layerOf(each, key))
                    text = keepPattern(text, history_.textBefore(), sources_.recipe, *layer);
        return text;
    });
}

Refusal Session::set(const KeyPath& keys, std::string_view json, std::string_view label) {
    return edit(std::array{ValueEdit{keys, std::string(json)}}, label);
}

Refusal Session::remove(const KeyPath& keys, std::string_view label) {
    return edit(std::array{ValueEdit{keys, std::nullopt}}, label);
}

void Session::tryLook(size_t layer, const LookField& field, const Look& look) {
    triedLooks_[{nameOf(layer), &field}] = look;
    grassIsBehind_ = true;
}

void Session::setPreview(const PreviewField& field, double value) {
    value = value >= field.min ? std::min(value, field.max) : field.min;
    if (sources_.recipe.empty())
        return document_.setPreview(field, value);
    catchUp();
    const bool wantedLoad = wantsLoad_;
    set({"preview", std::string(field.name)}, fmt::to_string(value), fmt::format("Set {}", field.name));
    wantsLoad_ = wantedLoad; // no bake depends on it
}

Refusal Session::addLayer(std::string_view species, bool bare) {
    return changeOnce("Add layer", [&](const std::string& text) {
        const std::string added = addRecipeLayer(text, sources_.recipe, species);
        const KeyPath paint{"layers", document_.settings().layers.size(), "paint"};
        return bare ? setRecipeValue(added, sources_.recipe, paint, R"({ "bare": true })") : added;
    });
}

Refusal Session::duplicateLayer(size_t layer) {
    return changeOnce("Duplicate layer", [&](const std::string& before) {
        std::string text = duplicateRecipeLayer(before, sources_.recipe, layer);
        const std::vector<LayerRecipe> layers = parseRecipe(text, sources_.recipe).layers;
        const std::optional<Paint>& paint = layers.back().paint;
        if (!paint || paint->folder.empty())
            return text;
        takeJob(kForever); // it may name canvases that this replaces
        const std::filesystem::path folder = newPaintFolder(layers.back().name);
        canvases_.copyPages(*paint, folder);
        return setRecipeValue(text, sources_.recipe, {"layers", layers.size() - 1, "paint", "folder"},
                              fileText(folder, sources_.recipe));
    });
}

Refusal Session::renameEntry(NamedList list, size_t entry, std::optional<std::string_view> name) {
    constexpr std::array kEntries{"layer", "shape", "noise"};
    const std::string label = fmt::format("{} {}", name ? "Rename" : "Delete", kEntries.at(static_cast<size_t>(list)));
    return changeOnce(label, [&](const std::string& before) {
        std::string text = renameRecipeEntry(before, sources_.recipe, list, entry, name);
        if (list != NamedList::Layers)
            return text;
        if (solo() == entry)
            solo_ = name.value_or("");
        if (hidden_.erase(nameOf(entry)) > 0 && name)
            hidden_.emplace(*name);
        return text;
    });
}

} // namespace grassbake::edit
