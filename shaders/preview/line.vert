#version 450

layout(push_constant) uniform Push {
    mat4 toClip;
    float opacity;
};
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 lineColor;
layout(location = 0) out vec4 color;

void main() {
    gl_Position = toClip * vec4(position, 1.0);
    color = vec4(lineColor, opacity);
}
