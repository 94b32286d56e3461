#include "cover.h"

#include "ground/root_sample.h"

#include <grassbake/blade.h>
#include <grassbake/glsl/thinning.h>

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>

namespace grassbake {
namespace {

constexpr double kSampledRoots = 1e6;
constexpr double kTexelInSpacings = 1.8;
constexpr double kMaxTexels = 1024;
constexpr double kWindowRadius = 64;
/// Grass leaves a thatch that hides far more ground than its blades do. A plant hides only what it stands over.
constexpr float kThatchOfPlants = 0.15F;

struct CoverTexel {
    glm::vec4 sum{0}; ///< of blade area × colour, and of blade area
    float thatch = 0; ///< the part of that area that tints the ground
    glm::vec3 extent{HUGE_VALF, -HUGE_VALF, 1};

    void include(const CoverTexel& other, float weight) {
        sum += other.sum * weight;
        thatch += other.thatch * weight;
        extent = {std::min(extent.x, other.extent.x), std::max(extent.y, other.extent.y),
                  std::min(extent.z, other.extent.z)};
    }
};

/// The mean colour of a layer's plants, and their mean area when the tallest is a metre high.
glm::vec4 meanOfPlants(std::span<const LayerPlant> plants) {
    glm::vec4 sum(0);
    for (const LayerPlant& grown : plants)
        for (const glsl::Splat& splat : grown.plant->splats)
            sum +=
                glm::vec4(splat.color, 1) * (grown.share() * splat.halfWidth * std::max(splat.height, splat.breadth));
    const float tallest = tallestHeight(plants);
    return {glm::vec3(sum) / std::max(sum.a, 1e-20F), sum.a / (tallest * tallest)};
}

class CoverMaker {
public:
    CoverMaker(const WorldBox& bounds, double texelSize) {
        map_.texelSize = texelSize;
        map_.origin = glm::floor(bounds.min / texelSize - 2.0) * texelSize;
        const glm::dvec3 span = (bounds.max - map_.origin) / texelSize + 3.0;
        map_.size = glm::uvec2(span.x, span.z);
        texels_.resize(size_t{map_.size.x} * map_.size.y);
    }

    void add(const LayerInfo& layer, const Chunk& chunk, const ChunkData& sampled) {
        const float standsFor =
            static_cast<float>(chunk.rootCount * layer.tuftBlades) / static_cast<float>(sampled.roots.size());
        const BladeDecoder decode(layer, chunk);
        const bool hasPlants = !layer.plants.empty();
        const glm::vec4 plant = hasPlants ? meanOfPlants(layer.plants) : glm::vec4(1);
        for (size_t root = 0; root < sampled.roots.size(); ++root) {
            const Blade blade = decode(sampled.roots[root]);
            const glm::vec3 tip = layer.hasColor
                                      ? glm::convertSRGBToLinear(glm::vec3(glm::unpackUnorm4x8(sampled.colors[root])))
                                      : layer.look.tipColor;
            const float area = standsFor * blade.height * (hasPlants ? blade.height * plant.a : blade.width * 2 / 3);
            const glm::vec3 color = glm::min(glsl::bladeTipColor(layer.look, blade, tip) * glm::vec3(plant), 1.0F);
            const glm::vec3 extent(glm::vec2(static_cast<float>(blade.base.y - map_.origin.y)),
                                   glsl::rootNormal(sampled.roots[root]).y);
            splat(blade.base, {area * glm::vec4(color, 1), hasPlants ? area * kThatchOfPlants : area, extent});
            heightSum_ += glm::dvec2(glsl::mergingHeight(layer.look), 1) * double{area};
        }
    }

