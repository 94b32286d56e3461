#version 450
#extension GL_GOOGLE_include_directive : require
// Blends each pixel with what the same point showed in the frames before.
#include "screen.glsl"

layout(location = 0) out vec4 kept;
layout(location = 1) out vec4 shown;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(lit, 0)), nearest = uv;
    vec3 now = texture(lit, uv).rgb, least = now, most = now;
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
        vec2 place = uv + texel * vec2(neighbour % 3 - 1, neighbour / 3 - 1);
        least = min(least, texture(lit, place).rgb);
        most = max(most, texture(lit, place).rgb);
        nearest = texture(depths, place).r > texture(depths, nearest).r ? place : nearest; // edges follow their blade
    }
    vec2 before = uv + texture(motionAndOcclusion, nearest).xy;
    if (historyShare > 0.0 && before == clamp(before, 0.0, 1.0))
        now = mix(now, clamp(texture(history, before).rgb, least, most), historyShare);
    kept = shown = vec4(now, 1.0);
}
