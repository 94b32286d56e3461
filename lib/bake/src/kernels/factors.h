// Moving, weighing and dropping candidates.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

void multiplyByRamp(Ramp ramp, const float* values, float offset, size_t count, float* products) {
    for (size_t at = 0; at < count; at += hn::Lanes(kF32))
        hn::StoreU(load(products + at) * evaluate(ramp, load(values + at) + splat(offset)), kF32, products + at);
}

void unite(Ramp ramp, const float* values, size_t count, float* outer, float* inner) {
    for (size_t at = 0; at < count; at += hn::Lanes(kF32)) {
        const Floats falling = splat(ramp.base) + splat(ramp.gain) * evaluate(ramp.fall, load(values + at));
        const Floats rising = splat(ramp.base) + splat(ramp.gain) * evaluate(ramp.rise, load(values + at));
        hn::StoreU(hn::Max(load(outer + at), falling), kF32, outer + at);
        hn::StoreU(hn::Min(load(inner + at), rising), kF32, inner + at);
    }
}

void measureRows(glm::vec3 rows, glm::vec2 offset, Candidates& candidates, float* out) {
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Floats row = evaluate(splat(rows), load(candidates[kAttributeX] + at) + splat(offset.x),
                                    load(candidates[kAttributeZ] + at) + splat(offset.y));
        hn::StoreU(hn::Abs(splat(2.0F) * (row - hn::Floor(row)) - splat(1.0F)), kF32, out + at);
    }
}

void displace(Candidates& candidates, const float* values, Ramp ramp, float midpoint, float steps) {
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const std::array<Floats, 3> normal{load(candidates[kAttributeNormalX] + at),
                                           load(candidates[kAttributeNormalY] + at),
                                           load(candidates[kAttributeNormalZ] + at)};
        const Floats length = hn::Sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        const Floats distance = (evaluate(ramp, load(values + at)) - splat(midpoint)) * splat(steps) / length;
        for (uint32_t axis = 0; axis < 3; ++axis) {
            float* position = candidates[kAttributeX + axis] + at;
            hn::StoreU(load(position) + hn::Round(normal[axis] * distance), kF32, position);
        }
    }
}

void startFactors(Candidates& candidates, glm::vec2 min, glm::vec2 max) {
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Floats x = load(candidates[kAttributeX] + at);
        const Floats z = load(candidates[kAttributeZ] + at);
        const auto inside =
            hn::And(hn::And(x >= splat(min.x), x <= splat(max.x)), hn::And(z >= splat(min.y), z <= splat(max.y)));
        hn::StoreU(hn::IfThenElseZero(inside, splat(1.0F)), kF32, candidates[kAttributeFactor] + at);
    }
}

double countLiving(Candidates& candidates) {
    size_t count = 0;
    Floats unscanned = splat(0.0F);
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Floats factor = load(candidates[kAttributeFactor] + at);
        const auto alive =
            hn::And(load(candidates[kAttributeShare] + at) < factor, firstLanes(kF32, candidates.count - at));
        const Floats living = factor * load(candidates[kAttributeWeight] + at);
        unscanned = unscanned + hn::IfThenElseZero(hn::And(alive, living > splat(1.0F)), living - splat(1.0F));
        count += hn::CountTrue(kF32, alive);
    }
    return static_cast<double>(count) + hn::GetLane(hn::SumOfLanes(kF32, unscanned));
}

// It moves a stretch of one attribute at a time, since a processor prefetches a few streams far better than twenty.
void dropDead(Candidates& candidates) {
    struct Move {
        hn::Mask<hn::ScalableTag<float>> alive;
        uint32_t from;
        uint32_t to;
    };
    std::array<Move, 256> moves;
    const size_t count = candidates.count;
    const float* const shares = candidates[kAttributeShare];
    const float* const factors = candidates[kAttributeFactor];
    size_t kept = 0;
    for (size_t at = 0; at < count;) {
        size_t moveCount = 0;
        for (; at < count && moveCount < moves.size(); at += hn::Lanes(kF32)) {
            const auto alive = hn::And(load(shares + at) < load(factors + at), firstLanes(kF32, count - at));
            const size_t living = hn::CountTrue(kF32, alive);
            moves[moveCount] = {alive, static_cast<uint32_t>(at), static_cast<uint32_t>(kept)};
            kept += living;
            moveCount += living > 0 && kept != at + hn::Lanes(kF32) ? 1 : 0;
        }
        for (uint32_t attribute = 0; attribute < candidates.attributeCount; ++attribute) {
            float* const values = candidates[attribute];
            for (const Move& move : std::span(moves.data(), moveCount))
                hn::StoreU(hn::Compress(load(values + move.from), move.alive), kF32, values + move.to);
        }
    }
    candidates.count = kept;
}

} // namespace grassbake::kernels::HWY_NAMESPACE
