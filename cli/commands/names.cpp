#include "names.h"

#include "command.h"

#include "bake/names.h"
#include "base/text.h"
#include "image/read.h"
#include "import/import.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <map>

namespace grassbake::cli {
namespace {

constexpr size_t kRowsShown = 25;

Surface lengthOf(const Mesh& lines, const glm::dmat3& toWorld) {
    Surface surface;
    for (const glm::uvec3& ends : lines.triangles)
        surface.lineLength += glm::length(toWorld * (lines.positions[ends.y] - lines.positions[ends.x]));
    return surface;
}

Surface surfaceOf(const Mesh& mesh, const glm::dmat3& toWorld) {
    if (mesh.isLines)
        return lengthOf(mesh, toWorld);
    const double winding = glm::determinant(toWorld) < 0 ? -1 : 1;
    Surface surface{.triangles = mesh.triangles.size()};
    for (const glm::uvec3& corners : mesh.triangles) {
        const glm::dvec3& first = mesh.positions[corners.x];
        const glm::dvec3 normal = winding * glm::cross(toWorld * (mesh.positions[corners.y] - first),
                                                       toWorld * (mesh.positions[corners.z] - first));
        const double area = glm::length(normal) / 2; // and so half the normal's length: the cosine of 60°
        surface.area += area;
        surface.areaUpY += normal.y >= area ? area : 0;
        surface.areaUpZ += normal.z >= area ? area : 0;
    }
    return surface;
}

/// Sums those of some instances that pickInstances() would choose among them.
struct PickedSurface {
    Surface surface;
    Undrawn rank = Undrawn::Hole;

    void add(const PickedSurface& other) {
        if (other.rank < rank)
            *this = other;
        else if (other.rank == rank)
            surface.add(other.surface);
    }
};

/// Sums instances by name.
class NameTally {
public:
    /// Instances come in order, and one counts once even where a node has the name of its parent.
    void add(const std::string& name, const Instance& instance, const PickedSurface& surface) {
        if (name.empty())
            return;
        auto& [sum, last] = sums_[name];
        if (std::exchange(last, &instance) != &instance)
            sum.add(surface);
    }

    /// `picked` is the rank of the parts that a recipe without names uses.
    [[nodiscard]] std::vector<NamedSurface> largestFirst(Undrawn picked) const {
        std::vector<NamedSurface> names;
        names.reserve(sums_.size());
        for (const auto& [name, sum] : sums_)
            names.push_back(
                {std::string(name), sum.first.surface, sum.first.rank == picked ? Undrawn::No : sum.first.rank});
        std::ranges::stable_sort(names, std::greater(), [](const NamedSurface& named) {
            return std::pair(named.surface.area, named.surface.lineLength);
        });
        return names;
    }

private:
    std::map<std::string_view, std::pair<PickedSurface, const Instance*>> sums_;
};

Json surfaceJson(const Surface& surface) {
    Json json{{"triangles", surface.triangles}, {"area", surface.area}, {"area_facing_up", surface.areaUpY}};
    if (surface.lineLength > 0)
        json["line_length"] = surface.lineLength;
    return json;
}

std::string surfaceRow(const Surface& surface, std::string_view name) {
    return fmt::format("{:>12} {:>12} {:>12}  {}\n", countText(surface.triangles), areaText(surface.area),
                       areaText(surface.areaUpY), printable(name));
}

Outcome showNames(const std::filesystem::path& path, bool all) {
    if (isImagePath(path))
        throw Error("not-a-mesh", toUtf8(path) + ": a heightmap or an image has no named parts", "Give a mesh file.");
    const SceneNames names = namesIn(importScene(path));

    Outcome outcome{.json = surfaceJson(names.whole)};
    outcome.result = fmt::format("{:>12} {:>12} {:>12}\n", "triangles", "m²", "m² facing up") +
                     surfaceRow(names.whole, toUtf8(path) + noteAfterName({.surface = names.whole}));
    for (const auto& [kind, list] : {std::pair{"nodes", &names.nodes}, std::pair{"meshes", &names.meshes},
                                     std::pair{"materials", &names.materials}}) {
        Json& entries = outcome.json[kind] = Json::array();
        outcome.result += list->empty() ? "" : fmt::format("\n{}\n", kind);
        for (const NamedSurface& named : *list) {
            entries.emplace_back(Json{{"name", named.name}}).update(surfaceJson(named.surface));
            if (named.leftOut != Undrawn::No)
                entries.back()["left_out"] = reasonText(named.leftOut);
            if (all || entries.size() <= kRowsShown)
                outcome.result += surfaceRow(named.surface, named.name + noteAfterName(named));
        }
        if (!all && list->size() > kRowsShown)
            outcome.result += fmt::format("  and {} smaller ones, which --all lists\n", list->size() - kRowsShown);
    }
    return outcome;
}

} // namespace

void Surface::add(const Surface& other) {
    triangles += other.triangles;
    area += other.area;
    areaUpY += other.areaUpY;
    areaUpZ += other.areaUpZ;
    lineLength += other.lineLength;
}

SceneNames namesIn(const Scene& scene) {
    NameTally nodes;
    NameTally meshes;
    NameTally materials;
    PickedSurface whole;
    const std::vector<Undrawn> undrawn = undrawnNodes(scene);
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        const PickedSurface surface{surfaceOf(mesh, glm::dmat3(instance.toWorld)), undrawn[instance.node]};
        whole.add(surface);
        meshes.add(mesh.name, instance, surface);
        materials.add(scene.materials[mesh.material].name, instance, surface);
        for (uint32_t node = instance.node; node != Node::kNoParent; node = scene.nodes[node].parent)
            nodes.add(scene.nodes[node].name, instance, surface);
    }
    return {nodes.largestFirst(whole.rank), meshes.largestFirst(whole.rank), materials.largestFirst(whole.rank),
            whole.surface};
}

std::string noteAfterName(const NamedSurface& named) {
    const double length = named.surface.lineLength;
    return (length > 0 ? fmt::format("  ({} m of lines)", areaText(length)) : "") +
           (named.leftOut == Undrawn::No ? "" : fmt::format("  (left out: {})", reasonText(named.leftOut)));
}

std::string areaText(double area) {
    return area >= 100 && area < 1e15 ? countText(static_cast<uint64_t>(std::llround(area)))
                                      : fmt::format("{:.3g}", area);
}

Run defineNames(CLI::App& app) {
    auto path = std::make_shared<std::string>();
    app.add_option("MESH", *path, "A mesh file")->required();
    const CLI::Option* all = app.add_flag("--all")->description("List every name, and not only the largest parts");
    app.footer("A recipe's \"include\" and \"exclude\" take any of these names. A node stands for those below it too.");
    return [path, all] { return showNames(pathFromUtf8(*path), all->count() > 0); };
}

} // namespace grassbake::cli
