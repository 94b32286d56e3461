#include "tiff_files.h"

#include "common/import_test.h"

namespace grassbake::test {
namespace {

using testing::IsNan;

constexpr uint32_t kPixelScale = 33550;

/// `stored(x, y, channel)` is a sample as the file holds it. A negative integer wraps.
Image storedImage(uint32_t width, uint32_t height, uint32_t channels, SampleType type,
                  const std::function<double(uint32_t, uint32_t, uint32_t)>& stored) {
    const double white = whiteOf(type);
    return makeImage(width, height, channels, type, [&](uint32_t x, uint32_t y, uint32_t channel) {
        const double value = stored(x, y, channel);
        return (value < 0 && type != SampleType::F32 ? value + white + 1 : value) / white;
    });
}

/// Two rows of `left` and `right`.
Image pairOf(SampleType type, double left, double right) {
    return storedImage(2, 2, 1, type, [=](uint32_t x, auto...) { return x == 0 ? left : right; });
}

Image rollingHills(SampleType type, uint32_t side = 33) {
    return makeImage(side, side, 1, type, [](uint32_t x, uint32_t y, uint32_t) {
        return 0.5 + 0.2 * std::sin(x / 3.0) * std::cos(y / 4.0);
    });
}

std::string bytesIn(const Image& image, bool swapped = false) {
    std::string bytes(reinterpret_cast<const char*>(image.pixels.get()), image.byteSize());
    for (char* sample = bytes.data(); swapped && sample < bytes.data() + bytes.size();
         sample += sampleBytes(image.type))
        std::reverse(sample, sample + sampleBytes(image.type));
    return bytes;
}

double storedAt(const Heights& heights, size_t index) {
    return heights.samples.value(index) * whiteOf(heights.samples.type);
}

class HeightsFile : public ImportTest {
protected:
    [[nodiscard]] Heights tiff(const Image& image, const TiffOptions& options, const HeightsOptions& read = {}) const {
        return importHeights(writeTiff(folder / "dem.tif", image, options), read);
    }

