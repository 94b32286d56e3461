#include "collada_checks.h"

#include "import_limits.h"
#include "input_file.h"

#include <pugixml.hpp>

#include <map>

namespace grassbake::importer {
namespace {

class ColladaNodes final : public pugi::xml_tree_walker {
public:
    explicit ColladaNodes(const ByteSource& file) : file_(file) {}

    bool for_each(pugi::xml_node& element) override {
        requireWithinLimit(file_, static_cast<uint64_t>(depth()), kMaxNesting, "levels of XML");
        if (const std::string_view tag = element.name(); tag == "node" || tag == "visual_scene") {
            byId_.emplace(element.attribute("id").value(), element);
            byName_.emplace(element.attribute("name").value(), element);
            all_.push_back(element);
        } else if (tag == "p") {
            const std::string_view indices = element.text().get();
            if (const size_t at = indices.find_first_not_of("0123456789 \t\r\n-+"); at != std::string_view::npos)
                throw malformed(file_, "a list of indices holds \"{}\"", indices.substr(at, 12));
        }
        return true;
    }

    void requireSound() {
        for (const pugi::xml_node& node : all_)
            measure(node, 1);
    }

private:
    /// Of a node with all that it holds and instances. Zero while it is being measured.
    struct Extent {
        uint64_t nodes = 0;
        uint64_t levels = 0;
    };

    /// Assimp looks for a name where it finds no id.
    [[nodiscard]] pugi::xml_node targetOf(std::string_view url) const {
        for (const auto* index : {&byId_, &byName_})
            if (const auto found = index->find(url.substr(url.find('#') + 1)); !url.empty() && found != index->end())
                return found->second;
        return {};
    }

    Extent measure(const pugi::xml_node& node, uint64_t level) {
        requireWithinLimit(file_, level, kMaxNesting, "levels of nodes");
        const auto [known, added] = extents_.try_emplace(node);
        if (!added && known->second.nodes == 0)
            throw malformed(file_, "node \"{}\" is part of a cycle", node.attribute("id").value());
        if (!added)
            return known->second;

        Extent extent{1, 1};
        for (const pugi::xml_node& child : node.children()) {
            const std::string_view tag = child.name();
            const pugi::xml_node inner = tag == "node"            ? child
                                         : tag == "instance_node" ? targetOf(child.attribute("url").value())
                                                                  : pugi::xml_node();
            if (inner.empty())
                continue;
            const Extent below = measure(inner, level + 1);
            extent = {extent.nodes + below.nodes, std::max(extent.levels, below.levels + 1)};
        }
        requireWithinLimit(file_, extent.nodes, kMaxNodes, "nodes");
        requireWithinLimit(file_, extent.levels, kMaxNesting, "levels of nodes");
        return known->second = extent;
    }

    const ByteSource& file_;
    std::vector<pugi::xml_node> all_;
    std::map<std::string_view, pugi::xml_node> byId_;
    std::map<std::string_view, pugi::xml_node> byName_;
    std::map<pugi::xml_node, Extent> extents_;
};

} // namespace

void requireSoundCollada(const ByteSource& file) {
    std::vector<std::byte> bytes = readBytes(file, 0, file.size());
    pugi::xml_document document;
    if (const auto result = document.load_buffer_inplace(bytes.data(), bytes.size()); !result)
        throw malformed(file, "it is cut off or is not XML: {} at byte {}", result.description(), result.offset);
    ColladaNodes nodes(file);
    document.traverse(nodes);
    nodes.requireSound();
}

} // namespace grassbake::importer
