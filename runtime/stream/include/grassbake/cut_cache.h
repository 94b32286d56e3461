#pragma once

#include <grassbake/cut_field.h>

namespace grassbake {

/// Decides which bricks of a CutField lie in which slots of a GPU buffer: all of them, or else the nearest.
class CutCache {
public:
    /// What to upload. The pointers hold until the field next changes.
    struct Changes {
        std::vector<std::pair<uint32_t, const CutField::Cells*>> slots;
        std::vector<uint32_t> entries; ///< of table()
        bool wholeTable = false;
    };

    explicit CutCache(uint32_t slots);

    /// Costs in proportion to what changed, except when it must choose among more bricks than it has slots.
    [[nodiscard]] Changes update(CutField& field, glm::dvec3 eye);

    /// Its size is a power of two.
    [[nodiscard]] std::span<const glsl::CutEntry> table() const { return table_; }
    [[nodiscard]] bool empty() const { return slotOf_.empty(); }
    /// Whether update() has held back bricks, to keep its upload small.
    [[nodiscard]] bool behind() const { return !pending_.empty(); }

private:
    void chooseBricks(const CutField& field, glm::dvec3 eye);
    uint32_t enter(glm::ivec3 brick, uint32_t slot);

    uint32_t slotCount_;
    std::vector<glsl::CutEntry> table_;
    std::unordered_map<glm::ivec3, uint32_t, CutField::BrickHash> slotOf_;
    std::vector<uint32_t> freeSlots_;
    CutField::BrickSet pending_;
    std::optional<glm::dvec3> chosenAround_; ///< set while some bricks are left out
};

} // namespace grassbake
