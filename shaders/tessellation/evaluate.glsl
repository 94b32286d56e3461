// Places a vertex that the tessellator made. The includer declares the spacing, which SPIR-V fixes at compile time.
#include "patch.glsl"

layout(location = 0) in Corner corners[];
layout(location = 0) out Corner corner;

/// How displacement tilts the normal: against its gradient along the patch, measured over a texel to each side.
vec3 tiltAt(vec4 mapUvs) {
    vec3 edges[2];
    vec2 rises, texels = vec2(textureSize(displacementMap, 0));
    for (int edge = 0; edge < 2; ++edge) {
        vec4 span = corners[edge + 1].mapUvs - corners[0].mapUvs;
        float share = 1.0 / max(length(span.zw * texels), 1.0);
        edges[edge] = corners[edge + 1].local - corners[0].local;
        rises[edge] = (displacementAt(mapUvs + span * share) - displacementAt(mapUvs - span * share)) / (2.0 * share);
    }
    vec3 face = cross(edges[0], edges[1]);
    return cross(face, rises.x * edges[1] - rises.y * edges[0]) / max(dot(face, face), 1e-30);
}

void main() {
    precise vec3 position = BLEND(corners, position, gl_TessCoord), normal = BLEND(corners, normal, gl_TessCoord);
    precise vec4 mapUvs = BLEND(corners, mapUvs, gl_TessCoord);
    normal = unitOrUp(normal);
    if (role() != kRoleBlades) { // a root is displaced once it has been placed
        position += normal * displacementAt(mapUvs);
        normal = unitOrUp(normal + tiltAt(mapUvs));
    }
    corner = Corner(position, BLEND(corners, local, gl_TessCoord), normal, BLEND(corners, color, gl_TessCoord),
                    BLEND(corners, colorUv, gl_TessCoord), mapUvs);
    gl_Position = draw.toClip * vec4(position, 1.0);
}
