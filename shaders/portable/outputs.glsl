// generate.cmake makes the members of GrassbakeVertex from these lines, comments included.
layout(location = 0) out vec3 OUT_position;      // in metres from the frame's eye, along the world's axes
layout(location = 1) out vec3 OUT_normal;        // of unit length, and on the eye's side: do not flip it for back faces
layout(location = 2) out vec3 OUT_albedo;        // linear
layout(location = 3) out float OUT_roughness;    // perceptual, as in glTF
layout(location = 4) out float OUT_translucency; // the share of the light on its back that comes through
layout(location = 5) out float OUT_occlusion;    // the share of the sky that its neighbours leave it
layout(location = 6) out float OUT_distantness;  // 0 for a single leaf, and 1 for a canopy that has its own shade in it
layout(location = 7) out vec3 OUT_ambient;       // the built-in lighting's linear colour is ambient + sunlit * sunlight
layout(location = 8) out vec3 OUT_sunlit;        // the part of that which a shadow removes
layout(location = 9) out float OUT_sunlight;     // the share of the sun that the grass around lets through, on average
layout(location = 10) out vec2 OUT_fold;         // of a blade, for grassbakeFoldShade()
layout(location = 11) out vec3 OUT_place;        // this and the next two are a plant's, for grassbakePlantTexel()
layout(location = 12) out vec4 OUT_atlasBox;     // the same all over a triangle
layout(location = 13) out vec4 OUT_atlasRules;   // likewise
layout(location = 14) out float OUT_sunlightInMap; // in place of sunlight, under a shadow map that has the shadow draws
