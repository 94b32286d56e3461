#include "mesh_cover.h"

namespace grassbake {
namespace {

/// Inside test by winding number. A bridge has no face below the probe, and so keeps its grass.
bool isEnclosed(Candidates& probes, ProbeAttribute crossings, size_t probe) {
    return probes[crossings][probe] * probes[crossings + 1][probe] < 0;
}

/// Calls `visit` with each stretch of `runs` that has one value of `keyOf`, by which they are sorted.
template <class KeyOf, class Visit>
void forEachStretch(std::span<const Run> runs, const KeyOf& keyOf, const Visit& visit) {
    for (auto first = runs.begin(); first != runs.end();) {
        const auto end = std::ranges::upper_bound(runs, keyOf(*first), {}, keyOf);
        visit(std::span(first, end));
        first = end;
    }
}

} // namespace

void MeshCover::measure(std::span<const Run> runs, const GapSettings& settings) {
    Candidates& values = probes_.values;
    for (uint32_t attribute = kShellCrossings; attribute < kProbeAttributeCount; ++attribute)
        std::fill_n(values[attribute], values.count, 0.0F);
    const auto objectOf = [&](const Run& run) { return surfaces_[run.surface]->object; };
    forEachStretch(runs, objectOf, [&](std::span<const Run> own) {
        if (hasOpenProbe(own, settings.margin))
            measureObject(own, {.below = settings.below, .above = settings.above});
    });
    for (size_t probe = 0; probe < values.count; ++probe)
        if (isEnclosed(values, kBlockerCrossings, probe))
            values[kProbeGapSquared][probe] = 0;
}

bool MeshCover::hasOpenProbe(std::span<const Run> runs, float margin) {
    Box<2, double> area;
    for (const Run& run : runs)
        area.include(fromAbove(surfaces_[run.surface]->bounds));
    const glm::dvec2 origin = xz(probes_.origin());
    const Box<2, double> steps =
        Box<2, double>{area.min * grid_.stepsPerMetre - origin, area.max * grid_.stepsPerMetre - origin}.widened(1);
    Candidates& values = probes_.values;
    return probes_.any(probes_.cellsUnder({area.min, area.max}), [&](size_t probe) {
        const glm::dvec2 place(values[kProbeX][probe], values[kProbeZ][probe]);
        return values[kProbeGapSquared][probe] > margin * margin && steps.meets({place, place});
    });
}

void MeshCover::measureObject(std::span<const Run> runs, const BlockerTriangle& shared) {
    if (surfaces_[runs.front().surface]->shells.empty()) {
        testInside(measureShell(runs, shared), kShellCrossings, kBlockerCrossings);
        return;
    }
    const auto shellOf = [&](const Run& run) { return surfaces_[run.surface]->shells[run.first].number; };
    shellRuns_.clear();
    for (const Run& run : runs) {
        for (Run one{run.surface, run.first, 1}; one.first < run.first + run.count; ++one.first) {
            if (one.first > run.first && shellOf(one) == shellOf(shellRuns_.back()))
                ++shellRuns_.back().count;
            else
                shellRuns_.push_back(one);
        }
    }
    std::ranges::stable_sort(shellRuns_, {}, shellOf);
    Window touched;
    forEachStretch(shellRuns_, shellOf, [&](std::span<const Run> shell) {
        const Winding winding = surfaces_[shell.front().surface]->shells[shell.front().first].winding;
        BlockerTriangle own = shared;
        own.countFaces = winding != Winding::Sound;
        const Window cells = measureShell(shell, own);
        if (own.countFaces)
            testInsideByCount(cells, winding);
        testInside(cells, kShellCrossings, kObjectCrossings);
        touched.include(cells);
    });
    testInside(touched, kObjectCrossings, kBlockerCrossings);
}

Window MeshCover::measureShell(std::span<const Run> runs, const BlockerTriangle& shared) {
    Window touched;
    forEachGroup(surfaces_, runs, group_, [&](const Surface& /*surface*/) {
        for (size_t at = 0; at < group_.count; ++at) {
            if (const Window cells = probes_.cellsUnder(group_.footprint(at)); !cells.empty()) {
                measureTriangle(group_.triangle(at), cells, shared);
                touched.include(cells);
            }
        }
    });
    return touched;
}

void MeshCover::testInside(const Window& cells, ProbeAttribute from, ProbeAttribute to) {
    probes_.forEach(cells, [&](size_t probe) {
        if (isEnclosed(probes_.values, from, probe))
            probes_.values[kProbeGapSquared][probe] = 0;
        for (uint32_t side = 0; side < 2; ++side)
            probes_.values[to + side][probe] += std::exchange(probes_.values[from + side][probe], 0.0F);
    });
}

// A ray that passes right through a closed shape meets two faces, or four if they are two-sided.
void MeshCover::testInsideByCount(const Window& cells, Winding winding) {
    const int throughAndOut = winding == Winding::TwoSided ? 4 : 2;
    probes_.forEach(cells, [&](size_t probe) {
        const glm::ivec2 faces(std::exchange(probes_.values[kShellFaces][probe], 0.0F),
                               std::exchange(probes_.values[kShellFaces + 1][probe], 0.0F));
        if (faces.x > 0 && faces.y > 0 && faces % throughAndOut != glm::ivec2(0))
            probes_.values[kProbeGapSquared][probe] = 0;
        for (uint32_t side = 0; side < 2; ++side) // only a lone face may still close a shape with other shells
            if (faces[static_cast<int>(side)] > 1)
                probes_.values[kShellCrossings + side][probe] = 0;
    });
}

void MeshCover::measureTriangle(const Triangle& corners, const Window& cells, BlockerTriangle triangle) {
    const auto [steps, swapped] = SortedTriangle(corners, grid_.stepsPerMetre, probes_.origin());
    triangle.corners = {steps[0], steps[1], steps[2]};
    const glm::dvec3 face = faceVector(steps);
    if (std::abs(face.y) > 1e-9 * (std::abs(face.x) + std::abs(face.z))) {
        triangle.height = {triangle.corners[0].y, static_cast<float>(-face.x / face.y),
                           static_cast<float>(-face.z / face.y)};
        triangle.turn = face.y > 0 ? -1 : 1; // counter-clockwise from above is clockwise in (X, Z)
        triangle.facing = swapped ? triangle.turn : -triangle.turn;
    }
    probes_.measure(cells, [&](auto&&... window) { kernels::measureBlocker(triangle, window...); });
}

} // namespace grassbake
