#pragma once

#include "match.h"
#include "tally.h"

namespace grassbake::diffing {

/// The changed regions between two layers of one name. A file that lacks the layer passes an empty one.
/// Changes also go to `map` and `marks`, unless they are null.
[[nodiscard]] std::vector<ChangedRegion> compareLayers(Both<const Reader*> files, Both<const Layer*> layers,
                                                       const DiffOptions& options, MapTally* map,
                                                       Both<RootMarks>* marks);

} // namespace grassbake::diffing
