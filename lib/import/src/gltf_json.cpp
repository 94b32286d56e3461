#include "gltf_json.h"

#include "import_limits.h"

#include <tbb/parallel_for.h>

#include <utility>

namespace grassbake::importer {
namespace {

/// Follows JSON a letter at a time, and notes where its list of nodes can be cut.
class JsonScanner {
public:
    explicit JsonScanner(const ByteSource& file) : file_(file) {}

    void take(char letter, uint64_t at) {
        constexpr size_t kLongestKey = 8;
        constexpr uint64_t kPieceBytes = 1 << 17;
        if (inString_) {
            inString_ = escaped_ || letter != '"';
            escaped_ = !escaped_ && letter == '\\';
            if (depth_ == 1 && inString_ && key_.size() < kLongestKey)
                key_ += letter;
        } else if (letter == '"') {
            inString_ = true;
            if (depth_ == 1)
                key_.clear();
        } else if (letter == '[' || letter == '{') {
            requireWithinLimit(file_, ++depth_, kMaxNesting, "levels of JSON");
            if (depth_ == 3 && key_ == "nodes")
                requireWithinLimit(file_, ++nodes_, kMaxNodes, "nodes");
            if (depth_ == 2 && letter == '[' && key_ == "nodes" && cuts.empty()) {
                inNodes_ = true;
                cuts.push_back(at);
            }
        } else if ((letter == ']' || letter == '}') && depth_ > 0) {
            if (--depth_ == 1 && std::exchange(inNodes_, false))
                cuts.push_back(at);
        } else if (letter == ',' && inNodes_ && depth_ == 2 && at - cuts.back() > kPieceBytes) {
            cuts.push_back(at);
        }
    }

    [[nodiscard]] bool foundWholeList() const { return !cuts.empty() && !inNodes_; }

    std::vector<uint64_t> cuts; ///< of the list's opening bracket, some of its commas, and its closing bracket

private:
    const ByteSource& file_;
    uint64_t depth_ = 0;
    uint64_t nodes_ = 0;
    std::string key_; ///< the start of the last string in the outermost object
    bool inString_ = false;
    bool escaped_ = false;
    bool inNodes_ = false;
};

} // namespace

GltfJson splitJson(const ByteRange& json, const ByteSource& file) {
    constexpr uint64_t kBufferBytes = 1 << 16;
    requireWithinLimit(file, json.size, kMaxGltfJsonBytes, "bytes of JSON");
    JsonScanner scanner(file);
    for (uint64_t at = 0; at < json.size;) {
        const std::vector<std::byte> buffer = json.slice(at, std::min(kBufferBytes, json.size - at), file).read();
        for (const char letter : asText(buffer))
            scanner.take(letter, at++);
    }
    const auto between = [&](uint64_t start, uint64_t end) { return json.slice(start, end - start, file); };
    if (!scanner.foundWholeList())
        return {std::string(asText(json.read()))};
    const std::vector<uint64_t>& cuts = scanner.cuts;
    GltfJson split{std::string(asText(between(0, cuts.front() + 1).read()))};
    split.rest += asText(between(cuts.back(), json.size).read());
    for (size_t index = 1; index < cuts.size(); ++index)
        split.nodePieces.push_back(between(cuts[index - 1] + 1, cuts[index]));
    return split;
}

tinygltf::Model parseModel(std::string_view json, const ByteSource& file) {
    requireWithinLimit(file, json.size(), UINT32_MAX, "bytes of JSON");
    tinygltf::Model model;
    std::string error;
    std::string warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, json.data(),
                                                  static_cast<unsigned>(json.size()), ""))
        throw malformed(file, "it is not valid glTF: {:.200}", error.substr(0, error.find('\n')));
    return model;
}

std::vector<tinygltf::Node> parseNodes(std::span<const ByteRange> pieces, const ByteSource& file) {
    std::vector<std::vector<tinygltf::Node>> parsed(pieces.size());
    tbb::parallel_for(size_t{0}, pieces.size(), [&](size_t index) {
        const std::string json =
            fmt::format(R"({{"asset":{{"version":"2.0"}},"nodes":[{}]}})", asText(pieces[index].read()));
        parsed[index] = parseModel(json, file).nodes;
    });
    size_t count = 0;
    for (const std::vector<tinygltf::Node>& some : parsed)
        count += some.size();
    std::vector<tinygltf::Node> nodes;
    nodes.reserve(count);
    for (std::vector<tinygltf::Node>& some : parsed)
        std::ranges::move(some, std::back_inserter(nodes));
    return nodes;
}

} // namespace grassbake::importer
