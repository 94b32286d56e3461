#pragma once

#include "selection.h"

#include <grassbake/blade.h>
#include <grassbake/color.h>

#include <fmt/compile.h>

#include <array>
#include <cstring>
#include <functional>
#include <utility>

namespace grassbake::exporting {

/// A run of one excerpt's roots: all of them, unless the excerpt is very large.
struct Slice {
    const Excerpt* excerpt = nullptr;
    std::shared_ptr<const ChunkData> data;
    uint32_t begin = 0;
    uint32_t end = 0;
    uint64_t firstBlade = 0; ///< the blades of all earlier slices
    size_t bladeCount = 0;

    /// Calls `visit(const ColoredBlade&, size_t plant)` for each blade, in thinning order. `plant` is an index into the
    /// layer's plants, or 0 if it has none.
    template <class Visit>
    void forEachBlade(const Visit& visit) const {
        const Layer& layer = *excerpt->layer;
        std::array<ColoredBlade, 4 * kMaxTuftBlades> room;
        std::array<uint8_t, 4 * kMaxTuftBlades> plants{};
        const std::optional<uint8_t> only = excerpt->plant;
        const size_t stride = room.size() / layer.tuftBlades;
        for (size_t first = begin; first < end; first += stride) {
            const size_t roots = std::min(stride, end - first);
            const std::span blades = std::span(room).first(roots * layer.tuftBlades);
            decodeBlades(layer, *excerpt->chunk, std::span(data->roots).subspan(first, roots),
                         layer.hasColor ? std::span(data->colors).subspan(first, roots) : std::span<PackedColor>(),
                         blades, std::span(plants).first(layer.plants.empty() ? 0 : blades.size()));
            for (size_t index = 0; index < blades.size(); ++index) {
                blades[index].width *= excerpt->widening;
                if (!only || plants[index] == *only)
                    visit(blades[index], size_t{plants[index]});
            }
        }
    }
};

/// packColor() to within one step, from a table.
class ColorPacker {
public:
    ColorPacker() {
        for (size_t index = 0; index < table_.size(); ++index)
            table_[index] = static_cast<uint8_t>(packColor(glm::vec3((static_cast<float>(index) + 0.5F) / kSteps)));
    }

    [[nodiscard]] glm::u8vec3 operator()(glm::vec3 linear) const {
        const auto pack = [&](float value) { return table_[std::min(static_cast<uint32_t>(value * kSteps), kSteps)]; };
        return {pack(linear.r), pack(linear.g), pack(linear.b)};
    }

private:
    static constexpr uint32_t kSteps = 4096;
    std::array<uint8_t, kSteps + 1> table_{};
};

/// Bytes that grow without being cleared first, and keep their memory from one batch to the next.
class Buffer {
public:
    /// Appends `size` bytes, which the caller must fill, and returns the first.
    [[nodiscard]] char* extend(size_t size) {
        if (bytes_.size() < used_ + size)
            bytes_.resize(2 * (used_ + size));
        return bytes_.data() + std::exchange(used_, used_ + size);
    }
    void append(std::string_view text) { std::ranges::copy(text, extend(text.size())); }
    /// `format` is an FMT_COMPILE string, and the text has at most `maxBytes`.
    void print(size_t maxBytes, const auto& format, const auto&... values) {
        const char* end = fmt::format_to(extend(maxBytes), format, values...);
        used_ = static_cast<size_t>(end - bytes_.data());
    }

    void dropLast() { --used_; }
    void clear() { used_ = 0; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(bytes_).first(used_)); }

private:
    std::vector<char> bytes_;
    size_t used_ = 0;
};

/// Copies `values` to `out` end to end, and moves `out` past them.
template <class... Values>
void put(char*& out, const Values&... values) {
    ((std::memcpy(out, &values, sizeof(values)), out += sizeof(values)), ...);
}

using EncodeSlice = std::function<void(const Slice&, std::span<Buffer> streams)>;

/// Calls `encode` for every slice, on several threads, with a buffer for each of `streamOffsets`. What it appends to
/// one is written to `sink` from that offset on, in the order of the slices.
void streamSlices(const Selection& selection, ByteSink& sink, std::vector<uint64_t> streamOffsets,
                  const EncodeSlice& encode);

} // namespace grassbake::exporting
