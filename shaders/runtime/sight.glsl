// Whether something can be seen in the view. Include cull.glsl first.

const uvec2 kPyramidLast = uvec2(kPyramidWidth, kPyramidHeight) - 1u;

/// Whether any point within `reach` of a box can lie in the frustum.
bool inFrustum(uint eye, vec3 centre, vec3 halfSize, float reach) {
    bool inside = true;
    for (uint index = 0u; index < grassView.eyes[eye].planeCount; ++index) {
        vec4 plane = grassView.eyes[eye].planes[index];
        inside = inside && dot(plane.xyz, centre) + plane.w + dot(abs(plane.xyz), halfSize) + reach >= 0.0;
    }
    return inside;
}

/// Whether the host's depth hides all of a box.
bool occluded(uint eye, vec3 centre, vec3 halfSize) {
    if (grassView.nearSign == 0.0)
        return false;
    vec3 low = vec3(1e30), high = vec3(-1e30);
    vec4 middle = grassView.eyes[eye].toClip * vec4(centre, 1.0);
    mat3x4 axes = matrixCompMult(mat3x4(grassView.eyes[eye].toClip), outerProduct(vec4(1.0), halfSize));
    if (!(middle.w - abs(axes[0].w) - abs(axes[1].w) - abs(axes[2].w) > 1e-4))
        return false;
    for (uint corner = 0u; corner < 8u; ++corner) {
        vec4 clip = middle + axes * (vec3(uvec3(corner, corner >> 1u, corner >> 2u) & 1u) * 2.0 - 1.0);
        vec3 point = vec3(clip.xy, clip.z * grassView.nearSign) / clip.w;
        low = min(low, point);
        high = max(high, point);
    }

    // The finest mip at which the box covers 4 × 4 texels at most, or else the coarsest.
    vec2 size = vec2(kPyramidWidth, kPyramidHeight);
    uvec2 first = uvec2(clamp((low.xy * 0.5 + 0.5) * size, vec2(0.0), size - 1.0));
    uvec2 last = uvec2(clamp((high.xy * 0.5 + 0.5) * size, vec2(0.0), size - 1.0));
    first = min(first, kPyramidLast), last = min(last, kPyramidLast); // a NaN converts to any integer
    uint mip = min(uint(findMSB(max(last.x - first.x, last.y - first.y) / 3u) + 1), kPyramidMips - 1u);
    for (uint y = first.y >> mip; y <= last.y >> mip; ++y)
        for (uint x = first.x >> mip; x <= last.x >> mip; ++x)
            if (!(pyramids[pyramidTexel(eye, mip, uvec2(x, y))] > high.z))
                return false;
    return true;
}

/// Whether either eye may see a point within `reach` of a box that is at most `range` metres away.
bool inSight(vec3 centre, vec3 halfSize, float reach, float range) {
    reach += jitterReach(range, grassFrame.focalPixels);
    for (uint eye = 0u; eye < grassView.eyeCount; ++eye)
        if (inFrustum(eye, centre, halfSize, reach) && !occluded(eye, centre, halfSize + reach))
            return true;
    return false;
}
