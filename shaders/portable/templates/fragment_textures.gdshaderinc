uniform sampler2D grassbakeAtlas : filter_linear_mipmap, repeat_disable;

// Not left to source_color, so that it is linear in every renderer.
vec3 grassbakeAtlasToLinear(vec3 gb_color) {
    return pow(gb_color, vec3(2.2));
}
