#include "codecs.h"
#include "map_builder.h"
#include "tiff_file.h"

#include "base/parsing.h"

#include <bitset>

namespace grassbake {

Image importClassMap(const ImageInput& input, std::span<const uint32_t> classes, std::optional<Channel> channel,
                     const RawLayout& raw) {
    using namespace importer;
    const auto file = openImage(input);
    const Image numbers = signatureOf(*file) == ImageSignature::Tiff
                              ? readStoredPixels(TiffFile(*file), true).image
                              : readImageInput(*file, input, ImageUse::Classes, raw);
    const uint32_t own = channelOfNumbers(numbers, channel, input.path,
                                          "A map of classes holds a number in each pixel. Save it as grey or with a "
                                          "palette, or name the \"channel\" that has the numbers.");
    std::bitset<UINT16_MAX + 1> isWanted;
    for (const uint32_t number : classes)
        isWanted.set(number);

    Image map = Image::allocate(numbers.width, numbers.height, 1, SampleType::U8);
    withSampleType(numbers.type, [&]<class Sample>(Sample) {
        for (size_t pixel = 0; pixel < map.pixelCount(); ++pixel) {
            const float number = numbers.samples<Sample>()[pixel * numbers.channels + own] + 0.5F;
            const bool isClass = number >= 0 && number < UINT16_MAX + 1 && isWanted[static_cast<size_t>(number)];
            map.samples<uint8_t>()[pixel] = isClass ? 255 : 0;
        }
    });
    return map;
}

} // namespace grassbake
