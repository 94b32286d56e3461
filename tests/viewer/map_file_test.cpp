#include "editing.h"

#include "common/image_files.h"
#include "image/read.h"

#include <tiffio.h>

namespace grassbake::test {
namespace {

using testing::HasSubstr;

Image splatMap(uint32_t channels, SampleType type) {
    return makeImage(64, 48, channels, type, [](uint32_t x, uint32_t y, uint32_t channel) {
        return 0.6 + 0.39 * std::sin(0.1 * x * (channel + 1) + 0.13 * y);
    });
}

void writeTiff(const std::string& path, const Image& image, int pages = 1) {
    TIFF* tiff = TIFFOpen(path.c_str(), "w");
    for (int page = 0; page < pages; ++page) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image.width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image.height);
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, image.channels);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * sampleBytes(image.type)));
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                     image.type == SampleType::F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
        TIFFWriteEncodedStrip(tiff, 0, image.pixels.get(), static_cast<tmsize_t>(image.byteSize()));
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
}

class SavingMaps : public Editing {
protected:
    [[nodiscard]] std::string path(std::string_view name) const { return toUtf8(folder / name); }

    void paintAndSave(const std::string& map) {
        openField(R"("visibility": )" + map);
        strokeMap({.mode = BrushMode::Erase, .radius = 6}, {16, 0, 16});
        ASSERT_EQ(save(), "no error") << map;
        EXPECT_EQ(rootsNear({16, 0, 16}, 2), 0) << map;
        EXPECT_FALSE(session->isUnsaved()) << map;
        EXPECT_TRUE(heldIsTheCommandsBake()) << map;
    }
};

TEST_F(SavingMaps, KeepsTheFormatTheDepthAndTheOtherChannels) {
    folder.write("eight.png", pngOf(splatMap(4, SampleType::U8)));
    folder.write("sixteen.png", pngOf(splatMap(3, SampleType::U16)));
    folder.write("map.TGA", tgaOf(splatMap(4, SampleType::U8)));
    folder.write("map.bmp", bmpOf(splatMap(3, SampleType::U8)));
    writeTiff(path("sixteen.tif"), splatMap(3, SampleType::U16));
    writeTiff(path("float.tif"), splatMap(3, SampleType::F32));
    const Image bright = splatMap(4, SampleType::F32);
    std::fill_n(bright.samples<float>(), 4, 7.5F);
    folder.write("half.exr", exrOf({{bright, "RGBA", true}}));
    folder.write("float.exr", exrOf({{bright, "RGBA"}}));

    for (const std::string name :
         {"eight.png", "sixteen.png", "map.TGA", "map.bmp", "sixteen.tif", "float.tif", "half.exr", "float.exr"}) {
        const Image before = importImage(folder / name);
        const std::string start = readText(folder / name).substr(0, 2);
        paintAndSave(R"({"channel": "g", "file": ")" + name + "\"}");
        const Image after = importImage(folder / name);
        EXPECT_EQ(readText(folder / name).substr(0, 2), start) << name;
        ASSERT_TRUE(after.type == before.type && after.byteSize() == before.byteSize()) << name;
        std::array<int, 4> changed{};
        for (size_t index = 0; index < after.pixelCount() * after.channels; ++index)
            changed[index % after.channels] += after.value(index) != before.value(index) ? 1 : 0;
        EXPECT_THAT(changed, testing::ElementsAre(0, testing::AllOf(testing::Gt(250), testing::Lt(400)), 0, 0)) << name;
        EXPECT_EQ(after.value(1), before.value(1)) << name;
    }
    EXPECT_LT(readText(folder / "half.exr").size(), readText(folder / "float.exr").size() * 6 / 10);
}

TEST_F(SavingMaps, AGreyImageStaysGrey) {
    folder.write("grey.png",
                 pngOf(makeImage(64, 64, 4, SampleType::U8, [](uint32_t, uint32_t, uint32_t) { return 1.0; })));
    paintAndSave(R"("grey.png")");
    const Image after = importImage(folder / "grey.png");
    const size_t middle = 4 * (32 * 64 + 32);
    EXPECT_THAT(std::vector(after.samples<uint8_t>() + middle, after.samples<uint8_t>() + middle + 4),
                testing::ElementsAre(0, 0, 0, 255));
    EXPECT_THAT(readText(folder / "level.json"), testing::Not(HasSubstr("channel")));
    EXPECT_TRUE(session->history().canUndo());
}

