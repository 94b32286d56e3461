// Blades of grass.
shader_type spatial;
#include "grass.gdshaderinc"
