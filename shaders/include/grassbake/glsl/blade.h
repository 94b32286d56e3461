// From a stored root to the blades that grow on it, at rest. GLSL and C++: the runtime, the exporters and the C API
// all decode here. Only +, -, ×, / and square roots are used, so every CPU gets the same bits.
#ifndef GRASSBAKE_GLSL_BLADE_H
#define GRASSBAKE_GLSL_BLADE_H

#include "root.h"

GRASS_BEGIN

/// How a layer's blades are shaped and shaded. Each member has a row in lib/format/src/look.cpp, with its range and
/// meaning. Their order here is free, since the rows' slots give the file's, but a vec3 starts at a multiple of 16
/// bytes.
struct GRASS_PADDED Look {
    vec3 rootColor;
    float height;
    vec3 tipColor;
    float heightVariation;
    vec3 cutColor;
    float width;
    float widthVariation;
    float bend;
    float forward;
    float curve;
    float upright;
    float clumpSize;
    float clumping;
    float shadeVariation;
    float translucency;
    float sheen;
    float stiffness;
    float tuftRadius;
    vec3 dryColor;
    float dryness;
    float patchSize;
    float patchiness;
    float rootShade;
    float roundness;
    float meshDetail;
    float comb;
    float combBearing;
};

/// At fraction t of its length a blade's centre is at base + height × (t × up + forward × t^curve × facing).
struct RestBlade {
    vec3 offset; ///< metres from the stored root to the base; zero unless the blade is part of a tuft
    vec3 up;     ///< unit
    vec3 facing; ///< unit, at right angles to `up`
    float height;
    float width;
    float forward;
    float shade;   ///< multiplies the colour
    float dryness; ///< how far the colour has gone toward the look's dry colour
};

/// The share of its full width that a blade has at fraction t of its length.
GRASS_FUNCTION float bladeTaper(float t) {
    return 1.0f - t * t;
}

/// No blade's tip is further than this from its base, at rest or bent.
GRASS_FUNCTION float longestBlade(GRASS_IN(Look) look) {
    float forward = 1.6f * look.forward;
    return look.height * (1.0f + look.heightVariation) * sqrt(1.0f + forward * forward);
}

/// The linear colour of a blade's tip, given the look's tip colour or a baked one.
GRASS_FUNCTION vec3 bladeTipColor(GRASS_IN(Look) look, GRASS_IN(RestBlade) blade, vec3 tipColor) {
    // A baked colour that is darker than the look's own dries to a darker colour, and so stays dark.
    vec3 luminance = vec3(0.2126f, 0.7152f, 0.0722f);
    float darkness = min((dot(tipColor, luminance) + 1e-4f) / (dot(look.tipColor, luminance) + 1e-4f), 1.0f);
    return mix(tipColor, look.dryColor * darkness, blade.dryness) * blade.shade;
}

GRASS_FUNCTION uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16u)) * 0x21F0AAADu;
    bits = (bits ^ (bits >> 15u)) * 0x735A2D97u;
    return bits ^ (bits >> 15u);
}

GRASS_FUNCTION uint hashPlace(uvec2 place, uint salt) {
    return scramble(scramble(place.x ^ salt) + place.y * 0x9E3779B9u);
}

/// What all the random numbers of one blade come from.
GRASS_FUNCTION uint bladeHash(uvec2 place, uint salt, uint member) {
    return hashPlace(place, salt + member * 0x632BE5ABu);
}

/// Four numbers in (-1, 1) from the bytes of a hash.
GRASS_FUNCTION vec4 signedBytes(uint bits) {
    return (vec4(uvec4(bits, bits >> 8u, bits >> 16u, bits >> 24u) & 255u) - 127.5f) / 128.0f;
}

/// A unit vector in the plane, all but evenly distributed, from the low 16 bits of a hash.
GRASS_FUNCTION vec2 planeDirection(uint bits) {
    float t = float(bits & 0x7FFFu) / 16384.0f - 1.0f;
    t *= 0.76f + 0.24f * t * t; // close to tan(t π/4), which makes the angle even
    return vec2(1.0f - t * t, 2.0f * t) / ((bits & 0x8000u) == 0u ? 1.0f + t * t : -1.0f - t * t);
}

/// `direction` (X and Z on flat ground) carried into the plane with unit normal `normal`, keeping its length.
GRASS_FUNCTION vec3 alongPlane(vec3 normal, vec2 direction) {
    // The basis flips between two stored normals, and not exactly at a wall's, where rounding would pick the side.
    float side = normal.y < -0.005f ? -1.0f : 1.0f;
    float across = direction.x * normal.x + direction.y * normal.z;
    float turn = across / (1.0f + side * normal.y);
    return vec3(direction.x - turn * normal.x, -side * across, direction.y - turn * normal.z);
}

