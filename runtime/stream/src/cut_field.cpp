#include <grassbake/cut_field.h>
#include <grassbake/detail.h>
#include <grassbake/error.h>

#include <fmt/core.h>

#include <utility>

namespace grassbake {
namespace {

constexpr double kBrickSide = 2;
constexpr uint16_t kHeightMask = 0xFF;

void checkSphere(glm::dvec3 centre, double radius) {
    if (!(radius >= 0 && radius <= kMaxCutterRadius && glm::length(centre) < 1e8))
        throw Error(
            "cut-range",
            fmt::format("a cut of radius {} at ({}, {}, {}) is out of range", radius, centre.x, centre.y, centre.z),
            fmt::format("Give a radius of at most {} m, within 100,000 km of the origin.", kMaxCutterRadius));
}

bool brickMeets(glm::ivec3 brick, glm::dvec3 centre, double radius) {
    return distanceTo({glm::dvec3(brick) * kBrickSide, glm::dvec3(brick + 1) * kBrickSide}, centre) <= radius;
}

/// Visits the bricks that meet both the sphere and `box`.
template <class Visit>
void forBricks(glm::dvec3 centre, double radius, const WorldBox& box, const Visit& visit) {
    const glm::ivec3 low = cutCell(glm::max(box.min, centre - radius)) >> glsl::kBrickShift;
    const glm::ivec3 high = cutCell(glm::min(box.max, centre + radius)) >> glsl::kBrickShift;
    for (glm::ivec3 brick = low; brick.y <= high.y; ++brick.y)
        for (brick.z = low.z; brick.z <= high.z; ++brick.z)
            for (brick.x = low.x; brick.x <= high.x; ++brick.x)
                if (brickMeets(brick, centre, radius))
                    visit(brick);
}

/// Visits the index of each cell of `brick` whose upright centre line meets the sphere.
template <class Visit>
void forCells(glm::ivec3 brick, glm::dvec3 centre, double radius, const Visit& visit) {
    const glm::ivec3 low = glm::max(brick << glsl::kBrickShift, cutCell(centre - radius));
    const glm::ivec3 high = glm::min(((brick + 1) << glsl::kBrickShift) - 1, cutCell(centre + radius));
    const glm::dvec3 size(glsl::kCutCellSize);
    for (glm::ivec3 cell = low; cell.y <= high.y; ++cell.y) {
        for (cell.z = low.z; cell.z <= high.z; ++cell.z) {
            for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
                glm::dvec3 offset = glm::abs((glm::dvec3(cell) + 0.5) * size - centre);
                offset.y = std::max(offset.y - size.y / 2, 0.0);
                if (glm::dot(offset, offset) <= radius * radius)
                    visit(glsl::cellInBrick(cell));
            }
        }
    }
}

bool allUncut(const CutField::Cells& cells) {
    return std::ranges::all_of(cells, [](uint16_t cell) { return cell == glsl::kUncut; });
}

} // namespace

void CutField::markChanged(glm::ivec3 brick) {
    if (!changes_.allAreNew)
        changes_.bricks.insert(brick);
}

void CutField::cut(const Cutter& cutter, std::span<const WorldBox> grass, std::optional<double> seconds) {
    checkSphere(cutter.centre, cutter.radius);
    if (!(cutter.height >= 0) || !std::isfinite(seconds.value_or(0)))
        throw Error("cut-range", "a cut's height is negative, or its time is not a number",
                    "Give a height of 0 or more.");

    BrickSet touched;
    size_t bricksAfter = bricks_.size();
    for (const WorldBox& box : grass) {
        forBricks(cutter.centre, cutter.radius, box, [&](glm::ivec3 brick) {
            if (touched.insert(brick).second && !bricks_.contains(brick) && ++bricksAfter > kMaxCutBricks)
                throw Error("cut-limit", "the cuts would cover more than about a square kilometre",
                            "Regrow some of the grass first.");
        });
    }

    const auto height = static_cast<uint16_t>(std::min(std::round(cutter.height * 100), glsl::kUncut - 1.0));
    const auto stamp = static_cast<uint16_t>(seconds ? (1 + static_cast<int>(cutTick(*seconds)) % 255) << 8 : 0);
    for (const glm::ivec3 brick : touched) {
        const auto [entry, isNew] = bricks_.try_emplace(brick);
        Cells& cells = entry->second;
        if (isNew)
            cells.fill(glsl::kUncut);
        bool lowered = false;
        forCells(brick, cutter.centre, cutter.radius, [&](uint32_t index) {
            if (height < (cells[index] & kHeightMask)) {
                cells[index] = height | stamp;
                lowered = true;
            }
        });
        if (lowered)
            markChanged(brick);
        else if (isNew)
            bricks_.erase(entry);
        if (lowered && seconds) {
            FreshSpan& span = fresh_.try_emplace(brick, FreshSpan{*seconds, *seconds}).first->second;
            span = {std::min(span.oldest, *seconds), std::max(span.newest, *seconds)};
        }
    }
}

void CutField::regrow(glm::dvec3 centre, double radius) {
    checkSphere(centre, radius);
    // The cost follows the sphere's volume or all that is cut, whichever is less.
    std::vector<glm::ivec3> inside;
    if (std::pow(2 * radius / kBrickSide, 3) < static_cast<double>(bricks_.size())) {
        forBricks(centre, radius, {centre - radius, centre + radius}, [&](glm::ivec3 brick) {
            if (bricks_.contains(brick))
                inside.push_back(brick);
        });
    } else {
        for (const auto& entry : bricks_)
            if (brickMeets(entry.first, centre, radius))
                inside.push_back(entry.first);
    }
    for (const glm::ivec3 brick : inside) {
        Cells& cells = bricks_.at(brick);
        forCells(brick, centre, radius, [&](uint32_t index) { cells[index] = glsl::kUncut; });
        markChanged(brick);
        if (allUncut(cells)) {
            bricks_.erase(brick);
            fresh_.erase(brick);
        }
    }
}

std::optional<double> CutField::heightAt(glm::dvec3 point) const {
    const glm::ivec3 cell = cutCell(point);
    const auto entry = bricks_.find(cell >> glsl::kBrickShift);
    const uint32_t height =
        entry == bricks_.end() ? glsl::kUncut : entry->second[glsl::cellInBrick(cell)] & kHeightMask;
    return height == glsl::kUncut ? std::nullopt : std::optional(height / 100.0);
}

void CutField::advance(double seconds) {
    // Ticks wrap in four seconds. Old ones are cleared well before that, and a brick at a time, to spare uploads.
    const double flight = glsl::kClippingSeconds;
    for (auto entry = fresh_.begin(); entry != fresh_.end();) {
        auto& [brick, span] = *entry;
        const bool allLanded = seconds > span.newest + flight || seconds < span.oldest - flight;
        if (allLanded || seconds > span.oldest + 2 * flight) {
            const double now = cutTick(seconds);
            for (uint16_t& cell : bricks_.at(brick)) {
                const double age = glm::mod(now - ((cell >> 8) - 1), double{glsl::kCutTickPeriod});
                if (allLanded || age > flight * glsl::kCutTicksPerSecond)
                    cell &= kHeightMask;
            }
            span.oldest = seconds - flight;
            markChanged(brick);
        }
        entry = allLanded ? fresh_.erase(entry) : std::next(entry);
    }
}

std::optional<CutField::BrickSet> CutField::takeChanges() {
    BrickSet bricks = std::exchange(changes_.bricks, {});
    if (std::exchange(changes_.allAreNew, false))
        return std::nullopt;
    return bricks;
}

} // namespace grassbake
