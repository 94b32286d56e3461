#pragma once

#include "selection.h"

namespace grassbake::exporting {

ExportReport writePly(const Selection& selection, const std::filesystem::path& output, const ExportOptions& options);

} // namespace grassbake::exporting
