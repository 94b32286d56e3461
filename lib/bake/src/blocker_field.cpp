#include "blocker_field.h"

#include <numeric>

namespace grassbake {
namespace {

constexpr float kUnmeasured = 1e30F;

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

void BlockerField::beginColumn(glm::i64vec2 column, std::span<const Run> runs) {
    const Window points = Window::ofCell(column, grid_.chunkBits);
    const Box<2, double> area{glm::dvec2(points.min) * grid_.step, glm::dvec2(points.max) * grid_.step};
    columnCorner_ = points.min;
    nearby_.clear();
    for (const BlockerTree& tree : plan_.blockerTrees) {
        const Blocker& blocker = plan_.recipe.blockers[tree.owner];
        const double reach = blockerReach(blocker, plan_.tuftRadius);
        const auto end =
            std::ranges::find_if(runs, [&](const Run& run) { return surfaces_[run.surface]->owner != tree.owner; });
        const std::span own(runs.begin(), end);
        runs = {end, runs.end()};
        const WorldBox bounds = tree.surfaces.boundsOf(tree.surfaces.nodes().front());
        if (!own.empty() || (reach > 0 && fromAbove(bounds).widened(reach + grid_.step).meets(area)))
            nearby_.push_back({&tree, &blocker, reach, own});
    }
}

void BlockerField::moveTo(glm::i64vec3 origin) {
    origin_ = origin;
    probeOrigin_ = origin >> int64_t{kMaxChunkBits} << int64_t{kMaxChunkBits};
}

void BlockerField::apply(glm::i64vec3 origin, Candidates& candidates, float* room) {
    moveTo(origin);
    for (const Nearby& nearby : nearby_)
        applyBlocker(nearby, candidates, room);
}

float BlockerField::inSteps(double metres) const {
    return static_cast<float>(std::max(metres * grid_.stepsPerMetre, 1.0));
}

void BlockerField::applyBlocker(const Nearby& nearby, Candidates& candidates, float* room) {
    const Blocker& blocker = *nearby.blocker;
    const CellFlags cells = cellsReachedBy(nearby);
    if (cells == CellFlags{})
        return;
    gatherProbes(cells, candidates);
    const BlockerTriangle shared{.below = inSteps(blocker.depth), .above = inSteps(blocker.clearance)};
    const auto objectOf = [&](const Run& run) { return surfaces_[run.surface]->object; };
    forEachStretch(nearby.runs, objectOf, [&](std::span<const Run> own) { measureObject(own, shared); });
    if (nearby.reach > 0) {
        const auto margin = static_cast<float>(blocker.margin * grid_.stepsPerMetre * (1 - 1e-6));
        kernels::measureGaps(gapTree_, {shared.below, shared.above, inSteps(nearby.reach) * 1.001F, margin}, probes_);
    }

    for (size_t probe = 0; probe < probes_.count; ++probe) {
        const double gap = isEnclosed(probes_, kBlockerCrossings, probe)
                               ? 0
                               : std::sqrt(probes_[kProbeGapSquared][probe]) * grid_.step;
        const double pastMargin = gap - blocker.margin;
        const uint32_t candidate = candidateOfProbe_[probe];
        if (pastMargin <= blocker.soft)
            candidates[kAttributeFactor][candidate] *=
                pastMargin > 0 ? static_cast<float>(pastMargin / blocker.soft) : 0;
        if (room != nullptr)
            room[candidate] = std::min(room[candidate], static_cast<float>(pastMargin));
    }
}

void BlockerField::measureObject(std::span<const Run> runs, const BlockerTriangle& shared) {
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

Window BlockerField::measureShell(std::span<const Run> runs, const BlockerTriangle& shared) {
    Window touched;
    forEachGroup(surfaces_, runs, group_, [&](const Surface& /*surface*/) {
        for (size_t at = 0; at < group_.count; ++at) {
            if (const Window cells = cellsUnder(group_.footprint(at)); !cells.empty()) {
                measure(group_.triangle(at), cells, shared);
                touched.include(cells);
            }
        }
    });
    return touched;
}

template <class Visit>
void BlockerField::forEachProbe(const Window& cells, const Visit& visit) {
    for (int64_t z = cells.min.y; z <= cells.max.y; ++z) {
        const uint32_t* const row = starts_.data() + (z << kProbeCellBits);
        for (size_t probe = row[cells.min.x], end = row[cells.max.x + 1]; probe < end; ++probe)
            visit(probe);
    }
}

void BlockerField::testInside(const Window& cells, ProbeAttribute from, ProbeAttribute to) {
    forEachProbe(cells, [&](size_t probe) {
        if (isEnclosed(probes_, from, probe))
            probes_[kProbeGapSquared][probe] = 0;
        for (uint32_t side = 0; side < 2; ++side)
            probes_[to + side][probe] += std::exchange(probes_[from + side][probe], 0.0F);
    });
}

// A ray that passes right through a closed shape meets two faces, or four if they are two-sided.
void BlockerField::testInsideByCount(const Window& cells, Winding winding) {
    const int throughAndOut = winding == Winding::TwoSided ? 4 : 2;
    forEachProbe(cells, [&](size_t probe) {
        const glm::ivec2 faces(std::exchange(probes_[kShellFaces][probe], 0.0F),
                               std::exchange(probes_[kShellFaces + 1][probe], 0.0F));
        if (faces.x > 0 && faces.y > 0 && faces % throughAndOut != glm::ivec2(0))
            probes_[kProbeGapSquared][probe] = 0;
        for (uint32_t side = 0; side < 2; ++side) // only a lone face may still close a shape with other shells
            if (faces[static_cast<int>(side)] > 1)
                probes_[kShellCrossings + side][probe] = 0;
    });
}

Window BlockerField::cellsUnder(const Rect& area) const {
    const Window points = latticeWindow(area, grid_.step, grid_);
    return points.from(xz(origin_)).cells(grid_.chunkBits - kProbeCellBits) & Window::ofCell({0, 0}, kProbeCellBits);
}

BlockerField::CellFlags BlockerField::cellsReachedBy(const Nearby& nearby) {
    CellFlags isNear{};
    const auto rowOf = [&](const Window& cells, int64_t z) {
        return std::span(isNear).subspan(static_cast<size_t>(z << kProbeCellBits | cells.min.x),
                                         static_cast<size_t>(cells.max.x - cells.min.x + 1));
    };
    const auto flag = [&](const Window& cells) {
        for (int64_t z = cells.min.y; z <= cells.max.y && !cells.empty(); ++z)
            std::ranges::fill(rowOf(cells, z), 1);
    };
    if (nearby.reach == 0) { // which spares making the trees
        uint32_t flagged = UINT32_MAX;
        for (const Run& run : nearby.runs)
            if (std::exchange(flagged, run.surface) != run.surface)
                flag(cellsUnder(surfaces_[run.surface]->footprint()));
        return isNear;
    }

    gapTree_.moveTo(*nearby.tree, probeOrigin_);
    const double smallEnough = 2 * std::max(nearby.reach, std::ldexp(grid_.step, grid_.chunkBits - kProbeCellBits + 1));
    std::vector<uint32_t>& stack = gapTree_.stack;
    for (stack.assign(1, 0); !stack.empty();) {
        const uint32_t index = stack.back();
        stack.pop_back();
        const auto inMetres = [&](glm::dvec3 steps) { return xz(steps + glm::dvec3(probeOrigin_)) * grid_.step; };
        const Rect area{inMetres(gapTree_[index].box.min), inMetres(gapTree_[index].box.max)};
        const Window cells = cellsUnder({area.min - nearby.reach, area.max + nearby.reach});
        bool hasNewCell = false;
        for (int64_t z = cells.min.y; z <= cells.max.y && !cells.empty() && !hasNewCell; ++z)
            hasNewCell = std::ranges::count(rowOf(cells, z), 0) > 0;
        if (!hasNewCell)
            continue;
        if (glm::distance(area.min, area.max) < smallEnough || gapTree_.open(index).isLeaf) {
            flag(cells);
            continue;
        }
        stack.insert(stack.end(), {gapTree_[index].first, gapTree_[index].first + 1});
    }
    return isNear;
}

void BlockerField::gatherProbes(const CellFlags& isNear, Candidates& candidates) {
    const std::array<const float*, 3> position{candidates[kAttributeX], candidates[kAttributeY],
                                               candidates[kAttributeZ]};
    const int shift = grid_.chunkBits - kProbeCellBits;
    const auto cellOf = [&](uint32_t index) {
        const glm::ivec2 cell = glm::ivec2(position[0][index], position[2][index]) >> shift;
        return static_cast<size_t>(cell.y << kProbeCellBits | cell.x);
    };
    gathered_.resize(std::max(gathered_.size(), candidates.count));
    size_t count = 0;
    for (uint32_t index = 0; index < candidates.count; ++index) {
        gathered_[count] = index;
        count += isNear[cellOf(index)];
    }

    starts_.assign(isNear.size() + 1, 0);
    for (const uint32_t index : std::span(gathered_).first(count))
        ++starts_[cellOf(index)];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    probes_.reset(count, kProbeAttributeCount);
    candidateOfProbe_.resize(count);
    const glm::vec3 offset = origin_ - probeOrigin_;
    for (const uint32_t index : std::span(gathered_).first(count)) {
        const uint32_t probe = --starts_[cellOf(index)];
        candidateOfProbe_[probe] = index;
        probes_[kProbeX][probe] = position[0][index] + offset.x;
        probes_[kProbeY][probe] = position[1][index];
        probes_[kProbeZ][probe] = position[2][index] + offset.z;
    }
    std::fill_n(probes_[kProbeGapSquared], count, kUnmeasured);
    for (uint32_t attribute = kShellCrossings; attribute < kProbeAttributeCount; ++attribute)
        std::fill_n(probes_[attribute], count, 0.0F);
}

void BlockerField::measure(const Triangle& corners, const Window& cells, BlockerTriangle triangle) {
    const auto [steps, swapped] = SortedTriangle(corners, grid_.stepsPerMetre, probeOrigin_);
    triangle.corners = {steps[0], steps[1], steps[2]};
    const glm::dvec3 face = faceVector(steps);
    if (std::abs(face.y) > 1e-9 * (std::abs(face.x) + std::abs(face.z))) {
        triangle.height = {triangle.corners[0].y, static_cast<float>(-face.x / face.y),
                           static_cast<float>(-face.z / face.y)};
        triangle.turn = face.y > 0 ? -1 : 1; // counter-clockwise from above is clockwise in (X, Z)
        triangle.facing = swapped ? triangle.turn : -triangle.turn;
    }
    const glm::u64vec2 size(cells.max - cells.min + int64_t{1});
    kernels::measureBlocker(triangle, starts_.data() + (cells.min.y << kProbeCellBits | cells.min.x), size.x, size.y,
                            kProbeCellsAcross, probes_);
}

} // namespace grassbake
