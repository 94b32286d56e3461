#include "conventions.h"
#include "import_limits.h"
#include "mesh_readers.h"
#include "scene_building.h"
#include "side_files.h"
#include "text_cursor.h"

#include "base/parsing.h"

namespace grassbake::importer {
namespace {

struct PlyType {
    std::string_view name;
    std::string_view sizedName;
    size_t bytes;
    double white; ///< the value of a full colour channel
    double (*load)(const std::byte*, bool bigEndian);
};

template <class Stored>
constexpr PlyType plyType(std::string_view name, std::string_view sizedName, double white) {
    return {name, sizedName, sizeof(Stored), white, [](const std::byte* bytes, bool bigEndian) {
                return static_cast<double>(loadNumber<Stored>(bytes, bigEndian));
            }};
}

constexpr std::array kPlyTypes{plyType<int8_t>("char", "int8", 127),      plyType<uint8_t>("uchar", "uint8", 255),
                               plyType<int16_t>("short", "int16", 32767), plyType<uint16_t>("ushort", "uint16", 65535),
                               plyType<int32_t>("int", "int32", 255),     plyType<uint32_t>("uint", "uint32", 255),
                               plyType<float>("float", "float32", 1),     plyType<double>("double", "float64", 1)};

struct PlyProperty {
    std::string name;
    const PlyType* type = nullptr;
    const PlyType* countType = nullptr; ///< set for a list
    std::vector<double> list;           ///< this and `value` are those of the record that was read last
    double value = 0;
};

struct PlyElement {
    std::string name;
    uint64_t count = 0;
    std::vector<PlyProperty> properties;

    /// The first property that has one of `names`, or null.
    [[nodiscard]] const PlyProperty* find(std::initializer_list<std::string_view> names, bool list = false) const {
        for (const PlyProperty& property : properties)
            if ((property.countType != nullptr) == list && std::count(names.begin(), names.end(), property.name) != 0)
                return &property;
        return nullptr;
    }
};

class PlyReader {
public:
    PlyReader(const ByteSource& file, std::filesystem::path folder)
        : file_(file), folder_(std::move(folder)), bytes_(readBytes(file, 0, std::min(file.size(), kLongestHeader))),
          text_(asText(bytes_).substr(byteOrderMarkSize(asText(bytes_)))) {}

    Scene read() && {
        requireWithinLimit(file_, file_.size(), kMaxPlyBytes, "bytes of PLY");
        readHeader();
        MeshBudget budget(file_);
        for (const PlyElement& element : elements_) {
            // Every value takes a byte at least, so this bounds what is allocated.
            if (!element.properties.empty() && element.count > file_.size() / element.properties.size())
                throw cutOff(file_);
            budget.spend({element.name == "vertex" ? element.count : 0, element.name == "face" ? element.count : 0});
        }
        loadBody();
        for (PlyElement& element : elements_) {
            if (element.name == "vertex")
                readVertices(element);
            else if (element.name == "face")
                readFaces(element);
            else
                for (uint64_t record = 0; record < element.count && !element.properties.empty(); ++record)
                    readRecord(element);
        }
        bytes_ = std::vector<std::byte>();
        if (mesh_.triangles.empty())
            return {};
        if (cornersHaveUvs_)
            dropUnusedVertices(mesh_);
        finishMeshes({&mesh_, 1}, file_);
        if (materials_.empty())
            materials_.emplace_back();
        Scene scene{.meshes = splitByMaterial(std::move(mesh_), textureOfTriangle_),
                    .materials = materials_,
                    .nodes = {Node()},
                    .knowsUpAxis = false};
        for (uint32_t mesh = 0; mesh < scene.meshes.size(); ++mesh)
            scene.instances.push_back({.mesh = mesh});
        return scene;
    }

private:
    static constexpr uint64_t kLongestHeader = 1 << 20;

    [[nodiscard]] Error badLine(std::string_view expected) {
        if (text_.remaining().find_first_of("\r\n") == std::string_view::npos)
            return cutOff(file_);
        return malformed(file_, "line {}: expected {}, found \"{:.40}\"", headerLines_ + text_.linesPassed() + 1,
                         expected, text_.restOfLine());
    }

