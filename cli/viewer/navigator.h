#pragma once

#include "edit/terrain.h"
#include "preview/camera.h"

namespace grassbake::viewer {

using namespace edit;

enum class CameraMode { Orbit, Fly, Walk };

/// Moves a camera as the user asks. It orbits its target; flying and walking turn about the eye.
class Navigator {
public:
    static constexpr double kEyeHeight = 1.7;

    /// Where a ray meets the ground.
    using Pick = std::function<std::optional<glm::dvec3>(const Ray&)>;

    explicit Navigator(Pick pick) : pick_(std::move(pick)) {}

    [[nodiscard]] const Camera& camera() const { return camera_; }
    /// Where the user is at work: the middle of an orbit, however far back the eye stands, or else the eye.
    [[nodiscard]] glm::dvec3 whereabouts() const { return mode_ == CameraMode::Orbit ? camera_.target : camera_.eye; }
    [[nodiscard]] CameraMode mode() const { return mode_; }
    /// Walking starts on the ground below the eye, or else at the target.
    void setMode(CameraMode mode);
    void setFieldOfView(double degrees) { camera_.fieldOfView = degrees; }

    /// Orbits `box`, from where all of it is seen.
    void frame(const WorldBox& box, double aspect);
    /// Orbits `point`, from closer by.
    void focus(glm::dvec3 point);

    // Drags are in heights of the picture, to the right and down.
    void turn(glm::dvec2 drag);
    void pan(glm::dvec2 drag);
    /// Notches of the wheel: toward what is pointed at in orbit, and otherwise faster.
    void scroll(double notches, const Ray& pointer);
    /// Right, up and forward, in seconds for which a key was held.
    void move(glm::dvec3 seconds);

    double speed = 1; ///< times the usual

private:
    void shift(glm::dvec3 by);
    /// Puts the eye above the highest ground that is no more than `step` over it. False if there is none.
    bool stand(double step);

    Pick pick_;
    Camera camera_{.fieldOfView = 50};
    CameraMode mode_ = CameraMode::Orbit;
};

} // namespace grassbake::viewer
