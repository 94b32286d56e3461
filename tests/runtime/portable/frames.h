#pragma once

#include "common/files.h"
#include "common/grass_files.h"

#include <grassbake/portable.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace grassbake::test {

/// For a PortableGrass with no threads.
inline void runAtOnce(const std::function<void()>& job) {
    job();
}

/// Through a square picture of 1,000 pixels and 60 degrees, with OpenGL's clip space.
inline PortableFrame frameAt(glm::dvec3 eye, glm::vec3 direction = {0, 0, -1}) {
    PortableFrame frame;
    frame.eye = eye;
    frame.focalPixels = focalPixels(1000, glm::radians(60.0F));
    frame.toClip = glm::perspective(glm::radians(60.0F), 1.0F, 0.1F, 1000.0F) *
                   glm::lookAt(glm::vec3(0), direction, glm::vec3(0, 1, 0));
    return frame;
}

/// Updates until nothing is filling in, and calls `betweenFrames` after each.
template <class Action = void (*)()>
const PortableLists& settled(
    PortableGrass& grass, const PortableFrame& frame, Action betweenFrames = +[] {}) {
    for (int count = 0; count < 1000; ++count) {
        const PortableLists& lists = grass.update(frame);
        if (!grass.statistics().filling)
            return lists;
        betweenFrames();
    }
    throw std::runtime_error("the grass never filled in");
}

} // namespace grassbake::test