    const PlyType* typeCalled(std::string_view name) {
        for (const PlyType& type : kPlyTypes)
            if (name == type.name || name == type.sizedName)
                return &type;
        throw badLine("a type before the property's name");
    }

    void readHeader() {
        if (lowerCase(text_.word()) != "ply")
            throw malformed(file_, "it does not start with \"ply\"");
        for (std::string_view keyword; keyword != "end_header";) {
            text_.nextLine();
            if (text_.atEnd())
                throw file_.size() > kLongestHeader ? malformed(file_, "its header is over {} bytes", kLongestHeader)
                                                    : cutOff(file_);
            keyword = text_.word();
            if (keyword == "format") {
                const std::string_view format = text_.word();
                bigEndian_ = format == "binary_big_endian";
                binary_ = bigEndian_ || format == "binary_little_endian";
            } else if (keyword == "element") {
                const std::string_view name = text_.word();
                const auto count = text_.number<uint64_t>();
                if (!count)
                    throw badLine("a count");
                elements_.push_back({std::string(name), *count});
            } else if (keyword == "property" && !elements_.empty()) {
                PlyProperty& property = elements_.back().properties.emplace_back();
                const std::string_view type = text_.word();
                property.countType = type == "list" ? typeCalled(text_.word()) : nullptr;
                property.type = typeCalled(type == "list" ? text_.word() : type);
                property.name = lowerCase(text_.word());
            } else if (keyword == "comment" && text_.word() == "TextureFile") {
                setTexture(materials_.emplace_back(), {findSideFile(folder_, std::string(text_.restOfLine()))});
            }
        }
        text_.nextLine();
    }

    void loadBody() {
        const uint64_t start = bytes_.size() - text_.remaining().size();
        headerLines_ = text_.linesPassed();
        bytes_ = readBytes(file_, start, file_.size() - start);
        text_ = TextCursor(asText(bytes_));
    }

    double readValue(const PlyType& type) {
        if (binary_) {
            if (type.bytes > bytes_.size() - binaryAt_)
                throw cutOff(file_);
            binaryAt_ += type.bytes;
            return type.load(&bytes_[binaryAt_ - type.bytes], bigEndian_);
        }
        if (const auto number = text_.number<double>())
            return *number;
        throw badLine("a number with a decimal point");
    }

    [[nodiscard]] uint32_t asIndex(double value) const {
        if (!(value >= 0 && value <= UINT32_MAX) || value != static_cast<uint32_t>(value))
            throw malformed(file_, "it has {} for a vertex index or a count", value);
        return static_cast<uint32_t>(value);
    }

    void readRecord(PlyElement& element) {
        while (!binary_ && !text_.findWord() && !text_.atEnd())
            text_.nextLine();
        for (PlyProperty& property : element.properties) {
            if (property.countType == nullptr) {
                property.value = readValue(*property.type);
                continue;
            }
            property.list.clear();
            const uint32_t length = asIndex(readValue(*property.countType));
            if (length > 2 * kMaxPolygonCorners && element.name == "face") // two UVs a corner
                requireWithinLimit(file_, length, kMaxPolygonCorners, "corners in one face");
            for (uint32_t left = length; left > 0; --left)
                property.list.push_back(readValue(*property.type));
        }
        if (!binary_ && text_.findWord())
            throw badLine("the end of the line");
    }

