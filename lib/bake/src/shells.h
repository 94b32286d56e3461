#pragma once

#include <grassbake/scene.h>

#include <span>

namespace grassbake {

/// For each triangle of a mesh, a number that it shares with all the triangles that it is joined to.
using Shells = std::vector<uint32_t>;

/// The shells of each of `parts`, which lie in one space. Corners at the same position join their triangles, within a
/// part or between two. All are empty if the parts make a single shell.
[[nodiscard]] std::vector<Shells> findShells(std::span<const Mesh* const> parts);

} // namespace grassbake
