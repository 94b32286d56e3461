#include "gltf_material.h"

#include "scene_building.h"

#include "scene/exact_math.h"

#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace grassbake::importer {
namespace {

/// How a material samples one of its textures.
struct TextureUse {
    int texture = -1;
    int uvSet = 0;
    std::optional<glm::mat3x2> transform;
};

/// The first numbers of an array, or `fallback` if it has too few.
template <class Vector>
Vector vectorOr(const tinygltf::Value& array, Vector fallback) {
    if (array.ArrayLen() >= size_t{Vector::length()})
        for (int at = 0; at < Vector::length(); ++at)
            fallback[at] = array.Get(at).GetNumberAsDouble();
    return fallback;
}

TextureUse useOf(int texture, int uvSet, const tinygltf::Value& transform) {
    TextureUse use{texture, integerOr(memberOf(transform, "texCoord"), uvSet)};
    if (!transform.IsObject())
        return use;
    const glm::dvec2 scale = vectorOr(memberOf(transform, "scale"), glm::dvec2(1));
    const double angle = memberOf(transform, "rotation").GetNumberAsDouble();
    const glm::dvec2 turn = cosSinDegrees(glm::degrees(angle));
    use.transform = glm::mat3x2(scale.x * glm::dvec2(turn.x, -turn.y), scale.y * glm::dvec2(turn.y, turn.x),
                                vectorOr(memberOf(transform, "offset"), glm::dvec2(0)));
    return use;
}

template <class TextureInfo>
TextureUse useOf(const TextureInfo& info) {
    return useOf(info.index, info.texCoord, extensionIn(info.extensions, "KHR_texture_transform"));
}

struct BaseColor {
    glm::dvec4 factor{1};
    TextureUse use;
};

/// Where a material has specular-glossiness, its metallic-roughness is only a fallback.
BaseColor baseColorOf(const tinygltf::Material& material) {
    if (const auto& glossy = extensionIn(material.extensions, "KHR_materials_pbrSpecularGlossiness");
        glossy.IsObject()) {
        const tinygltf::Value& info = memberOf(glossy, "diffuseTexture");
        return {vectorOr(memberOf(glossy, "diffuseFactor"), glm::dvec4(1)),
                useOf(integerOr(memberOf(info, "index"), -1), integerOr(memberOf(info, "texCoord"), 0),
                      memberOf(memberOf(info, "extensions"), "KHR_texture_transform"))};
    }
    const std::vector<double>& factor = material.pbrMetallicRoughness.baseColorFactor;
    return {factor.size() >= 4 ? glm::dvec4(factor[0], factor[1], factor[2], factor[3]) : glm::dvec4(1),
            useOf(material.pbrMetallicRoughness.baseColorTexture)};
}

/// On the texture's alpha, which `factor` multiplies. What should blend is cut out at half its greatest opacity.
float alphaCutoffOf(const tinygltf::Material& material, double factor) {
    if (material.alphaMode == "MASK")
        return static_cast<float>(std::clamp(material.alphaCutoff / std::max(factor, 1e-6), 0.0, 1.0));
    return material.alphaMode == "BLEND" ? 0.5F : 0;
}

Wrap wrapOf(int mode) {
    return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? Wrap::Clamp
           : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::Mirror
                                                           : Wrap::Repeat;
}

const tinygltf::Material& materialAt(const GltfDocument& document, int index) {
    static const tinygltf::Material kDefault;
    return index < 0 ? kDefault : document.at(document.model().materials, index, "material");
}

} // namespace

int colorUvSet(const GltfDocument& document, int index) {
    return baseColorOf(materialAt(document, index)).use.uvSet;
}

std::optional<glm::mat3x2> leastTextureTransform(const GltfDocument& document, int index, int uvSet) {
    const tinygltf::Material& material = materialAt(document, index);
    const auto areaOf = [](const glm::mat3x2& transform) { return std::abs(glm::determinant(glm::mat2(transform))); };
    std::optional<glm::mat3x2> least;
    for (const TextureUse& use :
         {baseColorOf(material).use, useOf(material.pbrMetallicRoughness.metallicRoughnessTexture),
          useOf(material.normalTexture), useOf(material.occlusionTexture), useOf(material.emissiveTexture)}) {
        if (use.texture < 0 || !use.transform || (use.uvSet != uvSet && !isFromGltfpack(document)))
            continue;
        if (!least || (areaOf(*use.transform) > 0 && areaOf(*use.transform) < areaOf(*least)))
            least = use.transform;
    }
    return least;
}

Material readMaterial(GltfDocument& document, int index, const std::optional<glm::mat3x2>& applied) {
    const tinygltf::Model& model = document.model();
    const tinygltf::Material& source = materialAt(document, index);
    const auto [factor, use] = baseColorOf(source);
    Material material{.name = source.name,
                      .baseColor = glm::clamp(glm::dvec3(factor), 0.0, 1.0),
                      .alphaCutoff = alphaCutoffOf(source, factor.a)};
    if (use.texture < 0)
        return material;

    const tinygltf::Texture& texture = document.at(model.textures, use.texture, "texture");
    int image = texture.source;
    for (const auto& [name, extension] : texture.extensions) // WebP or KTX: refused by name if it is ever decoded
        if (image < 0)
            image = integerOr(memberOf(extension, "source"), -1);
    if (image >= 0)
        material.baseColorTexture = document.image(image);
    material.uvSet = static_cast<uint32_t>(std::max(use.uvSet, 0));
    if (use.transform != applied) {
        const glm::mat3x2 identity(1);
        material.uvTransform = glm::dmat3x2(glm::dmat3(glm::dmat3x2(use.transform.value_or(identity))) *
                                            glm::inverse(glm::dmat3(glm::dmat3x2(applied.value_or(identity)))));
    }
    if (!allFinite({&material.uvTransform[0][0], 6}))
        throw malformed(document.file(), "material \"{}\" has an infinite texture transform", source.name);
    if (texture.sampler >= 0) {
        const tinygltf::Sampler& sampler = document.at(model.samplers, texture.sampler, "sampler");
        material.wrap = {wrapOf(sampler.wrapS), wrapOf(sampler.wrapT)};
    }
    return material;
}

} // namespace grassbake::importer
