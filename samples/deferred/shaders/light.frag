#version 450
#extension GL_GOOGLE_include_directive : require
// The host's own lighting, which knows nothing of grass.
#include "screen.glsl"

layout(location = 0) out vec4 color;

const vec3 kSoil = vec3(0.03, 0.045, 0.012); // stands in for the host's terrain

float sunlightAt(vec3 position) {
    for (int cascade = 0; cascade < kCascades; ++cascade) {
        vec3 place = (toCascade[cascade] * vec4(position + toSun * (0.04 * exp2(cascade)), 1.0)).xyz;
        if (max(abs(place.x), abs(place.y)) < 0.98 && place.z == clamp(place.z, 0.0, 1.0))
            return 1.0 - texture(cascades, vec4(0.5 * place.xy + 0.5, cascade, place.z));
    }
    return 1.0;
}

vec3 shade(vec3 position) {
    vec4 albedo = texture(albedoAndTranslucency, uv), normal = texture(normalAndRoughness, uv);
    float occlusion = texture(motionAndOcclusion, uv).z, facing = dot(normal.xyz, toSun);
    float alpha = normal.w * normal.w, aligned = max(dot(normal.xyz, normalize(toSun - normalize(position))), 0.0);
    float lobe = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
    vec3 sunlit = albedo.rgb * (max(facing, 0.0) + albedo.a * max(0.35 - 0.65 * facing, 0.0)) +
                  0.01 * lobe * lobe * max(facing, 0.0);
    vec3 sky = albedo.rgb * skyColor * (0.7 + 0.3 * normal.y) * occlusion;
    return mix(hazeColor, sky + sunlit * sunColor * sunlightAt(position), exp(-hazeDensity * length(position)));
}

void main() {
    float depth = texture(depths, uv).r;
    vec4 point = fromClip * vec4(2.0 * uv - 1.0, depth, 1.0);
    float rise = normalize(point.xyz).y;
    vec3 radiance = depth > 0.0 ? shade(point.xyz / point.w) : rise < 0.0 ? kSoil : mix(hazeColor, skyColor, sqrt(rise));
    color = vec4(1.0 - exp(-1.3 * radiance), 1.0); // tone mapped before it is blended, so that glints do not flicker
}
