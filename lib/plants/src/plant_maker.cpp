#include "plants/plant_maker.h"

#include "lods.h"
#include "texture.h"

#include "bake/names.h"
#include "base/checksum.h"
#include "image/read.h"

#include <grassbake/error.h>

#include <fmt/format.h>

namespace grassbake {
namespace {

/// Of a file's own LODs, no more than these are considered.
constexpr size_t kMostModelledLods = 9;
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

class PlantMaker {
public:
    PlantMaker(const Scene& scene, const PlantSource& source, std::vector<std::filesystem::path>& textureFiles)
        : scene_(scene), source_(source), textureFiles_(textureFiles) {}

    Plant make() && {
        requireNamesExist(source_.names, std::array{&scene_}, source_.file);
        std::vector<std::vector<Instance>> lods = pickLods(scene_, source_.names);
        lods.resize(std::min(lods.size(), kMostModelledLods));
        for (const std::vector<Instance>& instances : lods)
            requireAtMost(trianglesOf(instances), kMaxPlantTriangles, "triangles");
        if (trianglesOf(lods.front()) == 0)
            throw refusal("plant-empty", "no triangles are left of it", "Check its include and exclude.");

        const glm::dmat4 toPlant = transformFor(lods.front());
        std::vector<Corners> corners;
        corners.reserve(lods.size());
        for (const std::vector<Instance>& instances : lods)
            corners.push_back(cornersOf(instances, toPlant));
        plant_.bounds = boundsOf(corners);
        requireUpright();

        std::vector<PlantMesh> meshes(corners.size());
        std::ranges::transform(corners, meshes.begin(), [&](const Corners& each) { return pack(each); });
        plant_.digest = digestOf(plant_, meshes);
        plant_.lods = {meshes.front()};
        if (!plants::addCoarserForms(plant_, {meshes.begin() + 1, meshes.end()}))
            throw refusal("plant-empty", "nothing of it can be seen: it has no area, or its alpha cuts all of it out",
                          "Check its faces, its UVs and its texture's alpha.");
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

    void requireAtMost(uint64_t count, uint64_t limit, std::string_view things) const {
        if (count > limit)
            throw tooMany(fmt::format("{}", fmt::group_digits(count)), limit, things);
    }

    void requireUpright() const {
        const auto& [uvBox, height, depth, radius, unused] = plant_.bounds;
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

    /// The source's placement. A plant that stands beside the origin, as those of a set do, is first moved onto it.
    [[nodiscard]] glm::dmat4 transformFor(std::span<const Instance> instances) const {
        Placement unmoved = source_.placement;
        unmoved.translate = glm::dvec3(0);
        glm::dmat4 transform = unmoved.matrix();
        std::vector<glm::dvec3> points;
        WorldBox box;
        for (const Instance& instance : instances) {
            const Mesh& mesh = scene_.meshes[instance.mesh];
            for (const glm::uvec3 corners : mesh.triangles)
                for (int corner = 0; corner < 3; ++corner)
                    box.include(points.emplace_back(
                        transform * (instance.toWorld * glm::dvec4(mesh.positions[corners[corner]], 1))));
        }
        const glm::dvec3 size = box.max - box.min;
        const bool standsAside = distanceTo(box, {0, box.min.y, 0}) > 0.05 * glm::length(size);
        WorldBox foot;
        for (const glm::dvec3 point : points)
            if (point.y <= box.min.y + 0.05 * size.y)
                foot.include(point);
        const glm::dvec3 shift = standsAside ? (foot.min + foot.max) * glm::dvec3(0.5, 0, 0.5) : glm::dvec3(0);
        transform[3] += glm::dvec4(source_.placement.translate - shift, 0);
        return transform;
    }

    /// In order of material.
    Corners cornersOf(std::vector<Instance> instances, const glm::dmat4& toPlant) {
        for (const Instance& instance : instances)
            addMaterial(scene_.meshes[instance.mesh].material);
        std::ranges::stable_sort(
            instances, {}, [&](const Instance& each) { return materials_.at(scene_.meshes[each.mesh].material); });
        Corners corners;
        for (const Instance& instance : instances) {
            const Mesh mesh = inWorldSpace(scene_.meshes[instance.mesh], toPlant * instance.toWorld);
            const Material& material = scene_.materials[mesh.material];
            const uint32_t number = materials_.at(mesh.material);
            const bool isTextured = plant_.materials[number].texture != PlantMaterial::kNoTexture;
            if (isTextured && !mesh.hasUvs(material.uvSet))
                throw refusal("mesh-no-uv", fmt::format("mesh \"{}\" has a texture, but no UVs", mesh.name),
                              "Export it with its UVs.");
            for (const glm::uvec3 triangle : mesh.triangles) {
                for (const uint32_t index : {triangle.x, triangle.y, triangle.z}) {
                    const glm::vec2 uv = material.uvTransform * glm::vec3(mesh.uv(material.uvSet, index), 1);
                    const glm::vec3 color = mesh.colors.empty() ? glm::vec3(1) : glm::vec3(mesh.colors[index]);
                    corners.push_back(
                        {mesh.positions[index], mesh.normals[index],
                         glm::all(glm::lessThan(glm::abs(uv), glm::vec2(kFurthestUv))) ? uv : glm::vec2(0),
                         glm::clamp(color, 0.0F, 1.0F), number});
                }
            }
        }
        return corners;
    }

    void addMaterial(uint32_t index) {
        if (!materials_.try_emplace(index, static_cast<uint32_t>(materials_.size())).second)
            return;
        if (materials_.size() > kMaxPlantMaterials)
            throw tooMany("too many", kMaxPlantMaterials, "materials");
        const Material& source = scene_.materials[index];
        PlantMaterial& material = plant_.materials.emplace_back(
            PlantMaterial{.name = source.name, .color = source.baseColor, .wrap = source.wrap});
        if (source.baseColorTexture.empty() && source.opacityTexture.empty())
            return;
        material.texture = textureOf(source);
        const auto isCutOut = [&](glm::u8vec4 texel) { return static_cast<float>(texel.a) < 255 * source.alphaCutoff; };
        if (std::ranges::any_of(plant_.textures[material.texture].texels(), isCutOut))
            material.alphaCutoff = source.alphaCutoff;
    }

    uint32_t textureOf(const Material& material) {
        const TextureSource& color = material.baseColorTexture;
        const TextureSource& opacity = material.opacityTexture;
        const bool cutsOut = material.alphaCutoff > 0;
        const auto [known, isNew] =
            textures_.try_emplace({color, opacity, cutsOut}, static_cast<uint32_t>(textures_.size()));
        if (isNew) {
            const Image colors = read(color);
            // A program that exports one image in both slots means its alpha, even if it has none.
            plant_.textures.push_back(plants::makeTexture(colors, opacity == color ? Image() : read(opacity), cutsOut));
        }
        return known->second;
    }

    Image read(const TextureSource& texture) {
        if (!texture.file.empty())
            textureFiles_.push_back(texture.file);
        return texture.empty() ? Image() : importTexture(texture, source_.file);
    }

    [[nodiscard]] PlantMesh pack(const Corners& corners) const {
        std::vector<PackedPlantVertex> packed(corners.size());
        std::ranges::transform(corners, packed.begin(),
                               [&](const glsl::PlantVertex& corner) { return packPlantVertex(corner, plant_.bounds); });
        std::optional<PlantMesh> mesh = plants::meshOf(packed);
        if (!mesh)
            throw tooMany("too many", kMaxPlantVertices, "vertices");
        return std::move(*mesh);
    }

    const Scene& scene_;
    const PlantSource& source_;
    std::vector<std::filesystem::path>& textureFiles_;
    std::map<uint32_t, uint32_t> materials_; ///< the plant's, by the scene's
    std::map<std::tuple<TextureSource, TextureSource, bool>, uint32_t> textures_;
    Plant plant_;
};

} // namespace

Plant makePlant(const Scene& scene, const PlantSource& source, std::vector<std::filesystem::path>& textureFiles) {
    return PlantMaker(scene, source, textureFiles).make();
}

} // namespace grassbake
