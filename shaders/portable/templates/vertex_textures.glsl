// Define GRASSBAKE_OWN_TEXTURES to declare these yourself, for instance with bindings.
#ifndef GRASSBAKE_OWN_TEXTURES
uniform highp sampler2D grassbakeTable;
uniform highp sampler2DArray grassbakePages;
#endif
