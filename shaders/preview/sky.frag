#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/motion.glsl"

layout(push_constant) uniform Push { mat4 fromClip; };
layout(location = 0) in vec2 onScreen;
layout(location = 0) out vec4 radiance;

/// How thick the clouds are at a place on their layer.
float clouds(vec2 place) {
    float sum = 0.0, weight = 0.55;
    for (uint octave = 0u; octave < 5u; ++octave) {
        sum += weight * repeatingNoise(place, 1024u).x;
        place = mat2(1.7, 1.3, -1.3, 1.7) * place;
        weight *= 0.52;
    }
    return sum;
}

void main() {
    vec3 ray = normalize((fromClip * vec4(onScreen, 0.0, 1.0)).xyz);
    float sunward = max(dot(ray, grassFrame.toSun), 0.0);
    vec3 zenith = grassFrame.skyColor * grassFrame.skyColor * vec3(0.35, 0.6, 1.0);
    vec3 color = mix(zenith, grassFrame.hazeColor, exp(-4.5 * max(ray.y, 0.0)));
    if (ray.y > 0.0) {
        float thickness = clouds(ray.xz / (ray.y + 0.12) * 1.1 + 17.0);
        vec3 cloud = grassFrame.skyColor * 0.85 + grassFrame.sunColor * mix(0.42, 0.14, smoothstep(0.2, 0.6, thickness));
        color = mix(color, cloud, 0.9 * smoothstep(0.06, 0.36, thickness) * smoothstep(0.0, 0.2, ray.y));
        color += grassFrame.sunColor * (0.16 * pow(sunward, 12.0) * smoothstep(0.0, 0.2, ray.y) + 0.4 * pow(sunward, 300.0) +
                                        8.0 * smoothstep(0.9998, 0.9999, sunward));
    } else {
        color *= 0.55 + 0.45 * exp(2.0 * ray.y);
    }
    radiance = vec4(color, 1.0);
}
