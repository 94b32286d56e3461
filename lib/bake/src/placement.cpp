#include <grassbake/exact_math.h>
#include <grassbake/recipe.h>

#include <glm/gtc/matrix_transform.hpp>

namespace grassbake {
namespace {

glm::dmat4 rotationAbout(int axis, double degrees) {
    const glm::dvec2 turn = cosSinDegrees(degrees);
    const int first = (axis + 1) % 3;
    const int second = (axis + 2) % 3;
    glm::dmat4 rotation(1);
    rotation[first][first] = rotation[second][second] = turn.x;
    rotation[first][second] = turn.y;
    rotation[second][first] = -turn.y;
    return rotation;
}

} // namespace

glm::dmat4 Placement::matrix() const {
    const glm::dmat4 identity(1);
    return glm::translate(identity, translate) * rotationAbout(2, rotate.z) * rotationAbout(1, rotate.y) *
           rotationAbout(0, rotate.x) * glm::scale(identity, scale) * rotationAbout(0, up == UpAxis::Z ? -90 : 0);
}

} // namespace grassbake
