#include "edit/map_file.h"

#include "base/paths.h"
#include "base/text.h"
#include "edit/sources.h"
#include "image/read.h"
#include "image/write.h"
#include "recipe/recipe_edit.h"
#include "recipe/recipe_file.h"
#include "recipe/tiles.h"

#include <grassbake/file.h>

#include <fmt/core.h>

namespace grassbake::edit {
namespace {

using Path = std::filesystem::path;

bool samePixels(const Image& a, const Image& b) {
    return a.pixels && b.pixels && a.width == b.width && a.byteSize() == b.byteSize() &&
           std::memcmp(a.pixels.get(), b.pixels.get(), a.byteSize()) == 0;
}

/// What `read` gives, or an image without pixels if it throws Error.
template <class Read>
Image orNoImage(const Read& read) {
    try {
        return read();
    } catch (const Error&) {
        return {};
    }
}

Image mapIn(const Image& image, std::optional<Channel> channel) {
    return image.pixels ? orNoImage([&] { return extractMap(image, channel, {}); }) : Image{};
}

void setValue(const Image& image, size_t index, double value) {
    value = image.type == SampleType::F32 || (value > 0 && value < 1) ? value : value >= 1 ? 1 : 0;
    switch (image.type) {
    case SampleType::U8: image.samples<uint8_t>()[index] = static_cast<uint8_t>(std::lround(value * 255)); break;
    case SampleType::U16: image.samples<uint16_t>()[index] = static_cast<uint16_t>(std::lround(value * 65535)); break;
    case SampleType::F32: image.samples<float>()[index] = static_cast<float>(value);
    }
}

bool varies(const Image& image, uint32_t index) {
    const auto shown = [&](size_t pixel) { return std::clamp(image.value(pixel * image.channels + index), 0.0, 1.0); };
    for (size_t pixel = 1; pixel < image.pixelCount(); ++pixel)
        if (shown(pixel) != shown(0))
            return true;
    return false;
}

/// The channels that a lookup stands for. One that names none stands for all that vary, as in a grey RGB image.
std::vector<uint32_t> channelsOf(const Image& image, std::optional<Channel> channel) {
    if (channel)
        return {channel == Channel::Alpha ? image.channels - 1
                : image.channels < 3      ? 0
                                          : static_cast<uint32_t>(*channel)};
    std::vector<uint32_t> varying;
    for (uint32_t index = 0; index < image.channels; ++index)
        if (varies(image, index))
            varying.push_back(index);
    return !varying.empty() ? varying : image.channels < 3 ? std::vector{0U} : std::vector{0U, 1U, 2U};
}

Channel channelAt(const Image& image, uint32_t index) {
    return image.channels == 2 && index == 1 ? Channel::Alpha : static_cast<Channel>(index);
}

/// `channels` is the image's own number, or if it has one, how many times to repeat that.
Image converted(const Image& image, SampleType type, uint32_t channels) {
    Image copy = Image::allocate(image.width, image.height, channels, type);
    for (size_t index = 0; index < copy.pixelCount() * channels; ++index)
        setValue(copy, index, image.value(channels == image.channels ? index : index / channels));
    return copy;
}

/// Changes only the painted texels, since a float file holds more than its canvas does.
void applyPaint(const Image& stored, std::span<const Canvas* const> canvases) {
    std::vector<std::pair<Image, std::vector<uint32_t>>> before;
    for (const Canvas* canvas : canvases) {
        const std::vector<uint32_t> channels = channelsOf(stored, canvas->channel);
        before.emplace_back(mapIn(stored, channelAt(stored, channels.front())), channels);
    }
    for (size_t index = 0; index < canvases.size(); ++index) {
        const Image& painted = canvases[index]->image;
        for (size_t pixel = 0; pixel < stored.pixelCount(); ++pixel)
            if (const double value = painted.value(pixel); value != before[index].first.value(pixel))
                for (const uint32_t channel : before[index].second)
                    setValue(stored, pixel * stored.channels + channel, value);
    }
}

/// Of the ground alone: the folder of a layer's paint may not have been saved yet.
std::vector<Ground> groundTilesOf(const Recipe& recipe) {
    Recipe tiles{.ground = recipe.ground};
    findTiles(tiles);
    return std::move(tiles.ground);
}

/// Points the grounds' named maps at where `file` has moved. A tile of a pattern gets an entry of its own for that.
std::string followGroundMaps(std::string text, const Path& path, const MapFile& file) {
    const auto repoint = [&](Ground& ground) {
        std::vector<std::string> names;
        for (auto& [name, named] : ground.maps) {
            if (sameFile(named, file.original)) {
                named = file.path;
                names.push_back(name);
            }
        }
        return names;
    };
    Recipe recipe = parseRecipe(text, path);
    size_t entries = recipe.ground.size();
    for (size_t ground = 0; ground < entries; ++ground)
        for (const std::string& name : repoint(recipe.ground[ground]))
            text = setRecipeValue(text, path, {"ground", ground, "maps", name}, fileText(file.path, path));
    for (Ground& tile : groundTilesOf(recipe))
        if (!repoint(tile).empty())
            text = setRecipeValue(text, path, {"ground", entries++}, groundText(tile, path));
    return text;
}

} // namespace

Image decodeImage(const std::string& bytes) {
    const auto data = std::as_bytes(std::span(bytes));
    const TextureSource source{.embedded = std::make_shared<std::vector<std::byte>>(data.begin(), data.end())};
    return orNoImage([&] { return importTexture(source, {}); });
}

Error changedOnDisk(const Path& map) {
    return {std::string(kChangedOnDiskError), toUtf8(map) + ": the map has changed on disk since it was painted here",
            "Overwrite it, or discard your changes."};
}

MapFile paintMapFile(std::span<const Canvas* const> canvases, bool overwrite) {
    const Canvas& first = *canvases.front();
    MapFile file{first.file, first.file, stampOf(first.file)};
    const std::string original = isThere(first.file) ? readWhole(*openFile(first.file)) : "";
    Image stored = decodeImage(original);
    bool fits = true;
    for (const Canvas* canvas : canvases) {
        const Image map = mapIn(stored, canvas->channel);
        if (!overwrite && !(map.pixels && canvas->cameFrom(map)))
            throw changedOnDisk(first.file);
        fits = fits && map.pixels && map.width == canvas->image.width && map.height == canvas->image.height;
    }
    if (!fits) // nothing on disk can be kept with the paint
        stored = converted(first.image, first.image.type, canvases.size() > 1 || first.channel ? 4 : 1);

    const Channel unnamed = channelAt(stored, channelsOf(stored, std::nullopt).front());
    const bool hadUnnamed = mapIn(stored, std::nullopt).pixels != nullptr;
    applyPaint(stored, canvases);

    const auto keepsThePaint = [&](const Image& image) {
        return std::ranges::all_of(canvases, [&](const Canvas* canvas) {
            return samePixels(mapIn(image, canvas->channel.value_or(unnamed)), canvas->image);
        });
    };
    const auto sameFormat = fits ? encodeLike(original, extensionOf(first.file), stored) : std::nullopt;
    Image readBack = sameFormat ? decodeImage(*sameFormat) : Image{};
    // Only half floats may round. A BMP whose alpha is all 0, say, reads back as opaque.
    if (sameFormat && readBack.pixels && (stored.type == SampleType::F32 || samePixels(readBack, stored))) {
        file.bytes = *sameFormat;
    } else {
        readBack = stored.type == SampleType::F32 ? converted(stored, SampleType::U16, stored.channels) : stored;
        file.bytes = encodePng(readBack);
        file.path = unusedPath(first.file.parent_path() / (first.file.stem() += "_painted.png"));
    }
    if (hadUnnamed && !samePixels(mapIn(readBack, std::nullopt), mapIn(readBack, unnamed)))
        file.channelToName = unnamed;
    file.exact = keepsThePaint(readBack);
    return file;
}

std::string followMapFile(std::string text, const Path& path, const MapFile& file) {
    const Recipe recipe = parseRecipe(text, path);
    const std::vector<Ground> tiles = groundTilesOf(recipe);
    const bool moved = file.path != file.original;
    const auto follow = [&](const MapLookup& map, const KeyPath& keys) {
        const auto set = [&](const char* key, const std::string& json) {
            text = setRecipeValue(text, path, keys / key, json);
        };
        if (std::ranges::none_of(tiles, [&](const Ground& on) { return sameFile(fileOf(map, on), file.original); }))
            return;
        if (moved && map.name.empty())
            set("file", fileText(file.path, path));
        if (file.channelToName && !map.channel)
            set("channel", fmt::format("\"{}\"", "rgba"[static_cast<int>(*file.channelToName)]));
    };
    for (size_t layer = 0; layer < recipe.layers.size(); ++layer) {
        const LayerRecipe& settings = recipe.layers[layer];
        for (size_t map = 0; map < settings.visibility.size(); ++map)
            follow(settings.visibility[map], {"layers", layer, "visibility", map});
        if (settings.sizeMap)
            follow(*settings.sizeMap, {"layers", layer, "size_map"});
    }
    return moved ? followGroundMaps(text, path, file) : text;
}

} // namespace grassbake::edit
