#version 450
#extension GL_GOOGLE_include_directive : require
// The body of grassbakePlant().
#include "listed.glsl"

#include "grassbake/glsl/posed_plant.glsl"

vec4 plantFloats(uint word) {
    return uintBitsToFloat(pageWords(plantsPage, word));
}

void writeSurface(uint word) {
    uvec4 surface = pageWords(plantsPage, word);
    OUT_atlasBox = vec4(uvec4(surface.x, surface.x >> 16u, surface.y, surface.y >> 16u) & 0xFFFFu);
    OUT_atlasRules = vec4(tableTexel(kSunColorTexel).w, tableTexel(kSkyColorTexel).w,
                          float((surface.z & 3u) | surface.z >> 14u), uintBitsToFloat(surface.w));
}

void main() {
    clearVertex();
    Listed listed = listedBlade(1u);
    if (listed.isDrawn) {
        PosedBlade plant = listed.blade;
        uint state = ((uint(ARG_draw) >> kDrawKindShift) - 1u) * kPlantStateWords;
        vec4 sizes = plantFloats(state + 4u);
        PlantBounds bounds = PlantBounds(plantFloats(state), sizes.x, sizes.y, sizes.z, 0.0);
        mat3 axes = plantAxes(plant);
        PlantVertex vertex;
        if (listed.lod == kSplatLod) {
            uint word = state + kPlantSplatsWord + listed.corner / 3u * kSplatWords;
            vec4 first = plantFloats(word), second = plantFloats(word + 4u);
            Splat splat = Splat(first.xyz, first.w, second.xyz, second.w, vec3(0.0), plantFloats(word + 8u).w);
            vertex = splatVertex(plant, axes, splat, listed.corner);
        } else {
            uint vertices = uint(tableTexel(kHazeColorTexel).w) * kPlantStateWords;
            vertex = meshVertex(plant, pageWords(plantsPage, vertices + 4u * (listed.firstVertex + listed.corner)), bounds);
            writeSurface(state + kPlantSurfacesWord + 4u * vertex.material);
        }
        float along = vertex.position.y / bounds.height;
        PlantPlace place = plantPlace(plant, vertex.uv, along);
        OUT_place = vec3(place.uv, place.overCut);

        vertex = bentPlant(plant, axes, listed.look.curve, bounds, grassFrame.now.flutterPhase, vertex);
        vec3 color = vertex.color * plant.color / kPlantTintScale, toViewer = unitOrZero(-vertex.position);
        along = clamp(along, 0.0, 1.0);
        writeVertex(plant, vertex.position, along, plantSurface(listed.look, plant, vertex.normal, color, along, toViewer),
                    shadePlant(listed.look, plant, vertex.normal, color, along, toViewer));
    }
}