    CoverMap finish() && {
        map_.bladeHeight = heightSum_.y > 0 ? static_cast<float>(heightSum_.x / heightSum_.y) : 1;
        map_.colors.assign(texels_.size(), glm::u8vec4(0));
        map_.extents.assign(texels_.size(), glm::vec4(0));
        // A light blur hides the sampling, and gives bare texels beside the grass its colour to be filtered with.
        for (uint32_t z = 1; z + 1 < map_.size.y; ++z) {
            for (uint32_t x = 1; x + 1 < map_.size.x; ++x) {
                CoverTexel blurred;
                for (uint32_t tap = 0; tap < 9; ++tap) {
                    const CoverTexel& texel = texels_[(z + tap / 3 - 1) * map_.size.x + x + tap % 3 - 1];
                    blurred.include(texel, (tap / 3 == 1 ? 0.7F : 0.15F) * (tap % 3 == 1 ? 0.7F : 0.15F));
                }
                if (!(blurred.sum.a > 0))
                    continue;
                const auto leafArea = static_cast<float>(blurred.thatch / (map_.texelSize * map_.texelSize));
                const glm::vec4 value(glm::vec3(blurred.sum) / blurred.sum.a, leafArea / 4);
                map_.colors[z * map_.size.x + x] = glm::packUnorm<uint8_t>(glm::sqrt(value));
                map_.extents[z * map_.size.x + x] = {blurred.extent, 0};
            }
        }
        return std::move(map_);
    }

private:
    void splat(glm::dvec3 base, const CoverTexel& amount) {
        const glm::dvec3 local = base - map_.origin;
        const glm::dvec2 place = glm::dvec2(local.x, local.z) / map_.texelSize - 0.5;
        if (!(place.x >= 0 && place.y >= 0 && place.x < map_.size.x - 1 && place.y < map_.size.y - 1))
            return;
        const glm::uvec2 first(place);
        const glm::vec2 blend(place - glm::dvec2(first));
        for (uint32_t corner = 0; corner < 4; ++corner) {
            CoverTexel& texel = texels_[(first.y + corner / 2) * map_.size.x + first.x + corner % 2];
            texel.include(amount,
                          (corner % 2 == 0 ? 1 - blend.x : blend.x) * (corner / 2 == 0 ? 1 - blend.y : blend.y));
        }
    }

    CoverMap map_;
    std::vector<CoverTexel> texels_;
    glm::dvec2 heightSum_{0};
};

/// Samples a prefix of each chunk that meets `window`.
CoverMap mapCover(const TileList& tiles, const WorldBox& window) {
    std::vector<Reader> files;
    std::vector<std::vector<LayerInfo>> layers; // as they look now
    for (const std::shared_ptr<const Tile>& tile : tiles) {
        files.push_back(tile->file);
        layers.emplace_back(tile->file.layers().begin(), tile->file.layers().end());
        for (size_t index = 0; index < tile->looks.size(); ++index)
            layers.back()[index].look = tile->looks[index];
    }
    const RootSample sample(files, window, kSampledRoots);
    if (sample.bounds.empty())
        return {};

    const glm::dvec3 span = sample.bounds.max - sample.bounds.min;
    CoverMaker maker(sample.bounds,
                     std::max({kTexelInSpacings * sample.spacing, span.x / kMaxTexels, span.z / kMaxTexels}));
    const bool whole = sample.read([&](const RootSample::Part& part, const ChunkData& data) {
        maker.add(layers[part.fileIndex][part.layerIndex], *part.chunk, data);
    });
    CoverMap map = std::move(maker).finish();
    map.whole = whole;
    return map;
}

} // namespace

CoverMap CoverMapper::takeJob() {
    constexpr uint32_t kPollsBetweenRetries = 256;
    CoverMap map = job_.get();
    pollsToRetry_ = map.whole ? std::nullopt : std::optional(kPollsBetweenRetries);
    return map;
}

std::optional<CoverMap> CoverMapper::poll(std::span<const std::shared_ptr<const Tile>> tiles,
                                          std::optional<glm::dvec3> centre, bool waits) {
    std::optional<CoverMap> finished;
    if (job_.valid() && (waits || job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready))
        finished = takeJob();

    const glm::dvec3 horizontal = centre.value_or(glm::dvec3(0)) * glm::dvec3(1, 0, 1);
    if (job_.valid())
        return finished;
    const bool retries = pollsToRetry_ && (waits || --*pollsToRetry_ == 0);
    if (!retries && std::ranges::equal(tiles, tiles_) && glm::distance(horizontal, centre_) < kWindowRadius / 3)
        return finished;
    tiles_.assign(tiles.begin(), tiles.end());
    centre_ = horizontal;
    const glm::dvec3 radius = centre ? glm::dvec3(kWindowRadius, HUGE_VAL, kWindowRadius) : glm::dvec3(HUGE_VAL);
    job_ = std::async(std::launch::async, mapCover, tiles_, WorldBox{horizontal - radius, horizontal + radius});
    return waits ? takeJob() : std::move(finished);
}

} // namespace grassbake
