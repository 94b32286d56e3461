// JPEG, TGA and BMP. stb is compiled here with internal linkage, because other libraries export copies of their own.

#include "codecs.h"

#include "base/parsing.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_HDR
#define STBI_NO_PNG
#include <stb_image.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include <cstdlib>
#include <exception>

namespace grassbake::importer {
namespace {

/// Feeds stb_image, which takes the end of a file for zeros and would make up the missing pixels.
struct StbStream {
    const ByteSource& file;
    uint64_t position = 0;
    bool ranOut = false;
    std::exception_ptr failure;

    static int read(void* user, char* data, int wanted) {
        auto& self = *static_cast<StbStream*>(user);
        const uint64_t size = std::min(static_cast<uint64_t>(wanted), self.file.size() - self.position);
        // stb asks for 128 bytes to refill its buffer; anything else it needs whole.
        self.ranOut |= size < static_cast<uint64_t>(wanted) && (size == 0 || wanted != 128);
        try {
            self.file.read(self.position, std::as_writable_bytes(std::span(data, size)));
        } catch (...) { // must not unwind through C
            self.failure = std::current_exception();
            self.position = self.file.size();
            return 0;
        }
        self.position += size;
        return static_cast<int>(size);
    }
    static void skip(void* user, int count) {
        auto& self = *static_cast<StbStream*>(user);
        self.position = std::min(self.position + static_cast<uint64_t>(count), self.file.size());
    }
    static int atEnd(void* user) {
        const auto& self = *static_cast<StbStream*>(user);
        return self.position == self.file.size() ? 1 : 0;
    }

    StbStream* rewound() {
        position = 0;
        ranOut = false;
        return this;
    }
};

constexpr stbi_io_callbacks kStbCallbacks{StbStream::read, StbStream::skip, StbStream::atEnd};

std::optional<std::string> encodeWithStb(const Image& image, decltype(&stbi_write_tga_to_func) write) {
    std::string bytes;
    const auto keep = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<char*>(data), static_cast<size_t>(size));
    };
    if (write(keep, &bytes, static_cast<int>(image.width), static_cast<int>(image.height),
              static_cast<int>(image.channels), image.pixels.get()) == 0)
        return std::nullopt;
    return bytes;
}

} // namespace

Image readWithStb(const ByteSource& file, ImageUse use) {
    StbStream stream{file};
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!stbi_info_from_callbacks(&kStbCallbacks, &stream, &width, &height, &channels))
        throw unsupported(file, "it as an image: it is damaged, or of an unknown format",
                          "Save it as PNG, JPEG, TGA, BMP, EXR or TIFF.");
    const SampleType type =
        stbi_is_16_bit_from_callbacks(&kStbCallbacks, stream.rewound()) ? SampleType::U16 : SampleType::U8;
    const auto columns = static_cast<uint64_t>(width);
    const auto rows = static_cast<uint64_t>(std::abs(int64_t{height})); // negative in a top-down BMP
    const uint64_t pixelBytes = static_cast<uint64_t>(channels) * sampleBytes(type);
    requireImageSize(file, columns, rows, pixelBytes, use);
    requireWithinLimit(file, columns * rows * pixelBytes, uint64_t{1} << 30, "bytes of pixels in this format");

    const auto load = [&](auto function) -> void* {
        return function(&kStbCallbacks, stream.rewound(), &width, &height, &channels, 0);
    };
    std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
        type == SampleType::U16 ? load(stbi_load_16_from_callbacks) : load(stbi_load_from_callbacks), stbi_image_free);
    if (stream.failure)
        std::rethrow_exception(stream.failure);
    if (stream.ranOut)
        throw cutOff(file);
    if (!pixels)
        throw malformed(file, "the image cannot be decoded: {}", stbi_failure_reason() ? stbi_failure_reason() : "");

    Image image = Image::allocate(static_cast<uint32_t>(width), static_cast<uint32_t>(height),
                                  static_cast<uint32_t>(channels), type);
    std::memcpy(image.pixels.get(), pixels.get(), image.byteSize());
    return image;
}

std::optional<std::string> encodeBmp(const Image& image) {
    return encodeWithStb(image, stbi_write_bmp_to_func);
}

std::optional<std::string> encodeTga(const Image& image) {
    return encodeWithStb(image, stbi_write_tga_to_func);
}

} // namespace grassbake::importer
