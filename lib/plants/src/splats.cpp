#include "splats.h"

#include <algorithm>

namespace grassbake::plants {
namespace {

using Pixel = Portrait::Pixel;

constexpr int kRounds = 8;
constexpr size_t kMostPixelsClustered = 4096;
constexpr uint32_t kWidestGapInRun = 8; ///< pixels, such as between two petals
/// A triangle's length, and half its base, over the standard deviations of its points along them.
constexpr float kLengthInDeviations = 4.243F;
constexpr float kHalfWidthInDeviations = 2.449F;

/// Sums over the pixels of one part of the plant.
struct Part {
    double count = 0;
    glm::dvec3 position{0};
    glm::dvec3 squares{0};
    glm::dvec3 color{0};
    std::array<float, Portrait::kViews> inView{};
    double runLengths = 0; ///< for each pixel, the pixels in its run along a row
    uint32_t run = 0;
    uint32_t lastPlace = 0;

    void add(const Pixel& pixel) {
        ++count;
        run = pixel.place - lastPlace <= kWidestGapInRun ? run + 1 : 1;
        lastPlace = pixel.place;
        runLengths += 2 * run - 1;
        position += pixel.position;
        squares += pixel.position * pixel.position;
        color += pixel.color;
        ++inView[pixel.view()];
    }
    [[nodiscard]] Pixel mean() const { return {0, position / count, color / count}; }
};

using Parts = std::array<Part, glsl::kPlantSplats>;

/// Finds parts by k-means, over colour and place.
class Clusterer {
public:
    explicit Clusterer(const Portrait& portrait) : size_(portrait.pixelSize * Portrait::kSide) {
        const size_t stride = portrait.pixels.size() / kMostPixelsClustered + 1;
        for (size_t index = 0; index < portrait.pixels.size(); index += stride)
            sample_.push_back(portrait.pixels[index]);
        // Each new part starts from the pixel that the others stand for worst, so a small bright flower gets one.
        for (Pixel seed = sample_.front(); centres_.size() < glsl::kPlantSplats;) {
            centres_.push_back(seed);
            settle();
            seed =
                std::ranges::max(sample_, {}, [&](const Pixel& pixel) { return gap(pixel, centres_[partOf(pixel)]); });
        }
    }

    [[nodiscard]] Parts split(std::span<const Pixel> pixels) const {
        Parts parts{};
        for (const Pixel& pixel : pixels)
            parts[partOf(pixel)].add(pixel);
        return parts;
    }

private:
    [[nodiscard]] float gap(const Pixel& a, const Pixel& b) const {
        const glm::vec3 inColor = glm::sqrt(a.color) - glm::sqrt(b.color);
        const glm::vec3 inPlace = (a.position - b.position) / size_;
        return glm::dot(inColor, inColor) + glm::dot(inPlace, inPlace);
    }

    [[nodiscard]] size_t partOf(const Pixel& pixel) const {
        const auto nearest =
            std::ranges::min_element(centres_, {}, [&](const Pixel& each) { return gap(pixel, each); });
        return static_cast<size_t>(nearest - centres_.begin());
    }

    void settle() {
        for (int round = 0; round < kRounds; ++round) {
            const Parts parts = split(sample_);
            for (size_t index = 0; index < centres_.size(); ++index)
                if (parts[index].count > 0)
                    centres_[index] = parts[index].mean();
        }
    }

    float size_;
    std::vector<Pixel> sample_;
    std::vector<Pixel> centres_;
};

/// The area that was covered from the side, and from above.
glm::vec2 areasOf(const Part& part, float pixelSize) {
    float level = 0;
    for (const float pixels : std::span(part.inView).first(Portrait::kLevelViews))
        level += pixels / Portrait::kLevelViews;
    return glm::vec2(level, part.inView[Portrait::kLevelViews]) * pixelSize * pixelSize;
}

Part wholeOf(const Portrait& portrait) {
    Part whole;
    for (const Pixel& pixel : portrait.pixels)
        whole.add(pixel);
    return whole;
}

glm::vec2 areasOf(const Portrait& portrait) {
    return areasOf(wholeOf(portrait), portrait.pixelSize);
}

/// As narrow as it can be without being longer than the part, or narrower than its pieces: two flowers that are apart
/// make one round splat, and not a streak between them.
glsl::Splat splatOf(const Part& part, glm::vec2 areas, float pixelSize) {
    const Pixel mean = part.mean();
    const glm::vec3 variance = glm::vec3(part.squares / part.count) - mean.position * mean.position;
    const glm::vec2 deviations =
        glm::sqrt(glm::max({variance.y, (variance.x + variance.z) / 2}, glm::vec2(0))) + pixelSize;
    const glm::vec2 halfWidths = areas / (kLengthInDeviations * deviations);
    const float run = pixelSize * static_cast<float>(part.runLengths / part.count - 1.3); // thin stems have none
    const float ofPieces = std::min(1.9F * run, std::sqrt(std::max(areas.x, areas.y) / 1.5F));
    const float halfWidth = std::clamp(std::max({halfWidths.x, halfWidths.y, ofPieces}), 1e-3F * pixelSize,
                                       2 * kHalfWidthInDeviations * deviations.y);
    const glm::vec2 lengths = glm::min(areas / halfWidth, 1.5F * kLengthInDeviations * deviations);
    return {.centre = mean.position,
            .halfWidth = halfWidth,
            .color = glm::clamp(mean.color, 0.0F, 1.0F),
            .height = lengths.x,
            .breadth = lengths.y};
}

} // namespace

std::array<glsl::Splat, glsl::kPlantSplats> fitSplats(const Studio& studio, const Portrait& original) {
    std::array<glsl::Splat, glsl::kPlantSplats> splats{};
    const Parts parts = Clusterer(original).split(original.pixels);
    const auto fit = [&](glm::vec2 enlarged) {
        for (size_t index = 0; index < parts.size(); ++index)
            if (parts[index].count > 0)
                splats[index] =
                    splatOf(parts[index], areasOf(parts[index], original.pixelSize) * enlarged, original.pixelSize);
    };
    fit(glm::vec2(1));
    // Splats overlap where the parts did not.
    const float onePixel = original.pixelSize * original.pixelSize;
    fit(glm::clamp((areasOf(original) + onePixel) / (areasOf(studio.draw(splats)) + onePixel), 1.0F, 1.6F));
    // One splat may hide another, as that of leaves hides that of berries among them. Its colour is then shared out.
    if (const Part drawn = wholeOf(studio.draw(splats)); drawn.count > 0) {
        const glm::vec3 missing = wholeOf(original).mean().color - drawn.mean().color;
        for (glsl::Splat& splat : splats)
            splat.color = glm::clamp(splat.color + missing, 0.0F, 1.0F);
    }
    return splats;
}

} // namespace grassbake::plants
