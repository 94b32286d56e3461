// Define GRASSBAKE_OWN_TEXTURES to declare this yourself, for instance with a binding.
#ifndef GRASSBAKE_OWN_TEXTURES
uniform highp sampler2D grassbakeAtlas;
#endif

// The atlas has an sRGB format, so the sampler has done this.
#define grassbakeAtlasToLinear(color) (color)
