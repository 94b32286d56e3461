// Mesh plants that are textured, or may have been mown.
shader_type spatial;
#define GRASS_PLANTS
#define GRASS_CUTS_OUT
#include "grass.gdshaderinc"
