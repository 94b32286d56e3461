#version 450
// One triangle over the whole picture, at the depth of infinity.

layout(location = 0) out vec2 onScreen;

void main() {
    onScreen = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(onScreen, 0.0, 1.0);
}
