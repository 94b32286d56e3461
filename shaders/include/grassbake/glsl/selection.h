// Where a chunk's roots are, and which of their blades a view draws. GLSL, after frame.glsl and thinning.h, and C++
// inside the class that has ranges.h.
#ifndef GRASSBAKE_GLSL_SELECTION_H
#define GRASSBAKE_GLSL_SELECTION_H

/// Metres from the eye to a lattice point of a chunk. Whole cells cancel as integers, so this is exact near the eye
/// wherever that is.
vec3 latticePosition(GRASS_IN(ResidentChunk) chunk, GRASS_IN(LayerState) layer, uvec3 point) {
    vec3 steps = vec3(chunk.cell - layer.eyeCell) * float(1u << layer.chunkBits) + vec3(point);
    return steps * layer.step - layer.eyeInCell;
}

/// The low 32 bits of a root's lattice X and Z.
uvec2 placeOf(GRASS_IN(ResidentChunk) chunk, GRASS_IN(LayerState) layer, uvec2 root) {
    uvec3 point = rootPosition(root);
    return (uvec2(chunk.cell.x, chunk.cell.z) << layer.chunkBits) + uvec2(point.x, point.z);
}

/// The distance by which the view picks a LOD. A plant's shadow has a shape to lose, so it coarsens later.
float detailRange(GRASS_IN(LayerState) layer, float range) {
    return range * (layer.kind == 0u ? grassView.coarseness : sqrt(grassView.coarseness));
}

struct Thinning {
    float threshold;
    float widening;
};

/// For a root `range` metres from the eye, and `drop` metres below it.
Thinning thinningAt(GRASS_IN(ResidentChunk) chunk, GRASS_IN(LayerState) layer, float range, float drop) {
    range = detailRange(layer, thinningRange(layer.fullDistance, range, drop));
    // In a shadow map, blades that would be narrower than a texel join into fewer that are not.
    if (layer.kind == 0u)
        range = max(range, min(layer.fullDistance, 1e20f) * grassView.texel / layer.look.width);
    float wanted = rankThreshold(layer.fullDistance, range);
    float held = wanted * grassFrame.densityScale;
    uint blades = chunk.rootCount * layer.tuftBlades;
    if (chunk.bladeLimit < blades)
        held = min(held, float(chunk.bladeLimit) / float(blades));
    Thinning thinning;
    thinning.threshold = held;
    thinning.widening = widening(wanted, held);
    return thinning;
}

/// unhiddenShare() for a root at `position`, which thins as if it were `range` metres away.
float unhiddenShareOf(GRASS_IN(ResidentChunk) chunk, GRASS_IN(LayerState) layer, uvec2 root, vec3 position,
                      float range) {
    vec3 size = vec3((chunk.bounds >> 16u) - (chunk.bounds & 0xFFFFu)) * layer.step;
    float density = chunkDensity(chunk.rootCount * layer.tuftBlades, size);
    return unhiddenShare(layer.look, rootSizeCode(root), density,
                         -dot(rootNormal(root), position) / max(length(position), 1e-6f), grassFrame.overlap,
                         rankThreshold(layer.fullDistance, range));
}

/// thinningAt() for one root at `position`, less the blades that would add nothing to the picture.
Thinning thinningOf(GRASS_IN(ResidentChunk) chunk, GRASS_IN(LayerState) layer, uvec2 root, vec3 position) {
    float range = length(position);
    Thinning thinning = thinningAt(chunk, layer, range, -position.y);
    if (layer.kind == 0u)
        thinning.threshold *= fadingShare(distanceFade(range));
    if (layer.kind == 0u && grassView.isShadow == 0u)
        thinning.threshold *= unhiddenShareOf(chunk, layer, root, position, range);
    return thinning;
}

/// False where another of the layer's plants grows.
bool growsOn(GRASS_IN(ResidentChunk) chunk, GRASS_IN(LayerState) layer, uint blade, uvec2 root) {
    if (layer.kind == 0u)
        return true;
    uint pick = plantPick(placeOf(chunk, layer, root), layer.salt, blade / chunk.rootCount);
    return pick >= layer.picks.x && pick < layer.picks.y;
}

#endif
