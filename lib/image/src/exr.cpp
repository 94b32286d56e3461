#include "codecs.h"

#include "base/parsing.h"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>

namespace grassbake::importer {
namespace {

class ExrStream final : public Imf::IStream {
public:
    explicit ExrStream(const ByteSource& file) : IStream(file.name().c_str()), file_(file) {}

    /// As a std::istream does, it gives what there is before it fails. OpenEXR 3.3 reads ahead, and relies on that.
    bool read(char* out, int wanted) override {
        const uint64_t size = std::min(static_cast<uint64_t>(wanted), file_.size() - position_);
        file_.read(position_, std::as_writable_bytes(std::span(out, size)));
        position_ += size;
        if (size < static_cast<uint64_t>(wanted))
            throw Iex::InputExc("It is cut off.");
        return position_ < file_.size();
    }
    uint64_t tellg() override { return position_; }
    void seekg(uint64_t position) override { position_ = std::min(position, file_.size()); }

private:
    const ByteSource& file_;
    uint64_t position_ = 0;
};

/// The names of a part's channels, in the order of an Image's: those of its first layer with RGB or grey, or its only
/// one. Empty if it has no such channels.
std::vector<std::string> chooseExrChannels(const Imf::ChannelList& channels) {
    std::vector<std::string> names;
    std::vector<std::string> layers{""};
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        const std::string name = lowerCase(names.emplace_back(channel.name()));
        layers.push_back(name.substr(0, name.rfind('.') + 1));
    }
    if (names.size() == 1)
        return names;
    const auto inLowerCase = [](const std::string& name) { return lowerCase(name); };
    for (const std::string& layer : layers)
        for (const std::string_view letters : {"rgba", "rgb", "ya", "y"}) {
            std::vector<std::string> chosen;
            for (const char letter : letters)
                if (const auto name = std::ranges::find(names, layer + letter, inLowerCase); name != names.end())
                    chosen.push_back(*name);
            if (chosen.size() == letters.size())
                return chosen;
        }
    return {};
}

/// The number of channels in a part, chosen or not. Throws unless the chosen ones can be read.
size_t checkExrChannels(const Imf::ChannelList& channels, std::span<const std::string> chosen, const ByteSource& file) {
    size_t count = 0;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel, ++count)
        if (channel.channel().xSampling != 1 || channel.channel().ySampling != 1)
            throw unsupported(file, "subsampled EXR channels", "Save it as RGB or grey.");
    for (const std::string& name : chosen)
        if (channels[name].type == Imf::UINT)
            throw unsupported(file, "an EXR of integers", "Save it with half or float channels.");
    return count;
}

/// A window includes its last row and column.
glm::uvec2 sizeOf(const Imath::Box2i& window) {
    return {window.max.x - window.min.x + 1, window.max.y - window.min.y + 1};
}

/// One channel of interleaved samples that cover `window`.
template <class Sample>
Imf::Slice exrSlice(Sample* first, size_t channels, const Imath::Box2i& window) {
    return Imf::Slice::Make(sizeof(Sample) == 2 ? Imf::HALF : Imf::FLOAT, first, window, channels * sizeof(Sample));
}

/// `stored`, which covers the data window, cropped to the display window or padded to it with zeros.
Image inDisplayWindow(const Image& stored, const Imath::Box2i& data, const Imath::Box2i& display) {
    if (data == display)
        return stored;
    Image image = Image::allocate(sizeOf(display).x, sizeOf(display).y, stored.channels, SampleType::F32);
    std::fill_n(image.pixels.get(), image.byteSize(), std::byte{0});
    const auto pixelAt = [](const Image& of, const Imath::Box2i& window, int x, int y) {
        return of.samples<float>() + (int64_t{y - window.min.y} * of.width + (x - window.min.x)) * of.channels;
    };
    const int left = std::max(data.min.x, display.min.x);
    const int right = std::min(data.max.x, display.max.x) + 1;
    for (int y = std::max(data.min.y, display.min.y); left < right && y <= std::min(data.max.y, display.max.y); ++y)
        std::copy(pixelAt(stored, data, left, y), pixelAt(stored, data, right, y), pixelAt(image, display, left, y));
    return image;
}

