#include "tiff_files.h"

#include "common/image_files.h"
#include "common/import_test.h"
#include "image/write.h"

#include <tiffio.h>

namespace grassbake::test {
namespace {

using Images = ImportTest;

Image noiseImage(uint32_t channels, SampleType type, uint32_t width = 37, uint32_t height = 45) {
    std::mt19937 random(channels);
    return makeImage(width, height, channels, type,
                     [&](auto...) { return static_cast<double>(random() % 65536) / 65535; });
}

std::string pixelBytesOf(const Image& image) {
    return {image.samples<char>(), image.byteSize()};
}

bool samePixels(const Image& a, const Image& b) {
    return a.width == b.width && a.channels == b.channels && a.type == b.type && pixelBytesOf(a) == pixelBytesOf(b);
}

TEST_F(Images, PngIsExactForEveryLayoutAndFilter) {
    for (const SampleType type : {SampleType::U8, SampleType::U16})
        for (uint32_t channels = 1; channels <= 4; ++channels)
            for (const std::vector<uint8_t>& filters : {std::vector<uint8_t>{4}, {3, 4, 4, 0, 2, 1, 4}, {2, 3, 4}})
                for (const uint32_t width : {1u, 37u, 300u}) {
                    const Image image = noiseImage(channels, type, width);
                    ASSERT_TRUE(samePixels(imageOf("NOISE.PNG", pngOf(image, filters)), image))
                        << channels << " × " << width;
                }
}

TEST_F(Images, TallPngsWithTiedNeighboursAreExact) {
    std::mt19937 random(1);
    const Image image =
        makeImage(50, 700, 1, SampleType::U8, [&](auto...) { return static_cast<double>(random() % 6) / 5; });
    EXPECT_TRUE(samePixels(imageOf("tall.png", pngOf(image, {4, 4, 4, 4, 1, 4, 3})), image));
}

TEST_F(Images, PngIsExactAcrossBandsAndChunks) {
    const Image image = noiseImage(3, SampleType::U16, 701, 333);
    for (const std::vector<uint8_t>& filters : {std::vector<uint8_t>{4, 3, 1}, {2, 2, 0}}) {
        const std::string png = pngOf(image, filters);
        const size_t second = png.find("IDAT", 41) + 4; // a chunk's data is 12 bytes after that of the one before
        const std::string data = png.substr(41, second - 12 - 41) + png.substr(second, png.size() - second - 16);
        std::string split = png.substr(0, 33);
        for (size_t at = 0, size = 0; at < data.size(); at += size, size = 2 * size + 1)
            split += pngChunk("IDAT", data.substr(at, size));
        EXPECT_TRUE(samePixels(imageOf("whole.png", png), image));
        EXPECT_TRUE(samePixels(imageOf("split.png", split + pngChunk("IEND", "")), image));
    }
}

TEST_F(Images, PngSamplesUnderAByteSpanBlackToWhite) {
    const std::string bytes = pngOf(makeImage(2, 1, 1, SampleType::U8, [](auto...) { return 0b00011011 / 255.0; }));
    std::string header = bytes.substr(16, 13);
    header[3] = 5;
    header[8] = 2;
    const Image image = imageOf("grey.png", bytes.substr(0, 8) + pngChunk("IHDR", header) + bytes.substr(33));
    EXPECT_EQ(pixelBytesOf(image), bytesOf<uint8_t>({0, 85, 170, 255, 0}));
}

TEST_F(Images, PngWithTooFewRowsIsRefused) {
    const std::string png = pngOf(noiseImage(1, SampleType::U8));
    std::string header = png.substr(16, 13);
    header[7] = 46;
    EXPECT_THAT(refusalOf("map.png", png.substr(0, 8) + pngChunk("IHDR", header) + png.substr(33)),
                HasSubstr("does not inflate"));
}

TEST_F(Images, APngCutAnywhereIsSaidToBeCutOff) {
    const std::string png = pngOf(makeImage(900, 900, 1, SampleType::U8, [](auto...) { return 1; }));
    for (const size_t size : {size_t{20}, size_t{60}, png.size() / 2, png.size() - 13, png.size() - 1})
        EXPECT_THAT(refusalOf("map.png", png.substr(0, size)), StartsWith("input-cut-off")) << size;
}

TEST_F(Images, InterlacedPngIsPutInOrder) {
    // Of 2 × 2 pixels, passes 1 and 6 hold one each of the top row, and pass 7 the bottom row.
    const std::string header = bytesOf<uint8_t>({0, 0, 0, 2, 0, 0, 0, 2, 8, 0, 0, 0, 1});
    const std::string png = "\x89PNG\r\n\x1A\n" + pngChunk("IHDR", header) +
                            pngChunk("IDAT", deflated(bytesOf<char>({0, 'a', 0, 'b', 0, 'c', 'd'}))) +
                            pngChunk("IEND", "");
    EXPECT_EQ(pixelBytesOf(imageOf("interlaced.png", png)), "abcd");
    const std::array<std::optional<Channel>, 1> any{};
    EXPECT_EQ(pixelBytesOf(importMaps(folder / "interlaced.png", any).at(0)), "abcd");
}

TEST_F(Images, APngsTransparentColourBecomesAlpha) {
    for (const SampleType type : {SampleType::U8, SampleType::U16})
        for (const uint32_t channels : {1u, 3u}) {
            const auto value = [&](uint32_t x, uint32_t, uint32_t channel) { return channel < channels ? 0.3 * x : x; };
            const std::string png = pngOf(makeImage(2, 1, channels, type, value));
            const std::string black = pngChunk("tRNS", std::string(2 * channels, '\0'));
            EXPECT_TRUE(samePixels(imageOf("keyed.png", png.substr(0, 33) + black + png.substr(33)),
                                   makeImage(2, 1, channels + 1, type, value)));
        }
}

TEST_F(Images, PngPalettesAndTransparencyAreExpanded) {
    const std::string grey = pngOf(makeImage(2, 1, 1, SampleType::U8, [](uint32_t x, auto...) { return x / 255.0; }));
    std::string header = grey.substr(16, 13);
    header[9] = 3;
    const Image image =
        imageOf("palette.png", grey.substr(0, 8) + pngChunk("IHDR", header) + pngChunk("PLTE", "abcdef") +
                                   pngChunk("tRNS", "xy") + grey.substr(33));
    EXPECT_EQ(pixelBytesOf(image), "abcxdefy");
}

TEST_F(Images, ClassesAreAPalettesIndicesUnlessItIsGrey) {
    const Image indices = makeImage(4, 1, 1, SampleType::U8, [](uint32_t x, auto...) { return x / 255.0; });
    const std::string grey = pngOf(indices);
    const auto withPalette = [&](std::string_view colors) {
        std::string header = grey.substr(16, 13);
        header[9] = 3;
        return grey.substr(0, 8) + pngChunk("IHDR", header) + pngChunk("PLTE", colors) + grey.substr(33);
    };
    const auto picked = [](const std::filesystem::path& file, const std::vector<uint32_t>& classes) {
        return pixelBytesOf(importClassMap(file, classes, std::nullopt, {}));
    };
    const std::string secondAndLast("\0\xff\0\xff", 4);
    EXPECT_EQ(picked(folder.write("grey.png", grey), {1, 3}), secondAndLast);
    EXPECT_EQ(picked(folder.write("colors.png", withPalette("abcdefghijkl")), {1, 3}), secondAndLast);
    EXPECT_EQ(picked(folder.write("shrunk.png", withPalette("aaabbbcccddd")), {'b', 'd'}), secondAndLast);
    EXPECT_EQ(picked(writeTiff(folder / "cover.tif", indices, {.photometric = PHOTOMETRIC_PALETTE}), {1, 3}),
              secondAndLast);
    EXPECT_THAT(errorOf([&] { return picked(folder.write("photo.png", pngOf(noiseImage(3, SampleType::U8))), {1}); }),
                HasSubstr("A map of classes holds a number in each pixel"));
}

TEST_F(Images, DamagedPngTransparencyIsNotDropped) {
    const std::string png = pngOf(noiseImage(1, SampleType::U8));
    std::string key = pngChunk("tRNS", std::string(2, '\0'));
    key[9] = 1;
    EXPECT_THAT(refusalOf("map.png", png.substr(0, 33) + key + png.substr(33)), HasSubstr("tRNS"));
}

TEST_F(Images, DamagedAndHugePngsAreRefused) {
    std::string png = pngOf(noiseImage(1, SampleType::U8));
    expectCutsRefused("map.png", png);
    const std::string huge = std::string("\0\1\0\0\0\1\0\0\x10\6\0\0\0", 13);
    EXPECT_THAT(refusalOf("map.png", png.substr(0, 8) + pngChunk("IHDR", huge) + png.substr(33)),
                StartsWith("input-too-large"));
    png[100] ^= 1;
    EXPECT_THAT(refusalOf("map.png", png), HasSubstr("checksum"));
    EXPECT_THAT(refusalOf("map.png", "not an image at all"), HasSubstr("Save it as PNG"));
}

TEST_F(Images, TgaBmpAndJpegAreReadTopRowFirst) {
    const Image image =
        makeImage(40, 32, 3, SampleType::U8, [](uint32_t x, uint32_t y, uint32_t) { return (x + 4 * y) / 255.0; });
    for (const auto& [name, file] :
         {std::pair{"map.tga", tgaOf(image)}, {"map.bmp", bmpOf(image)}, {"map.jpg", jpegOf(image)}}) {
        const Image read = imageOf(name, file);
        ASSERT_EQ(read.byteSize(), image.byteSize());
        for (size_t sample = 0; sample < image.byteSize(); ++sample)
            ASSERT_NEAR(read.value(sample), image.value(sample), 0.01) << name;
        expectCutsRefused(name, file);
    }
}

TEST_F(Images, ExrKeepsFloatsAndChannelOrder) {
    for (const uint32_t channels : {1u, 3u, 4u}) {
        const Image image = noiseImage(channels, SampleType::F32);
        const std::string names = channels == 1 ? "Y" : std::string("RGBA", channels);
        const std::string file = exrOf({{image, names}});
        EXPECT_TRUE(samePixels(imageOf("map.exr", file), image));
        EXPECT_TRUE(
            samePixels(imageOf("upward.exr", exrOf({{.image = image, .channels = names, .bottomUp = true}})), image));
        expectCutsRefused("map.exr", file);
    }
}

TEST_F(Images, ExrOpensWithEveryCodecAndIsSavedOnlyWithALosslessOne) {
    const Image image = makeImage(70, 50, 3, SampleType::F32, [](uint32_t x, uint32_t y, uint32_t channel) {
        return 0.2 + 0.003 * x + 0.002 * y + 0.1 * channel;
    });
    using namespace Imf;
    for (const auto& [codec, lossless] : {std::pair{NO_COMPRESSION, true},
                                          {RLE_COMPRESSION, true},
                                          {ZIPS_COMPRESSION, true},
                                          {ZIP_COMPRESSION, true},
                                          {PIZ_COMPRESSION, true},
                                          {PXR24_COMPRESSION, false},
                                          {B44_COMPRESSION, false},
                                          {B44A_COMPRESSION, false},
                                          {DWAA_COMPRESSION, false},
                                          {DWAB_COMPRESSION, false}})
        for (const bool half : {false, true}) {
            SCOPED_TRACE(testing::Message() << "codec " << codec << ", half " << half);
            const std::string file = exrOf({{image, "RGB", half, codec}});
            const Image read = imageOf("map.exr", file);
            ASSERT_EQ(read.byteSize(), image.byteSize());
            for (size_t sample = 0; sample < 3 * image.pixelCount(); ++sample)
                ASSERT_NEAR(read.value(sample), image.value(sample), lossless ? 0.0005 : 0.02);
            EXPECT_THAT(refusalOf("map.exr", file.substr(0, file.size() - 1)), HasSubstr("EXR cannot be decoded"));
            const std::optional<std::string> saved = encodeLike(file, ".exr", read);
            ASSERT_EQ(saved.has_value(), lossless);
            EXPECT_TRUE(!saved || samePixels(imageOf("saved.exr", *saved), read));
        }
}

TEST_F(Images, AMultiPartExrGivesItsFirstPicture) {
    const ExrPart motion{noiseImage(2, SampleType::F32), "UV"};
    const Image image = noiseImage(3, SampleType::F32);
    const std::string file = exrOf({motion, {image, "RGB"}, {noiseImage(1, SampleType::F32), "Y"}});
    EXPECT_TRUE(samePixels(imageOf("parts.exr", file), image));
    EXPECT_EQ(encodeLike(file, ".exr", image), std::nullopt);
    EXPECT_THAT(refusalOf("motion.exr", exrOf({motion})), HasSubstr("neither R, G and B"));
}

TEST_F(Images, ExrIsCroppedAndPaddedToItsDisplayWindow) {
    const std::string file =
        exrOf({{makeImage(2, 2, 1, SampleType::F32, [](uint32_t x, uint32_t y, auto) { return 1 + x + 2 * y; }), "Y"}});
    const std::string name("displayWindow\0box2i\0\x10\0\0\0", 24);
    const Image image = imageOf(
        "moved.exr", replaced(file, name + bytesOf<int32_t>({0, 0, 1, 1}), name + bytesOf<int32_t>({1, -1, 2, 1})));
    EXPECT_EQ(pixelBytesOf(image), bytesOf<float>({0, 0, 2, 0, 4, 0}));
}

TEST_F(Images, TiledExrIsWholeWhereTilesOverhangIt) {
    constexpr int kSide = 16;
    const Image image = noiseImage(1, SampleType::F32);
    const auto attribute = [](std::string_view name, std::string_view type, const std::string& value) {
        return fmt::format("{1}{0}{2}{0}", '\0', name, type) + bytesOf<int32_t>({static_cast<int>(value.size())}) +
               value;
    };
    const std::string window = bytesOf<int32_t>({5, 7, 5 + 36, 7 + 44});
    const std::string zero(1, '\0');
    std::string file = "v/1\x01" + bytesOf<uint32_t>({0x202}) +
                       attribute("channels", "chlist", "Y" + zero + bytesOf<int32_t>({2, 0, 1, 1}) + zero) +
                       attribute("compression", "compression", zero) + attribute("dataWindow", "box2i", window) +
                       attribute("displayWindow", "box2i", window) + attribute("lineOrder", "lineOrder", zero) +
                       attribute("pixelAspectRatio", "float", bytesOf<float>({1})) +
                       attribute("screenWindowCenter", "v2f", bytesOf<float>({0, 0})) +
                       attribute("screenWindowWidth", "float", bytesOf<float>({1})) +
                       attribute("tiles", "tiledesc", bytesOf<int32_t>({kSide, kSide}) + zero) + zero;
    const size_t firstTile = file.size() + 9 * sizeof(uint64_t);
    std::string tiles;
    for (int tile = 0; tile < 9; ++tile) {
        const glm::ivec2 corner = glm::ivec2(tile % 3, tile / 3) * kSide;
        std::vector<float> samples;
        for (int y = corner.y; y < std::min(corner.y + kSide, 45); ++y)
            for (int x = corner.x; x < std::min(corner.x + kSide, 37); ++x)
                samples.push_back(image.samples<float>()[37 * y + x]);
        file += bytesOf<uint64_t>({firstTile + tiles.size()});
        tiles += bytesOf<int32_t>({tile % 3, tile / 3, 0, 0, 4 * static_cast<int>(samples.size())}) + bytesOf(samples);
    }
    EXPECT_TRUE(samePixels(imageOf("tiled.exr", file + tiles), image));
    EXPECT_TRUE(samePixels(imageOf("saved.exr", encodeLike(file + tiles, ".exr", image).value_or("")), image));
    expectCutsRefused("tiled.exr", file + tiles);
}

TEST_F(Images, TiffIsExactInStripsAndInTiledPlanes) {
    for (const SampleType type : {SampleType::U8, SampleType::U16, SampleType::F32})
        for (const bool tiled : {false, true}) {
            const Image image = noiseImage(3, type);
            const auto path =
                writeTiff(folder / "map.tif", image,
                          {type == SampleType::F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT, tiled, PHOTOMETRIC_RGB});
            EXPECT_TRUE(samePixels(importImage(path), image));
        }
    expectCutsRefused("map.tif", readText(folder / "map.tif"));
}

TEST_F(Images, TiffOrientationAndInvertedGreyAreUndone) {
    const Image stored = makeImage(1, 2, 1, SampleType::U8, [](uint32_t, uint32_t y, uint32_t) { return y * 0.2; });
    const Image image = importImage(writeTiff(
        folder / "map.tif", stored, {.photometric = PHOTOMETRIC_MINISWHITE, .orientation = ORIENTATION_BOTLEFT}));
    EXPECT_DOUBLE_EQ(image.value(0), 0.8);
    EXPECT_DOUBLE_EQ(image.value(1), 1);
}

TEST_F(Images, TiffPalettesAreExpandedTopRowFirst) {
    const Image indices = noiseImage(1, SampleType::U8);
    const Image wanted = makeImage(37, 45, 4, SampleType::U8, [&](uint32_t x, uint32_t y, uint32_t channel) {
        const double red = indices.value(37 * y + x);
        return std::array{red, 1 - red, 0.0, 1.0}[channel];
    });
    EXPECT_TRUE(
        samePixels(importImage(writeTiff(folder / "map.tif", indices, {.photometric = PHOTOMETRIC_PALETTE})), wanted));
}

} // namespace
} // namespace grassbake::test