    [[nodiscard]] std::vector<double> firstTwo(const Image& image, const TiffOptions& options,
                                               const HeightsOptions& read = {}) const {
        const Heights heights = tiff(image, options, read);
        return {storedAt(heights, 0), storedAt(heights, 1)};
    }
};

const TiffOptions kFloats{.sampleFormat = SAMPLEFORMAT_IEEEFP};
const TiffOptions kSigned{.sampleFormat = SAMPLEFORMAT_INT};

TEST_F(HeightsFile, TaggedNoDataIsAVoid) {
    const auto tagged = [](TiffOptions options, const char* mark) {
        options.texts[TIFFTAG_GDAL_NODATA] = mark;
        return options;
    };
    EXPECT_THAT(firstTwo(pairOf(SampleType::F32, -1, 812.5), tagged(kFloats, "-1")), ElementsAre(IsNan(), 812.5));
    EXPECT_THAT(firstTwo(pairOf(SampleType::F32, -3.4028234e38, 0), kFloats), ElementsAre(IsNan(), 0));
    EXPECT_THAT(firstTwo(pairOf(SampleType::U16, -500, -1), tagged(kSigned, "-500")), ElementsAre(IsNan(), -1));
    EXPECT_THAT(firstTwo(pairOf(SampleType::U16, 0, 9), tagged({}, "0")), ElementsAre(IsNan(), 9));
    EXPECT_EQ(tiff(pairOf(SampleType::U16, 0, 9), tagged({}, "0")).header.white, 65535);
}

TEST_F(HeightsFile, UntaggedVoidsAreNamedOrLieFarBelowTheirNeighbours) {
    EXPECT_THAT(firstTwo(pairOf(SampleType::U16, -32768, 40), kSigned), ElementsAre(IsNan(), 40));
    EXPECT_THAT(firstTwo(pairOf(SampleType::F32, -9999, -400), kFloats), ElementsAre(IsNan(), -400));
    EXPECT_THAT(firstTwo(pairOf(SampleType::F32, -9999, -9999), kFloats), ElementsAre(IsNan(), IsNan()));
    EXPECT_THAT(firstTwo(pairOf(SampleType::F32, -9999, -9950), kFloats), ElementsAre(-9999, -9950)) << "a trench";

    const Heights named = importHeights(folder.write("h.png", pngOf(pairOf(SampleType::U8, 7, 8))), {.noData = 7});
    EXPECT_THAT((std::vector{storedAt(named, 0), storedAt(named, 1)}), ElementsAre(IsNan(), 8));
    EXPECT_EQ(named.header.white, 255);
}

TEST_F(HeightsFile, ATileThatIsLeftOutIsNoDataOrElseZero) {
    const Image level = storedImage(32, 32, 1, SampleType::U16, [](auto...) { return 70; });
    TiffOptions sparse{.sampleFormat = SAMPLEFORMAT_INT, .tiledInPlanes = true, .tileLeftOut = 0};
    EXPECT_EQ(storedAt(tiff(level, sparse), 15), 0);
    sparse.texts[TIFFTAG_GDAL_NODATA] = "-1";
    EXPECT_THAT(storedAt(tiff(level, sparse), 15), IsNan());
    EXPECT_EQ(storedAt(tiff(level, sparse), 16), 70);
}

TEST_F(HeightsFile, MasksAndAlphaMarkVoids) {
    const Image level = pairOf(SampleType::U16, 30, 31);
    EXPECT_THAT(firstTwo(level, {.mask = pairOf(SampleType::U8, 0, 1)}), ElementsAre(IsNan(), 31));
    const Image withAlpha = storedImage(
        2, 2, 2, SampleType::U16, [](uint32_t x, uint32_t, uint32_t band) { return band == 0 ? 30 + x : 255 * x; });
    EXPECT_THAT(firstTwo(withAlpha, {.lastBandIsAlpha = true}), ElementsAre(IsNan(), 31));

    const auto beside = writeTiff(folder / "dem.tif.msk", pairOf(SampleType::U8, 255, 0), {});
    EXPECT_THAT(firstTwo(level, {}), ElementsAre(30, IsNan()));
    EXPECT_THAT(tiff(level, {}).header.sideFiles, ElementsAre(beside));
}

TEST_F(HeightsFile, SamplesOfAnyWidthKeepTheirValues) {
    for (const uint32_t bits : {1U, 3U, 7U, 9U, 12U, 15U}) {
        const double white = (1 << bits) - 1;
        const Image ends =
            storedImage(3, 2, 1, SampleType::U16, [=](uint32_t x, auto...) { return x == 1 ? white : 1; });
        EXPECT_THAT(firstTwo(ends, {.bits = bits}), ElementsAre(1, white)) << bits;
        EXPECT_EQ(tiff(ends, {.bits = bits}).header.white, white);
        EXPECT_EQ(importImage(folder / "dem.tif").value(4), 1) << "as a map, it reaches white";
    }
    EXPECT_THAT(firstTwo(pairOf(SampleType::U8, -100, 100), kSigned), ElementsAre(-100, 100));
    EXPECT_THAT(firstTwo(pairOf(SampleType::U16, -2000, 2000), {.sampleFormat = SAMPLEFORMAT_INT, .bits = 12}),
                ElementsAre(-2000, 2000));
}

TEST_F(HeightsFile, ScaleOffsetAndUnitAreRead) {
    const Image level = pairOf(SampleType::U16, 0, 1);
    const HeightsHeader scaled = tiff(level, {.texts = {{TIFFTAG_GDAL_METADATA, R"(<GDALMetadata>
        <Item name="OFFSET" sample="0" role="offset">-10</Item><Item name="SCALE" sample="0" role="scale">0.5</Item>
        <Item name="UNITTYPE" sample="0" role="unittype">ft</Item></GDALMetadata>)"}}})
                                     .header;
    EXPECT_EQ(scaled.white, 1);
    EXPECT_DOUBLE_EQ(scaled.scale, 0.1524);
    EXPECT_DOUBLE_EQ(scaled.offset, -3.048);

    const HeightsHeader vertical =
        tiff(level, {.doubles = {{kPixelScale, {1, 1, 0.1}}, {33922, {0, 0, 0, 9, 9, 200}}}, .geoKeys = {{4096, 5703}}})
            .header;
    EXPECT_EQ(std::pair(vertical.scale, vertical.offset), std::pair(0.1, 200.0));
    EXPECT_NEAR(tiff(level, {.geoKeys = {{4096, 6360}}}).header.scale, 0.3048006, 1e-7) << "NAVD88, in survey feet";

    const auto beside = folder.write("dem.tif.aux.xml", R"(<PAMDataset><PAMRasterBand band="1"><Offset>40</Offset>
        <Scale>0.25</Scale><NoDataValue>0.0E+00</NoDataValue></PAMRasterBand></PAMDataset>)");
    const Heights aside = tiff(level, {});
    EXPECT_EQ(std::pair(aside.header.scale, aside.header.offset), std::pair(0.25, 40.0));
    EXPECT_THAT(storedAt(aside, 0), IsNan());
    EXPECT_THAT(aside.header.sideFiles, ElementsAre(beside));
}

TEST_F(HeightsFile, SpacingIsGivenOnlyInTrueMetres) {
    const auto spacingWith = [&](std::map<uint16_t, uint16_t> keys) {
        const TiffOptions options{.doubles = {{kPixelScale, {2, 3, 0}}}, .geoKeys = std::move(keys)};
        const HeightsHeader header = tiff(pairOf(SampleType::U16, 0, 1), options).header;
        EXPECT_TRUE(header.georeferenced);
        return header.spacing.value_or(glm::dvec2(0));
    };
    EXPECT_EQ(spacingWith({{1024, 1}, {3072, 32632}}), glm::dvec2(2, 3)) << "UTM";
    EXPECT_EQ(spacingWith({{1024, 1}, {3072, 32767}, {3076, 9001}}), glm::dvec2(2, 3));
    EXPECT_EQ(spacingWith({{1024, 1}, {3072, 2263}, {3076, 9003}}), glm::dvec2(0)) << "feet";
    EXPECT_EQ(spacingWith({{1024, 1}, {3072, 3857}, {3076, 9001}}), glm::dvec2(0)) << "Mercator";
    EXPECT_EQ(spacingWith({{1024, 2}}), glm::dvec2(0)) << "degrees";
    EXPECT_EQ(spacingWith({}), glm::dvec2(0));
}

TEST_F(HeightsFile, AnImageIsKnownByItsContents) {
    const Image image = pairOf(SampleType::U16, 3, 4);
    for (const auto& path : {writeTiff(folder / "area.dem", image, {}), folder.write("heights", pngOf(image)),
                             folder.write("heights.raw", pngOf(image))}) {
        EXPECT_TRUE(isImagePath(path)) << path;
        EXPECT_EQ(storedAt(importHeights(path), 1), 4) << path;
    }
    EXPECT_FALSE(isImagePath(folder.write("hill.obj", "v 0 0 0")));
    const auto grid = folder.write("area.asc", "ncols 2");
    EXPECT_TRUE(isImagePath(grid));
    EXPECT_THAT(errorOf([&] { return importHeights(grid); }), HasSubstr(R"(gdal_translate "area.asc" "area.tif")"));
}

TEST_F(HeightsFile, ChannelsThatDisagreeNeedAChoice) {
    const auto disagreeing = [](uint32_t x, uint32_t, uint32_t channel) { return 2000 + 900.0 * x * channel; };
    const Image floats = storedImage(2, 2, 3, SampleType::F32, disagreeing);
    const TiffOptions rgb{.sampleFormat = SAMPLEFORMAT_IEEEFP, .photometric = PHOTOMETRIC_RGB};
    EXPECT_THAT(errorOf([&] { return tiff(floats, rgb); }), HasSubstr("\"channel\""));
    EXPECT_THAT(firstTwo(floats, rgb, {.channel = Channel::Blue}), ElementsAre(2000, 3800));

    const auto heightsOf = [&](const Image& image) { return importHeights(folder.write("h.png", pngOf(image))); };
    EXPECT_THAT(errorOf([&] { return heightsOf(storedImage(2, 2, 3, SampleType::U16, disagreeing)); }),
                HasSubstr("\"channel\""));
    const auto inGreen = [](uint32_t x, uint32_t, uint32_t channel) { return channel == 1 ? 50 * x : 0; };
    EXPECT_EQ(storedAt(heightsOf(storedImage(2, 2, 3, SampleType::U8, inGreen)), 1), 50);
    EXPECT_THAT(errorOf([&] { return heightsOf(storedImage(1, 5, 1, SampleType::U8, inGreen)); }),
                StartsWith("heights-too-small"));
}

TEST_F(HeightsFile, RawSamplesAreSquareAndLittleEndianUnlessToldOtherwise) {
    using enum SampleType;
    for (const auto& [name, type] :
         {std::pair{"h.R16", U16}, {"h.raw", U16}, {"h.r32", F32}, {"h.r8", U8}, {"bytes.raw", U8}}) {
        const Image read = importHeights(folder.write(name, bytesIn(rollingHills(type)))).samples;
        EXPECT_EQ(read.width, 33U) << name;
        EXPECT_EQ(bytesIn(read), bytesIn(rollingHills(type))) << name;
    }
    const auto oblong = folder.write("oblong.raw", bytesOf<uint16_t>({0x0102, 0, 0, 0, 0, 0}));
    EXPECT_EQ(storedAt(importHeights(oblong, {{.width = 3, .height = 2, .bigEndian = true}}), 0), 0x0201);
    EXPECT_EQ(storedAt(importHeights(oblong, {{.width = 4, .height = 3}}), 0), 2);
    for (const RawLayout& wrong : {RawLayout(), {.width = 2, .height = 2}})
        EXPECT_THAT(errorOf([&] { return importHeights(oblong, {wrong}); }),
                    AllOf(StartsWith("heights-wrong-size"), HasSubstr("oblong.raw")));
    EXPECT_THAT(errorOf([&] { return importHeights(folder.write("floats.raw", bytesIn(rollingHills(F32)))); }),
                HasSubstr("raw_type"))
        << "its length is that of a square of bytes";
}

TEST_F(HeightsFile, TheWrongByteOrderIsRefused) {
    for (const auto& [name, type] : {std::pair{"h.r16", SampleType::U16}, {"h.r32", SampleType::F32}}) {
        for (const bool storedBigEndian : {false, true}) {
            const auto path = folder.write(name, bytesIn(rollingHills(type), storedBigEndian));
            EXPECT_EQ(bytesIn(importHeights(path, {{.bigEndian = storedBigEndian}}).samples),
                      bytesIn(rollingHills(type)));
            EXPECT_THAT(errorOf([&] { return importHeights(path, {{.bigEndian = !storedBigEndian}}); }),
                        HasSubstr("--raw-big-endian"));
        }
    }
    const Image widened =
        storedImage(33, 33, 1, SampleType::U16, [](uint32_t x, uint32_t y, uint32_t) { return x * y / 5 * 256; });
    const Image gentleButForASpike = storedImage(9, 9, 1, SampleType::U16, [](uint32_t x, uint32_t y, uint32_t) {
        return 32'768 + x * x + y + (x == 4 && y == 4 ? 9000 : 0);
    });
    for (const Image& heights : {widened, gentleButForASpike})
        EXPECT_EQ(errorOf([&] { return importHeights(folder.write("h.r16", bytesIn(heights))); }), "no error");
}

} // namespace
} // namespace grassbake::test
