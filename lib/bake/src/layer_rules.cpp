#include "layer_rules.h"

#include "made_images.h"

#include <grassbake/exact_math.h>

#include <fmt/core.h>

#include <tuple>

namespace grassbake {
namespace {

using Kind = Varying::Kind;

/// Full at `full`, and nothing at `full - width`. A width of +0 or -0 gives a step.
Ramp rampTo(double full, double width) {
    constexpr double kSteepest = 1e20;
    const double scale = width == 0 ? std::copysign(kSteepest, width) : std::clamp(1 / width, -kSteepest, kSteepest);
    return {static_cast<float>(full), static_cast<float>(scale)};
}

/// Tiles of ground often share one large colour image, which is then converted once.
class SrgbImages {
public:
    const Image& of(const Image& image, glm::vec3 tint) {
        Image& converted = converted_[{image.pixels.get(), tint.r, tint.g, tint.b}];
        if (!converted.pixels)
            converted = srgbImage(image, tint);
        return converted;
    }

private:
    std::map<std::tuple<const void*, float, float, float>, Image> converted_;
};

class RulesBuilder {
public:
    RulesBuilder(const Ground& ground, size_t groundIndex, std::vector<const Mesh*> meshes, SrgbImages& srgbImages)
        : ground_(ground), groundIndex_(groundIndex), meshes_(std::move(meshes)), srgbImages_(srgbImages) {}

    GroundRules build(const LayerRecipe& layer, const Grid& grid, const Image& noise) && {
        if (ground_.displacement)
            rules_.displacement = lookUp(ground_.displacement->map, 0);
        if (layer.slope)
            addRange(Rule::Slope, laneOf({Kind::Slope}), *layer.slope, 1, 0);
        for (const MapLookup& map : layer.visibility) {
            Factor factor{Rule::Map, lookUp(map, groundIndex_)};
            if (layer.tuftBlades > 1)
                factor.rateLane = laneOf({Kind::UvPerMetre, factor.lookup.lane});
            rules_.factors.push_back(factor);
        }
        if (layer.vertexColor)
            addVertexColor(*layer.vertexColor);
        if (layer.altitude)
            addRange(Rule::Altitude, kLaneY, *layer.altitude, grid.stepsPerMetre, -HUGE_VAL);
        if (layer.noise)
            addNoise(*layer.noise, noise);
        if (layer.sizeMap)
            rules_.size = lookUp(*layer.sizeMap, groundIndex_);
        if (layer.colorMap)
            addColorMap(*layer.colorMap);
        else if (layer.colorFromGround)
            addGroundColors();
        return std::move(rules_);
    }

private:
    uint32_t laneOf(const Varying& wanted) {
        uint32_t lane = kFirstLayerLane;
        for (const Varying& varying : rules_.varyings) {
            if (varying == wanted)
                return lane;
            lane += varying.laneCount();
        }
        rules_.varyings.push_back(wanted);
        rules_.laneCount += wanted.laneCount();
        return lane;
    }

    void requireUvs(const Mesh& mesh, uint32_t set, const std::string& image) const {
        if (set >= mesh.uvSets.size() || mesh.uvSets[set].empty())
            throw Error("mesh-no-uv",
                        fmt::format("{}: mesh \"{}\" has no {}, so {} cannot be mapped onto it", toUtf8(ground_.file),
                                    mesh.name, set == 0 ? "UVs" : fmt::format("UV set {}", set), image),
                        "Export the mesh with UVs. Or, in a recipe, project the map from above or exclude the mesh.");
    }

    uint32_t uvLaneOf(const MapLookup& map) {
        if (map.rect)
            return laneOf({Kind::Projected, 0, map.rect->min, map.rect->max - map.rect->min, map.repeat});
        for (const Mesh* mesh : meshes_)
            requireUvs(*mesh, map.uvSet, map.file.empty() ? fmt::format("map \"{}\"", map.name) : toUtf8(map.file));
        return laneOf({Kind::Uv, map.uvSet});
    }

