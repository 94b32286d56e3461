#pragma once

#include "fbx_file.h"

#include <map>
#include <unordered_map>

namespace grassbake::importer {

/// The Properties70 of a record, with the defaults that the file defines for its kind.
struct FbxProperties {
    static constexpr size_t kFirstValue = 4; ///< after a property's name, two types and its flags

    const FbxRecord& own;
    const FbxRecord& defaults;

    [[nodiscard]] const FbxRecord& find(std::string_view name) const;
    [[nodiscard]] double number(std::string_view name, double fallback) const {
        return find(name).number(kFirstValue, fallback);
    }
    [[nodiscard]] glm::dvec3 vector(std::string_view name, glm::dvec3 fallback = glm::dvec3(0)) const;
};

/// The objects of an FBX file, and what is connected to each.
class FbxDocument {
public:
    struct Link {
        const FbxRecord* object = nullptr;
        std::string_view property; ///< of the owner; empty for a link to the owner as a whole
    };

    explicit FbxDocument(const ByteSource& file);
    FbxDocument(const FbxDocument&) = delete;
    FbxDocument& operator=(const FbxDocument&) = delete;
    ~FbxDocument() = default;

    [[nodiscard]] const ByteSource& file() const { return file_; }
    /// Its children are the file's sections, and the top nodes are linked to it.
    [[nodiscard]] const FbxRecord& root() const { return root_; }

    /// The objects of a kind, such as "Model", that are linked to a property of `owner`, in the file's order.
    [[nodiscard]] std::vector<const FbxRecord*> linked(const FbxRecord& owner, std::string_view kind,
                                                       std::string_view property = {}) const;
    [[nodiscard]] FbxProperties propertiesOf(const FbxRecord& object) const;
    [[nodiscard]] static std::string nameOf(const FbxRecord& object);

private:
    const ByteSource& file_;
    FbxRecord root_;
    std::unordered_map<const FbxRecord*, std::vector<Link>> links_;
    std::map<std::string_view, const FbxRecord*> defaults_; ///< by kind of object
};

} // namespace grassbake::importer
