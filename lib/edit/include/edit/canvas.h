#pragma once

#include "bake/rules.h"

#include <grassbake/box.h>

#include <deque>

namespace grassbake::edit {

using TexelBox = Box<2, int>;

/// One channel of a map file that is being painted. The baker shares its pixels.
class Canvas {
public:
    static constexpr int kPageSide = 64;

    /// `pixels` is one channel, U8 or U16, as `path` has it now.
    Canvas(std::filesystem::path path, std::optional<Channel> fileChannel, Image pixels);

    [[nodiscard]] glm::ivec2 size() const { return {image.width, image.height}; }
    [[nodiscard]] uint16_t white() const { return image.type == SampleType::U8 ? 255 : 65535; }
    [[nodiscard]] uint16_t sample(glm::ivec2 texel) const;
    void setSample(glm::ivec2 texel, uint16_t value);

    /// Says that the file now holds these pixels.
    void markSaved();
    /// Whether the pixels differ from those last read or saved.
    [[nodiscard]] bool isPainted() const;
    /// Whether `map` is what was last read or saved.
    [[nodiscard]] bool cameFrom(const Image& map) const;

    /// Around the texels changed since the last call, a box for each page.
    [[nodiscard]] std::vector<TexelBox> takeChanges();

    std::filesystem::path file;
    std::optional<Channel> channel; ///< as the recipe has it
    Image image;
    bool isNew = false; ///< it has no file yet

private:
    uint64_t savedChecksum_ = 0;
    mutable std::optional<bool> painted_; ///< worked out when asked for
    std::vector<TexelBox> changes_;       ///< by page
    std::vector<size_t> changedPages_;
};

/// Undo and redo, by pages. Past `maxBytes` the oldest strokes are forgotten.
class History {
public:
    explicit History(size_t maxBytes = size_t{512} << 20) : maxBytes_(maxBytes) {}

    /// A texel as it was before the stroke in progress. Call this before changing it.
    uint16_t original(const std::shared_ptr<Canvas>& canvas, glm::ivec2 texel);
    /// False if the stroke changed nothing.
    bool endStroke();

    [[nodiscard]] bool canUndo() const { return !done_.empty(); }
    [[nodiscard]] bool canRedo() const { return !undone_.empty(); }
    /// These two return false if there is no such stroke.
    bool undo() { return replay(done_, undone_); }
    bool redo() { return replay(undone_, done_); }
    void forget(const Canvas& canvas);

private:
    struct Key {
        std::shared_ptr<Canvas> canvas;
        int x, y; ///< the page's first texel

        auto operator<=>(const Key&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
    };
    using Samples = std::vector<uint16_t>;
    using Stroke = std::map<Key, Samples>;

    /// Calls visit(texel, its index in Samples).
    template <class Visit>
    static void forEachTexel(const Key& page, const Visit& visit);
    bool replay(std::deque<Stroke>& from, std::deque<Stroke>& to);

    size_t maxBytes_;
    Stroke current_;
    const Stroke::value_type* lastPage_ = nullptr;
    std::deque<Stroke> done_, undone_;
};

/// The file that `map` stands for on a ground.
[[nodiscard]] const std::filesystem::path& fileOf(const MapLookup& map, const Ground& ground);

/// Whether two paths name one file, which need not exist yet.
[[nodiscard]] bool sameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// Calls visit(map) for each of a layer's maps whose pixels the baker reads as they are: all but colour.
template <class Layer, class Visit>
void forEachLiveMap(Layer& layer, const Visit& visit) {
    forEachMap(layer, [&](auto& map, bool isColor) {
        if (!isColor)
            visit(map);
    });
}

} // namespace grassbake::edit