    /// Vector code finds texels by signed 32-bit offsets.
    [[nodiscard]] Sampler samplerOf(Image image, bool repeat) const {
        if (image.byteSize() > INT32_MAX)
            throw Error("map-too-large", fmt::format("{}: one of its maps is over 2 GiB", toUtf8(ground_.file)),
                        "Use a smaller map, or split the ground into tiles with a map each.");
        return {std::move(image), repeat};
    }

    Lookup lookUp(const MapLookup& map, size_t image) {
        return {uvLaneOf(map), samplerOf(map.images.at(image), map.repeat), rampOf(map.remap)};
    }

    void addRange(Rule rule, uint32_t lane, const SoftRange& range, double unit, double lowestValue) {
        if (range.min > lowestValue)
            rules_.factors.push_back({rule, {lane, {}, rampTo(range.min * unit, range.soft * unit)}});
        if (range.max < HUGE_VAL)
            rules_.factors.push_back({rule, {lane, {}, rampTo(range.max * unit, -range.soft * unit)}});
    }

    void addVertexColor(const VertexColorFactor& factor) {
        for (const Mesh* mesh : meshes_)
            if (mesh->colors.empty())
                throw Error("mesh-no-color",
                            fmt::format("{}: mesh \"{}\" has no vertex colours", toUtf8(ground_.file), mesh->name),
                            "Export the mesh with its colours, or exclude it from the layer.");
        const uint32_t lane = laneOf({Kind::VertexColor, static_cast<uint32_t>(factor.channel)});
        rules_.factors.push_back({Rule::VertexColor, {lane, {}, rampOf(factor.remap)}});
    }

    void addNoise(const Noise& noise, const Image& image) {
        const glm::dvec2 period(noise.size * kNoisePatchesAcross);
        const double soft = std::min({noise.soft, 2 * noise.coverage, 2 * (1 - noise.coverage)});
        const Ramp ramp = rampTo(1 - noise.coverage + soft / 2, soft);
        rules_.factors.push_back({Rule::Noise, {laneOf({Kind::Projected, 0, {}, period, true}), {image, true}, ramp}});
    }

    void addColorMap(const MapLookup& map) {
        rules_.colorLane = uvLaneOf(map);
        rules_.colors.push_back(samplerOf(srgbImages_.of(map.images.at(groundIndex_), glm::vec3(1)), map.repeat));
    }

    void addGroundColors() {
        if (ground_.heightmap)
            throw Error("heightmap-no-color",
                        fmt::format("{}: a heightmap has no material to take a colour from", toUtf8(ground_.file)),
                        "Give the layer a colour map instead.");
        rules_.colorLane = laneOf({Kind::TextureUv});
        rules_.colors.resize(ground_.scene->materials.size());
        for (const Mesh* mesh : meshes_) {
            const Material& material = ground_.scene->materials[mesh->material];
            const Image& texture = ground_.textures.at(mesh->material);
            if (texture.pixels)
                requireUvs(*mesh, material.uvSet, "its base colour texture");
            if (Sampler& sampler = rules_.colors[mesh->material]; !sampler.image.pixels)
                sampler = samplerOf(srgbImages_.of(texture, material.baseColor), material.repeat);
        }
    }

