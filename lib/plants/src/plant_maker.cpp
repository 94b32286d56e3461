#include "plants/plant_maker.h"

#include "lods.h"
#include "portrait.h"
#include "simplify.h"
#include "stance.h"
#include "texture.h"

#include "base/checksum.h"
#include "scene/lines.h"

#include <grassbake/error.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

namespace grassbake {
namespace {

constexpr float kFurthestUv = 1e6F;

/// The corners of triangles, three at a time.
using Corners = std::vector<glsl::PlantVertex>;

uint64_t digestOf(const Plant& plant, std::span<const PlantMesh> modelled) {
    Digest digest;
    digest.add(plant.bounds);
    for (const PlantTexture& texture : plant.textures)
        digest.add(texture.width).addRange(texture.blocks);
    for (const PlantMaterial& material : plant.materials)
        digest.addRange(material.name).add(material.color, material.texture, material.wrap, material.alphaCutoff);
    for (const PlantMesh& mesh : modelled)
        digest.addRange(mesh.vertices).addRange(mesh.triangles);
    return digest.value();
}

glsl::PlantBounds boundsOf(std::span<const Corners> lods) {
    glsl::PlantBounds bounds{};
    Box<2, float> uvs;
    for (const Corners& corners : lods) {
        for (const glsl::PlantVertex& corner : corners) {
            bounds.height = std::max(bounds.height, corner.position.y);
            bounds.depth = std::max(bounds.depth, -corner.position.y);
            bounds.radius = std::max(bounds.radius, glm::length(glm::vec2(corner.position.x, corner.position.z)));
            uvs.include(corner.uv);
        }
    }
    bounds.radius = std::max(bounds.radius, 1e-6F * bounds.height);
    bounds.uvBox = {uvs.min, uvs.max - uvs.min};
    return bounds;
}

bool isTextured(const Material& material) {
    return !material.baseColorTexture.empty() || !material.opacityTexture.empty();
}

class PlantMaker {
public:
    PlantMaker(const Scene& scene, const PlantSource& source, std::vector<std::filesystem::path>& textureFiles,
               PlantTextureCache& cache)
        : scene_(scene), source_(source), textureFiles_(textureFiles), cache_(cache) {}

    Plant make() && {
        const LodInstances lods = pickParts();
        const glm::dmat4 toPlant = plants::standUp(scene_, lods.front(), source_);
        std::vector<Corners> corners;
        corners.reserve(lods.size());
        for (const std::vector<Instance>& instances : lods)
            corners.push_back(cornersOf(instances, toPlant));
        plant_.bounds = boundsOf(corners);
        requireUpright();
        std::vector<PlantMesh> meshes(corners.size());
        std::ranges::transform(corners, meshes.begin(), [&](const Corners& each) { return pack(each); });

        // Images take the longest to read, so they come after every other check.
        for (const uint32_t material : materials_)
            plant_.materials.push_back(convert(scene_.materials[material]));
        plant_.digest = digestOf(plant_, meshes);
        plant_.lods = {meshes.front()};
        if (!plants::addCoarserForms(plant_, {meshes.begin() + 1, meshes.end()}))
            throw unseen();
        return std::move(plant_);
    }

private:
    [[nodiscard]] Error refusal(const char* id, std::string_view cause, std::string remedy) const {
        return {id, fmt::format("{}: {}", toUtf8(source_.file), cause), std::move(remedy)};
    }

    [[nodiscard]] Error tooMany(std::string_view found, uint64_t limit, std::string_view things) const {
        return refusal(
            "plant-too-large",
            fmt::format("it has {} {}, and the limit for a plant is {}", found, things, fmt::group_digits(limit)),
            "It is drawn thousands of times, so make it simpler. If the file holds several plants, pick "
            "one with \"include\".");
    }

    [[nodiscard]] Error unseen() const {
        return refusal("plant-empty", "nothing of it can be seen: it has no area, or its alpha cuts all of it out",
                       "Check its faces, its UVs and its texture's alpha.");
    }

