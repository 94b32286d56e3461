// Finds the blade or plant that a vertex belongs to, and poses it.
#include "common.glsl"

#include "grassbake/glsl/shading.glsl"
#include "records.glsl"
#include "outputs.glsl"

// generate.cmake makes parameters of these.
layout(location = 0) in int ARG_draw;
layout(location = 1) in int ARG_vertex;
layout(location = 2) in int ARG_instance;

struct Listed {
    bool isDrawn; ///< if not, the rest is unset
    PosedBlade blade;
    Look look;
    uint lod;
    uint corner;
    uint firstVertex; ///< of a plant's mesh
};

/// `kind` is the draw's. Given as a constant, it leaves the code for the other kinds out.
Listed listedBlade(uint kind) {
    loadFrame();
    uint draw = uint(ARG_draw), drawTexel = kFrameTexels + draw * kDrawTexels;
    uvec4 slots = uvec4(tableTexel(drawTexel + kDrawSlotsTexel));
    vec4 view = tableTexel(drawTexel + kDrawViewTexel);
    grassView.isShadow = grassView.narrowsShadows = draw & kDrawIsShadow;
    grassView.coarseness = view.x;
    grassView.texel = 0.0;

    uint runBits = (draw & kDrawInRuns) * kSlotRunBits;
    uint inDraw = uint(ARG_instance) * slots.z + (uint(ARG_vertex) >> slots.w), slotIndex = inDraw >> runBits;
    Listed listed;
    listed.isDrawn = false;
    listed.lod = (draw >> kDrawLodShift) & (kLodCount - 1u);
    listed.corner = uint(ARG_vertex) & ((1u << slots.w) - 1u);
    listed.firstVertex = uint(view.y);
    if (slotIndex < slots.y) {
        uvec4 slot = uvec4(tableTexel(slots.x + slotIndex));
        uvec3 counts = tableWords(slot.x + kChunkCountsTexel);
        vec4 ranks = tableTexel(slot.x + kChunkRanksTexel);
        ResidentChunk chunk = ResidentChunk(ivec3(tableWords(slot.x + kChunkCellTexel)), 0u,
                                            tableWords(slot.x + kChunkBoundsTexel), 0u, counts.x, counts.y, 0u, ranks.x);
        LayerState layer = loadLayer(counts.z, kind);

        uint rootIndex = slot.z + (inDraw & ((1u << runBits) - 1u)), member = slot.y % kSlotMembers;
        uint index = member * chunk.rootCount + rootIndex, rootWord = 2u * rootIndex % kPageWords;
        uvec2 root = uvec2(pageWord(slot.y / kSlotMembers, rootWord), pageWord(slot.y / kSlotMembers, rootWord + 1u));
        vec3 position = latticePosition(chunk, layer, rootPosition(root));
        Thinning thinning = thinningOf(chunk, layer, root, position);
        thinning.threshold = min(thinning.threshold, ranks.y); // so the last blades listed narrow away, and never pop
        float width = thinnedWidth(chunk, layer, index, thinning);
        listed.isDrawn = width > 0.0 && rootIndex < chunk.rootCount && length(position) < grassFrame.fadeEnd &&
                         growsOn(chunk, layer, index, root);
        if (listed.isDrawn) {
            uint color = layer.groupPages == 3u ? pageWord(slot.w, rootIndex % kGroupRoots) : 0u;
            Grown grown = growOn(chunk, layer, root, color, member, width);
            vec3 base = grown.position + grown.rest.offset;
            vec4 press = loadPress(uint(ranks.z), uint(ranks.w), base, grown.normal);
            listed.blade = poseGrown(layer, grown, Forces(windAt(base), grassFrame.now.flutterPhase, press), 0.0);
            listed.blade.color = min(listed.blade.color, 1.0); // as packBlade() does
            listed.look = layer.look;
        }
    }
    return listed;
}

/// Gives every output a value. All the vertices of a blade that is not drawn keep these, and so cover nothing.
void clearVertex() {
    OUT_position = vec3(0.0, -1e5, 0.0);
    OUT_normal = vec3(0.0, 1.0, 0.0);
    OUT_albedo = OUT_ambient = OUT_sunlit = vec3(0.0);
    OUT_roughness = OUT_occlusion = OUT_sunlight = OUT_sunlightInMap = OUT_distantness = 1.0;
    OUT_translucency = 0.0;
    OUT_fold = vec2(0.0);
    OUT_place = vec3(0.0, 0.0, -1.0);
    OUT_atlasBox = OUT_atlasRules = vec4(0.0);
}

void writeVertex(PosedBlade blade, vec3 position, float along, GrassSurface surface, Shading shading) {
    shading = throughHaze(shading, length(position));
    OUT_position = position;
    OUT_normal = surface.normal;
    OUT_albedo = surface.albedo;
    OUT_roughness = surface.roughness;
    OUT_translucency = surface.translucency;
    OUT_occlusion = surface.occlusion;
    OUT_distantness = blade.distantness;
    OUT_ambient = shading.ambient;
    OUT_sunlit = shading.sunlit;
    float typical = typicalSunlight(blade, along);
    OUT_sunlight = typical;
    OUT_sunlightInMap = typical / mix(1.0, typical, shadowWidth(blade.distantness));
}