    const Ground& ground_;
    size_t groundIndex_;
    std::vector<const Mesh*> meshes_;
    SrgbImages& srgbImages_;
    GroundRules rules_;
};

void writeUvs(const std::array<glm::vec2, 3>& uvs, glm::vec3* lanes) {
    for (int axis = 0; axis < 2; ++axis)
        lanes[axis] = {clampedUv(uvs[0][axis]), clampedUv(uvs[1][axis]), clampedUv(uvs[2][axis])};
}

std::array<glm::vec2, 3> projectedUvs(const Varying& varying, const Triangle& corners) {
    const auto project = [&](size_t corner) { return (xz(corners[corner]) - varying.rectMin) / varying.rectSize; };
    // Whole repeats are taken off while the numbers are still doubles.
    const glm::dvec2 repeats = varying.repeat ? glm::floor(project(0)) : glm::dvec2(0);
    return {project(0) - repeats, project(1) - repeats, project(2) - repeats};
}

std::array<glm::vec2, 3> textureUvs(const Material& material, const Surface& surface, uint32_t index) {
    if (material.uvSet >= surface.mesh->uvSets.size() || surface.mesh->uvSets[material.uvSet].empty())
        return {}; // it has no texture either
    std::array<glm::vec2, 3> uvs = surface.uvs(index, material.uvSet);
    for (glm::vec2& uv : uvs)
        uv = material.uvTransform * glm::vec3(uv, 1);
    return uvs;
}

/// The steepest rate, per metre, of the linear function that has `values` at the corners.
float gradientLength(glm::dvec3 values, const ProjectedTriangle& triangle) {
    const Triangle& corners = *triangle.corners;
    const glm::dvec3 turned =
        (values.y - values.x) * (corners[2] - corners[0]) - (values.z - values.x) * (corners[1] - corners[0]);
    return static_cast<float>(std::min(glm::length(turned) / triangle.faceLength, 1e9));
}

} // namespace

Ramp rampOf(const Remap& remap) {
    const double width = remap.high - remap.low;
    return remap.invert ? rampTo(remap.low, -width) : rampTo(remap.high, width);
}

std::vector<GroundRules> makeRules(const Recipe& recipe, const LayerRecipe& layer, const Surfaces& surfaces,
                                   const Grid& grid, uint32_t salt) {
    std::vector<std::vector<const Mesh*>> meshes(recipe.ground.size());
    std::vector<bool> used(recipe.ground.size());
    for (const auto& surface : surfaces) {
        used[surface->owner] = true;
        if (surface->mesh != nullptr)
            meshes[surface->owner].push_back(surface->mesh);
    }
    const Image noise = layer.noise ? noiseImage(salt) : Image{};
    SrgbImages srgbImages;
    std::vector<GroundRules> rules(recipe.ground.size());
    for (size_t index = 0; index < rules.size(); ++index)
        if (used[index])
            rules[index] = RulesBuilder(recipe.ground[index], index, std::move(meshes[index]), srgbImages)
                               .build(layer, grid, noise);
    return rules;
}

void cornerValues(const Recipe& recipe, const GroundRules& rules, const Surface& surface,
                  const ProjectedTriangle& triangle, glm::vec3* out) {
    const uint32_t index = triangle.index;
    const std::array<glm::vec3, 3> normals = surface.normals(index, triangle.face * (1 / triangle.faceLength));
    for (int axis = 0; axis < 3; ++axis)
        out[axis] = {normals[0][axis], normals[1][axis], normals[2][axis]};

    glm::vec3* lane = out + (kFirstLayerLane - kLaneNormalX);
    for (const Varying& varying : rules.varyings) {
        switch (varying.kind) {
        case Kind::Uv: writeUvs(surface.uvs(index, varying.index), lane); break;
        case Kind::Projected: writeUvs(projectedUvs(varying, *triangle.corners), lane); break;
        case Kind::TextureUv:
            writeUvs(textureUvs(recipe.ground[surface.owner].scene->materials[surface.mesh->material], surface, index),
                     lane);
            break;
        case Kind::UvPerMetre:
            for (uint32_t axis = 0; axis < 2; ++axis)
                lane[axis] = glm::vec3(gradientLength(out[varying.index + axis - kLaneNormalX], triangle));
            break;
        case Kind::VertexColor: {
            const std::array<glm::vec4, 3> colors = surface.colors(index);
            const auto channel = static_cast<int>(varying.index);
            *lane = glm::clamp(glm::vec3(colors[0][channel], colors[1][channel], colors[2][channel]), 0.0F, 1.0F);
            break;
        }
        case Kind::Slope: *lane = {acosDegrees(normals[0].y), acosDegrees(normals[1].y), acosDegrees(normals[2].y)};
        }
        lane += varying.laneCount();
    }
}

} // namespace grassbake
