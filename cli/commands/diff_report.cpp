#include "diff_report.h"

#include "base/paths.h"
#include "base/text.h"

#include <fmt/format.h>

#include <set>

namespace grassbake::cli {
namespace {

constexpr size_t kShownRegions = 5; // of each layer, or twice as many edits; JSON has them all

std::string changesText(const ChangeCounts& counts) {
    return fmt::format("{} added, {} removed, {} changed", countText(counts.added), countText(counts.removed),
                       countText(counts.changed));
}

std::string headline(const DiffVerdict& verdict) {
    const DiffReport& report = verdict.report;
    if (report.counts.total() == 0)
        return fmt::format("the same {} blades", countText(report.bladesBefore));
    std::string text = changesText(report.counts);
    if (report.bladesBefore > 0)
        text += fmt::format(" ({}% of {} blades)",
                            verdict.percent() < 999 ? fmt::format("{:.3g}", verdict.percent())
                                                    : fmt::format("{:.0f}", verdict.percent()),
                            countText(report.bladesBefore));
    if (verdict.maxPercent)
        text += fmt::format(", {} the limit of {}%", verdict.passes() ? "within" : "over", *verdict.maxPercent);
    return text;
}

std::string layerBladesText(const std::optional<uint64_t>& blades) {
    return blades ? countText(*blades) : "absent";
}

std::string placeText(const ChangedRegion& region) {
    return fmt::format("X {:.2f} to {:.2f}, Z {:.2f} to {:.2f}", region.min.x, region.max.x, region.min.y,
                       region.max.y);
}

/// Changes in one place, through all the layers that they reach.
struct Edit : ChangedRegion {
    std::set<size_t> layers;
};

/// Joins the regions of all layers that overlap or nearly touch. The edit with the most changes comes first.
std::vector<Edit> editsOf(const DiffReport& report) {
    constexpr double kNear = 1; // metres
    std::vector<Edit> edits;
    for (size_t layer = 0; layer < report.layers.size(); ++layer) {
        for (const ChangedRegion& region : report.layers[layer].regions) {
            Edit edit{region, {layer}};
            const auto absorb = [&](const Edit& other) {
                const bool touches =
                    glm::all(glm::lessThanEqual(glm::max(edit.min, other.min), glm::min(edit.max, other.max) + kNear));
                if (touches) {
                    edit.absorb(other);
                    edit.layers.insert(other.layers.begin(), other.layers.end());
                }
                return touches;
            };
            while (std::erase_if(edits, absorb) > 0) { // it has grown, and may touch more
            }
            edits.push_back(std::move(edit));
        }
    }
    std::ranges::stable_sort(edits, std::greater(), [](const Edit& edit) { return edit.counts.total(); });
    return edits;
}

/// A path as the target of a link, in which nothing can end the link or start another scheme.
std::string markdownTarget(const std::string& path) {
    constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    std::string target;
    for (const char letter : withSlashes(normalPath(pathFromUtf8(path))))
        target += kPlain.find(letter) != std::string_view::npos
                      ? std::string(1, letter)
                      : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    return target;
}

/// A code span for a table cell. Inside one, no text becomes a link, a mention, HTML or another cell.
std::string markdownCode(std::string_view text) {
    std::string body;
    size_t longestTicks = 0;
    size_t ticks = 0;
    for (const char letter : printable(text)) {
        ticks = letter == '`' ? ticks + 1 : 0;
        longestTicks = std::max(longestTicks, ticks);
        body += letter == '|' ? std::string("\\x7c") : std::string(1, letter);
    }
    return fmt::format("{0}{1}{2}{1}{0}", std::string(longestTicks + 1, '`'),
                       longestTicks > 0 || body.empty() ? " " : "", body);
}

} // namespace

std::string diffText(const DiffVerdict& verdict) {
    std::string text = headline(verdict) + "\n";
    for (const LayerDiff& layer : verdict.report.layers) {
        if (layer.regions.empty() && layer.settings.empty() && layer.bladesBefore == layer.bladesAfter)
            continue;
        text += fmt::format("\nlayer \"{}\": {} -> {} blades; {}\n", printable(layer.name),
                            layerBladesText(layer.bladesBefore), layerBladesText(layer.bladesAfter),
                            changesText(layer.counts));
        for (const SettingChange& setting : layer.settings)
            text +=
                fmt::format("  {}: {} -> {}\n", printable(setting.name), printable(setting.before.value_or("unset")),
                            printable(setting.after.value_or("unset")));
        if (const std::optional<std::string> note = noteOn(layer))
            text += fmt::format("  {}\n", *note);
        for (const ChangedRegion& region :
             std::span(layer.regions).first(std::min(layer.regions.size(), kShownRegions)))
            text += fmt::format("  {}: {}\n", placeText(region), changesText(region.counts));
        if (layer.regions.size() > kShownRegions)
            text += fmt::format("  and {} smaller regions\n", layer.regions.size() - kShownRegions);
    }
    return text;
}

std::string diffMarkdown(const DiffVerdict& verdict) {
    const auto cells = [](const ChangeCounts& counts) {
        return fmt::format("{} | {} | {}", countText(counts.added), countText(counts.removed),
                           countText(counts.changed));
    };
    const auto value = [](const std::optional<std::string>& text) { return text ? markdownCode(*text) : "unset"; };
    const std::vector<LayerDiff>& all = verdict.report.layers;
    const auto names = [&](const std::set<size_t>& layers) {
        std::vector<std::string> each;
        each.reserve(layers.size());
        for (const size_t layer : layers)
            each.push_back(markdownCode(all[layer].name));
        return fmt::to_string(fmt::join(each, ", "));
    };

    std::string layerRows;
    std::map<std::string, std::set<size_t>> layersBySetting;
    std::map<std::string, std::set<size_t>> layersByNote;
    for (size_t index = 0; index < all.size(); ++index) {
        const LayerDiff& layer = all[index];
        layerRows += fmt::format("| {} | {} | {} | {} |\n", names({index}), layerBladesText(layer.bladesBefore),
                                 layerBladesText(layer.bladesAfter), cells(layer.counts));
        for (const auto& [name, before, after] : layer.settings)
            layersBySetting[fmt::format("{} | {} | {}", markdownCode(name), value(before), value(after))].insert(index);
        if (const std::optional<std::string> note = noteOn(layer))
            layersByNote[*note].insert(index);
    }
    std::string editRows;
    const std::vector<Edit> edits = editsOf(verdict.report);
    const size_t shown = std::min(edits.size(), 2 * kShownRegions);
    for (const Edit& edit : std::span(edits).first(shown))
        editRows += fmt::format("| {} | {} | {} |\n", placeText(edit), names(edit.layers), cells(edit.counts));
    if (edits.size() > shown)
        editRows += fmt::format("| and {} smaller ones | | | | |\n", edits.size() - shown);
    std::string settingRows;
    for (const auto& [row, layers] : layersBySetting)
        settingRows += fmt::format("| {} | {} |\n", row, names(layers));

    const auto table = [](std::string_view head, const std::string& rows) {
        return rows.empty() ? "" : fmt::format("\n{}\n{}", head, rows);
    };
    std::string text = fmt::format("### Grass: {} to {}\n\n**{}**\n", markdownCode(verdict.oldName),
                                   markdownCode(verdict.newName), headline(verdict));
    for (const auto& [note, layers] : layersByNote)
        text += fmt::format("\n{}: {}\n", names(layers), note);
    if (verdict.imageName)
        text += fmt::format("\n![A map of the changes]({})\n", markdownTarget(*verdict.imageName));
    return text + table("| Layer | Old | New | Added | Removed | Changed |\n|---|--:|--:|--:|--:|--:|", layerRows) +
           table("| Where (m) | Layers | Added | Removed | Changed |\n|---|---|--:|--:|--:|", editRows) +
           table("| Setting | Old | New | Layers |\n|---|---|---|---|", settingRows);
}

} // namespace grassbake::cli
