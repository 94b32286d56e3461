// Shades the ground. The fragment shader that includes this declares `GroundState ground` and `vec3 position` first.
#include "grassbake/glsl/motion.glsl"
#include "surface_light.glsl"

/// The includer defines it: the tip colour of the grass here, and its area over the ground's.
vec4 grassCover();

/// Noise with `cells` cells across kSoilRepeat. It fades out before it would alias.
vec4 soilNoise(uint cells, float pixelSize) {
    vec3 place = (position + ground.noiseOffset) * (float(cells) / kSoilRepeat);
    float visible = clamp(1.5 - 1.5 * pixelSize * float(cells) / kSoilRepeat, 0.0, 1.0);
    return visible > 0.0 ? repeatingNoise(vec2(place.x + place.y, place.z - place.y), cells) * visible : vec4(0.0);
}

/// With `soil`, procedural soil and rock replace `albedo`.
vec4 shadeGround(vec3 smoothNormal, vec3 albedo, bool soil) {
    vec3 toViewer = ground.viewer - position;
    float pixelSize = sqrt(length(dFdx(position)) * length(dFdy(position)));
    vec3 normal = normalOnViewersSide(smoothNormal, position, toViewer);

    vec4 broad = soilNoise(64u, pixelSize), lumps = soilNoise(1024u, pixelSize), grit = soilNoise(8192u, pixelSize);
    if (soil) {
        vec3 earth = mix(vec3(0.21, 0.14, 0.07), vec3(0.31, 0.23, 0.12), 0.5 + 0.25 * broad.x + 0.2 * lumps.x);
        albedo = mix(vec3(0.24, 0.22, 0.20), earth, smoothstep(0.55, 0.75, normal.y + 0.1 * broad.y));
    }
    albedo *= 1.0 + 0.08 * lumps.y + 0.12 * grit.y;
    vec3 bumped = normalize(normal + vec3(0.07 * lumps.zw + 0.1 * grit.zw, 0.0).xzy);
    float sun = max(dot(bumped, grassFrame.toSun), 0.0);
    Shading shading = Shading(albedo * skyLight(bumped), albedo * sun * grassFrame.sunColor);

    // Near the eye the ground between the blades is a dim thatch. Further off it stands in for the blades themselves.
    float inMap = 1.0;
    if (ground.bladeHeight > 0.0) {
        vec4 cover = grassCover();
        float covered = 1.0 - exp(-cover.a * (9.0 + 5.0 * lumps.x + 4.0 * grit.x));
        float distant = distantness(ground.bladeHeight, length(position));
        vec3 thatch = vec3(0.3, 0.3, 0.34) * (1.0 + 0.5 * grit.y + 0.25 * lumps.y);
        thatch *= 1.0 - 0.6 * (1.0 - exp(-cover.a)) * (1.0 - sqrt(distant)); // dense grass keeps the sky from it
        float mottle = 1.0 + 0.3 * grit.w + 0.25 * soilNoise(4096u, pixelSize).w + 0.16 * lumps.w +
                       0.12 * soilNoise(256u, pixelSize).w + 0.08 * broad.w;
        vec3 tips = cover.rgb * gustLightness(windAt(position));
        Shading canopy = shadeCanopy(tips * mix(thatch, vec3(mottle * canopyLightness(normal, normalize(toViewer))), sqrt(distant) * distant), normal);
        shading.ambient = mix(shading.ambient, canopy.ambient, covered);
        shading.sunlit = mix(shading.sunlit, canopy.sunlit, covered);
        float typical = mix(1.0, typicalSunlight(0.0), covered * (1.0 - distant));
        inMap = mix(1.0, typical, shadowWidth(distant));
        shading.sunlit *= typical / inMap;
    }

    return vec4(seenColor(shading, position, normal, inMap, length(toViewer)), 1.0);
}