TEST_F(SavingMaps, NamesTheChannelOnceItNoLongerVaries) {
    folder.write("alpha.png", pngOf(makeImage(64, 64, 4, SampleType::U8, [](uint32_t x, uint32_t, uint32_t channel) {
                     return channel == 3 && x > 20 ? 1.0 : 0.0;
                 })));
    openField(R"("visibility": "alpha.png")");
    session->fill({.map = 0}, {}, 0);
    ASSERT_EQ(save(), "no error");
    EXPECT_THAT(readText(folder / "level.json"), HasSubstr(R"("channel": "a")"));
    EXPECT_GT(rootsNear({3, 0, 16}, 2), 200);
    EXPECT_TRUE(heldIsTheCommandsBake());
}

TEST_F(SavingMaps, AFileThatWouldLoseSomethingIsLeftAloneForAPng) {
    folder.write("photo.jpg", jpegOf(splatMap(3, SampleType::U8)));
    writeTiff(path("pages.tif"), splatMap(3, SampleType::F32), 2);
    for (const auto& [name, copy] : {std::pair("photo.jpg", "photo_painted.png"), {"pages.tif", "pages_painted.png"}}) {
        const std::string before = readText(folder / name);
        paintAndSave(std::string(R"({"channel": "b", "file": ")") + name + "\"}");
        EXPECT_TRUE(readText(folder / name) == before);
        EXPECT_THAT(readText(folder / "level.json"), HasSubstr(copy));
        EXPECT_THAT(session->takeNews(), testing::Contains(HasSubstr("is left alone")));
    }
}

TEST_F(SavingMaps, AColourMapInTheSameFileIsRightAfterSaving) {
    folder.write("map.png", pngOf(splatMap(3, SampleType::U8)));
    paintAndSave(R"({"file": "map.png", "channel": "r"}, "color_map": "map.png")");
}

TEST_F(SavingMaps, NeverOverwritesAChangeOnDiskUnasked) {
    folder.write("map.png", pngOf(flatMap(1)));
    openField(R"("visibility": "map.png")");
    strokeMap(hardBrush(BrushMode::Erase, 3), {16, 0, 16});
    setDensity(15);
    session->finish();
    const std::string recipe = readText(folder / "level.json");
    const std::string painted = held();
    const std::string theirs = pngOf(flatMap(0.5));
    folder.write("map.png", theirs);
    awaitReload();
    EXPECT_TRUE(held() == painted);

    EXPECT_EQ(save(), edit::kChangedOnDiskError);
    EXPECT_TRUE(readText(folder / "map.png") == theirs);
    EXPECT_EQ(readText(folder / "level.json"), recipe);
    EXPECT_EQ(save(true), "no error");
    EXPECT_TRUE(held() == painted && heldIsTheCommandsBake());

    strokeMap(hardBrush(BrushMode::Erase, 3), {6, 0, 6});
    folder.write("map.png", theirs);
    session->discard();
    session->finish();
    EXPECT_FALSE(session->isUnsaved());
    EXPECT_TRUE(held() != painted && heldIsTheCommandsBake());
}

TEST_F(SavingMaps, AChangeToAnotherChannelOnDiskIsKept) {
    const Image map = splatMap(3, SampleType::U8);
    folder.write("map.png", pngOf(map));
    openField(R"("visibility": {"file": "map.png", "channel": "r"}, "size_map": {"file": "map.png", "channel": "g"})");
    strokeMap(hardBrush(BrushMode::Erase, 3), {16, 0, 16});
    for (size_t pixel = 0; pixel < map.pixelCount(); ++pixel)
        map.samples<uint8_t>()[3 * pixel + 1] = 77;
    folder.write("map.png", pngOf(map));
    ASSERT_EQ(save(), "no error");
    EXPECT_EQ(importImage(folder / "map.png").samples<uint8_t>()[1], 77);
    EXPECT_EQ(rootsNear({16, 0, 16}, 2), 0);
    EXPECT_TRUE(heldIsTheCommandsBake());
}

TEST_F(SavingMaps, PaintOutlivesAMapThatWasResizedOnDisk) {
    folder.write("map.png", pngOf(flatMap(1)));
    openField(R"("visibility": "map.png")");
    strokeMap(hardBrush(BrushMode::Erase, 3), {16, 0, 16});
    const std::string painted = held();
    folder.write("map.png", pngOf(flatMap(1, 16)));
    ASSERT_EQ(save(true), "no error");
    EXPECT_EQ(importImage(folder / "map.png").width, 16U);
    EXPECT_TRUE(held() == painted && heldIsTheCommandsBake());
}

} // namespace
} // namespace grassbake::test
