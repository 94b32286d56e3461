#include <grassbake/cut_cache.h>

#include <utility>

namespace grassbake {
namespace {

constexpr size_t kBricksPerUpdate = 128;
constexpr double kMetresBetweenChoices = 16;

const CutField::Cells& uncutCells() {
    static const CutField::Cells kCells = [] {
        CutField::Cells cells;
        cells.fill(glsl::kUncut);
        return cells;
    }();
    return kCells;
}

} // namespace

CutCache::CutCache(uint32_t slots) : slotCount_(slots), table_(std::bit_ceil(2 * slots)) {}

uint32_t CutCache::enter(glm::ivec3 brick, uint32_t slot) {
    const auto mask = static_cast<uint32_t>(table_.size() - 1);
    uint32_t index = glsl::hashBrick(brick) & mask;
    while (table_[index].slot != glsl::kNoCutSlot)
        index = (index + 1) & mask;
    table_[index] = {brick, slot};
    slotOf_[brick] = slot;
    return index;
}

/// Leaves an eighth of the slots free, so that new cuts seldom force another choice.
void CutCache::chooseBricks(const CutField& field, glm::dvec3 eye) {
    const glm::dvec3 centre = cutCell(eye) >> glsl::kBrickShift;
    std::vector<std::pair<double, glm::ivec3>> nearest;
    nearest.reserve(field.bricks().size());
    for (const auto& entry : field.bricks())
        nearest.emplace_back(glm::distance(glm::dvec3(entry.first), centre), entry.first);
    chosenAround_.reset();
    if (const uint32_t room = slotCount_ - slotCount_ / 8; nearest.size() > room) {
        std::nth_element(nearest.begin(), nearest.begin() + static_cast<ptrdiff_t>(room), nearest.end(),
                         [](const auto& a, const auto& b) { return a.first < b.first; });
        nearest.resize(room);
        chosenAround_ = eye;
    }

    const auto oldSlots = std::exchange(slotOf_, {});
    const CutField::BrickSet oldPending = std::exchange(pending_, {});
    std::ranges::fill(table_, glsl::CutEntry{{}, glsl::kNoCutSlot});
    std::vector<bool> taken(slotCount_);
    for (const auto& [distance, brick] : nearest) {
        const auto old = oldSlots.find(brick);
        if (old != oldSlots.end()) {
            enter(brick, old->second);
            taken[old->second] = true;
        }
        if (old == oldSlots.end() || oldPending.contains(brick))
            pending_.insert(brick);
    }
    freeSlots_.clear();
    for (uint32_t slot = slotCount_; slot-- > 0;) // the lowest is used first, so a mirror can grow as it fills
        if (!taken[slot])
            freeSlots_.push_back(slot);
}

CutCache::Changes CutCache::update(CutField& field, glm::dvec3 eye) {
    Changes changes;
    std::optional<CutField::BrickSet> changed = field.takeChanges();
    if (changed)
        pending_.merge(*changed);
    else
        slotOf_.clear();

    const auto homeless = std::ranges::count_if(pending_, [&](glm::ivec3 brick) { return !slotOf_.contains(brick); });
    changes.wholeTable = !changed || static_cast<size_t>(homeless) > freeSlots_.size() ||
                         (chosenAround_ && glm::distance(*chosenAround_, eye) > kMetresBetweenChoices);
    if (changes.wholeTable)
        chooseBricks(field, eye);

    while (!pending_.empty() && changes.slots.size() < kBricksPerUpdate) {
        const glm::ivec3 brick = pending_.extract(pending_.begin()).value();
        if (!slotOf_.contains(brick)) {
            changes.entries.push_back(enter(brick, freeSlots_.back()));
            freeSlots_.pop_back();
        }
        const auto cut = field.bricks().find(brick);
        changes.slots.emplace_back(slotOf_[brick], cut == field.bricks().end() ? &uncutCells() : &cut->second);
    }
    return changes;
}

} // namespace grassbake
