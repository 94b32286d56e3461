#pragma once

#include "export/export.h"

namespace grassbake::exporting {

/// Whether a chunk's plants stay mixed as they grow, or each gets an excerpt of its own.
enum class PlantOrder { Mixed, Apart };

/// The part of one chunk that an export takes.
struct Excerpt {
    const Layer* layer = nullptr;
    const Chunk* chunk = nullptr;
    size_t layerIndex = 0;   ///< into Selection::layers()
    uint32_t prefix = 0;     ///< roots that the thinning keeps
    uint32_t rootCount = 0;  ///< those of them in the region that grow its plant; at least 1
    uint64_t firstBlade = 0; ///< the blades of all earlier excerpts
    uint64_t bladeCount = 0;
    std::optional<uint8_t> plant; ///< into the layer's plants, if it takes the blades of only one
    float widening = 1;           ///< multiplies each blade's width

    /// How many of the blades on `roots` it takes.
    [[nodiscard]] uint64_t bladesOn(std::span<const PackedRoot> roots) const;
    /// Around all of the chunk's roots.
    [[nodiscard]] WorldBox bounds() const { return layer->toWorld(layer->bounds(*chunk)); }
    /// Exported float positions are relative to this point, in metres.
    [[nodiscard]] glm::dvec3 origin() const { return bounds().min; }
};

/// Which blades an export takes. Counting them reads only the chunks on the region's edge, and those whose
/// plants are set apart.
class Selection {
public:
    Selection(const Reader& file, const ExportOptions& options, PlantOrder plantOrder);

    [[nodiscard]] const Reader& file() const { return file_; }
    /// The chosen layers, in the file's order. Formats number them by their place here.
    [[nodiscard]] const std::vector<const Layer*>& layers() const { return layers_; }
    [[nodiscard]] const std::vector<Excerpt>& excerpts() const { return excerpts_; }
    [[nodiscard]] uint64_t bladeCount() const { return bladeCount_; }

    /// The roots of `excerpt`, in thinning order.
    [[nodiscard]] ChunkData read(const Excerpt& excerpt) const;

private:
    void addExcerpts(const Layer& layer, const ExportOptions& options, PlantOrder plantOrder);
    void addEachPlant(const Excerpt& whole);
    void add(Excerpt excerpt);
    [[nodiscard]] bool contains(glm::dvec3 point) const;
    [[nodiscard]] bool contains(const WorldBox& box) const { return contains(box.min) && contains(box.max); }

    const Reader& file_;
    WorldBox region_;
    std::vector<const Layer*> layers_;
    std::vector<Excerpt> excerpts_;
    uint64_t bladeCount_ = 0;
};

/// From 0 up to 1, by a hash of the cell. Rounding by it lets small chunks keep their share of a thinning on average.
[[nodiscard]] double ditherOf(const Chunk& chunk);

/// The Error for a selection that a format cannot hold. `limit` completes "but ...".
[[nodiscard]] Error tooManyBlades(const Selection& selection, const std::filesystem::path& output,
                                  std::string_view limit, double fittingShare);

} // namespace grassbake::exporting
