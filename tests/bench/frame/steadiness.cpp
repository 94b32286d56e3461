#include "steadiness.h"

#include <fmt/core.h>

namespace grassbake::bench {
namespace {

using Luma = std::vector<float>; ///< from 0 to 255, row by row

Luma lumaOf(const Image& picture) {
    Luma luma(picture.pixelCount());
    for (size_t pixel = 0; pixel < luma.size(); ++pixel)
        luma[pixel] = glm::dot(glm::vec3(picture.samples<glm::u8vec3>()[pixel]), {0.2126F, 0.7152F, 0.0722F});
    return luma;
}

/// A preview of one level, with its own detail.
struct Viewer {
    Viewer(const Device& device, const Reader& file, const GroundPart& ground, const PreviewOptions& options,
           const Detail& own)
        : preview(device, options), detail(own) {
        preview.setGround(ground);
        preview.grass().tiles().add(file);
    }

    Luma draw(const Camera& camera, size_t frame, float wind = Wind().strength, double hertz = 60) {
        Shot shot{.camera = camera};
        shot.seconds = 5 + static_cast<double>(frame) / hertz;
        shot.wind.strength = wind;
        shot.detail = detail;
        preview.settle(shot);
        return lumaOf(preview.readPicture());
    }

    Preview preview;
    Detail detail;
};

float blendAt(const Luma& luma, VkExtent2D size, glm::vec2 place) {
    place = glm::clamp(place, glm::vec2(0), glm::vec2(size.width, size.height) - 1.001F);
    const float* const top =
        &luma[size_t{size.width} * static_cast<uint32_t>(place.y) + static_cast<uint32_t>(place.x)];
    const glm::vec2 weight = glm::fract(place);
    return glm::mix(glm::mix(top[0], top[1], weight.x), glm::mix(top[size.width], top[size.width + 1], weight.x),
                    weight.y);
}

/// The mean over the picture.
double reprojectionError(const Luma& before, const Luma& now, const Image& motion) {
    double sum = 0;
    for (size_t pixel = 0; pixel < now.size(); ++pixel) {
        const glm::vec2 place(pixel % motion.width, pixel / motion.width);
        sum += std::abs(now[pixel] -
                        blendAt(before, {motion.width, motion.height}, place - motion.samples<glm::vec2>()[pixel]));
    }
    return sum / static_cast<double>(now.size());
}

} // namespace

void measureShimmer(const Device& device, const Reader& file, const GroundPart& ground, VkExtent2D size,
                    std::span<const Leg> walk) {
    Detail fine = kDetailOfFirstRelease;
    fine.bladePixels /= 4;
    fine.segmentPixels /= 4;
    Viewer reference(device, file, ground, {.size = size, .multisampling = false, .supersampling = 4}, fine);
    std::vector<Luma> truth;
    for (const Leg& leg : walk)
        for (size_t frame = 0; frame < leg.size(); ++frame)
            truth.push_back(reference.draw(leg[frame], frame));

    fmt::print("\n| Luma, 0 to 255 | Samples | Mean error | RMS error | RMS of its change |\n|---|--:|--:|--:|--:|\n");
    for (const bool multisampling : {false, true}) {
        for (const auto& [name, detail] :
             {std::pair("0.1.0's settings", kDetailOfFirstRelease), {"defaults", Detail()}}) {
            Viewer viewer(device, file, ground, {.size = size, .multisampling = multisampling}, detail);
            glm::dvec3 sums(0);
            Luma last;
            for (auto wanted = truth.begin(); const Leg& leg : walk) {
                for (size_t frame = 0; frame < leg.size(); ++frame, ++wanted) {
                    Luma error = viewer.draw(leg[frame], frame);
                    for (size_t pixel = 0; pixel < error.size(); ++pixel) {
                        error[pixel] -= (*wanted)[pixel];
                        const double change = frame == 0 ? 0 : error[pixel] - last[pixel];
                        sums += glm::dvec3(error[pixel], error[pixel] * error[pixel], change * change);
                    }
                    last = std::move(error);
                }
            }
            sums /=
                glm::dvec3(truth.size(), truth.size(), truth.size() - walk.size()) * static_cast<double>(last.size());
            fmt::print("| {} | {} | {:+.2f} | {:.2f} | {:.2f} |\n", name, multisampling ? 4 : 1, sums.x,
                       std::sqrt(sums.y), std::sqrt(sums.z));
        }
    }
}

void measureReprojection(const Device& device, const Reader& file, const GroundPart& ground, VkExtent2D size,
                         std::span<const Leg> walk) {
    Viewer moving(device, file, ground, {.size = size, .motion = true}, {});
    Viewer smooth(device, file, ground, {.size = size, .multisampling = false, .supersampling = 4}, {});
    fmt::print("\n| Mean error in luma | Camera | Hz | Wind | Camera alone | Motion vectors | Ratio "
               "|\n|---|---|--:|--:|--:|--:|--:|\n");
    const float breeze = Wind().strength;
    for (const auto& [walks, hertz, wind] :
         {std::tuple(true, 60, breeze), {false, 60, breeze}, {false, 60, 1.0F}, {false, 30, 1.0F}}) {
        std::array<glm::dvec2, 2> sums{};
        double frames = 0;
        for (const Leg& leg : walk) {
            std::array<Luma, 2> before;
            for (size_t frame = 0; frame < leg.size(); ++frame) {
                const Camera& camera = leg[walks ? frame : 0];
                const std::array now{moving.draw(camera, frame, wind, hertz), smooth.draw(camera, frame, wind, hertz)};
                for (int index = 0; frame > 0 && index < 2; ++index) {
                    const Image motion = moving.preview.readMotion(index == 0);
                    for (size_t kind = 0; kind < now.size(); ++kind)
                        sums[kind][index] += reprojectionError(before[kind], now[kind], motion);
                }
                frames += frame > 0 ? 1 : 0;
                before = now;
            }
        }
        for (size_t kind = 0; kind < sums.size(); ++kind)
            fmt::print("| {} | {} | {} | {} | {:.2f} | {:.2f} | {:.2f} |\n", kind == 0 ? "One sample" : "Antialiased",
                       walks ? "walks" : "stands", hertz, wind, sums[kind].x / frames, sums[kind].y / frames,
                       sums[kind].y / sums[kind].x);
    }
}

} // namespace grassbake::bench
