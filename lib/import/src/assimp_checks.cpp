#include "assimp_checks.h"

#include "import_limits.h"
#include "input_file.h"
#include "mesh_checks.h"
#include "text_cursor.h"

#include <pugixml.hpp>

#include <map>
#include <set>

namespace grassbake::importer {
namespace {

/// Nodes that may have several parents. Assimp copies such a node once for each path to it.
template <class Id>
class NodeGraph {
public:
    explicit NodeGraph(const ByteSource& file) : file_(file) {}

    void link(const Id& parent, const Id& child) { children_[parent].push_back(child); }

    void requireSound() {
        for (const auto& [parent, children] : children_)
            measure(parent, 1);
    }

private:
    /// Of a node with all below it. Zero while it is being measured.
    struct Extent {
        uint64_t nodes = 0;
        uint64_t levels = 0;
    };

    Extent measure(const Id& node, uint64_t level) {
        requireWithinLimit(file_, level, kMaxNesting, "levels of nodes");
        const auto [known, added] = extents_.try_emplace(node);
        if (!added && known->second.nodes == 0)
            throw malformed(file_, "its nodes form a cycle");
        if (!added)
            return known->second;

        Extent extent{1, 1};
        if (const auto children = children_.find(node); children != children_.end())
            for (const Id& child : children->second) {
                const Extent below = measure(child, level + 1);
                extent = {extent.nodes + below.nodes, std::max(extent.levels, below.levels + 1)};
            }
        requireWithinLimit(file_, extent.nodes, kMaxNodes, "nodes");
        requireWithinLimit(file_, extent.levels, kMaxNesting, "levels of nodes");
        return known->second = extent;
    }

    const ByteSource& file_;
    std::map<Id, std::vector<Id>> children_;
    std::map<Id, Extent> extents_;
};

class ColladaChecker final : public pugi::xml_tree_walker {
public:
    explicit ColladaChecker(const ByteSource& file) : file_(file), graph_(file) {}

    void check() {
        std::string bytes = readWhole(file_);
        pugi::xml_document document;
        if (const auto result = document.load_buffer_inplace(bytes.data(), bytes.size()); !result)
            throw malformed(file_, "it is cut off or is not XML: {} at byte {}", result.description(), result.offset);
        document.traverse(*this);
        for (const pugi::xml_node& instance : instances_) {
            const std::string_view url = instance.attribute("url").value();
            const std::string_view key = url.substr(url.find('#') + 1);
            // Assimp looks for a name where it finds no id.
            if (const auto& index = byId_.contains(key) ? byId_ : byName_; !key.empty() && index.contains(key))
                graph_.link(instance.parent(), index.at(key));
        }
        graph_.requireSound();
    }

private:
    bool for_each(pugi::xml_node& element) override {
        requireWithinLimit(file_, static_cast<uint64_t>(depth()), kMaxNesting, "levels of XML");
        if (const std::string_view tag = element.name(); tag == "node" || tag == "visual_scene") {
            byId_.emplace(element.attribute("id").value(), element);
            byName_.emplace(element.attribute("name").value(), element);
            graph_.link(element.parent(), element);
        } else if (tag == "instance_node") {
            instances_.push_back(element);
        } else if (tag == "p") {
            const std::string_view indices = element.text().get();
            const auto stray = std::find_if(indices.begin(), indices.end(), [](char letter) {
                return (letter < '0' || letter > '9') && letter != ' ' && letter != '\n' && letter != '\r' &&
                       letter != '\t' && letter != '-';
            });
            if (stray != indices.end())
                throw malformed(file_, "a list of indices holds \"{:.12}\"", std::string_view(stray, indices.end()));
        }
        return true;
    }

