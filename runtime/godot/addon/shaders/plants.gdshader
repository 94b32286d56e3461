// Mesh plants that have no holes.
shader_type spatial;
#define GRASS_PLANTS
#include "grass.gdshaderinc"
