// A blade as this frame draws it, its packed form, and its vertices.
#ifndef GRASSBAKE_POSED_BLADE_GLSL
#define GRASSBAKE_POSED_BLADE_GLSL

#include "state.h"

/// At fraction t of its length a blade's centre is at base + t × stem + t^curve × arch.
struct PosedBlade {
    vec3 base;
    vec3 stem;
    vec3 arch;
    vec3 side;   ///< half the width at the root
    vec3 ground; ///< the ground's unit normal
    vec3 color;  ///< of the tip, linear
    float uncut; ///< the fraction of its length that is left
    float distantness; ///< 0 is lit as a single blade, and 1 as the canopy from afar
};

/// A plant's PosedBlade has its tint times this as its colour, since a tint can brighten and packing stops at 1.
const float kPlantTintScale = 0.5;

DrawnBlade packBlade(PosedBlade blade, uint chunk, uint layer, uint index) {
    return DrawnBlade(blade.base, packUnorm4x8(vec4(sqrt(blade.color), blade.distantness)),
                      uvec4(packHalf2x16(blade.stem.xy), packHalf2x16(blade.arch.xy), packHalf2x16(blade.side.xy),
                            packHalf2x16(vec2(blade.stem.z, blade.arch.z))),
                      packHalf2x16(vec2(blade.side.z, blade.uncut)), packSnorm4x8(vec4(blade.ground, 0.0)),
                      chunk | layer << 16u, index);
}

/// A DrawnBlade as three vectors. Storing it field by field writes four bytes at a time, which takes twice as long.
uvec4[3] wordsOf(DrawnBlade drawn) {
    return uvec4[](uvec4(floatBitsToUint(drawn.base), drawn.color), drawn.shape,
                   uvec4(drawn.shapeEnd, drawn.ground, drawn.source, drawn.index));
}

PosedBlade unpackBlade(DrawnBlade drawn) {
    vec4 color = unpackUnorm4x8(drawn.color);
    vec4 ends = vec4(unpackHalf2x16(drawn.shape.w), unpackHalf2x16(drawn.shapeEnd));
    return PosedBlade(drawn.base, vec3(unpackHalf2x16(drawn.shape.x), ends.x),
                      vec3(unpackHalf2x16(drawn.shape.y), ends.y), vec3(unpackHalf2x16(drawn.shape.z), ends.z),
                      unpackSnorm4x8(drawn.ground).xyz, color.rgb * color.rgb, ends.w, color.a);
}

/// Metres that a base can move in a frame. Only that of a clipping does.
const float kLongestHop = 0.5;

/// At least how far the end of its `side` can move as it turns.
float longestTurn(PosedBlade blade) {
    return dot(abs(blade.side), vec3(2.0));
}

/// What takes a blade back to where it was `before`: half floats for its stem and arch, and ten bits an axis for its
/// base or its side.
uvec4 packMotion(PosedBlade now, PosedBlade before) {
    vec3 stem = before.stem - now.stem, arch = before.arch - now.arch;
    // A clipping hops, and any other blade turns about its stem. One word holds either.
    bool hops = before.base != now.base;
    vec3 change = hops ? (before.base - now.base) / kLongestHop : (before.side - now.side) / max(longestTurn(now), 1e-9);
    uvec3 steps = uvec3(ivec3(round(clamp(change, -1.0, 1.0) * 511.0))) & 1023u;
    return uvec4(packHalf2x16(stem.xy), packHalf2x16(arch.xy), packHalf2x16(vec2(stem.z, arch.z)),
                 steps.x | steps.y << 10u | steps.z << 20u | uint(hops) << 30u);
}

PosedBlade bladeBefore(PosedBlade blade, uvec4 motion) {
    vec2 ends = unpackHalf2x16(motion.z);
    blade.stem += vec3(unpackHalf2x16(motion.x), ends.x);
    blade.arch += vec3(unpackHalf2x16(motion.y), ends.y);
    vec3 steps = vec3(ivec3(motion.www << uvec3(22u, 12u, 2u)) >> 22);
    bool hops = motion.w >= 1u << 30u;
    blade.base += steps * (hops ? kLongestHop / 511.0 : 0.0);
    blade.side += steps * (hops ? 0.0 : longestTurn(blade) / 511.0);
    return blade;
}

struct BladeVertex {
    vec3 position;
    vec3 normal;  ///< of either face: not of unit length, and not yet rounded
    float along;  ///< fraction of the uncut blade's length
    float across; ///< -1 and 1 at the edges, 0 at the tip
    float cutEnd; ///< 1 where the blade was cut
};

/// Corners 0 to 2 × segments, in this order, form a triangle strip from the root to the tip.
BladeVertex bladeVertex(PosedBlade blade, float curve, uint segments, uint corner) {
    float count = float(segments), row = float(corner >> 1u);
    bool cut = blade.uncut < 1.0;
    // A cut blade is blunt: its last pair of vertices moves up beside the tip. Rows crowd toward the arching end.
    float share = cut && segments > 1u ? min(row / (count - 0.95), 1.0) : row / count;
    float t = blade.uncut * share * (1.3 - 0.3 * share);
    // Fewer segments cut more off the outline, so the blade widens to keep its area.
    float fullness = cut && segments == 1u ? 1.9 : 1.0 + 1.0 / (3.0 * count * count);
    // A slender blade of two segments is a kite, whose first triangle has no area. That is a third less edge to
    // rasterise, and what it loses is at its foot, behind its neighbours.
    if (segments == 2u && !cut && 256.0 * dot(blade.side, blade.side) < dot(blade.stem, blade.stem)) {
        t = share * (0.7 + 0.3 * share);
        fullness = 1.55 * row;
    }
    float arching = pow(max(t, 1e-4), curve - 1.0);

    BladeVertex vertex;
    vertex.along = t;
    vertex.across = corner == 2u * segments ? 0.0 : float(corner & 1u) * 2.0 - 1.0;
    vertex.position =
        blade.base + t * (blade.stem + arching * blade.arch) + blade.side * (vertex.across * bladeTaper(t) * fullness);
    vertex.normal = cross(blade.side, blade.stem + curve * arching * blade.arch);
    vertex.cutEnd = cut ? share * share * share : 0.0;
    return vertex;
}

#endif