    void readVertices(PlyElement& element) {
        const std::array position{element.find({"x"}), element.find({"y"}), element.find({"z"})};
        const std::array normal{element.find({"nx"}), element.find({"ny"}), element.find({"nz"})};
        const std::array uv{element.find({"s", "u", "texture_s", "texture_u"}),
                            element.find({"t", "v", "texture_t", "texture_v"})};
        const std::array color{element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
                               element.find({"blue", "b", "diffuse_blue"})};
        const PlyProperty* alpha = element.find({"alpha", "a"});
        const auto countOf = [&](const auto& properties) {
            return std::count(properties.begin(), properties.end(), nullptr) == 0 ? element.count : 0;
        };
        if (countOf(position) != element.count || !mesh_.positions.empty() || !mesh_.uvSets.empty())
            throw malformed(file_, "it needs one list of vertices, with x, y and z, before its faces");
        mesh_.positions.resize(element.count);
        mesh_.normals.resize(countOf(normal));
        mesh_.colors.resize(countOf(color));
        if (countOf(uv) != 0)
            mesh_.uvSets.emplace_back(element.count);

        const auto fraction = [](const PlyProperty* channel) {
            return channel ? channel->value / channel->type->white : 1;
        };
        for (size_t vertex = 0; vertex < element.count; ++vertex) {
            readRecord(element);
            mesh_.positions[vertex] = {position[0]->value, position[1]->value, position[2]->value};
            if (!mesh_.normals.empty())
                mesh_.normals[vertex] = {normal[0]->value, normal[1]->value, normal[2]->value};
            if (!mesh_.uvSets.empty())
                mesh_.uvSets[0][vertex] = uvFromBottomUp(uv[0]->value, uv[1]->value);
            if (!mesh_.colors.empty())
                mesh_.colors[vertex] =
                    colorFromSrgb({fraction(color[0]), fraction(color[1]), fraction(color[2]), fraction(alpha)});
        }
    }

    void readFaces(PlyElement& element) {
        if (element.count == 0)
            return;
        const PlyProperty* indices = element.find({"vertex_indices", "vertex_index"}, true);
        const PlyProperty* cornerUvs = element.find({"texcoord"}, true);
        const PlyProperty* texture = materials_.size() > 1 ? element.find({"texnumber"}) : nullptr;
        if (indices == nullptr)
            throw malformed(file_, "its faces have no vertex_indices");
        const size_t vertexCount = mesh_.positions.size();
        cornersHaveUvs_ = cornerUvs != nullptr;
        if (cornersHaveUvs_)
            mesh_.uvSets.assign(1, Array<glm::vec2>(vertexCount, glm::vec2(0)));
        mesh_.triangles.reserve(element.count);

        std::vector<uint32_t> polygon;
        for (uint64_t face = 0; face < element.count; ++face) {
            readRecord(element);
            polygon.resize(indices->list.size());
            for (size_t corner = 0; corner < polygon.size(); ++corner) {
                polygon[corner] = asIndex(indices->list[corner]);
                if (polygon[corner] >= vertexCount)
                    throw malformed(file_, "a face uses vertex index {}, but {} vertices come before it",
                                    polygon[corner], vertexCount);
            }
            if (cornersHaveUvs_)
                giveCornersTheirOwnVertices(polygon, cornerUvs->list);
            addPolygon(mesh_, polygon, file_);
            if (texture != nullptr)
                textureOfTriangle_.resize(mesh_.triangles.size(), materialOf(texture->value));
        }
    }

    [[nodiscard]] uint32_t materialOf(double texture) const {
        if (texture >= static_cast<double>(materials_.size()))
            throw malformed(file_, "a face uses texture {}, but it names {}", texture, materials_.size());
        return texture < 0 ? 0 : asIndex(texture); // -1 for a face that no photograph covers
    }

    /// MeshLab and photogrammetry tools store UVs with the faces.
    void giveCornersTheirOwnVertices(std::vector<uint32_t>& polygon, const std::vector<double>& uvs) {
        if (uvs.size() != 2 * polygon.size())
            throw malformed(file_, "a face has {} corners but {} texture coordinates", polygon.size(), uvs.size());
        for (size_t corner = 0; corner < polygon.size(); ++corner) {
            polygon[corner] = duplicateVertex(mesh_, polygon[corner]);
            mesh_.uvSets[0].back() = uvFromBottomUp(uvs[2 * corner], uvs[2 * corner + 1]);
        }
    }

    const ByteSource& file_;
    std::filesystem::path folder_;
    std::vector<std::byte> bytes_;
    TextCursor text_;
    uint64_t headerLines_ = 0;
    size_t binaryAt_ = 0;
    bool binary_ = false;
    bool bigEndian_ = false;
    bool cornersHaveUvs_ = false;
    std::vector<PlyElement> elements_;
    std::vector<Material> materials_; ///< one for each texture
    Mesh mesh_;
    std::vector<uint32_t> textureOfTriangle_; ///< empty unless there are several
};

} // namespace

Scene readPly(const ByteSource& file, const std::filesystem::path& folder) {
    return PlyReader(file, folder).read();
}

} // namespace grassbake::importer
