// What every portable shader starts with. It replaces the built-in functions that one of the languages lacks.
#define GRASS_UNBOUND

vec4 portableUnorm4x8(uint word) {
    return vec4(uvec4(word, word >> 8u, word >> 16u, word >> 24u) & 255u) / 255.0;
}

vec2 portableUnorm2x16(uint word) {
    return vec2(uvec2(word & 0xFFFFu, word >> 16u)) / 65535.0;
}

vec2 portableSnorm2x16(uint word) {
    return max(vec2(ivec2(uvec2(word << 16u, word)) >> 16) / 32767.0, -1.0);
}

float portableMod(float value, float period) {
    return value - period * floor(value / period);
}

#define unpackUnorm4x8 portableUnorm4x8
#define unpackUnorm2x16 portableUnorm2x16
#define unpackSnorm2x16 portableSnorm2x16
#define mod portableMod
