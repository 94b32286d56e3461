#pragma once

#include <grassbake/byte_source.h>
#include <grassbake/format.h>
#include <grassbake/glsl/cuts.h>

#include <array>
#include <unordered_map>
#include <unordered_set>

namespace grassbake {

constexpr uint32_t kCutStateVersion = 1;
/// Each covers 4 m² of flat ground and takes 2 KiB.
constexpr uint32_t kMaxCutBricks = 1U << 18;
constexpr double kMaxCutterRadius = 256;

/// Shortens the blades that leave the ground inside a sphere.
struct Cutter {
    glm::dvec3 centre{0};
    double radius = 0.5;
    double height = 0.08; ///< what is left of a blade, in metres: kept to the centimetre, and 2.54 at most
};

/// The lowest height to which the grass at each place has been cut. It belongs to places and not to blades, so it
/// holds for any tile, resident or not, and for a new bake. glsl/cuts.h describes the grid.
class CutField {
public:
    struct BrickHash {
        size_t operator()(glm::ivec3 brick) const { return glsl::hashBrick(brick); }
    };
    using BrickSet = std::unordered_set<glm::ivec3, BrickHash>;
    using Cells = std::array<uint16_t, glsl::kBrickCells>;
    using Bricks = std::unordered_map<glm::ivec3, Cells, BrickHash>;

    /// Cuts in the bricks that meet one of `grass`, so that the cost follows the ground and not the sphere's volume.
    /// With `seconds`, on the clock of advance(), clippings fly from that time. A cutter out of range, or one that
    /// would pass kMaxCutBricks, throws Error and changes nothing.
    void cut(const Cutter& cutter, std::span<const WorldBox> grass, std::optional<double> seconds = std::nullopt);
    /// Undoes the cuts inside a sphere. To undo them all, assign an empty field.
    void regrow(glm::dvec3 centre, double radius);

    /// The height left at `point`, if the grass there is cut.
    [[nodiscard]] std::optional<double> heightAt(glm::dvec3 point) const;
    [[nodiscard]] const Bricks& bricks() const { return bricks_; }

    /// The same cuts give the same bytes. docs/runtime.md describes them.
    [[nodiscard]] std::vector<std::byte> save() const;
    /// The bytes may be damaged or hostile: that throws Error.
    [[nodiscard]] static CutField load(const ByteSource& source);

    // The rest is for the cache that mirrors the field on the GPU.

    /// Forgets the times of cuts whose clippings have landed.
    void advance(double seconds);
    /// The bricks changed or removed since the last call. An empty optional means that the whole field is new.
    [[nodiscard]] std::optional<BrickSet> takeChanges();

private:
    struct FreshSpan {
        double oldest;
        double newest;
    };
    /// The bricks changed since the cache last looked. No copy or move carries this along, so a field that is assigned
    /// to or moved from counts as all new.
    struct ChangeLog {
        ChangeLog() = default;
        ChangeLog(const ChangeLog&) {}
        ChangeLog(ChangeLog&& other) noexcept { other.allAreNew = true; }
        ChangeLog& operator=(const ChangeLog&) { return *this = ChangeLog(); }
        ChangeLog& operator=(ChangeLog&& other) noexcept {
            allAreNew = other.allAreNew = true;
            return *this;
        }

        BrickSet bricks;
        bool allAreNew = true;
    };
    void markChanged(glm::ivec3 brick);

    Bricks bricks_;
    std::unordered_map<glm::ivec3, FreshSpan, BrickHash> fresh_;
    ChangeLog changes_;
};

/// A time as the cells hold it, from 0 up to kCutTickPeriod.
[[nodiscard]] inline double cutTick(double seconds) {
    return glm::mod(seconds * glsl::kCutTicksPerSecond, double{glsl::kCutTickPeriod});
}

/// The cell that holds `point`, or the nearest one on the grid, which spans ±134,000 km.
[[nodiscard]] inline glm::ivec3 cutCell(glm::dvec3 point) {
    return glm::clamp(glm::floor(point / glm::dvec3(glsl::kCutCellSize)), -0x1p30, 0x1p30);
}

} // namespace grassbake