/// A place on a square grid that is fixed to the world.
struct GridPlace {
    uint key;    ///< of the cell's lowest corner
    vec2 within; ///< 0 to 1 across the cell
};

const uint kGridKeyX = 0x85EBCA6Bu;
const uint kGridKeyZ = 0xC2B2AE35u;

GRASS_FUNCTION GridPlace placeOnGrid(uvec2 place, float cellSteps, uint salt) {
    uint steps = uint(clamp(cellSteps, 1.0f, 1e9f));
    uvec2 shifted = place + 0x80000000u; // so that the grid does not wrap at the world's origin
    uvec2 cell = quotient(shifted, steps);
    GridPlace grid;
    grid.key = cell.x * kGridKeyX + cell.y * kGridKeyZ + salt;
    grid.within = vec2(shifted - cell * steps) / float(steps);
    return grid;
}

GRASS_FUNCTION uint cornerBits(GridPlace grid, uint x, uint z) {
    return scramble(grid.key + x * kGridKeyX + z * kGridKeyZ);
}

/// Four smooth noises in (-1, 1).
GRASS_FUNCTION vec4 gridNoise(GridPlace grid) {
    vec2 blend = grid.within * grid.within * (3.0f - 2.0f * grid.within);
    return mix(mix(signedBytes(cornerBits(grid, 0u, 0u)), signedBytes(cornerBits(grid, 1u, 0u)), blend.x),
               mix(signedBytes(cornerBits(grid, 0u, 1u)), signedBytes(cornerBits(grid, 1u, 1u)), blend.x), blend.y);
}

struct Clump {
    uint bits;
    vec2 outward; ///< from the clump's centre, in cells
};

/// Each grid corner, moved at random, is the centre of a clump. A place belongs to the nearest of its cell's four.
GRASS_FUNCTION Clump nearestClump(GridPlace grid) {
    Clump nearest;
    nearest.bits = 0u;
    nearest.outward = vec2(4.0f);
    for (uint corner = 0u; corner < 4u; ++corner) {
        uint bits = cornerBits(grid, corner & 1u, corner >> 1u);
        vec2 centre = vec2(uvec2(corner & 1u, corner >> 1u)) + 0.4f * vec2(signedBytes(bits));
        vec2 outward = grid.within - centre;
        bool nearer = dot(outward, outward) < dot(nearest.outward, nearest.outward);
        nearest.bits = nearer ? bits : nearest.bits;
        // One component at a time: Clang does not vectorise a loop that selects between whole vectors.
        nearest.outward.x = nearer ? outward.x : nearest.outward.x;
        nearest.outward.y = nearer ? outward.y : nearest.outward.y;
    }
    return nearest;
}

/// The unit vector along which a blade with no lean grows.
GRASS_FUNCTION vec3 growthAxis(GRASS_IN(Look) look, vec3 normal) {
    return normalize(mix(normal, vec3(0.0f, 1.0f, 0.0f), look.upright) + normal * 1e-3f);
}

/// The cosine and sine of an angle, from the tangent of half of it.
GRASS_FUNCTION vec2 turnOfHalfTangent(float t) {
    return vec2(1.0f - t * t, 2.0f * t) / (1.0f + t * t);
}

