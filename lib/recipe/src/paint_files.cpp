#include "recipe/paint_files.h"

#include "file_pattern.h"
#include "input_cache.h"

#include "base/paths.h"

#include <fmt/core.h>

namespace grassbake {
namespace {

std::filesystem::path pagePattern(const std::filesystem::path& folder, PaintKind kind) {
    constexpr std::array kNames{"density", "size", "color"};
    return folder / fmt::format("{}_x{{x}}_z{{z}}.png", kNames.at(static_cast<size_t>(kind)));
}

} // namespace

std::filesystem::path paintPageFile(const std::filesystem::path& folder, Paint::Place place) {
    return folder / recipe::filledIn(pagePattern("", place.kind), {place.z, place.x});
}

void listPaintPages(Paint& paint, std::set<std::filesystem::path>& searchedFolders) {
    if (paint.folder.empty())
        return;
    if (paint.pages.empty()) {
        requireFile(paint.folder);
        if (!isFolder(paint.folder))
            throw Error("paint-not-folder", toUtf8(paint.folder) + ": a layer's paint is a folder, and this is a file",
                        "To use one image, give it as \"visibility\".");
    }
    for (const PaintKind kind : {PaintKind::Density, PaintKind::Size, PaintKind::Color})
        for (const auto& [file, fields] : recipe::matchFiles(pagePattern(paint.folder, kind), searchedFolders))
            paint.pages.try_emplace({kind, fields.x.value_or(0), fields.z.value_or(0)}, Paint::Page{file});
}

Image readPaintPage(const std::filesystem::path& file, PaintKind kind) {
    const bool isColor = kind == PaintKind::Color;
    Image saved = isColor ? importImage(file) : extractMap(importImage(file), std::nullopt, file);
    if (saved.width != Paint::kPageTexels || saved.height != Paint::kPageTexels)
        throw Error("paint-page-size",
                    fmt::format("{}: it is {} × {} pixels, and a page of paint is {} on each side", toUtf8(file),
                                saved.width, saved.height, Paint::kPageTexels),
                    "Scale it back to that size.");
    const uint32_t channels = isColor ? 4 : 1;
    if (saved.type == SampleType::U8 && saved.channels == channels)
        return saved;

    Image page = Image::allocate(saved.width, saved.height, channels, SampleType::U8);
    for (size_t pixel = 0; pixel < page.pixelCount(); ++pixel) {
        const auto value = [&](size_t channel) { return saved.value(pixel * saved.channels + channel); };
        const glm::dvec4 rgba(saved.channels < 3 ? glm::dvec3(value(0)) : glm::dvec3(value(0), value(1), value(2)),
                              saved.channels % 2 == 0 ? value(saved.channels - 1) : 1);
        const glm::u8vec4 bytes(glm::clamp(rgba, 0.0, 1.0) * 255.0 + 0.5);
        std::copy_n(&bytes.r, channels, page.samples<uint8_t>() + pixel * channels);
    }
    return page;
}

} // namespace grassbake
