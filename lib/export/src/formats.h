#pragma once

#include "selection.h"

namespace grassbake::exporting {

struct Format {
    ExportReport (*write)(const Selection& selection, const std::filesystem::path& output,
                          const ExportOptions& options);
    /// An earlier export is recognised by its first bytes, less any carriage returns: in every release they begin
    /// with one of `starts`, and contain `mark`.
    std::vector<std::string> starts;
    std::string_view mark;
    bool hasInstances = false;
    PlantOrder plantOrder = PlantOrder::Mixed;
};

[[nodiscard]] OutputKind kindOf(const Format& format);

extern const Format kCsvFormat;
extern const Format kGlbFormat;
extern const Format kMatricesFormat;
extern const Format kPlyFormat;
extern const Format kUsdaFormat;

} // namespace grassbake::exporting
