#include "mesh_readers.h"
#include "obj_parser.h"
#include "scene_building.h"
#include "side_files.h"
#include "text_cursor.h"
#include "welder.h"

#include "base/parsing.h"
#include "base/paths.h"

#include <grassbake/file.h>

#include <numeric>
#include <set>

namespace grassbake::importer {
namespace {

/// Makes a node of each object and of each group within it, and a mesh of each material that a node uses.
class ObjSceneReader {
public:
    ObjSceneReader(const ByteSource& file, std::filesystem::path folder)
        : file_(file), folder_(std::move(folder)), contents_(parseObj(file)), welder_(contents_.positions.size()) {}

    Scene read() && {
        for (const ObjContents::Faces& faces : contents_.faces)
            sortIntoParts(faces);
        std::map<uint32_t, size_t> meshesOfObject;
        for (const auto& [key, runs] : parts_) {
            addInstance(scene_, {.mesh = static_cast<uint32_t>(scene_.meshes.size()), .node = key.node}, file_);
            scene_.meshes.push_back(buildMesh(key, runs));
            ++meshesOfObject[key.object];
        }
        const size_t firstOfLines = scene_.meshes.size();
        addLines();
        if (scene_.meshes.empty() && contents_.hasFreeForms)
            throw unsupported(file_, "free-form (NURBS) curves or surfaces",
                              "Convert them to polylines or polygons and export again. In Blender, turn off the "
                              "exporter's \"Curves as NURBS\".");
        contents_ = {};

        finishMeshes(std::span(scene_.meshes).subspan(firstOfLines), file_);
        std::span<Mesh> meshes = scene_.meshes;
        for (const auto& [object, count] : meshesOfObject) {
            finishMeshes(meshes.first(count), file_);
            meshes = meshes.subspan(count);
        }
        for (Material& material : scene_.materials)
            if (const auto defined = library_.find(material.name); defined != library_.end())
                material = defined->second;
        return std::move(scene_);
    }

private:
    struct PartKey {
        uint32_t object = 0;
        uint32_t node = 0;
        uint32_t material = 0;
        bool hasUvs = false; ///< faces without UVs are kept apart, so that no map is sampled at made-up ones

        auto operator<=>(const PartKey&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
    };

    /// What the last statement of each kind said.
    struct Names {
        std::string object;
        std::string group;
        std::string material;

        auto operator<=>(const Names&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
    };

    struct FaceRun {
        const ObjContents::Corner* corners = nullptr;
        std::span<const uint32_t> cornerCounts;
    };

    using LineRuns = std::vector<std::span<const uint32_t>>;

    /// Some exporters name UVs and write none.
    [[nodiscard]] bool hasUv(const ObjContents::Corner& corner) const {
        return corner.y != 0 && !contents_.uvs.empty();
    }

    void sortIntoParts(const ObjContents::Faces& faces) {
        auto label = faces.labels.begin();
        const ObjContents::Corner* corners = faces.corners.data();
        FaceRun* run = nullptr;
        size_t lineEnd = 0;
        const auto takeLinesUpTo = [&](size_t end) {
            if (const size_t first = std::exchange(lineEnd, end); first < end)
                lines_[names_].push_back(std::span(faces.lineEnds).subspan(first, end - first));
        };
        for (size_t face = 0;; corners += faces.cornerCounts[face++]) {
            for (; label != faces.labels.end() && label->facesBefore == face; run = nullptr) {
                takeLinesUpTo(label->lineEndsBefore);
                apply(*label++);
            }
            if (face == faces.cornerCounts.size())
                return takeLinesUpTo(faces.lineEnds.size());
            if (faces.cornerCounts[face] < 3) {
                run = nullptr;
                continue;
            }
            if (run == nullptr || hasUv(*corners) != hasUv(*run->corners))
                run = &parts_[partCalled(names_, hasUv(*corners))].emplace_back(
                    FaceRun{corners, {&faces.cornerCounts[face], 0}});
            run->cornerCounts = {run->cornerCounts.data(), run->cornerCounts.size() + 1};
        }
    }

    void apply(const ObjContents::Label& label) {
        using enum ObjContents::Label::Kind;
        switch (label.kind) {
        case Object:
            names_.object = label.name;
            names_.group.clear();
            break;
        case Group: names_.group = label.name; break;
        case Material: names_.material = label.name; break;
        case Library:
            // The format allows a list of names, but most exporters write one, blanks and all.
            if (TextCursor names(label.name); !readLibrary(label.name))
                while (names.findWord())
                    readLibrary(std::string(names.word()));
        }
    }

    PartKey partCalled(const Names& names, bool hasUvs) {
        const auto nodeCalled = [&](const std::string& name, uint32_t parent) {
            return findOrAdd(nodes_, {name, parent}, scene_.nodes, [&] { return Node{name, parent}; });
        };
        const uint32_t object = nodeCalled(names.object, Node::kNoParent);
        const uint32_t material =
            findOrAdd(materials_, names.material, scene_.materials, [&] { return Material{.name = names.material}; });
        return {object, names.group.empty() ? object : nodeCalled(names.group, object), material, hasUvs};
    }

    /// False if there is no such file, which leaves its materials white.
    bool readLibrary(const std::string& name) {
        const std::filesystem::path path = findSideFile(folder_, name);
        if (!isFile(path)) {
            scene_.missingFiles.push_back(path);
            return false;
        }
        if (std::count(scene_.sideFiles.begin(), scene_.sideFiles.end(), path) != 0)
            return true;
        for (const Material& material : readMtl(*openFile(scene_.sideFiles.emplace_back(path)), path.parent_path()))
            library_.emplace(material.name, material);
        return true;
    }

