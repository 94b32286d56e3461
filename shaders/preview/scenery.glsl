// What scenery's two fragment shaders share.
#include "ground_state.h"

layout(push_constant) uniform Push { GroundDraw draw; };
layout(set = 2, binding = 0) uniform sampler2D baseColor; ///< premultiplied

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 smoothNormal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 color;

/// The texture's colour, and the share of the pixel that is not cut out.
vec4 sceneryTexel() {
    vec4 texel = texture(baseColor, uv);
    // Mips average thin leaves to below the cutoff, which would strip far trees bare. A card seen edge on may fade.
    vec2 size = vec2(textureSize(baseColor, 0));
    float texels = min(length(dFdx(uv) * size), length(dFdy(uv) * size));
    float alpha = texel.a * (1.0 + 0.2 * log2(max(texels, 1.0)));
    float covered = clamp((alpha - draw.color.w) / max(fwidth(alpha), 1e-4) + 0.5, 0.0, 1.0);
    return vec4(texel.rgb / max(texel.a, 1e-3), texel.a < 1.0 ? covered : 1.0);
}
