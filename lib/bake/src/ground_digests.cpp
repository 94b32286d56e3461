#include "content_digests.h"
#include "paint_pages.h"
#include "tile_digests.h"

#include "bake/footprint.h"

#include <set>

namespace grassbake {
namespace {

/// What of one surface lies in one tile.
struct Cutting {
    /// Of one UV set.
    struct Uvs {
        Area bounds;
        double perMetre = 0; ///< the fastest that they change
    };

    uint64_t digest = 0;
    Area bounds;
    std::vector<Uvs> uvSets;
};

/// Adds the texels that a lookup reads at `uvs`, which are in the map's own coordinates.
void addTexels(Digest& digest, const Sampler& sampler, Area uvs, double moreTexels, ContentDigests& contents) {
    const Image& image = sampler.image;
    const glm::dvec2 size(image.width, image.height);
    const glm::dvec2 slack = 2 + moreTexels + 1e-6 * size; // for the blend, and for rounding as floats
    uvs = {uvs.min * size - slack, uvs.max * size + slack};
    const bool leavesImage = !(uvs.min.x >= 0 && uvs.min.y >= 0 && uvs.max.x < size.x && uvs.max.y < size.y);
    digest.add(image.width, image.height, sampler.wrap, sampler.nearest);
    if (leavesImage && (sampler.wrap[0] != Wrap::Clamp || sampler.wrap[1] != Wrap::Clamp)) {
        digest.add(contents.of(image));
        return;
    }
    const glm::u64vec2 first(glm::clamp(uvs.min, glm::dvec2(0), size - 1.0));
    const glm::u64vec2 last(glm::clamp(uvs.max, glm::dvec2(0), size - 1.0));
    const size_t texelBytes = image.channels * sampleBytes(image.type);
    for (size_t row = first.y; row <= last.y; ++row)
        digest.addRange(std::span(image.pixels.get() + (row * image.width + first.x) * texelBytes,
                                  (last.x - first.x + 1) * texelBytes));
}

/// Adds what neighbours lend to the samples from `first` to `last` whose cells meet `area`. A turned heightmap has
/// others among them, and whether their neighbours are loaded depends on the tiles that are baked alongside.
void addRims(Digest& digest, const HeightmapLayout& layout, glm::uvec2 first, glm::uvec2 last, const Area& area) {
    const glm::dmat4x3 toWorld(layout.toWorld);
    const Area near = area.widened(glm::length(toWorld[0]) + glm::length(toWorld[2]));
    for (int axis = 0; axis < 2; ++axis) {
        for (size_t side = 0; side < 2; ++side) {
            const auto& beyond = layout.beyond[static_cast<size_t>(axis)][side];
            glm::uvec2 at = side == 0 ? glm::uvec2(0) : layout.last;
            if (beyond.empty() || at[axis] < first[axis] || at[axis] > last[axis])
                continue;
            for (uint32_t along = first[1 - axis]; along <= last[1 - axis]; ++along) {
                at[1 - axis] = along;
                const glm::dvec2 place = xz(transformed(toWorld, {at.x, layout.metres(layout.sampleAt(at)), at.y}));
                if (!beyond[along] || !near.meets({place, place}))
                    continue;
                digest.add(axis, uint64_t{side}, along);
                if (!std::isnan(*beyond[along])) // a NaN's bits differ between processors
                    digest.add(*beyond[along]);
            }
        }
    }
}

void addPaint(Digest& digest, const Paint& paint, const Area& area) {
    for (const PaintKind kind : {PaintKind::Density, PaintKind::Size, PaintKind::Color}) {
        forEachPage(paint, kind, area, [&](glm::ivec2 place, const Image& page) {
            const Window texels = texelsUnder(paint, place, area);
            digest.add(kind, place);
            for (int64_t row = texels.min.y; row <= texels.max.y; ++row)
                digest.addRange(std::span(page.pixels.get() + (row * page.width + texels.min.x) * page.channels,
                                          static_cast<size_t>(texels.max.x - texels.min.x + 1) * page.channels));
        });
    }
}

class GroundDigester {
public:
    GroundDigester(const Recipe& recipe, std::span<const std::unique_ptr<LayerPlan>> plans,
                   std::span<const glm::ivec2> cells)
        : recipe_(recipe), plans_(plans), tiles_(cells, *recipe.tileSize), digests_(cells.size()) {
        for (const auto& plan : plans) {
            std::set<const Surface*>& grows = growers_.emplace_back();
            for (const auto& surface : plan->ground)
                grows.insert(surface.get());
        }
    }