    /// Every LOD has triangles.
    [[nodiscard]] LodInstances pickParts() const {
        requireNamesExist(source_.names, std::array{&scene_}, source_.file);
        std::vector<LodInstances> parts = pickLodsByPart(scene_, source_.names);
        LodInstances lods = joinParts(parts);
        if (trianglesOf(lods.front()) == 0)
            throw refusal("plant-empty", "it has 0 triangles once its parts are picked, and a plant needs at least 1",
                          "Check its include and exclude.");
        for (const std::vector<Instance>& instances : lods)
            if (const uint64_t count = trianglesOf(instances); count > kMaxPlantTriangles)
                throw tooMany(fmt::format("{}", fmt::group_digits(count)), kMaxPlantTriangles, "triangles");

        for (LodInstances& part : parts)
            plants::alignLods(scene_, part);
        lods = joinParts(parts);
        std::erase_if(lods, [&](const std::vector<Instance>& instances) { return trianglesOf(instances) == 0; });
        return lods;
    }

    void requireUpright() const {
        const auto& [uvBox, height, depth, radius, unused] = plant_.bounds;
        if (std::max({height, depth, radius}) == 0)
            throw unseen();
        if (!(height >= 1e-6F && height <= 1e6F && std::max(depth, radius) <= kMaxPlantSpread * height))
            throw refusal("plant-size",
                          fmt::format("it rises {:.3g} m above its origin and reaches {:.3g} m from it; a plant is "
                                      "from 1e-06 to 1e+06 m tall, and reaches at most {} times as far",
                                      height, std::max(depth, radius), kMaxPlantSpread),
                          "Stand it on the origin with Y up, or give it \"up\", \"scale\" or \"translate\".");
    }

    [[nodiscard]] uint64_t trianglesOf(std::span<const Instance> instances) const {
        uint64_t count = 0;
        for (const Instance& instance : instances)
            count += scene_.meshes[instance.mesh].triangles.size();
        return count;
    }

    /// The plant's number for one of the scene's materials.
    uint32_t numberOf(uint32_t material) {
        const auto number = static_cast<uint32_t>(std::ranges::find(materials_, material) - materials_.begin());
        if (number == kMaxPlantMaterials)
            throw tooMany("too many", kMaxPlantMaterials, "materials");
        if (number == materials_.size())
            materials_.push_back(material);
        return number;
    }

    /// In order of material.
    Corners cornersOf(std::span<const Instance> instances, const glm::dmat4& toPlant) {
        Corners corners;
        for (const Instance& instance : instances)
            addCorners(scene_.meshes[instance.mesh], toPlant * instance.toWorld, corners);
        std::ranges::stable_sort(corners, {}, &glsl::PlantVertex::material);
        return corners;
    }

    /// It visits only the vertices that triangles use, which may be few of the mesh's.
    void addCorners(const Mesh& mesh, const glm::dmat4& toPlant, Corners& corners) {
        const Material& material = scene_.materials[mesh.material];
        requireSurface(mesh, material);
        const uint32_t number = numberOf(mesh.material);
        const glm::dmat3 turn = glm::inverseTranspose(glm::dmat3(toPlant));
        const bool isMirrored = glm::determinant(toPlant) < 0;
        for (const glm::uvec3 triangle : mesh.triangles) {
            for (const uint32_t index : {triangle.x, triangle[isMirrored ? 2 : 1], triangle[isMirrored ? 1 : 2]}) {
                const glm::dvec3 normal = turn * glm::dvec3(mesh.normals[index]);
                const glm::vec2 uv = material.uvTransform * glm::vec3(mesh.uv(material.uvSet, index), 1);
                const bool hasUv =
                    isTextured(material) && glm::all(glm::lessThan(glm::abs(uv), glm::vec2(kFurthestUv)));
                const glm::vec3 color = mesh.colors.empty() ? glm::vec3(1) : glm::vec3(mesh.colors[index]);
                corners.push_back({glm::clamp(glm::dvec3(toPlant * glm::dvec4(mesh.positions[index], 1)), -1e18, 1e18),
                                   std::isnormal(glm::length(normal)) ? glm::normalize(normal) : glm::dvec3(0, 1, 0),
                                   hasUv ? uv : glm::vec2(0), glm::clamp(color, 0.0F, 1.0F), number});
            }
        }
    }

