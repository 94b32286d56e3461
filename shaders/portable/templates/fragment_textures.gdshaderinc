uniform sampler2D grassbakeAtlas : filter_linear_mipmap, repeat_disable;

// Not left to source_color, which the Compatibility renderer ignores.
vec3 grassbakeAtlasToLinear(vec3 gb_color) {
    return pow(gb_color, vec3(2.2));
}
