// tinyobjloader is not used: it reads "Kd 0.5" as red, a missing Kd as black, and "-s 4 4 a.png" as naming no file.

#include "conventions.h"
#include "mesh_readers.h"
#include "side_files.h"
#include "text_cursor.h"

#include "base/parsing.h"

namespace grassbake::importer {
namespace {

/// Reads up to three numbers over those of `values`, and returns how many there were.
int readNumbers(TextCursor& text, glm::dvec3& values) {
    for (int count = 0; count < 3; ++count) {
        const auto number = text.number<double>();
        if (!number)
            return count;
        values[count] = *number;
    }
    return 3;
}

/// The options of a map, and then the file's name.
void readColorMap(TextCursor& text, const std::filesystem::path& folder, Material& material) {
    constexpr std::array kOneWordOptions{"-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace"};
    constexpr std::array kNumberOptions{"-bm", "-boost", "-mm", "-t", "-texres"};
    glm::dvec3 scale(1);
    glm::dvec3 offset(0);
    glm::dvec3 ignored(0);
    TextCursor name = text;
    for (;; name = text) {
        const std::string_view option = text.word();
        if (option == "-s" || option == "-o")
            readNumbers(text, option == "-s" ? scale : offset);
        else if (option == "-clamp")
            material.wrap.fill(text.word() == "on" ? Wrap::Clamp : Wrap::Repeat);
        else if (std::ranges::count(kNumberOptions, option) != 0)
            readNumbers(text, ignored);
        else if (std::ranges::count(kOneWordOptions, option) != 0)
            text.word();
        else
            break;
    }
    text = name;
    if (const std::string file = text.restOfStatement(); !file.empty())
        setTexture(material, {findSideFile(folder, file)}, glm::vec2(scale), glm::vec2(offset));
}

} // namespace

std::vector<Material> readMtl(const ByteSource& file, const std::filesystem::path& folder) {
    const std::string whole = readWhole(file);
    std::vector<Material> materials;
    for (TextCursor text(std::string_view(whole).substr(byteOrderMarkSize(whole))); !text.atEnd(); text.nextLine()) {
        const std::string keyword = lowerCase(text.word());
        if (keyword == "newmtl")
            materials.push_back({.name = text.restOfStatement()});
        if (materials.empty())
            continue;
        Material& material = materials.back();
        if (keyword == "map_kd") {
            readColorMap(text, folder, material);
        } else if (keyword == "map_d") {
            Material opacity;
            readColorMap(text, folder, opacity);
            material.opacityTexture = opacity.baseColorTexture;
        } else if (keyword == "kd" && material.baseColorTexture.empty()) {
            glm::dvec3 color(1);
            const bool grey = readNumbers(text, color) < 3;
            material.baseColor = clampedColor(grey ? glm::dvec3(color.r) : color);
        }
    }
    return materials;
}

} // namespace grassbake::importer
