#pragma once

#include "scene/scene.h"

namespace grassbake {

/// Finds the instances that a pattern of a NameFilter matches, at a cost that follows the names that start as it does.
class NameIndex {
public:
    explicit NameIndex(const Scene& scene) : scene_(scene) {}

    /// Their indices, some of them maybe twice.
    [[nodiscard]] std::vector<size_t> find(const std::string& pattern);
    /// Whether any of the patterns matches each instance.
    [[nodiscard]] std::vector<bool> match(std::span<const std::string> patterns);

private:
    struct Name {
        std::string text; ///< in lower case
        uint32_t holder;  ///< nodes, meshes and materials are numbered in turn, and then instances
    };

    void build();

    const Scene& scene_;
    std::vector<Name> names_;
    std::vector<std::vector<uint32_t>> below_; ///< by holder: those that match if it does
    std::vector<size_t> lastSearch_;           ///< by holder: the latest search that came to it
    size_t search_ = 0;
};

} // namespace grassbake
