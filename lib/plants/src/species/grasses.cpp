// The species that are blades, and have no mesh.

#include "catalogue.h"

namespace grassbake::plants {
namespace {

constexpr std::string_view kLawnText = R"({
  "name": "lawn",
  "density": 3200,
  "tuft_blades": 8,
  "mesh": null,
  "look": {
    "height": 0.07,
    "height_variation": 0.3,
    "width": 0.007,
    "bend": 0.3,
    "forward": 0.35,
    "curve": 2,
    "clump_size": 0.2,
    "clumping": 0.2,
    "tuft_radius": 0.06,
    "root_color": "#35601c",
    "tip_color": "#709c3c",
    "shade_variation": 0.2,
    "dryness": 0.04,
    "patch_size": 2.5,
    "patchiness": 0.2,
    "stiffness": 0.75,
    "root_shade": 0.45
  }
}
)";

constexpr std::string_view kMeadowText = R"({
  "name": "meadow",
  "density": 400,
  "tuft_blades": 4,
  "mesh": null,
  "look": {
    "height": 0.5,
    "height_variation": 0.5,
    "width": 0.016,
    "bend": 0.16,
    "forward": 0.6,
    "curve": 2.6,
    "clump_size": 0.7,
    "clumping": 0.6,
    "tuft_radius": 0.1,
    "root_color": "#2c4c18",
    "tip_color": "#8cb048",
    "shade_variation": 0.3,
    "dryness": 0.22,
    "patch_size": 6,
    "patchiness": 0.5,
    "stiffness": 0.3,
    "root_shade": 0.6
  }
}
)";

} // namespace

const Design kLawn{{"lawn", "Short, dense and even grass", kLawnText}};
const Design kMeadow{{"meadow", "Knee-high grass in soft clumps", kMeadowText}};

} // namespace grassbake::plants
