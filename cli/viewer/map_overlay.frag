#version 450
#extension GL_GOOGLE_include_directive : require
#include "map_overlay_state.h"

layout(push_constant) uniform Push { MapDraw draw; };
layout(binding = 0) uniform sampler2D map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float value = clamp(texture(map, uv).r * draw.remap.x + draw.remap.y, 0.0, 1.0);
    vec3 thin = mix(vec3(0.03, 0.01, 0.16), vec3(0.75, 0.09, 0.22), min(2.0 * value, 1.0));
    color = vec4(mix(thin, vec3(0.8, 0.62, 0.2), max(2.0 * value - 1.0, 0.0)), 0.85 - 0.4 * value);
    if (draw.isPaint > 0.0) {
        vec4 painted = value < 0.5 ? vec4(0.03, 0.01, 0.16, 0.85) : vec4(0.8, 0.62, 0.2, 0.7);
        color = mix(vec4(0.1, 0.1, 0.1, 0.3), painted, abs(2.0 * value - 1.0));
    }

    // As if nearer than it is, so that it shows through the grass but not through a hill. Depth is 1 / distance.
    float distance = 1.0 / gl_FragCoord.w;
    gl_FragDepth = min(gl_FragCoord.z / (0.99 - min(2.5 / distance, 0.6)), 1.0);
}
