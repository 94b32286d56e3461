// Raises one blade from each triangle that the tessellator made. The includer defines emitVertex().
#include "grassbake/glsl/pose.glsl"
#include "patch.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 15) out;
layout(location = 0) in Corner corners[];

/// Sets the outputs other than gl_Position, and emits them. Corner 0 comes once for each blade.
void emitVertex(PosedBlade blade, BladeVertex vertex, uint corner);

/// A root of full size, in the bits that growBlade() reads.
uvec2 rootWith(vec3 normal) {
    return uvec2(1u << 31u, kRootFullSize >> 1u | normalBits(normal));
}

void main() {
    LayerState layer = technique.layer;
    vec3 face = cross(corners[1].local - corners[0].local, corners[2].local - corners[0].local);
    float area = 0.5 * length(face);

    // A blade's random numbers come from the cell of the world that holds its triangle's centre. The cell is nearly as
    // large as the triangle, so that a blade keeps its shape while fractional partitioning slides it along.
    uint cellBits = uint(max(findMSB(uint(0.7 * sqrt(area) / layer.step)), 0));
    uvec3 cell = uvec3(ivec3(floor(BLEND(corners, local, vec3(1.0 / 3.0)) / layer.step))) >> cellBits << cellBits;
    uvec2 place = parts[draw.part].latticeCentre + cell.xz;
    uint bits = hashPlace(place, ~layer.salt + cell.y);

    // Triangles lie in rings, which would show if roots stood at their centres.
    vec4 random = 0.5 + 0.5 * signedBytes(bits);
    vec2 within = random.x + random.y > 1.0 ? 1.0 - random.xy : random.xy;
    vec3 weights = vec3(within, 1.0 - within.x - within.y), normal = unitOrUp(BLEND(corners, normal, weights));
    vec4 mapUvs = BLEND(corners, mapUvs, weights);
    vec3 root = BLEND(corners, position, weights) + normal * displacementAt(mapUvs);

    // The blade stands for as many as a bake would put on its triangle: by chance for fewer, and by width for more.
    float visibility = visibilityAt(mapUvs), standsFor = technique.density * area * visibility, range = length(root);
    float chance = technique.factorMode == kFactorFixed ? visibility : min(standsFor, 1.0);
    if (!(float(scramble(bits) >> 8u) < chance * 16777216.0) || !(range < grassFrame.fadeEnd) ||
        outOfView(root, root, root, reachWithin(layer, range)))
        return;

    face = unitOrUp(dot(face, normal) < 0.0 ? -face : face);
    normal = dot(face, normal) < 0.707 ? face : normal; // the baker's rule for creases
    RestBlade rest = growBlade(layer.look, rootWith(normal), place, layer.step, layer.salt, cell.y, 1u, kLooksBearing);
    if (parts[draw.part].strength != 0.0) // it is lit by the displaced ground, and lies along that when trampled
        normal = unitOrUp(normal + tiltAt(mapUvs, corners[0], corners[1], corners[2]));
    PosedBlade blade = poseBlade(layer.look, rest, root, normal, layer.look.tipColor, forcesAt(root, normal));
    blade.side *= clamp(standsFor / chance, 1.0, widestAt(layer, range)) * fadingShare(distanceFade(range));
#ifdef CASTS_SHADOW
    blade.side *= shadowWidth(blade.distantness);
#endif

    uint segments = min(lodSegments(lodAt(layer, range, bits)), 7u); // as many as max_vertices has room for
    for (uint corner = 0u; corner <= 2u * segments; ++corner) {
        BladeVertex vertex = bladeVertex(blade, layer.look.curve, segments, corner);
        gl_Position = draw.toClip * vec4(vertex.position, 1.0);
        emitVertex(blade, vertex, corner);
    }
}
