#include "bake_summary.h"

#include <fmt/format.h>

#include <numeric>

namespace grassbake::cli {
namespace {

/// Sets `left_out` in the JSON, and returns the same for people: a line for each file and reason.
std::string listLeftOut(std::span<const LeftOut> leftOut, Json& json) {
    constexpr size_t kMostNamesShown = 8;
    json["left_out"] = Json::array();
    std::map<std::pair<std::string, Undrawn>, std::vector<std::string>> groups;
    for (const auto& [file, name, reason] : leftOut) {
        json["left_out"].push_back({{"file", toUtf8(file)}, {"name", name}, {"reason", reasonText(reason)}});
        groups[{toUtf8(file), reason}].push_back(name.empty() ? "a part with no name" : '"' + printable(name) + '"');
    }
    std::string text;
    for (const auto& [group, names] : groups) {
        const size_t shown = std::min(names.size(), kMostNamesShown);
        text += fmt::format("  left out of {} ({}): {}{}\n", printable(group.first), reasonText(group.second),
                            fmt::join(std::span(names).first(shown), ", "),
                            shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
    }
    return text.empty() ? text : text + "  To grow on one of these, name it under \"include\" in a recipe.\n";
}

/// Sets `tiles` in the JSON, and returns the same for people.
std::string describeSet(const SetCounts& set, bool isEstimate, Json& json) {
    if (isEstimate) {
        json["tiles"] = {{"count", set.cells}};
        return fmt::format("  in up to {} tiles\n", countText(set.cells));
    }
    json["tiles"] = {{"count", set.tiles}, {"baked", set.baked}, {"written", set.written}, {"removed", set.removed}};
    return fmt::format("  {} tiles; {} baked, {} written, {} removed\n", countText(set.tiles), countText(set.baked),
                       countText(set.written), countText(set.removed));
}

/// A tile that was left as it was does not say what removed its blades.
bool knowsRemoved(const BakeSummary& summary) {
    return !summary.set || summary.isEstimate || summary.set->baked == summary.set->cells;
}

std::string remedyForEmpty(Rule rule) {
    switch (rule) {
    case ruleNamed("near"):
        return R"(Check that its shape lies on the ground, in the same units. A line has no width: give it a "max" or a "margin".)";
    case ruleNamed("avoid"):
        return R"(The layers that it avoids cover all its ground. Thin those, or lower the "strength".)";
    case ruleNamed("paint"):
        return R"(Paint it in with grassview. A layer whose paint is "bare" grows only where it is painted.)";
    default:
        return "Loosen that rule, or check its units. In grassview, point at the ground to see each rule's factor.";
    }
}

} // namespace

std::vector<Error> emptyLayerWarnings(const BakeSummary& summary) {
    std::vector<Error> warnings;
    if (summary.isEstimate || !knowsRemoved(summary))
        return warnings;
    for (const LayerReport& layer : summary.report.layers) {
        std::optional<Rule> last; // which took whatever the others had left
        for (Rule rule = 0; rule < ruleNamed("overlap"); ++rule)
            last = layer.removed[rule] > 0 ? rule : last;
        if (layer.blades == 0 && last)
            warnings.emplace_back(
                "layer-empty",
                fmt::format(R"(layer "{}" has no blades: its {} rule leaves none)", layer.name, kRuleNames[*last]),
                remedyForEmpty(*last));
    }
    return warnings;
}

Outcome summarise(const BakeSummary& summary) {
    const auto& [output, isEstimate, seconds, report, leftOut, set] = summary;
    Outcome outcome{.json = {{"output", isEstimate ? Json() : Json(output)},
                             {"estimate", isEstimate},
                             {"blades", report.blades},
                             {"bytes", report.bytes},
                             {"seconds", seconds},
                             {"layers", Json::array()}}};
    std::string text =
        fmt::format("{} {} blades, {} ({:.2f} s)\n", isEstimate ? "Would bake about" : printable(output) + ":",
                    countText(report.blades), sizeText(report.bytes), seconds);
    if (set)
        text += describeSet(*set, isEstimate, outcome.json);
    for (const LayerReport& layer : report.layers) {
        const auto possible =
            static_cast<double>(std::reduce(layer.removed.begin(), layer.removed.end(), layer.blades));
        Json removed;
        std::vector<std::string> shares;
        for (size_t rule = 0; knowsRemoved(summary) && rule < kRuleNames.size(); ++rule) {
            removed[std::string(kRuleNames[rule])] = layer.removed[rule];
            const double percent = 100 * static_cast<double>(layer.removed[rule]) / possible;
            if (layer.removed[rule] > 0)
                shares.push_back(percent < 0.1 ? fmt::format("{} <0.1%", kRuleNames[rule])
                                               : fmt::format("{} {:.1f}%", kRuleNames[rule], percent));
        }
        outcome.json["layers"].push_back(
            {{"name", layer.name}, {"blades", layer.blades}, {"chunks", layer.chunks}, {"removed", removed}});
        text += fmt::format("  {}: {} blades in {} chunks{}{}\n", printable(layer.name), countText(layer.blades),
                            countText(layer.chunks), shares.empty() ? "" : "; removed by ", fmt::join(shares, ", "));
    }
    (isEstimate ? outcome.result : outcome.message) = text + listLeftOut(leftOut, outcome.json);
    return outcome;
}

} // namespace grassbake::cli
