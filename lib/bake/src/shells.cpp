#include "shells.h"

#include <tbb/parallel_sort.h>

#include <numeric>

namespace grassbake {
namespace {

class DisjointSets {
public:
    explicit DisjointSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    uint32_t find(uint32_t member) {
        while (parents_[member] != member)
            member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    void join(uint32_t one, uint32_t other) {
        const auto [low, high] = std::minmax({find(one), find(other)});
        parents_[high] = low;
    }

private:
    std::vector<uint32_t> parents_;
};

struct Vertex {
    std::array<double, 3> position;
    uint32_t number; ///< counts on from part to part
};

} // namespace

std::vector<Shells> findShells(std::span<const Mesh* const> parts) {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> firstVertices;
    for (const Mesh* part : parts) {
        firstVertices.push_back(static_cast<uint32_t>(vertices.size()));
        for (const glm::dvec3& position : part->positions)
            vertices.push_back({{position.x, position.y, position.z}, static_cast<uint32_t>(vertices.size())});
    }
    DisjointSets sets(vertices.size());
    tbb::parallel_sort(vertices, [](const Vertex& a, const Vertex& b) { return a.position < b.position; });
    for (size_t at = 1; at < vertices.size(); ++at)
        if (vertices[at].position == vertices[at - 1].position)
            sets.join(vertices[at].number, vertices[at - 1].number);
    for (size_t part = 0; part < parts.size(); ++part) {
        for (const glm::uvec3 corners : parts[part]->triangles) {
            sets.join(firstVertices[part] + corners.x, firstVertices[part] + corners.y);
            sets.join(firstVertices[part] + corners.x, firstVertices[part] + corners.z);
        }
    }

    std::vector<Shells> shells(parts.size());
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t part = 0; part < parts.size(); ++part) {
        for (const glm::uvec3 corners : parts[part]->triangles) {
            shells[part].push_back(sets.find(firstVertices[part] + corners.x));
            lowest = std::min(lowest, shells[part].back());
            highest = std::max(highest, shells[part].back());
        }
    }
    return lowest < highest ? shells : std::vector<Shells>(parts.size());
}

} // namespace grassbake