    void addSurface(const Surfaces& surfaces, uint32_t index) {
        const Surface& surface = *surfaces[index];
        const Ground& ground = recipe_.ground[surface.owner];
        const Window reached = tiles_.cellsOf(rootAreaOf(ground, fromAbove(surface.bounds), recipe_));
        if (reached.empty())
            return;
        margin_ = sourceMarginOf(ground, recipe_);
        std::map<size_t, Cutting> cuttings;
        if (surface.heightmap != nullptr)
            tiles_.forEachTile(reached,
                               [&](size_t tile, glm::ivec2 cell) { cuttings[tile] = cutHeightmap(surface, cell); });
        else
            anyGroup(surfaces, index, surface.footprint(), group_, [&] {
                for (const size_t at : group_.all())
                    addTriangle(surface, at, reached, cuttings);
                return false;
            });

        for (const auto& [tile, cutting] : cuttings) {
            Digest digest;
            digest.add(cutting.digest, surface.toWorld);
            if (ground.displacement)
                digest.add(ground.displacement->strength, ground.displacement->midpoint);
            for (size_t layer = 0; layer < plans_.size(); ++layer)
                if (growers_[layer].contains(&surface) && !cutting.bounds.empty())
                    addRules(digest.add(uint64_t{layer}), *plans_[layer], surface, cutting);
            digests_[tile] += digest.value();
        }
    }

    [[nodiscard]] std::vector<uint64_t> digests() && { return std::move(digests_); }

private:
    /// Where the points lie whose roots can end up in a tile.
    [[nodiscard]] Area sourceOf(glm::ivec2 cell) const { return squareOf(cell, *recipe_.tileSize).widened(margin_); }

    [[nodiscard]] Cutting cutHeightmap(const Surface& surface, glm::ivec2 cell) const {
        const HeightmapLayout& layout = *surface.heightmap;
        const Area area = sourceOf(cell);
        const Window cells = layout.cellsUnder(surface.boxOver({area.min, area.max}));
        if (cells.empty())
            return {};
        const glm::uvec2 first(cells.min);
        const glm::uvec2 last = glm::uvec2(cells.max) + 1U;

        Digest digest;
        digest.add(digestOf(layout));
        const glm::uvec2 before = glm::max(first, 1U) - 1U; // normals look one sample further
        const glm::uvec2 after = glm::min(last + 1U, layout.last);
        const size_t bytes = sampleBytes(layout.heights.type);
        for (size_t row = before.y; row <= after.y; ++row)
            digest.addRange(std::span(layout.heights.pixels.get() + (row * layout.heights.width + before.x) * bytes,
                                      (after.x - before.x + 1) * bytes));
        addRims(digest, layout, first, last, area);

        const glm::dvec2 metres =
            glm::dvec2(glm::length(layout.toWorld[0]), glm::length(layout.toWorld[2])) * glm::dvec2(layout.last);
        Cutting::Uvs uvs{.perMetre = 1 / std::min(metres.x, metres.y)};
        uvs.bounds.include(glm::dvec2(layout.uvAt(first)));
        uvs.bounds.include(glm::dvec2(layout.uvAt(last)));
        return {digest.value(), area, {uvs}};
    }

    void addTriangle(const Surface& surface, size_t at, const Window& reached, std::map<size_t, Cutting>& cuttings) {
        const Rect own = group_.footprint(at);
        const Window cells = tiles_.cellsOf(Area{own.min, own.max}.widened(margin_)) & reached;
        if (cells.empty() || !(group_.faceLength[at] > 0))
            return;
        const Mesh& mesh = *surface.mesh;
        const uint32_t index = group_.indices[at];
        const Triangle corners = group_.triangle(at);
        const glm::uvec3 vertices = mesh.triangles[index];
        Digest digest;
        digest.add(corners, std::array{mesh.normals[vertices.x], mesh.normals[vertices.y], mesh.normals[vertices.z]});
        for (uint32_t set = 0; set < mesh.uvSets.size(); ++set)
            if (mesh.hasUvs(set))
                digest.add(surface.uvs(index, set));
        for (uint32_t set = 0; set <= mesh.extraColors.size(); ++set)
            if (!mesh.colorSet(set).empty())
                digest.add(set, surface.colors(index, set));

        tiles_.forEachTile(cells, [&](size_t tile, glm::ivec2 cell) {
            const Area area = sourceOf(cell);
            Polygon inside(corners);
            if (own.min.x < area.min.x || own.min.y < area.min.y || own.max.x > area.max.x || own.max.y > area.max.y)
                inside.clip(0, area.min.x, area.max.x).clip(2, area.min.y, area.max.y);
            if (inside.corners().empty())
                return;
            Cutting& cutting = cuttings[tile];
            cutting.digest += digest.value();
            cutting.uvSets.resize(mesh.uvSets.size());
            for (const glm::dvec3& point : inside.corners())
                cutting.bounds.include(xz(point));
            for (uint32_t set = 0; set < mesh.uvSets.size(); ++set)
                if (mesh.hasUvs(set))
                    includeUvs(surface.uvs(index, set), at, inside, cutting.uvSets[set]);
        });
    }

