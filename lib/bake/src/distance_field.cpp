#include "distance_field.h"

namespace grassbake {
namespace {

/// Adds `cellsNear(box)` for boxes that cover a line, and are at most `longest` across. All are in lattice steps.
template <class CellsNear>
void addCellsAlong(glm::dvec2 from, glm::dvec2 to, double longest, const CellsNear& cellsNear, CellSet& reached) {
    const Window cells = cellsNear({glm::min(from, to), glm::max(from, to)});
    if (reached.hasAll(cells))
        return;
    if (glm::distance(from, to) <= longest) {
        reached.add(cells);
        return;
    }
    addCellsAlong(from, (from + to) / 2.0, longest, cellsNear, reached);
    addCellsAlong((from + to) / 2.0, to, longest, cellsNear, reached);
}

} // namespace

void DistanceField::beginColumn(glm::i64vec2 column, std::span<const Run> runs) {
    const Window points = Window::ofCell(column, grid_.chunkBits);
    const Box<2, double> area{glm::dvec2(points.min) * grid_.step, glm::dvec2(points.max) * grid_.step};
    columnCorner_ = points.min;
    probes_.moveTo({columnCorner_.x, 0, columnCorner_.y});
    nearby_.clear();
    size_t partCount = 0;
    for (const uint32_t number : plan_.shapeRules) {
        const PlacedRule& rule = plan_.world.rules()[number];
        Nearby nearby{number, &rule, rule.reachWith(plan_.tuftRadius)};
        for (const ShapeTree& tree : rule.trees) {
            const WorldBox bounds = tree.surfaces.boundsOf(tree.surfaces.nodes().front());
            if (!fromAbove(bounds).widened(nearby.reach + grid_.step).meets(area))
                continue;
            const std::span own(std::ranges::lower_bound(runs, tree.firstSurface, {}, &Run::surface),
                                std::ranges::lower_bound(runs, tree.endSurface, {}, &Run::surface));
            if (partCount == searches_.size())
                searches_.push_back(std::make_unique<GapTree>(surfaces_, grid_.stepsPerMetre));
            Part part{&tree, own, searches_[partCount].get()};
            const bool isOutline = !rule.shape->outline.empty();
            if (!own.empty() || isOutline || (nearby.reach > 0 && !cellsReachedBy(part, nearby.reach).empty())) {
                nearby.parts.push_back(part);
                ++partCount;
            }
            if (isOutline)
                findSides(nearby);
        }
        if (!nearby.parts.empty() || !rule.isIdleFarAway())
            nearby_.push_back(std::move(nearby));
    }
}

std::span<DistanceField::Nearby> DistanceField::nearby(RuleRange rules) {
    return {std::ranges::lower_bound(nearby_, rules.first, {}, &Nearby::number),
            std::ranges::lower_bound(nearby_, rules.end, {}, &Nearby::number)};
}

void DistanceField::findSides(Nearby& nearby) {
    const Surface& outline = *surfaces_[nearby.parts.front().tree->firstSurface];
    const BoxTree& tree = outline.triangleTree->get();
    const glm::vec2 corner = probes_.offset();
    const auto side = static_cast<float>(1 << grid_.chunkBits);
    const auto inSteps = [&](glm::dvec3 metres) {
        return glm::vec2(xz(metres * grid_.stepsPerMetre - glm::dvec3(probes_.origin())));
    };
    const auto mayCross = [&](glm::vec2 min, glm::vec2 max) {
        return min.y <= corner.y + side && max.y >= corner.y && max.x + 1e-5F * (max.x - min.x) + 1 >= corner.x;
    };
    for (std::vector<uint32_t> waiting{0}; !waiting.empty();) {
        const BoxTree::Node& node = tree.nodes()[waiting.back()];
        waiting.pop_back();
        if (const WorldBox box = tree.boundsOf(node); !mayCross(inSteps(box.min), inSteps(box.max)))
            continue;
        if (node.count == 0) {
            waiting.insert(waiting.end(), {node.first, node.first + 1});
            continue;
        }
        for (const uint32_t index : tree.items(node)) {
            glm::vec2 low = inSteps(outline.mesh->positions[outline.mesh->triangles[index].x]);
            glm::vec2 high = inSteps(outline.mesh->positions[outline.mesh->triangles[index].y]);
            if (low.y > high.y)
                std::swap(low, high);
            if (low.y < high.y && mayCross(glm::min(low, high), glm::max(low, high)))
                nearby.sides.push_back({low.y, high.y, low.x, (high.x - low.x) / (high.y - low.y)});
        }
    }
}

const CellSet& DistanceField::cellsReachedBy(Part& part, double reach) {
    if (part.cells)
        return *part.cells;
    CellSet& reached = part.cells.emplace();
    if (reach == 0 && !part.tree->isLines) { // which spares making the trees
        uint32_t added = UINT32_MAX;
        for (const Run& run : part.runs)
            if (std::exchange(added, run.surface) != run.surface)
                reached.add(probes_.cellsUnder(surfaces_[run.surface]->footprint()));
        return reached;
    }

    GapTree& tree = *part.search;
    tree.moveTo(*part.tree, probes_.origin());
    const double smallEnough = std::max(reach, std::ldexp(grid_.step, grid_.chunkBits - kProbeCellBits + 2));
    const auto inMetres = [&](glm::dvec2 steps) { return (steps + glm::dvec2(xz(probes_.origin()))) * grid_.step; };
    const auto cellsNear = [&](const Box<2, double>& steps) {
        return probes_.cellsUnder({inMetres(steps.min) - reach, inMetres(steps.max) + reach});
    };
    for (tree.stack.assign(1, 0); !tree.stack.empty();) {
        const uint32_t index = tree.stack.back();
        tree.stack.pop_back();
        const Box<2, double> box{xz(tree[index].box.min), xz(tree[index].box.max)};
        const Window cells = cellsNear(box);
        if (reached.hasAll(cells))
            continue;
        const double across = glm::distance(box.min, box.max);
        const double rounding = 1 + 1e-6 * across;
        const bool isSmall = across * grid_.step < smallEnough;
        if (!isSmall && !tree.open(index).isLeaf)
            tree.stack.insert(tree.stack.end(), {tree[index].first, tree[index].first + 1});
        else if (isSmall || !part.tree->isLines || tree[index].count == 0)
            reached.add(cells);
        else // a long line crosses few of the cells in its box
            for (const GapTriangle& line : std::span(&tree.triangle(tree[index].first), tree[index].count))
                addCellsAlong(
                    line.lowest, line.lowest + line.longSide.across, smallEnough * grid_.stepsPerMetre / 2,
                    [&](const Box<2, double>& piece) { return cellsNear(piece.widened(rounding)); }, reached);
    }
    return reached;
}

GapSettings DistanceField::gapSettings(const Part& part, double depth, double clearance) const {
    constexpr double kAnyHeight = 1e20;
    const auto inSteps = [&](double metres) {
        return static_cast<float>(part.tree->isLines ? kAnyHeight : std::min(metres * grid_.stepsPerMetre, kAnyHeight));
    };
    return {.below = inSteps(depth), .above = inSteps(clearance), .isLines = part.tree->isLines};
}

void DistanceField::measure(Nearby& nearby, double settled, glm::i64vec3 origin, Candidates& candidates,
                            float* distances) {
    probes_.moveTo(origin);
    std::fill_n(distances, candidates.count, kFarAway);
    if (!nearby.sides.empty())
        kernels::markInside(nearby.sides, probes_.offset(), candidates, distances);
    for (Part& part : nearby.parts) {
        if (part.tree->isLines && nearby.reach == 0)
            continue;
        GapSettings settings =
            gapSettings(part, std::max(nearby.rule->depth, grid_.step), std::max(nearby.rule->clearance, grid_.step));
        if (nearby.reach > 0)
            settings.reach = static_cast<float>(std::max(nearby.reach * grid_.stepsPerMetre, 1.0) * 1.001);
        settings.margin = static_cast<float>(settled * grid_.stepsPerMetre);
        measure(part, cellsReachedBy(part, nearby.reach), settings, candidates, distances);
    }
}

void DistanceField::measure(Part& part, const CellSet& cells, const GapSettings& settings, Candidates& candidates,
                            float* distances) {
    if (cells.empty())
        return;
    probes_.gather(cells, candidates, distances);
    // Each step passes over the probes that the other has settled. The cover test's cost follows the triangles, and the
    // search's the probes, so the cheaper goes first.
    const bool coversFirst = triangleCount(part.runs) <= probes_.values.count;
    if (coversFirst && !part.runs.empty())
        cover_.measure(part.runs, settings);
    if (settings.reach > 0) {
        part.search->moveTo(*part.tree, probes_.origin());
        kernels::measureGaps(*part.search, settings, probes_.values);
    }
    if (!coversFirst)
        cover_.measure(part.runs, settings);
    probes_.scatter(distances);
}

} // namespace grassbake
