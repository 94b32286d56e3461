#include "bake_summary.h"

#include "base/text.h"

#include <fmt/format.h>

#include <numeric>

namespace grassbake::cli {
namespace {

/// A line for each file and reason.
std::string listLeftOut(std::span<const LeftOut> leftOut) {
    constexpr size_t kMostNamesShown = 8;
    std::map<std::pair<std::string, Undrawn>, std::vector<std::string>> groups;
    for (const auto& [file, name, reason] : leftOut)
        groups[{toUtf8(file), reason}].push_back(name.empty() ? "a part with no name" : '"' + printable(name) + '"');
    std::string text;
    for (const auto& [group, names] : groups) {
        const size_t shown = std::min(names.size(), kMostNamesShown);
        text += fmt::format("  left out of {} ({}): {}{}\n", printable(group.first), reasonText(group.second),
                            fmt::join(std::span(names).first(shown), ", "),
                            shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
    }
    return text.empty() ? text : text + "  To grow on one of these, name it under \"include\" in a recipe.\n";
}

std::string describeSet(const SetCounts& set, bool isEstimate) {
    if (isEstimate)
        return fmt::format("  in up to {} tiles\n", countText(set.cells));
    return fmt::format("  {} tiles; {} baked, {} written, {} removed\n", countText(set.tiles), countText(set.baked),
                       countText(set.written), countText(set.removed));
}

std::string describeLayer(const LayerReport& layer, bool knowsRemoved) {
    const auto possible = static_cast<double>(std::reduce(layer.removed.begin(), layer.removed.end(), layer.blades));
    std::vector<std::string> shares;
    for (size_t rule = 0; knowsRemoved && rule < kRuleNames.size(); ++rule) {
        const double percent = 100 * static_cast<double>(layer.removed[rule]) / possible;
        if (layer.removed[rule] > 0)
            shares.push_back(percent < 0.1 ? fmt::format("{} <0.1%", kRuleNames[rule])
                                           : fmt::format("{} {:.1f}%", kRuleNames[rule], percent));
    }
    return fmt::format("  {}: {} blades in {} chunks{}{}\n", printable(layer.name), countText(layer.blades),
                       countText(layer.chunks), shares.empty() ? "" : "; removed by ", fmt::join(shares, ", "));
}

} // namespace

std::string summaryText(const BakeSummary& summary) {
    std::string text = fmt::format("{} {} blades, {} ({:.2f} s)\n",
                                   summary.isEstimate ? "Would bake about" : printable(summary.output) + ":",
                                   countText(summary.report.blades), sizeText(summary.report.bytes), summary.seconds);
    if (summary.set)
        text += describeSet(*summary.set, summary.isEstimate);
    for (const LayerReport& layer : summary.report.layers)
        text += describeLayer(layer, summary.knowsRemoved());
    return text + listLeftOut(summary.leftOut);
}

} // namespace grassbake::cli