    void requireSurface(const Mesh& mesh, const Material& material) {
        if (isTextured(material) && !mesh.hasUvs(material.uvSet))
            throw refusal("mesh-no-uv", fmt::format("mesh \"{}\" has a texture, but no UVs", mesh.name),
                          "Export it with its UVs.");
        if (scene_.missingFiles.empty() || !scene_.sideFiles.empty() || material.name.empty() || !mesh.colors.empty())
            return;
        textureFiles_.push_back(scene_.missingFiles.front());
        throw refusal("file-not-found",
                      fmt::format("its materials are in {}, which is not there", toUtf8(scene_.missingFiles.front())),
                      "Copy that file too, with its textures.");
    }

    [[nodiscard]] PlantMesh pack(const Corners& corners) const {
        plants::PackedCorners packed(corners.size());
        std::ranges::transform(corners, packed.begin(),
                               [&](const glsl::PlantVertex& corner) { return packPlantVertex(corner, plant_.bounds); });
        std::optional<PlantMesh> mesh = plants::meshOf(packed);
        if (!mesh)
            throw tooMany("too many", kMaxPlantVertices, "vertices");
        if (const double overdraw = plants::overdrawOf(*mesh, plant_.bounds); overdraw > plants::kMaxOverdraw)
            throw refusal("plant-too-large",
                          fmt::format("its faces would cover the square around it {:.0f} times, and the limit for a "
                                      "plant is {}",
                                      std::ceil(overdraw), plants::kMaxOverdraw),
                          "Remove faces that are doubled, or that lie hidden inside it.");
        return std::move(*mesh);
    }

    PlantMaterial convert(const Material& source) {
        PlantMaterial material{.name = source.name, .color = source.baseColor, .wrap = source.wrap};
        if (!isTextured(source))
            return material;
        material.texture = textureOf(source);
        const auto isCutOut = [&](glm::u8vec4 texel) { return static_cast<float>(texel.a) < 255 * source.alphaCutoff; };
        if (std::ranges::any_of(plant_.textures[material.texture].texels(), isCutOut))
            material.alphaCutoff = source.alphaCutoff;
        return material;
    }

    /// Textures are told apart by their contents, so that the names of their files do not matter.
    uint32_t textureOf(const Material& material) {
        const TextureSource& color = material.baseColorTexture;
        // A program that exports one image in both slots means its alpha, even if it has none.
        const TextureSource opacity = material.opacityTexture == color ? TextureSource() : material.opacityTexture;
        for (const TextureSource* image : {&color, &opacity})
            if (!image->file.empty())
                textureFiles_.push_back(image->file);

        const bool cutsOut = material.alphaCutoff > 0;
        const PlantTextureCache::key_type key{color, opacity, cutsOut};
        if (!cache_.contains(key)) {
            const Image colors = plants::readTexture(color, source_.file);
            cache_[key] = plants::makeTexture(colors, plants::readTexture(opacity, source_.file), cutsOut);
        }
        const PlantTexture& texture = cache_[key];
        const auto same = std::ranges::find_if(plant_.textures, [&](const PlantTexture& other) {
            return other.width == texture.width && other.blocks == texture.blocks;
        });
        const auto number = static_cast<uint32_t>(same - plant_.textures.begin());
        if (number == plant_.textures.size())
            plant_.textures.push_back(texture);
        return number;
    }

    const Scene& scene_;
    const PlantSource& source_;
    std::vector<std::filesystem::path>& textureFiles_;
    PlantTextureCache& cache_;
    std::vector<uint32_t> materials_; ///< the scene's, in the plant's order
    Plant plant_;
};

} // namespace

Plant makePlant(const Scene& scene, const PlantSource& source, std::vector<std::filesystem::path>& textureFiles,
                PlantTextureCache* cache) {
    PlantTextureCache own;
    const std::optional<Scene> faces = hasLines(scene) ? std::optional(withoutLines(scene, source.file)) : std::nullopt;
    return PlantMaker(faces ? *faces : scene, source, textureFiles, cache != nullptr ? *cache : own).make();
}

} // namespace grassbake