    Mesh buildMesh(const PartKey& key, const std::vector<FaceRun>& runs) {
        size_t faceCount = 0;
        size_t cornerCount = 0;
        for (const FaceRun& run : runs) {
            faceCount += run.cornerCounts.size();
            cornerCount += std::accumulate(run.cornerCounts.begin(), run.cornerCounts.end(), size_t{0});
        }
        Mesh mesh{.name = scene_.nodes[key.node].name, .material = key.material};
        mesh.triangles.reserve(cornerCount - 2 * faceCount);
        mesh.positions.reserve(std::min(cornerCount, contents_.positions.size()));

        std::vector<uint32_t> polygon;
        for (const FaceRun& run : runs) {
            const ObjContents::Corner* corner = run.corners;
            for (const uint32_t count : run.cornerCounts) {
                polygon.resize(count);
                for (uint32_t& vertex : polygon)
                    vertex = vertexAt(*corner++, key.hasUvs, mesh);
                addPolygon(mesh, polygon, file_);
            }
        }

        const auto gather = [&]<class Value>(const std::vector<Value>& values, int kind, Value absent) {
            if (values.empty())
                return Array<Value>();
            return tabulate(vertices_.size(), [&](size_t vertex) {
                const uint32_t index = vertices_[vertex][kind] - 1;
                return index < values.size() ? values[index] : absent;
            });
        };
        mesh.colors = gather(contents_.colors, 0, glm::vec4(1));
        mesh.normals = gather(contents_.normals, 2, glm::vec3(0));
        if (key.hasUvs) {
            Array<glm::vec2> uvs = gather(contents_.uvs, 1, glm::vec2(0));
            if (allFinite({&uvs[0].x, 2 * uvs.size()})) // otherwise the mesh has none, which matters only to maps
                mesh.uvSets.push_back(std::move(uvs));
        }
        welder_.restart();
        vertices_.clear();
        return mesh;
    }

    /// Lines in an object or a group that has faces are its loose edges, and are left out.
    void addLines() {
        std::set<std::pair<std::string, std::string>> withFaces; // an object, and a group or none
        for (const Node& node : scene_.nodes)
            withFaces.insert(node.parent == Node::kNoParent ? std::pair(node.name, std::string())
                                                            : std::pair(scene_.nodes[node.parent].name, node.name));
        for (const auto& [names, runs] : lines_) {
            if (withFaces.contains({names.object, names.group}))
                continue;
            const PartKey key = partCalled(names, false);
            addInstance(scene_, {.mesh = static_cast<uint32_t>(scene_.meshes.size()), .node = key.node}, file_);
            scene_.meshes.push_back(buildLines(key, runs));
        }
    }

    Mesh buildLines(const PartKey& key, const LineRuns& runs) {
        Mesh mesh{.name = scene_.nodes[key.node].name, .material = key.material, .isLines = true};
        const auto vertexOf = [&](uint32_t index) {
            if (index == 0 || index > contents_.positions.size())
                throw malformed(file_, "a line of \"{}\" has a point that is not one of the file's {} vertices",
                                mesh.name, contents_.positions.size());
            return vertexAt({index, 0, 0}, false, mesh);
        };
        for (const std::span<const uint32_t> ends : runs)
            for (size_t end = 0; end < ends.size(); end += 2) {
                const uint32_t from = vertexOf(ends[end]);
                const uint32_t to = vertexOf(ends[end + 1]);
                mesh.triangles.emplace_back(from, to, to);
            }
        welder_.restart();
        vertices_.clear();
        return mesh;
    }

    /// Corners with the same three indices share a vertex. A normal that the file lacks counts as not given.
    uint32_t vertexAt(const ObjContents::Corner& corner, bool hasUvs, Mesh& mesh) {
        const auto requireInRange = [&](uint32_t index, size_t count, std::string_view what) {
            if (index > count)
                throw malformed(file_, "a face uses {} index {}, but the file has {}", what, index, count);
        };
        requireInRange(corner.x, contents_.positions.size(), "vertex");
        if (hasUvs != hasUv(corner))
            throw malformed(file_, "a face has UVs at only some of its corners");
        const auto agrees = [&](uint32_t vertex) { return vertices_[vertex] == corner; };
        return welder_.vertexAt(corner.x - 1, agrees, [&] {
            if (hasUvs)
                requireInRange(corner.y, contents_.uvs.size(), "UV");
            vertices_.push_back(corner);
            mesh.positions.push_back(contents_.positions[corner.x - 1]);
        });
    }

    const ByteSource& file_;
    std::filesystem::path folder_;
    ObjContents contents_;
    Names names_;
    std::map<std::pair<std::string, uint32_t>, uint32_t> nodes_; ///< by name and parent
    std::map<std::string, uint32_t> materials_;
    std::map<std::string, Material> library_;
    std::map<PartKey, std::vector<FaceRun>> parts_;
    std::map<Names, LineRuns> lines_;
    Welder welder_;
    std::vector<ObjContents::Corner> vertices_; ///< of the mesh being built
    Scene scene_{.knowsUpAxis = false};
};

} // namespace

Scene readObj(const ByteSource& file, const std::filesystem::path& folder) {
    return ObjSceneReader(file, folder).read();
}

} // namespace grassbake::importer
