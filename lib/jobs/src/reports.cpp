#include "jobs/reports.h"

#include "plants/built_in.h"

namespace grassbake {
namespace {

template <class Value>
Json valueOrNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

Json withCounts(Json object, const ChangeCounts& counts) {
    object["added"] = counts.added;
    object["removed"] = counts.removed;
    object["changed"] = counts.changed;
    return object;
}

} // namespace

Json jsonOf(const Error& error) {
    return {{"id", error.id()}, {"cause", error.what()}, {"remedy", error.remedy()}};
}

Json jsonOf(std::span<const Error> warnings) {
    Json json = Json::array();
    for (const Error& warning : warnings)
        json.push_back(jsonOf(warning));
    return json;
}

Json jsonOf(const BakeSummary& summary) {
    Json json{{"output", summary.isEstimate ? Json() : Json(summary.output)},
              {"estimate", summary.isEstimate},
              {"blades", summary.report.blades},
              {"bytes", summary.report.bytes},
              {"seconds", summary.seconds},
              {"layers", Json::array()}};
    for (const LayerReport& layer : summary.report.layers) {
        Json removed;
        for (size_t rule = 0; summary.knowsRemoved() && rule < kRuleNames.size(); ++rule)
            removed[std::string(kRuleNames[rule])] = layer.removed[rule];
        json["layers"].push_back(
            {{"name", layer.name}, {"blades", layer.blades}, {"chunks", layer.chunks}, {"removed", removed}});
    }
    if (const std::optional<SetCounts>& set = summary.set; set && summary.isEstimate)
        json["tiles"] = {{"count", set->cells}};
    else if (set)
        json["tiles"] = {
            {"count", set->tiles}, {"baked", set->baked}, {"written", set->written}, {"removed", set->removed}};
    json["left_out"] = Json::array();
    for (const auto& [file, name, reason] : summary.leftOut)
        json["left_out"].push_back({{"file", toUtf8(file)}, {"name", name}, {"reason", reasonText(reason)}});
    return json;
}

Json jsonOf(const DiffVerdict& verdict) {
    const DiffReport& report = verdict.report;
    Json json = withCounts({{"old_blades", report.bladesBefore}, {"new_blades", report.bladesAfter}}, report.counts);
    json["changed_percent"] = verdict.percent(); // infinity is written as null
    json["max_changed_percent"] = valueOrNull(verdict.maxPercent);
    json["passed"] = verdict.passes();
    json["layers"] = Json::array();
    for (const LayerDiff& layer : report.layers) {
        Json entry = withCounts({{"name", layer.name},
                                 {"old_blades", valueOrNull(layer.bladesBefore)},
                                 {"new_blades", valueOrNull(layer.bladesAfter)}},
                                layer.counts);
        entry["note"] = valueOrNull(noteOn(layer));
        entry["regions"] = entry["settings"] = Json::array();
        for (const ChangedRegion& region : layer.regions)
            entry["regions"].push_back(withCounts(
                {{"min", {region.min.x, region.min.y}}, {"max", {region.max.x, region.max.y}}}, region.counts));
        for (const SettingChange& setting : layer.settings)
            entry["settings"].push_back(
                {{"name", setting.name}, {"old", valueOrNull(setting.before)}, {"new", valueOrNull(setting.after)}});
        json["layers"].push_back(std::move(entry));
    }
    return json;
}

Json jsonOf(const ExportReport& report) {
    Json json{{"blades", report.blades}, {"bytes", report.bytes}, {"files", Json::array()}};
    for (const std::filesystem::path& file : report.files)
        json["files"].push_back(toUtf8(file));
    return json;
}

Json builtInSpeciesJson() {
    Json json;
    for (const BuiltInSpecies& species : builtInSpecies())
        json["species"].push_back({{"name", species.name}, {"summary", species.summary}});
    return json;
}

std::string reportText(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

} // namespace grassbake
