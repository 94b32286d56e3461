// Joins the generated shaders to Godot's lights. The frame that Grass3D gives them has a sun and a sky of 1, so their
// built-in lighting is a factor on Godot's sun and ambient light.
render_mode skip_vertex_transform, cull_disabled;

#include "grassbake_vertex.gdshaderinc"
#include "grassbake_fragment.gdshaderinc"

// Not MODEL_MATRIX, which follows the eye, and would give motion vectors that do so too.
uniform mat4 grass_to_world;
uniform vec3 grass_to_sun;
uniform float grass_shadow_distance;

const float TRANSLUCENCY_STEPS = 32.0;

// Tiled and software rasterisers store the varyings of every triangle, so a blade's are packed into two.
varying vec4 albedo; // w: fold.y, which is within 1 of 0, plus 4 for each step of translucency
varying vec4 sunlit; // w: fold.x
varying vec4 sun_response; // from fragment() to light(); w: translucency
#ifdef GRASS_CUTS_OUT
varying vec3 atlas_place;
varying flat vec4 atlas_box;
varying flat vec4 atlas_rules;
#endif

void vertex() {
#ifdef GRASS_PLANTS
	GrassbakeVertex grown = grassbakePlant(int(VERTEX.x), VERTEX_ID, INSTANCE_ID);
#else
	GrassbakeVertex grown = grassbakeBlade(int(VERTEX.x), VERTEX_ID, INSTANCE_ID);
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
	albedo = vec4(grown.albedo * grown.occlusion, grown.fold.y + 4.0 * round(grown.translucency * TRANSLUCENCY_STEPS));
	sunlit = vec4(grown.sunlit * mix(grown.sunlight, grown.sunlightInMap, casting), grown.fold.x);
}

void fragment() {
	float steps = round(albedo.w / 4.0);
	vec3 shade = vec3(1.0);
#ifndef GRASS_PLANTS
	shade = vec3(grassbakeFoldShade(vec2(sunlit.w, albedo.w - 4.0 * steps)));
#endif
#ifdef GRASS_CUTS_OUT
	vec4 texel = grassbakePlantTexel(atlas_place, atlas_box, atlas_rules);
	shade = texel.rgb;
	ALPHA = texel.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
	ALBEDO = albedo.rgb * shade;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	ALBEDO = max(1.055 * pow(ALBEDO, vec3(1.0 / 2.4)) - 0.055, 0.0); // it takes sRGB
#endif
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL; // undoes Godot's flip on back faces
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
	sun_response = vec4(sunlit.rgb * shade, steps / TRANSLUCENCY_STEPS);
}

void light() {
	vec3 light = LIGHT_COLOR * (ATTENUATION / PI);
	if (LIGHT_IS_DIRECTIONAL && dot(LIGHT, mat3(VIEW_MATRIX) * grass_to_sun) > 0.995) {
		SPECULAR_LIGHT += light * sun_response.rgb; // which Godot does not multiply by ALBEDO again
	} else {
		float facing = dot(NORMAL, LIGHT);
		DIFFUSE_LIGHT += light * max(facing, -facing * sun_response.w);
	}
}