/// The first step of growBlade(). It must compile without branches, for decodeBlades() to vectorise.
GRASS_FUNCTION RestBlade uncombedBlade(GRASS_IN(Look) look, uvec2 root, uvec2 place, float step, uint salt, uint member,
                                       uint members) {
    uint bladeBits = bladeHash(place, salt, member);
    vec4 bladeRandom = signedBytes(scramble(bladeBits + 1u));
    vec4 moreRandom = signedBytes(scramble(bladeBits + 2u)); // z and w are unused
    vec3 normal = rootNormal(root);
    float size = sizeFromCode(rootSizeCode(root));

    // Random variation at three scales: the blade, its clump, and broad patches of the field.
    Clump clump = nearestClump(placeOnGrid(place, look.clumpSize / step, ~salt));
    vec4 clumpRandom = signedBytes(scramble(clump.bits));
    vec4 patchNoise = gridNoise(placeOnGrid(place, look.patchSize / step, salt ^ 0x5BD1E995u)) * look.patchiness;
    float dome = 0.4f - 2.0f * dot(clump.outward, clump.outward); // a clump is tallest in its middle
    float tallness = clamp(mix(bladeRandom.x, clumpRandom.x + dome, look.clumping) + patchNoise.x, -1.0f, 1.0f);
    float lightness = clamp(mix(bladeRandom.z, clumpRandom.z, look.clumping) + patchNoise.z, -1.0f, 1.0f);

    // A clump's blades splay from its centre and a tuft's from its root, and each clump has a lean of its own.
    float fromRoot = members > 1u ? sqrt(float(member) / float(members)) : 0.0f;
    vec2 aroundRoot = planeDirection(bladeBits >> 16u);
    vec2 heading =
        mix(planeDirection(bladeBits), 2.0f * clump.outward + planeDirection(clump.bits >> 16u), look.clumping) +
        aroundRoot * fromRoot;
    bool hasHeading = dot(heading, heading) > 1e-6f;
    vec2 unit = normalize(heading);
    heading = vec2(hasHeading ? unit.x : aroundRoot.x, hasHeading ? unit.y : aroundRoot.y);

    vec3 growth = growthAxis(look, normal);
    vec3 toward = alongPlane(growth, heading);
    vec2 tilt = turnOfHalfTangent(look.bend * (0.5f + 0.5f * bladeRandom.w));

    RestBlade blade;
    blade.offset = alongPlane(normal, aroundRoot) * (look.tuftRadius * rootSpread(root) * fromRoot);
    blade.up = growth * tilt.x + toward * tilt.y;
    blade.facing = toward * tilt.x - growth * tilt.y;
    blade.height = look.height * size * (1.0f + look.heightVariation * tallness);
    blade.width = look.width * size * (1.0f + look.widthVariation * bladeRandom.y);
    blade.forward = look.forward * (1.0f + 0.6f * moreRandom.x);
    blade.shade = 1.0f + look.shadeVariation * lightness;
    float straw = moreRandom.y > 0.92f ? 2.0f : 0.0f;
    blade.dryness =
        clamp(look.dryness * (0.6f + 3.0f * patchNoise.y + clumpRandom.y * look.clumping + straw), 0.0f, 1.0f);
    return blade;
}

/// A root's bearing is the fourth byte of its colour, in 255ths of a turn. This value stands for the look's own.
const uint kLooksBearing = 255u;

/// X and Z of the unit vector at a bearing of -1 to 1 turns, where 0 is toward -Z and a quarter toward +X.
GRASS_FUNCTION vec2 towardBearing(float turns) {
    // Lambert's continued fraction gives the tangent of an eighth of the angle, which is then doubled three times.
    float eighth = 0.78539816f * turns;
    float square = eighth * eighth;
    vec2 turn = turnOfHalfTangent(eighth * (105.0f - 10.0f * square) / (105.0f + square * (square - 45.0f)));
    turn = vec2(turn.x * turn.x - turn.y * turn.y, 2.0f * turn.x * turn.y);
    return vec2(2.0f * turn.x * turn.y, turn.y * turn.y - turn.x * turn.x);
}

/// The second step of growBlade(), also without branches. It only rotates the blade, so longestBlade() still holds.
GRASS_FUNCTION RestBlade combedBlade(GRASS_IN(Look) look, uvec2 root, uint bearing, RestBlade blade) {
    vec3 growth = growthAxis(look, rootNormal(root));
    vec2 tilt = vec2(dot(blade.up, growth), -dot(blade.facing, growth));
    vec3 own = blade.up * tilt.y + blade.facing * tilt.x;
    float turns = bearing == kLooksBearing ? look.combBearing / 360.0f : float(int(bearing)) / 255.0f;
    vec3 wanted = alongPlane(growth, towardBearing(turns));

    // Its own heading always counts for something: fully combed blades still fan out by about 20 degrees each way.
    vec3 toward = own + wanted * (2.8f * look.comb);
    toward = normalize(toward + own * (dot(toward, toward) < 1e-4f ? 1.0f : 0.0f));

    // Tall blades lean furthest, so clumps and patches show as waves. What is rigid turns, but does not lean.
    float tallness = min(blade.height / (look.height * sizeFromCode(rootSizeCode(root))), 1.5f);
    float give = 1.0f - look.stiffness * look.stiffness * look.stiffness;
    float laid = 0.13f * look.comb * give * tallness * (1.0f + dot(toward, wanted));
    tilt = turnOfHalfTangent(mix(tilt.y / (1.0f + tilt.x), 1.0f, laid));
    blade.up = growth * tilt.x + toward * tilt.y;
    blade.facing = toward * tilt.x - growth * tilt.y;
    return blade;
}

/// Blade `member` of the `members` that grow on `root`. `place` is the low 32 bits of the root's lattice X and Z,
/// `step` the lattice step in metres and `salt` the layer's. `bearing` is kLooksBearing in a layer without colours.
GRASS_FUNCTION RestBlade growBlade(GRASS_IN(Look) look, uvec2 root, uvec2 place, float step, uint salt, uint member,
                                   uint members, uint bearing) {
    RestBlade blade = uncombedBlade(look, root, place, step, salt, member, members);
    if (look.comb > 0.0f) // the same for a whole layer, so one that is not combed pays nothing
        blade = combedBlade(look, root, bearing, blade);
    return blade;
}

GRASS_END

#endif