Image readExrPart(Imf::MultiPartInputFile& exr, int part, std::span<const std::string> names, const ByteSource& file,
                  ImageUse use) {
    const Imf::Header& header = exr.header(part);
    const size_t pixelBytes = checkExrChannels(header.channels(), names, file) * sizeof(float);
    const Imath::Box2i& data = header.dataWindow();
    for (const glm::uvec2 size : {sizeOf(data), sizeOf(header.displayWindow())})
        requireImageSize(file, size.x, size.y, pixelBytes, use);
    if (header.hasTileDescription())
        requireImageSize(file, header.tileDescription().xSize, header.tileDescription().ySize, pixelBytes);

    const Image stored =
        Image::allocate(sizeOf(data).x, sizeOf(data).y, static_cast<uint32_t>(names.size()), SampleType::F32);
    Imf::FrameBuffer slices;
    for (size_t channel = 0; channel < names.size(); ++channel)
        slices.insert(names[channel], exrSlice(stored.samples<float>() + channel, names.size(), data));
    Imf::InputPart input(exr, part);
    input.setFrameBuffer(slices);
    input.readPixels(data.min.y, data.max.y);
    return inDisplayWindow(stored, data, header.displayWindow());
}

} // namespace

Image readExr(const ByteSource& file, ImageUse use) try {
    ExrStream stream(file);
    Imf::MultiPartInputFile exr(stream);
    bool anyFlat = false;
    for (int part = 0; part < exr.parts(); ++part) {
        const Imf::Header& header = exr.header(part);
        if (header.hasType() && Imf::isDeepData(header.type()))
            continue;
        anyFlat = true;
        if (const std::vector<std::string> names = chooseExrChannels(header.channels()); !names.empty())
            return readExrPart(exr, part, names, file, use);
    }
    if (!anyFlat)
        throw unsupported(file, "a deep EXR", "Save it as a flat image.");
    throw unsupported(file, "an EXR with neither R, G and B, nor Y, nor a single channel", "Save it as RGB or grey.");
} catch (const Iex::BaseExc& error) {
    throw malformed(file, "the EXR cannot be decoded: {}", error.what());
}

std::optional<std::string> encodeExr(const ByteSource& original, const Image& image) {
    ExrStream stream(original);
    const Imf::MultiPartInputFile exr(stream);
    const Imf::Header& stored = exr.header(0);
    const std::vector<std::string> names = chooseExrChannels(stored.channels());
    const Imath::Box2i& window = stored.dataWindow();
    const bool lossy = stored.compression() > Imf::PIZ_COMPRESSION; // PXR24, B44 and DWA
    if (exr.parts() > 1 || lossy || window != stored.displayWindow() ||
        checkExrChannels(stored.channels(), names, original) != image.channels)
        return std::nullopt;
    // Scan lines need none of these. Header::erase() would leak them in OpenEXR 3.1.
    constexpr std::array<std::string_view, 3> kOfExrTiles{"tiles", "type", "chunkCount"};
    Imf::Header header;
    for (auto each = stored.begin(); each != stored.end(); ++each)
        if (std::ranges::count(kOfExrTiles, each.name()) == 0)
            header.insert(each.name(), each.attribute());
    header.lineOrder() = Imf::INCREASING_Y;

    // OpenEXR converts between half and float only when it reads.
    const std::span floats(image.samples<float>(), image.pixelCount() * image.channels);
    std::vector<Imath::half> halves(floats.begin(), floats.end());
    Imf::FrameBuffer slices;
    for (size_t channel = 0; channel < names.size(); ++channel)
        slices.insert(names[channel], header.channels()[names[channel]].type == Imf::HALF
                                          ? exrSlice(&halves[channel], names.size(), window)
                                          : exrSlice(&floats[channel], names.size(), window));
    Imf::StdOSStream out;
    {
        Imf::OutputFile output(out, header); // its destructor completes the file
        output.setFrameBuffer(slices);
        output.writePixels(static_cast<int>(image.height));
    }
    return out.str();
}

} // namespace grassbake::importer