    const ByteSource& file_;
    NodeGraph<pugi::xml_node> graph_;
    std::vector<pugi::xml_node> instances_;
    std::map<std::string_view, pugi::xml_node> byId_;
    std::map<std::string_view, pugi::xml_node> byName_;
};

/// An FBX file's nodes, and the connections between all of its objects.
struct FbxOutline {
    std::set<int64_t> models;
    std::vector<std::pair<int64_t, int64_t>> childAndParent;
};

/// Calls `visit(name, properties, children, end)` with the offsets of each record from `offset` up to `limit`.
template <class Visit>
void forEachFbxRecord(const ByteSource& file, size_t wordBytes, uint64_t offset, uint64_t limit, const Visit& visit) {
    while (offset < limit) {
        const std::vector<std::byte> header = readBytes(file, offset, 3 * wordBytes + 1);
        const auto word = [&](size_t index) -> uint64_t {
            return wordBytes == 8 ? loadNumber<uint64_t>(&header[8 * index]) : loadNumber<uint32_t>(&header[4 * index]);
        };
        const uint64_t end = word(0);
        if (end <= offset) // a list ends with a record of zeros
            return;
        if (end > file.size())
            throw cutOff(file);
        const auto name = readBytes(file, offset + header.size(), std::to_integer<size_t>(header.back()));
        const uint64_t properties = offset + header.size() + name.size();
        visit(asText(name), properties, properties + word(2), end);
        offset = end;
    }
}

FbxOutline outlineBinaryFbx(const ByteSource& file) {
    using namespace std::string_view_literals;
    constexpr uint64_t kVersionOffset = 23;
    const size_t wordBytes = loadNumber<uint32_t>(readBytes(file, kVersionOffset, 4).data()) >= 7500 ? 8 : 4;
    FbxOutline outline;
    // An id is the letter L and eight bytes.
    const auto idAt = [&](uint64_t offset) { return loadNumber<int64_t>(readBytes(file, offset + 1, 8).data()); };
    const auto visitEntry = [&](std::string_view name, uint64_t properties, uint64_t, uint64_t) {
        constexpr auto kObjectToObject = "S\2\0\0\0OO"sv;
        const uint64_t ids = properties + kObjectToObject.size();
        if (name == "Model")
            outline.models.insert(idAt(properties));
        else if (name == "C" && asText(readBytes(file, properties, kObjectToObject.size())) == kObjectToObject)
            outline.childAndParent.emplace_back(idAt(ids), idAt(ids + 9));
    };
    forEachFbxRecord(file, wordBytes, kVersionOffset + 4, file.size(),
                     [&](std::string_view name, uint64_t, uint64_t children, uint64_t end) {
                         if (name == "Objects" || name == "Connections")
                             forEachFbxRecord(file, wordBytes, children, end, visitEntry);
                     });
    return outline;
}

FbxOutline outlineTextFbx(const ByteSource& file) {
    const std::string text = readWhole(file);
    FbxOutline outline;
    for (TextCursor cursor(text); !cursor.atEnd(); cursor.nextLine()) {
        const auto id = [](TextCursor& line) {
            line.findWord();
            line.skip(',');
            return line.findWord() ? line.leadingNumber<int64_t>().value_or(0) : 0;
        };
        if (const std::string_view key = cursor.word(); key == "Model:") {
            outline.models.insert(id(cursor));
        } else if (key == "C:" && cursor.findWord() && cursor.remaining().starts_with("\"OO\"")) {
            TextCursor ids(cursor.restOfLine().substr(4));
            const int64_t child = id(ids);
            outline.childAndParent.emplace_back(child, id(ids));
        }
    }
    return outline;
}

void requireSoundFbx(const ByteSource& file) {
    const bool binary = readStart(file, 32).starts_with("Kaydara FBX Binary");
    const FbxOutline outline = binary ? outlineBinaryFbx(file) : outlineTextFbx(file);
    NodeGraph<int64_t> graph(file);
    for (const auto& [child, parent] : outline.childAndParent)
        if (outline.models.contains(child) && (parent == 0 || outline.models.contains(parent)))
            graph.link(parent, child);
    graph.requireSound();
}

void requireSoundStl(const ByteSource& file) {
    if (isBinaryStl(file)) {
        const uint64_t triangles = (file.size() - 84) / 50;
        return MeshBudget(file).spend({3 * triangles, triangles});
    }
    const uint64_t size = std::min<uint64_t>(file.size(), 1024);
    const std::string tail = lowerCase(asText(readBytes(file, file.size() - size, size)));
    if (tail.find("endsolid") == std::string::npos)
        throw malformed(file, "it is cut off, or its length does not match its count of triangles");
}

} // namespace

bool isBinaryStl(const ByteSource& file) {
    return file.size() >= 84 && file.size() == 84 + uint64_t{50} * loadNumber<uint32_t>(readBytes(file, 80, 4).data());
}

void requireSafeForAssimp(const ByteSource& file, std::string_view extension) {
    if (extension == ".stl")
        requireSoundStl(file);
    else if (extension == ".dae")
        ColladaChecker(file).check();
    else if (extension == ".fbx")
        requireSoundFbx(file);
}

} // namespace grassbake::importer
