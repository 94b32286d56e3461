// Places a vertex that the tessellator made. The includer declares the spacing, which SPIR-V fixes at compile time.
#include "patch.glsl"

layout(location = 0) in Corner corners[];
layout(location = 0) out Corner corner;

void main() {
    precise vec3 position = BLEND(corners, position, gl_TessCoord), normal = BLEND(corners, normal, gl_TessCoord);
    precise vec4 mapUvs = BLEND(corners, mapUvs, gl_TessCoord);
    normal = unitOrUp(normal);
    if (role() != kRoleBlades) { // a root is displaced once it has been placed
        position += normal * displacementAt(mapUvs);
        normal = unitOrUp(normal + tiltAt(mapUvs, corners[0], corners[1], corners[2]));
    }
    corner = Corner(position, BLEND(corners, local, gl_TessCoord), normal, BLEND(corners, color, gl_TessCoord),
                    BLEND(corners, colorUv, gl_TessCoord), mapUvs);
    gl_Position = draw.toClip * vec4(position, 1.0);
}
