#pragma once

#include "files.h"
#include "mesh_files.h"

#include "image/read.h"
#include "import/import.h"

#include <fmt/core.h>
#include <glm/glm.hpp>

#include <random>

namespace grassbake::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// Sums over a scene's triangles in world space.
struct Surface {
    double area = 0;
    double areaFromAbove = 0; ///< faces that look down count against it
    glm::dvec3 centroid{0};
};

inline Surface surfaceOf(const Scene& scene) {
    Surface surface;
    for (const Instance& instance : scene.instances)
        for (const glm::uvec3& triangle : scene.meshes[instance.mesh].triangles) {
            const auto corner = [&](int index) {
                return glm::dvec3(instance.toWorld *
                                  glm::dvec4(scene.meshes[instance.mesh].positions[triangle[index]], 1));
            };
            const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0;
            surface.area += glm::length(normal);
            surface.areaFromAbove += normal.y * glm::sign(glm::determinant(instance.toWorld));
            surface.centroid += glm::length(normal) * (corner(0) + corner(1) + corner(2)) / 3.0;
        }
    surface.centroid /= surface.area;
    return surface;
}

/// The straight pieces of a scene's lines in world space, as "x z > x z".
inline std::vector<std::string> linesOf(const Scene& scene) {
    std::vector<std::string> pieces;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        if (!mesh.isLines)
            continue;
        EXPECT_EQ(mesh.normals.size(), mesh.positions.size());
        for (const glm::uvec3& ends : mesh.triangles) {
            EXPECT_EQ(ends.y, ends.z);
            const glm::dvec4 from = instance.toWorld * glm::dvec4(mesh.positions.at(ends.x), 1);
            const glm::dvec4 to = instance.toWorld * glm::dvec4(mesh.positions.at(ends.y), 1);
            pieces.push_back(fmt::format("{:g} {:g} > {:g} {:g}", from.x, from.z, to.x, to.z));
        }
    }
    return pieces;
}

/// What the file says of each instance's node.
inline std::vector<Undrawn> undrawnOf(const Scene& scene) {
    std::vector<Undrawn> reasons;
    reasons.reserve(scene.instances.size());
    for (const Instance& instance : scene.instances)
        reasons.push_back(scene.nodes.at(instance.node).undrawn);
    return reasons;
}

template <class Vector>
testing::AssertionResult isNear(const Vector& found, const Vector& wanted, double tolerance = 1e-5) {
    if (glm::distance(found, wanted) <= tolerance)
        return testing::AssertionSuccess();
    auto failure = testing::AssertionFailure() << "found";
    for (int axis = 0; axis < Vector::length(); ++axis)
        failure << " " << found[axis];
    return failure;
}

class ImportTest : public testing::Test {
protected:
    [[nodiscard]] Scene sceneOf(std::string_view name, std::string_view contents) const {
        return importScene(writeAnew(name, contents));
    }

    [[nodiscard]] Image imageOf(std::string_view name, std::string_view contents) const {
        return importImage(writeAnew(name, contents));
    }

    /// The error that the file gives, which must name it.
    [[nodiscard]] std::string refusalOf(const std::string& name, std::string_view contents) const {
        std::string error = attempt(name, contents);
        EXPECT_THAT(error, HasSubstr(name + ": "));
        return error;
    }

    /// Cuts the file at some hundred places, short of its last `spareBytes`.
    void expectCutsRefused(const std::string& name, std::string_view whole, size_t spareBytes = 0) const {
        ASSERT_EQ(attempt(name, whole), "no error");
        for (size_t size = 0; size < whole.size() - spareBytes; size += whole.size() / 100 + 1)
            ASSERT_THAT(attempt(name, whole.substr(0, size)), HasSubstr(name + ": ")) << size << " of " << whole.size();
    }

    /// Changes single bytes. Each result must be refused, or be a scene that keeps the promises of scene.h.
    void expectDamageContained(const std::string& name, const std::string& whole) const {
        std::mt19937 random(1);
        for (int round = 0; round < 400; ++round) {
            std::string damaged = whole;
            damaged[random() % whole.size()] =
                round % 2 == 0 ? static_cast<char>(random()) : "0123456789-"[random() % 11];
            Scene scene;
            if (errorOf([&] { scene = sceneOf(name, damaged); }) != "no error")
                continue;
            for (const Mesh& mesh : scene.meshes) {
                ASSERT_LT(mesh.material, scene.materials.size());
                ASSERT_EQ(mesh.normals.size(), mesh.positions.size());
                for (const glm::uvec3& triangle : mesh.triangles)
                    ASSERT_LT(std::max({triangle.x, triangle.y, triangle.z}), mesh.positions.size());
                for (const glm::dvec3& position : mesh.positions)
                    ASSERT_TRUE(std::isfinite(position.x) && std::isfinite(position.y) && std::isfinite(position.z));
                for (const glm::vec3& normal : mesh.normals)
                    ASSERT_NEAR(glm::length(normal), 1, 1e-4);
            }
        }
    }

    TempFolder folder;

private:
    /// Some file systems wait for the disk when a file is overwritten.
    [[nodiscard]] std::filesystem::path writeAnew(std::string_view name, std::string_view contents) const {
        std::filesystem::remove(folder / name);
        return folder.write(name, contents);
    }

    [[nodiscard]] std::string attempt(const std::string& name, std::string_view contents) const {
        return isImagePath(name) ? errorOf([&] { return imageOf(name, contents); })
                                 : errorOf([&] { return sceneOf(name, contents); });
    }
};

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_THAT(text, HasSubstr(from));
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

} // namespace grassbake::test
