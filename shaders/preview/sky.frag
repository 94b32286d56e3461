#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/motion.glsl"

layout(push_constant) uniform Push { mat4 fromClip; };
layout(location = 0) in vec2 onScreen;
layout(location = 0) out vec4 radiance;

/// How thick the clouds are at a place on their layer.
float clouds(vec2 place, uint octaves) {
    float sum = 0.0, weight = 0.55;
    for (uint octave = 0u; octave < octaves; ++octave) {
        sum += weight * repeatingNoise(place, 1024u).x;
        place = mat2(1.7, 1.3, -1.3, 1.7) * place;
        weight *= 0.52;
    }
    return sum;
}

void main() {
    vec3 ray = normalize((fromClip * vec4(onScreen, 0.0, 1.0)).xyz);
    vec3 zenith = grassFrame.skyColor * grassFrame.skyColor * vec3(0.18, 0.52, 1.05);
    vec3 color = mix(zenith, grassFrame.hazeColor, exp(-6.0 * max(ray.y, 0.0)));
    // A low sun sets the air around it aglow, and most of all along the horizon.
    float sunward = max(dot(ray, grassFrame.toSun), 0.0), low = 1.0 - smoothstep(0.03, 0.45, grassFrame.toSun.y);
    vec3 gold = grassFrame.sunColor * vec3(1.0, 0.72, 0.35);
    float aglow = low * pow(0.5 + 0.5 * dot(ray, grassFrame.toSun), 5.0) * exp(-7.0 * abs(ray.y));
    color = mix(color, 0.6 * gold, min(aglow, 1.0));
    if (ray.y > 0.0) {
        // A cloud is bright where it thins toward the sun.
        vec2 place = ray.xz / (ray.y + 0.2) * 1.5 + 17.0;
        float thickness = clouds(place, 6u), aboveHaze = smoothstep(0.0, 0.15, ray.y);
        if (thickness > 0.08) {
            float lit = clamp(0.6 + 2.2 * (thickness - clouds(place + 0.2 * grassFrame.toSun.xz, 3u)), 0.0, 1.0);
            lit *= 1.0 - 0.9 * low * smoothstep(0.15, 0.45, thickness); // a low sun lights only its rim
            vec3 cloud = grassFrame.skyColor * 0.95 + mix(grassFrame.sunColor, 0.8 * gold, low) * (0.06 + 0.36 * lit);
            color = mix(color, cloud, smoothstep(0.08, 0.34, thickness) * aboveHaze);
        }
        float glow = 0.07 * pow(sunward, 16.0) + 0.3 * pow(sunward, 400.0) + 0.8 * low * pow(sunward, 3000.0) +
                     mix(8.0, 2.5, low) * smoothstep(0.9998, 0.9999, sunward);
        color += grassFrame.sunColor * glow * smoothstep(0.0, 0.03, ray.y);
    } else {
        color *= 0.3 + 0.7 * exp(3.0 * ray.y);
    }
    radiance = vec4(color, 1.0);
}
