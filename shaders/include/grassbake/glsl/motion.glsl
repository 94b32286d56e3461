// Wind and trampling. Positions are in metres from the frame's eye.
#ifndef GRASSBAKE_MOTION_GLSL
#define GRASSBAKE_MOTION_GLSL

#include "frame.glsl"

/// Four smooth noises in (-1, 1) that repeat every `period` cells, a power of two.
vec4 repeatingNoise(vec2 position, uint period) {
    uvec2 low = uvec2(ivec2(floor(position))) & (period - 1u), high = (low + 1u) & (period - 1u);
    low *= uvec2(kGridKeyX, kGridKeyZ);
    high *= uvec2(kGridKeyX, kGridKeyZ);
    vec2 blend = smoothstep(0.0, 1.0, fract(position));
    uvec4 keys = uvec4(low.x, high.x, low.x, high.x) + uvec4(low.y, low.y, high.y, high.y) + period;
    return mix(mix(signedBytes(scramble(keys.x)), signedBytes(scramble(keys.y)), blend.x),
               mix(signedBytes(scramble(keys.z)), signedBytes(scramble(keys.w)), blend.x), blend.y);
}

/// The wind's push in the world, where a length of 1 bends a limp blade by about half a right angle.
vec3 windAt(MotionState state, vec3 position) {
    vec2 place = position.xz * state.windFrequency + state.windOffset;
    vec2 push;
    if (grassFrame.windFromTexture != 0u) {
#ifndef GRASS_UNBOUND
        push = textureLod(grassWindTexture, place, 0.0).xy * 2.0 - 1.0;
#endif
    } else {
        vec4 broad = repeatingNoise(place * float(kGustsInRepeat / 4u), kGustsInRepeat / 4u);
        vec4 gust = repeatingNoise(place * float(kGustsInRepeat), kGustsInRepeat);
        vec4 ripple = repeatingNoise(place * float(4u * kGustsInRepeat) + gust.zw, 4u * kGustsInRepeat);
        vec2 along = state.windDirection, across = vec2(-along.y, along.x);
        // Long waves roll through the gusts. Their fronts wander, and each has a steep face and a long back.
        float waves = dot(position.xz, along) * state.windFrequency * (float(kGustsInRepeat) / kGustsInWave);
        float phase = fract(state.wavePhase + waves + 0.6 * broad.x + 0.07 * gust.z + 0.02 * ripple.z);
        float wave = smoothstep(0.15, 0.85, phase);
        wave *= wave * (1.0 - smoothstep(0.85, 1.0, phase)) * (1.0 + 0.6 * broad.y);
        push = along * (0.15 + 0.45 * smoothstep(-0.6, 0.9, gust.x + 0.6 * ripple.x) + 1.05 * wave) +
               across * (0.2 * gust.y + 0.15 * ripple.y);
    }
    return vec3(push.x, 0.0, push.y) * state.windStrength;
}

vec3 windAt(vec3 position) {
    return windAt(grassFrame.now, position);
}

/// A factor on the grass's colour. Bent blades show more of their light side, so gusts are seen crossing far fields.
float gustLightness(vec3 wind) {
    return 1.0 + 0.85 * (min(length(wind), 0.8) - min(0.72 * grassFrame.now.windStrength, 0.7));
}

/// Tramplers add up. Of footprints, which overlap all along a trail, the deepest counts.
struct Trampling {
    vec4 push; ///< the sum of the weighted directions, and of the weights
    float byTramplers;
    float byFootprints;
};
const Trampling kUntrampled = Trampling(vec4(0.0), 0.0, 0.0);

void addTrampler(inout Trampling sum, TramplerState trampler, vec3 base, vec3 normal) {
    vec3 away = base - trampler.centre;
    float closeness = max(1.0 - length(away) / trampler.radius, 0.0), amount = trampler.strength * closeness * closeness;
    if (trampler.isFootprint != 0u) {
        amount = min(amount, 1.0) * trampler.held;
        sum.byFootprints = max(sum.byFootprints, amount);
    } else {
        sum.byTramplers += amount;
    }
    away -= normal * dot(away, normal);
    sum.push += vec4(away * inversesqrt(dot(away, away) + 1e-8), 1.0) * (amount * trampler.weight);
}

/// How a blade is pressed: the direction along the ground in xyz, scaled by the amount in w.
vec4 pressOf(Trampling sum) {
    return vec4(sum.push.xyz / max(sum.push.w, 1e-20), 1.0) * max(sum.byTramplers, sum.byFootprints);
}

#ifndef GRASS_UNBOUND
vec4 trampleAt(vec3 base, vec3 normal) {
    Trampling sum = kUntrampled;
    for (uint index = 0u; index < grassFrame.now.pressCount; ++index)
        addTrampler(sum, grassTramplers[index], base, normal);
    return pressOf(sum);
}
#endif

#endif
