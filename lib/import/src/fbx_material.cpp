#include "fbx_material.h"

#include "conventions.h"
#include "side_files.h"

#include "base/parsing.h"

namespace grassbake::importer {
namespace {

std::string_view fileNameOf(const FbxRecord& textureOrVideo) {
    for (const char* key : {"RelativeFilename", "FileName", "Filename"})
        if (const std::string_view name = textureOrVideo[key].text(); !name.empty())
            return name;
    return {};
}

bool holdsImage(const FbxRecord& video) {
    return video["Content"].array().count > 0 || !video["Content"].text().empty();
}

/// A text file holds the bytes as one or more strings of base64.
std::vector<std::byte> embeddedBytes(const FbxRecord& content, const ByteSource& file) {
    std::vector<std::byte> bytes = readBytes(file, content.array().offset, content.array().storedBytes);
    for (size_t part = 0; part < content.values.size(); ++part)
        if (const std::string_view text = content.text(part); !text.empty())
            std::ranges::copy(decodeBase64(text, file), std::back_inserter(bytes));
    return bytes;
}

} // namespace

FbxMaterials::FbxMaterials(const FbxDocument& document, std::filesystem::path folder)
    : document_(document), folder_(std::move(folder)) {
    // Of several videos that name one file, only one need hold it.
    for (const FbxRecord& video : document.root()["Objects"].children)
        if (video.name == "Video" && holdsImage(video))
            contents_.emplace(fileNameOf(video), &video["Content"]);
}

Material FbxMaterials::convert(const FbxRecord& source, std::span<const std::string_view> uvSets) {
    const FbxProperties surface = document_.propertiesOf(source);
    Material material{
        .name = FbxDocument::nameOf(source),
        .baseColor = clampedColor(surface.vector("DiffuseColor", glm::dvec3(1)) * surface.number("DiffuseFactor", 1))};
    if (const FbxRecord* opacity =
            textureIn(source, {"Maya|opacity", "3dsMax|Parameters|cutout_map", "3dsMax|main|opacity_map",
                               "TransparentColor", "TransparencyFactor"}))
        material.opacityTexture = imageOf(*opacity);
    const FbxRecord* texture =
        textureIn(source, {"Maya|baseColor", "Maya|TEX_color_map", "3dsMax|Parameters|base_color_map",
                           "3dsMax|main|base_color_map", "DiffuseColor", "Maya|DiffuseTexture"});
    if (texture == nullptr)
        return material;

    const FbxProperties mapping = document_.propertiesOf(*texture);
    setTexture(material, imageOf(*texture), glm::vec2(mapping.vector("Scaling", glm::dvec3(1))),
               glm::vec2(mapping.vector("Translation")));
    if (const auto set = std::ranges::find(uvSets, mapping.find("UVSet").text(FbxProperties::kFirstValue));
        set != uvSets.end())
        material.uvSet = static_cast<uint32_t>(set - uvSets.begin());
    const auto wrapOf = [&](const char* mode) { return mapping.number(mode, 0) == 0 ? Wrap::Repeat : Wrap::Clamp; };
    material.wrap = {wrapOf("WrapModeU"), wrapOf("WrapModeV")}; // FBX cannot mirror
    return material;
}

const FbxRecord* FbxMaterials::textureIn(const FbxRecord& material, std::initializer_list<const char*> slots) const {
    for (const char* slot : slots) {
        std::vector<const FbxRecord*> textures = document_.linked(material, "Texture", slot);
        if (const auto stacks = document_.linked(material, "LayeredTexture", slot); textures.empty() && !stacks.empty())
            textures = document_.linked(*stacks.front(), "Texture");
        if (!textures.empty())
            return fileNameOf(*textures.front()).empty() ? nullptr : textures.front();
    }
    return nullptr;
}

const TextureSource& FbxMaterials::imageOf(const FbxRecord& texture) {
    // Images from different folders get one name when they are embedded, so the link to a video comes first.
    const std::string_view name = fileNameOf(texture);
    const auto named = contents_.find(name);
    const FbxRecord* content = named != contents_.end() ? named->second : nullptr;
    for (const FbxRecord* video : document_.linked(texture, "Video"))
        if (holdsImage(*video))
            content = &(*video)["Content"];

    TextureSource& image = images_[{content, content != nullptr ? "" : name}];
    if (image.empty() && content != nullptr)
        image.embedded = std::make_shared<std::vector<std::byte>>(embeddedBytes(*content, document_.file()));
    else if (image.empty())
        image.file = findSideFile(folder_, std::string(name));
    return image;
}

} // namespace grassbake::importer
