// Joins the generated shaders to Godot's lights. The frame that Grass3D gives them has a sun and a sky of 1, so their
// built-in lighting is a factor on Godot's sun and ambient light.
render_mode skip_vertex_transform, cull_disabled;

#include "grassbake_vertex.gdshaderinc"
#include "grassbake_fragment.gdshaderinc"

// Not MODEL_MATRIX, which follows the eye, and would give motion vectors that do so too.
uniform mat4 grass_to_world;
uniform vec3 grass_to_sun;
uniform float grass_shadow_distance;

varying vec3 albedo;
varying vec4 sunlit; // w: occlusion
varying vec4 leaf; // its normal in view space, and its translucency
varying vec3 sun_response;
#ifdef GRASS_CUTS_OUT
varying vec3 atlas_place;
varying flat vec4 atlas_box;
varying flat vec4 atlas_rules;
#endif
#ifndef GRASS_PLANTS
varying vec2 fold;
#endif

void vertex() {
#ifdef GRASS_PLANTS
	GrassbakeVertex grown = grassbakePlant(int(VERTEX.x), VERTEX_ID, INSTANCE_ID);
#else
	GrassbakeVertex grown = grassbakeBlade(int(VERTEX.x), VERTEX_ID, INSTANCE_ID);
	fold = grown.fold;
#endif
#ifdef GRASS_CUTS_OUT
	atlas_place = grown.place;
	atlas_box = grown.atlasBox;
	atlas_rules = grown.atlasRules;
#endif
	mat4 to_view = VIEW_MATRIX * grass_to_world;
	VERTEX = (to_view * vec4(grown.position, 1.0)).xyz;
	NORMAL = normalize(mat3(to_view) * grown.normal);

	// Where grass casts no shadows, its average shade stands in for them.
	float casting = 1.0 - smoothstep(0.7, 1.0, length(grown.position) / max(grass_shadow_distance, 1e-6));
	albedo = grown.albedo;
	sunlit = vec4(grown.sunlit * mix(grown.sunlight, grown.sunlightInMap, casting), grown.occlusion);
	leaf = vec4(NORMAL, grown.translucency);
}

void fragment() {
	vec3 shade = vec3(1.0);
#ifndef GRASS_PLANTS
	shade = vec3(grassbakeFoldShade(fold));
#endif
#ifdef GRASS_CUTS_OUT
	vec4 texel = grassbakePlantTexel(atlas_place, atlas_box, atlas_rules);
	shade = texel.rgb;
	ALPHA = texel.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
	ALBEDO = albedo * shade;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	ALBEDO = max(1.055 * pow(ALBEDO, vec3(1.0 / 2.4)) - 0.055, 0.0); // it takes sRGB
#endif
	NORMAL = normalize(leaf.xyz); // Godot has flipped it on back faces
	AO = sunlit.w;
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
	sun_response = sunlit.rgb * shade;
}

void light() {
	vec3 light = LIGHT_COLOR * (ATTENUATION / PI);
	if (LIGHT_IS_DIRECTIONAL && dot(LIGHT, mat3(VIEW_MATRIX) * grass_to_sun) > 0.995) {
		SPECULAR_LIGHT += light * sun_response; // which Godot does not multiply by ALBEDO again
	} else {
		float facing = dot(NORMAL, LIGHT);
		DIFFUSE_LIGHT += light * sunlit.w * max(facing, -facing * leaf.w);
	}
}
