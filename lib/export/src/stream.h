#pragma once

#include "selection.h"

#include <grassbake/blade.h>
#include <grassbake/color.h>

#include <cstring>
#include <functional>

namespace grassbake::exporting {

/// A run of one piece's roots: all of them, unless the piece is very large.
struct Slice {
    const Piece* piece = nullptr;
    std::shared_ptr<const ChunkData> data;
    uint32_t begin = 0;
    uint32_t end = 0;

    [[nodiscard]] size_t bladeCount() const { return size_t{end - begin} * piece->layer->tuftBlades; }

    /// Calls `visit(const Blade&, PackedColor tipColor)` for each blade, in thinning order.
    template <class Visit>
    void forEachBlade(const Visit& visit) const {
        const Layer& layer = *piece->layer;
        const BladeDecoder decoder(layer, *piece->chunk);
        const PackedColor layerColor = packColor(layer.look.tipColor);
        for (uint32_t root = begin; root < end; ++root)
            for (uint32_t member = 0; member < layer.tuftBlades; ++member)
                visit(decoder(data->roots[root], member), layer.hasColor ? data->colors[root] : layerColor);
    }
};

/// Bytes that grow without being cleared first, and keep their memory from one batch to the next.
class Buffer {
public:
    /// Room for `size` more bytes. What is put there counts once keep() is told where it ends.
    [[nodiscard]] char* room(size_t size) {
        if (bytes_.size() < used_ + size)
            bytes_.resize(2 * (used_ + size));
        return bytes_.data() + used_;
    }
    void keep(const char* end) { used_ = static_cast<size_t>(end - bytes_.data()); }
    void append(std::string_view text) { keep(std::copy(text.begin(), text.end(), room(text.size()))); }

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

/// Calls `encode` for every slice, on several threads, and `write` with what it appended, in order, on one at a time.
void streamSlices(const Selection& selection, const std::function<void(const Slice&, Buffer&)>& encode,
                  const std::function<void(std::span<const std::byte>)>& write);

} // namespace grassbake::exporting
