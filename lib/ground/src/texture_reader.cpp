#include "texture_reader.h"

#include "base/text.h"
#include "image/read.h"

#include <fmt/core.h>
#include <glm/gtc/packing.hpp>

namespace grassbake {
namespace {

/// The channel that an image of opacity holds it in: its alpha if that varies, and otherwise its grey or green.
uint32_t opacityChannelOf(const Image& image) {
    const uint32_t last = image.channels - 1;
    for (size_t pixel = 0; image.channels % 2 == 0 && pixel < image.pixelCount(); ++pixel)
        if (image.value(pixel * image.channels + last) < 1)
            return last;
    return image.channels < 3 ? 0 : 1;
}

/// `color` may have no pixels, and is then white.
Image withOpacity(const Image& color, const Image& opacity) {
    Image joined = Image::allocate(std::max(color.width, opacity.width), std::max(color.height, opacity.height), 4,
                                   SampleType::U8);
    const uint32_t alpha = opacityChannelOf(opacity);
    for (size_t y = 0; y < joined.height; ++y) {
        for (size_t x = 0; x < joined.width; ++x) {
            const auto valueOf = [&](const Image& image, uint32_t channel) {
                const size_t pixel = y * image.height / joined.height * image.width + x * image.width / joined.width;
                return image.pixels ? image.value(pixel * image.channels + channel) : 1.0;
            };
            const uint32_t step = color.channels < 3 ? 0 : 1;
            joined.samples<uint32_t>()[y * joined.width + x] = glm::packUnorm4x8(
                glm::dvec4(valueOf(color, 0), valueOf(color, step), valueOf(color, 2 * step), valueOf(opacity, alpha)));
        }
    }
    return joined;
}

} // namespace

std::string warningOf(std::string_view outcome, const Error& error) {
    return fmt::format("warning: {}: {}. {}", outcome, printable(error.what()), printable(error.remedy()));
}

Image TextureReader::read(const TextureSource& source, const std::filesystem::path& owner) {
    const auto [entry, isNew] = decoded_.try_emplace(source);
    if (!isNew || source.empty())
        return entry->second;
    if (!source.file.empty())
        files_.push_back(source.file);
    try {
        entry->second = importTexture(source, owner);
    } catch (const Error& error) {
        warnings_.push_back(warningOf(printable(toUtf8(owner.filename())) + " is drawn without a texture", error));
    }
    return entry->second;
}

Image TextureReader::readCutOut(const Material& material, const std::filesystem::path& owner) {
    Image color = read(material.baseColorTexture, owner);
    const Image opacity = read(material.opacityTexture, owner);
    if (!opacity.pixels || opacity.pixels == color.pixels) // one image in both slots means its alpha
        return color;
    Image& joined = cutOuts_[{material.baseColorTexture, material.opacityTexture}];
    if (!joined.pixels)
        joined = withOpacity(color, opacity);
    return joined;
}

} // namespace grassbake
