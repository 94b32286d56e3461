#pragma once

#include "selection.h"

namespace grassbake::exporting {

using WriteFormat = ExportReport(const Selection& selection, const std::filesystem::path& output,
                                 const ExportOptions& options);

WriteFormat writeCsv;
WriteFormat writeGlb;
WriteFormat writeMatrices;
WriteFormat writePly;
WriteFormat writeUsda;

} // namespace grassbake::exporting
