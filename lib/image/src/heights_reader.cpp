// From an image of any format to one channel of heights, with its voids marked.

#include "codecs.h"
#include "map_builder.h"
#include "tiff_file.h"

#include "base/parallel.h"
#include "base/parsing.h"
#include "base/paths.h"

#include <cfloat>
#include <cmath>

namespace grassbake {

using namespace importer;

namespace {

/// Heights as they are stored, and the ways in which their file marks voids.
struct MarkedHeights {
    Heights heights;
    std::optional<double> noData;
    std::vector<Image> masks; ///< each is 0 at a void
};

Image channelOf(const Image& image, uint32_t channel) {
    if (image.channels == 1)
        return image;
    Image one = Image::allocate(image.width, image.height, 1, image.type);
    withSampleType(image.type, [&]<class Sample>(Sample) {
        forEachRange(image.pixelCount(), [&](size_t begin, size_t end) {
            for (size_t pixel = begin; pixel < end; ++pixel)
                one.samples<Sample>()[pixel] = image.samples<Sample>()[pixel * image.channels + channel];
        });
    });
    return one;
}

/// Returns the last channel of `image`, and leaves it opaque there.
Image takeAlpha(const Image& image) {
    Image alpha = channelOf(image, image.channels - 1);
    withSampleType(image.type, [&]<class Sample>(Sample) {
        for (size_t pixel = 1; pixel <= image.pixelCount(); ++pixel)
            image.samples<Sample>()[pixel * image.channels - 1] = static_cast<Sample>(whiteOf(image.type));
    });
    return alpha;
}

bool endsInAlpha(const TiffFile& tiff, const Image& image) {
    uint16_t count = 0;
    const uint16_t* kinds = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count == 1 && kinds[0] != EXTRASAMPLE_UNSPECIFIED && image.channels % 2 == 0;
}

MarkedHeights readTiffHeights(const ByteSource& file, const std::filesystem::path& path,
                              std::optional<Channel> channel) {
    TiffFile tiff(file);
    requireImageSize(file, tiff.tag<uint32_t>(TIFFTAG_IMAGEWIDTH, 0), tiff.tag<uint32_t>(TIFFTAG_IMAGELENGTH, 0), 1,
                     ImageUse::Heights);
    const StoredPixels stored = readStoredPixels(tiff);
    MarkedHeights marked;
    if (endsInAlpha(tiff, stored.image) && channel != Channel::Alpha)
        marked.masks.push_back(takeAlpha(stored.image));

    const uint32_t band = channelOfHeights(stored.image, channel, path);
    const GeoTags tags = readGeoTags(tiff, path, band);
    marked.heights = {channelOf(stored.image, band), tags.header};
    marked.noData = tags.noData ? tags.noData : stored.noData;
    HeightsHeader& header = marked.heights.header;
    header.white = header.scale != 1 || header.offset != 0 ? 1 : stored.white;

    // GDAL keeps a mask in the file, or beside it.
    const std::filesystem::path beside = std::filesystem::path(path) += kMaskSuffix;
    if (tiff.seekMask()) {
        marked.masks.push_back(readStoredPixels(tiff).image);
    } else if (isThere(beside)) {
        header.sideFiles.push_back(beside);
        marked.masks.push_back(channelOf(readTiff(*openInput(beside)), 0));
    }
    for (const Image& mask : marked.masks)
        if (mask.width != stored.image.width || mask.height != stored.image.height || mask.channels != 1)
            throw malformed(file, "its mask is not one band of the same size");
    return marked;
}

/// Whether `mark` is in the heights, and cannot be ground: it lies a kilometre below a neighbour, or has none.
bool marksVoids(const Image& heights, float mark) {
    constexpr float kDeepestStep = 1000;
    const std::span<const float> samples(heights.samples<float>(), heights.pixelCount());
    bool found = false;
    bool bordered = false;
    for (auto at = samples.begin(); (at = std::find(at, samples.end(), mark)) != samples.end(); ++at) {
        found = true;
        const auto index = static_cast<size_t>(at - samples.begin());
        for (const size_t next : {index - 1, index + 1, index - heights.width, index + heights.width}) {
            if (next >= samples.size() || samples[next] == mark || std::isnan(samples[next]))
                continue;
            if (samples[next] > mark + kDeepestStep)
                return true;
            bordered = true;
        }
    }
    return found && !bordered;
}

/// Turns the samples into floats only if there is a void.
Heights withVoids(MarkedHeights marked, std::optional<double> statedMark) {
    const Image stored = marked.heights.samples;
    std::vector<float> marks;
    for (const std::optional<double> mark : {marked.noData, statedMark})
        if (mark)
            marks.push_back(static_cast<float>(glm::clamp<double>(*mark, -FLT_MAX, FLT_MAX)));
    if (stored.type == SampleType::F32) {
        for (const float absurd : {-HUGE_VALF, HUGE_VALF, std::numeric_limits<float>::lowest()})
            marks.push_back(absurd);
        for (const float usual : {-32768.0F, -32767.0F, -9999.0F})
            if (marksVoids(stored, usual))
                marks.push_back(usual);
    }
    if (marks.empty() && marked.masks.empty())
        return marked.heights;

    withSampleType(stored.type, [&]<class Sample>(Sample) {
        const auto isVoid = [&](size_t at) {
            return std::ranges::count(marks, static_cast<float>(stored.samples<Sample>()[at])) != 0 ||
                   std::ranges::any_of(marked.masks, [&](const Image& mask) { return mask.value(at) == 0; });
        };
        if (allRanges(stored.pixelCount(), [&](size_t begin, size_t end) {
                while (begin < end && !isVoid(begin))
                    ++begin;
                return begin == end;
            }))
            return;
        Heights& heights = marked.heights;
        heights.header.white = heights.header.white.value_or(whiteOf(stored.type));
        if (stored.type != SampleType::F32)
            heights.samples = Image::allocate(stored.width, stored.height, 1, SampleType::F32);
        forEachRange(stored.pixelCount(), [&](size_t begin, size_t end) {
            for (size_t at = begin; at < end; ++at)
                heights.samples.samples<float>()[at] = isVoid(at) ? NAN : stored.samples<Sample>()[at];
        });
    });
    return marked.heights;
}

} // namespace

std::vector<std::filesystem::path> possibleSideFiles(const std::filesystem::path& path) {
    return {std::filesystem::path(path) += kMaskSuffix, std::filesystem::path(path) += kMetadataSuffix};
}

Heights importHeights(const ImageInput& input, const HeightsOptions& options) {
    const std::filesystem::path& path = input.path;
    const auto file = openImage(input);
    MarkedHeights marked;
    if (signatureOf(*file) == ImageSignature::Tiff) {
        marked = readTiffHeights(*file, path, options.channel);
    } else {
        const Image image = readImageInput(*file, input, ImageUse::Heights, options.raw);
        marked.heights.samples = channelOf(image, channelOfHeights(image, options.channel, path));
        marked.heights.header.raw = isRawPath(path);
    }
    if (const Image& samples = marked.heights.samples; samples.width < 2 || samples.height < 2)
        throw Error("heights-too-small",
                    fmt::format("{}: {} × {} heights span no ground", toUtf8(path), samples.width, samples.height),
                    "Use a heightmap of at least 2 × 2 samples.");
    return withVoids(std::move(marked), options.noData);
}

} // namespace grassbake