    /// `inside` is a part of triangle `at`, whose corners have `uvs`.
    void includeUvs(const std::array<glm::vec2, 3>& uvs, size_t at, const Polygon& inside, Cutting::Uvs& out) const {
        const auto [a, b, c] = group_.triangle(at);
        const glm::dvec3 face = group_.face[at] / (group_.faceLength[at] * group_.faceLength[at]);
        const glm::dmat2x3 weights(glm::cross(c - a, face), glm::cross(face, b - a)); // of b and c, per metre
        const glm::dmat2x3 rates = weights * glm::transpose(glm::dmat2(uvs[1] - uvs[0], uvs[2] - uvs[0]));
        for (const glm::dvec3& point : inside.corners())
            out.bounds.include(glm::dvec2(uvs[0]) + (point - a) * rates);
        out.perMetre = std::max({out.perMetre, glm::length(rates[0]), glm::length(rates[1])});
    }

    void addRules(Digest& digest, const LayerPlan& plan, const Surface& surface, const Cutting& cutting) {
        const GroundRules& rules = plan.rules[surface.owner];
        const MapReach reach = mapReachOf(plan.layer);
        const auto addLookup = [&](const Lookup& lookup) {
            digest.add(lookup.ramp);
            if (!lookup.sampler.image.pixels)
                return;
            const Varying& varying = rules.varyingAt(lookup.attribute);
            if (varying.kind == Varying::Kind::TextureUv) {
                const Material& material = recipe_.ground[surface.owner].scene->materials[surface.mesh->material];
                digest.add(digestOf(material), contents_.of(lookup.sampler.image));
                return;
            }
            const MapProjection& project = varying.projection;
            const Cutting::Uvs from = project.fromAbove ? Cutting::Uvs{cutting.bounds, 1}
                                                        : cutting.uvSets[surface.mesh != nullptr ? project.uvSet : 0];
            const Area uvs = projected(project, from.bounds.widened(reach.metres * from.perMetre));
            digest.add(project.fromAbove, project.uvSet, project.min, project.size, project.turn);
            addTexels(digest, lookup.sampler, uvs, reach.texels, contents_);
        };
        for (const Factor& factor : rules.factors) // those of an avoided layer are added with that layer
            if (const Lookup* lookup = std::get_if<Lookup>(&factor.field))
                addLookup(*lookup);
        addLookup(rules.comb.value_or(Lookup{}));
        if (plan.layer.paint)
            addPaint(digest, *plan.layer.paint, cutting.bounds);
        addLookup(rules.displacement.value_or(Lookup{}));
        addLookup(rules.size.value_or(Lookup{}));
        if (const Sampler* color = rules.colorFor(surface))
            addLookup({rules.colorAttribute, *color});
        digest.add(rules.tintAttribute.has_value());
    }

    TriangleGroup group_;
    const Recipe& recipe_;
    std::span<const std::unique_ptr<LayerPlan>> plans_;
    std::vector<std::set<const Surface*>> growers_; ///< by layer
    double margin_ = 0;                             ///< sourceMarginOf() the surface in hand
    TileFinder tiles_;
    ContentDigests contents_;
    std::vector<uint64_t> digests_;
};

} // namespace

std::vector<uint64_t> digestGroundOfTiles(const Recipe& recipe, const World& world,
                                          std::span<const std::unique_ptr<LayerPlan>> plans,
                                          std::span<const glm::ivec2> cells) {
    GroundDigester digester(recipe, plans, cells);
    for (uint32_t index = 0; index < world.ground().size(); ++index)
        digester.addSurface(world.ground(), index);
    return std::move(digester).digests();
}

} // namespace grassbake
