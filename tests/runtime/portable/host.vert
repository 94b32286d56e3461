#version 450
#extension GL_GOOGLE_include_directive : require
#define GRASSBAKE_OWN_TEXTURES
layout(binding = 0) uniform sampler2D grassbakeTable;
layout(binding = 1) uniform sampler2DArray grassbakePages;
#include "@generated@/grassbake_vertex.glsl"

layout(push_constant) uniform Push {
    mat4 toClip;
    int draw;
};

layout(location = 0) centroid out vec3 color;
layout(location = 1) out vec2 fold;
layout(location = 2) out vec3 place;
layout(location = 3) out vec4 box;
layout(location = 4) out vec4 rules;

void main() {
#ifdef PLANT
    GrassbakeVertex vertex = grassbakePlant(draw, gl_VertexIndex, gl_InstanceIndex);
#else
    GrassbakeVertex vertex = grassbakeBlade(draw, gl_VertexIndex, gl_InstanceIndex);
#endif
    gl_Position = toClip * vec4(vertex.position, 1.0);
    color = vertex.ambient + vertex.sunlit * vertex.sunlight;
    fold = vertex.fold;
    place = vertex.place;
    box = vertex.atlasBox;
    rules = vertex.atlasRules;
}
